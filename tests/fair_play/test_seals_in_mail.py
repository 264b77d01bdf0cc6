import base64
import json
import mailbox
import textwrap

import pytest

from pbem.demo.mail_app import new_mail, reply_to
from pbem.engine.catalogue import find_game, installed_games
from pbem.engine.reading import lines_of
from pbem.lab.saved_mail import seals_in_mail
from pbem.seasons.seal_text import seals_in
from tests.fair_play.forging import resealed, run_verify
from tests.world import ANN, BOB, WASP, run_pbem


def saved_as_files(folder, raws):
    folder.mkdir()
    for number, raw in enumerate(raws):
        (folder / f"{number}.eml").write_bytes(raw)
    return sorted(folder.iterdir())


def saved_in(kind):
    def save(path, raws):
        box = kind(path)
        for raw in raws:
            box.add(raw)
        box.close()
        return [path]

    return save


def raws_of(mails):
    return [mail.message.as_bytes() for mail in mails]


def seal_text(mail):
    return mail.text[mail.text.index("Seal ") : mail.text.index("For the commands")]


@pytest.mark.parametrize("save", [saved_as_files, *map(saved_in, [mailbox.mbox, mailbox.Maildir])])
def test_saved_mail_vouches_for_the_true_record_and_no_other(tmp_path, export, anns_mail, save):
    paths = save(tmp_path / "mail", raws_of(anns_mail))
    status, printed = run_verify(tmp_path, export, *paths)
    assert status == 0, printed
    assert (
        "5 seals, the commitment among them. It vouches for the record up to seal 4 of 4" in printed
    )

    export["record"][3]["salt"] = "pepper"
    status, printed = run_verify(tmp_path, resealed(export), *paths)
    assert status == 1
    assert "another seal 3 than the record" in printed
    assert "seal 2" not in printed


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_are_read_as_windows_saves_them(tmp_path, export, anns_mail, encoding):
    saved = {
        tmp_path / "record.json": json.dumps(export, indent=1),
        tmp_path / "report.eml": anns_mail[-1].message.as_string(),
        tmp_path / "report.txt": anns_mail[-2].text,
    }
    for file, text in saved.items():
        file.write_text(text, encoding, newline="\r\n")
    status, printed = run_pbem("verify", *saved)
    assert status == 0 and "The mail agrees: 2 seals" in printed, printed


def test_mail_that_proves_nothing_is_no_pass(tmp_path, export, anns_mail):
    other = seal_text(anns_mail[-1]).replace("season 1", "season 2")
    later = seal_text(anns_mail[-1]).replace("Seal 4", "Seal 5")
    for text, complaint in [(other, "has no seal of spring, season 1"), (later, "is cut short")]:
        (tmp_path / "mail.txt").write_text(text)
        status, printed = run_verify(tmp_path, export, tmp_path / "mail.txt")
        assert status == 1
        assert complaint in printed
    assert "No such file" in run_verify(tmp_path, export, tmp_path / "gone.eml")[1]


def test_a_seal_survives_quoting_wrapping_and_forwarding(export, anns_mail):
    report = anns_mail[-1]
    seal = ("spring", 1, 4, export["record"][4]["digest"])
    forward = new_mail(ANN, BOB, "See the attachment.")
    forward.add_attachment(report.message)
    narrow = textwrap.fill(seal_text(report), 20, initial_indent="> > ", subsequent_indent="> > ")
    html_only = b"Content-Type: text/html\nContent-Transfer-Encoding: base64\n\n"
    html_only += base64.encodebytes(report.html.replace(", is ", ",&nbsp;is<br>").encode())
    quoted = reply_to(report.message, ANN, "Thanks").as_bytes()
    for raw in (forward.as_bytes(), narrow.encode(), html_only, quoted):
        assert seals_in_mail(raw) == [seal]


@pytest.mark.parametrize("key", installed_games())
def test_a_seal_never_reads_as_orders(key, anns_mail):
    game, text = find_game(key).from_preset(), anns_mail[-1].text
    text = text[text.index("Fair play") : text.index("For the commands")]
    for width in (20, 40, 72, 999):
        assert not game.read_orders(lines_of(textwrap.fill(text, width)), None).found


def test_a_seal_is_no_command_and_cant_be_sent_as_press(league):
    opening = league.latest(ANN)
    assert [seal.number for seal in seals_in(opening.text)] == [0]
    assert "Orders in" in league.ask(ANN, f"{WASP}\n\n{seal_text(opening)}").subject
    assert "only the server may send" in league.ask(ANN, f"PRESS: {seal_text(opening)}")

"""A released pbem's finished seasons verify as they are, and not once they are changed."""

import json
import re

import pytest

from tests.released.keepsakes import PINNED, keepsakes, losses, verify

each_game = pytest.mark.parametrize("name", PINNED)


def saved_mail(kept, folder):
    return kept.unpack("mail", folder / "mail"), kept.unpack("last-mail", folder / "last-mail")


def shortest_record(kept):
    return json.loads(min(kept.under("records").values(), key=len))


@each_game
def test_old_records_verify_against_the_seals_in_old_mail(name, tmp_path):
    kept = keepsakes(name)
    mail, records = saved_mail(kept, tmp_path), kept.under("records")
    assert records
    for file, record in records.items():
        status, printed = verify(record, tmp_path, *mail)
        assert status == 0, f"{file}: {printed}"


def another_winner(record):
    match = record["matches"][0]
    match["winner"] = 1 if match["winner"] == 0 else 0


def another_seed(record):
    record["seed"] = record["seed"][::-1]


def a_ruling_left_out(record):
    record["record"].remove(next(entry for entry in record["record"] if entry.get("ruling")))


@each_game
@pytest.mark.parametrize("tamper", [another_winner, another_seed, a_ruling_left_out])
def test_an_old_record_that_was_tampered_with_does_not_verify(name, tamper, tmp_path):
    record = shortest_record(keepsakes(name))
    tamper(record)
    assert verify(record, tmp_path)[0] == 1


@each_game
def test_a_seal_in_old_mail_is_really_compared(name, tmp_path):
    kept = keepsakes(name)
    record = shortest_record(kept)
    mail = saved_mail(kept, tmp_path)
    first = mail[0] / f"{record['slug']}-sealed-0.eml"
    forged, changes = re.subn(record["commitment"][:16].encode(), b"0" * 16, first.read_bytes())
    assert changes
    first.write_bytes(forged)
    assert verify(record, tmp_path, *mail)[0] == 1


def test_only_an_added_key_is_no_loss():
    old = {"rows": [{"won": 1}]}
    assert losses(old, {"rows": [{"won": 1, "lost": 0}], "more": 2}) == []
    for rows in ([], [{}], [{"won": 2}], [{"won": True}], [{"won": 1}] * 2, None):
        assert losses(old, {"rows": rows})

"""Our mail shows a coach's orders in a form to copy, and is still no order when it comes back."""

import re
import textwrap

import pytest

from pbem.demo.mail_app import new_mail, reply_to
from pbem.mail.markers import ABOVE_ORDERS, CLOSING, OPENING
from pbem.templating.plain_text import WIDTH, verbatim
from tests.letters.stables import send_other_orders, standing
from tests.world import ANN, BOB, LEAGUE, SPIRAL, WASP

EXAMPLE = "lines like these"
OUTLOOK = f"-----Original Message-----\nFrom: {LEAGUE}\nSent: Monday\nTo: {ANN}\nSubject: Hi\n\n"
FORWARDED = f"---------- Forwarded message ---------\nFrom: {LEAGUE}\nDate: Monday\n\n"
WROTE = f"On Mon, 4 Jan 2027 at 09:00, League <{LEAGUE}> wrote:\n"


def block_in(mail):
    return mail.text.partition(ABOVE_ORDERS)[2].partition("Paste them")[0].strip("\n")


def to_ann(mails):
    (mail,) = (mail for mail in mails if mail.to == ANN)
    return mail


def answering(mail, text, html=None):
    message = reply_to(mail.message, ANN, "")
    message.set_content(text)
    if html:
        message.add_alternative(html, subtype="html")
    return message


def ways_back(mail):
    """Our mail, as each kind of mail app would return it."""
    text, page = mail.text, re.search(r"<body.*?>(.*)</body>", mail.html, re.DOTALL)[1]
    quoted = textwrap.indent(text, "> ", lambda _: True)
    no_end, no_top = text.partition("Paste them")[0], text.removeprefix(OPENING)
    rewrapped = "\n".join(textwrap.fill(line, 60) for line in quoted.splitlines())
    texts = {
        "quoted": WROTE + quoted,
        "quoted, and wrapped again": WROTE + rewrapped,
        "quoted, and cut short": WROTE + quoted.partition("Paste them")[0],
        "only the block, quoted": textwrap.indent(block_in(mail), "> "),
        "no marks": text,
        "no marks, under headers": OUTLOOK + text,
        "no marks, and cut short": no_end,
        "no marks, and no top": no_top,
        "no marks, and neither end": no_end.removeprefix(OPENING),
        "from the heading on": ABOVE_ORDERS + no_end.partition(ABOVE_ORDERS)[2],
        "a mark on the first line alone": f"{WROTE}> {no_end}",
        "forwarded": FORWARDED + text,
    }
    pages = {
        "cited in HTML": f'<blockquote type="cite">{page}</blockquote>',
        "bare HTML": page,
        "HTML cut short": page.partition("Paste them")[0],
        "HTML with no markers": page.replace(OPENING, "").replace(CLOSING, ""),
    }
    yield from ((how, answering(mail, body)) for how, body in texts.items())
    yield from ((how, answering(mail, "", body)) for how, body in pages.items())
    attached = answering(mail, "")
    attached.add_attachment(mail.message)
    yield "attached", attached
    yield "forwarded with no proof", new_mail(ANN, LEAGUE, FORWARDED + text, "Fwd: Hi")


@pytest.mark.parametrize("kind", ["receipt", "report"])
def test_an_older_mail_that_comes_back_puts_no_orders_back(any_game, kind):
    older = send_other_orders(any_game)
    older = to_ann(any_game.play()) if kind == "report" else older
    assert block_in(older)
    send_other_orders(any_game)
    newer = standing(any_game)
    for how, message in ways_back(older):
        answers = any_game.deliver(message)
        assert standing(any_game) == newer, how
        assert not any("CONFIRM" in answer.subject for answer in answers), how


@pytest.mark.parametrize("top", ["", f"{ABOVE_ORDERS}\n\n"], ids=["alone", "with its heading"])
def test_the_block_is_read_above_the_quote(any_game, top):
    older, wanted = send_other_orders(any_game), standing(any_game)
    for quote in (WROTE + textwrap.indent(older.text, "> "), OUTLOOK + older.text):
        send_other_orders(any_game)
        (receipt,) = any_game.deliver(answering(older, f"{top}{block_in(older)}\n\n{quote}"))
        assert "Got it" in receipt
        assert standing(any_game) == wanted


def test_each_kind_of_mail_has_the_block_in_place_of_the_example(league):
    mails = [
        league.ask(ANN, "score *-* off=wasp def=stop"),
        league.ask(ANN, "Thanks"),
        league.ask(ANN, "Score 7-* OFF=Wasp"),
        league.ask(ANN, "STATUS"),
        to_ann(league.play()),
        to_ann(league.tick(league.deadline, hours=-2)),
    ]
    assert mails[-1].subject.startswith("Reminder")
    for mail in mails:
        assert block_in(mail).split() == f"START AFRESH {WASP}".split()
        assert f">START AFRESH\n{WASP}</pre>" in mail.html
        assert EXAMPLE not in mail
    assert "attack with Wasp" in mails[0]


def test_a_coach_with_no_orders_gets_the_example_and_never_the_fallback(any_game):
    for mail in (any_game.ask(ANN, "Thanks"), to_ann(any_game.play())):
        assert EXAMPLE in mail
        assert ABOVE_ORDERS not in mail


def test_a_lineup_is_shown_without_the_plan_that_was_chosen_for_it(league):
    receipt = league.ask(ANN, "LINEUP: 2 1")
    assert "chosen to suit your roster" in receipt
    assert block_in(receipt).split() == ["START", "AFRESH", "LINEUP:", "2", "1"]


def test_a_receipt_for_one_of_two_wrestlers_names_that_one(any_game):
    first, *others = standing(any_game)
    if not others:
        pytest.skip("a coach has one entrant")
    receipt = any_game.ask(ANN, block_in(send_other_orders(any_game)).split("\n\n")[0])
    assert re.findall("FOR (.*)", block_in(receipt)) == [first]


def test_a_long_receipt_keeps_its_words_and_leaves_the_copy_to_status(league):
    scores = [f"{own}-{other}" for own in "012" for other in "012"]
    plans = "\n".join(
        f"Score {score} OFF=Wasp DEF=Target #7 then Target #8 then Kill" for score in scores
    )
    typed = f"GAME 1\n{plans}\n\nGAME 2\n{plans}"
    receipt = league.ask(ANN, typed)
    assert "In game 2 only, at 2-2 you attack with Wasp" in receipt
    assert not block_in(receipt)
    assert "For a copy of your orders to edit, reply with the word STATUS" in receipt
    assert block_in(league.ask(ANN, "STATUS")).split()[2:] == typed.split()


@pytest.mark.parametrize("mark", ["> ", ""])
def test_an_edit_inside_the_quote_is_pointed_out(league, mark):
    receipt = league.ask(ANN, WASP)
    edited = textwrap.indent(receipt.text.replace(WASP, SPIRAL), mark)
    (answer,) = league.deliver(answering(receipt, edited))
    assert "inside a quoted mail" in answer and SPIRAL in answer
    assert league.offense() == "wasp"


def test_nobody_is_shown_anothers_orders(league):
    league.ask(BOB, "Score 2-2 OFF=Spiral")
    assert "Score 2-2" not in to_ann(league.play())


def test_a_wrapped_line_never_begins_with_a_quote_mark():
    line = f"WHEN {'x' * (WIDTH - 14)} minute > 3: RISK=1"
    assert verbatim(line).splitlines()[1] == "  minute > 3: RISK=1"

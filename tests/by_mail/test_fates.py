"""Every line of a mail is acted on, plainly chat, or quoted in the answer."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.demo.mail_app import reply_to
from pbem.inbox.pipeline import handle_message
from pbem.store.mail import Outbound
from pbem.store.queues import Message
from tests.world import ANN, BOB, BOSS, CAT, LEAGUE, WASP, Mail, World

GOT_IT = "Got it"
MARTA, SAM = "Iron Marta", "Sam Sparrow"
RISK = "ALWAYS: RISK=2"


@pytest.fixture(scope="module")
def stable_once(tmp_path_factory):
    with World(tmp_path_factory.mktemp("stable") / "home") as world:
        world.open_league(game="bodyslam")
        world.join(ANN, f"WRESTLER: {MARTA}\nBUILD: Brawler\n\nWRESTLER: {SAM}\nBUILD: Brawler")
        world.join(BOB, "WRESTLER: Big Ben\nBUILD: Brawler")
        world.run("league", "start", "spring")
    return world


@pytest.fixture
def stable(tmp_path, stable_once):
    with World(tmp_path / "stable", copy_of=stable_once) as world:
        yield world


def quotes(answer, line):
    return f'"{line}"' in answer and GOT_IT not in answer


@pytest.mark.parametrize(
    "more",
    [
        "and blitz if we're ahead",
        "but use Gauntlet against Kettleby",
        "and save Never Surrender for the end",
    ],
)
def test_what_follows_the_orders_is_quoted(league, more):
    answer = league.ask(ANN, f"{WASP}\n{more}")
    assert quotes(answer, more)
    assert "not all was taken" in answer.subject
    assert league.offense() == "wasp"


@pytest.mark.parametrize(
    "mail",
    [
        "Hi,\n\n{}\n\nThanks,\nAnn",
        "Hello all\n{}\nCheers\nAnn Archer\n07700 900123",
        "{}\n\nSent from my iPhone",
        "{}\n\n-- \nAnn Archer\nHead of Things, Example Ltd",
        "Good evening!\n{}\nAsh Vale",
    ],
)
def test_a_greeting_and_a_signature_are_passed_over(league, mail):
    answer = league.ask(ANN, mail.format(WASP))
    assert GOT_IT in answer and "did not act" not in answer


def test_a_command_that_doesnt_exist_is_quoted_between_two_that_do(league):
    answer = league.ask(BOSS, "STATUS\nDEDUCT Ash Vale 3\nTABLE")
    assert quotes(answer, "DEDUCT Ash Vale 3")


def test_a_prompt_quotes_what_it_would_leave_undone(league):
    prompt = league.ask(BOSS, "RENAME Ash Vale TO Oak Vale\nand dock them three points")
    assert "CONFIRM" in prompt.subject and quotes(prompt, "and dock them three points")


def test_a_mail_with_nothing_that_we_know_is_quoted(league):
    assert quotes(league.ask(ANN, "Go all out this week"), "Go all out this week")


def test_a_name_that_might_be_a_race_is_asked_about(league):
    before = league.export()
    assert GOT_IT not in league.ask(ANN, "PLAYER 1: Trog")
    assert league.export() == before


MAILS = [
    (ANN, [WASP]),
    (ANN, ["Hi all,", "LINEUP: 3 1 2", "", WASP, "READY", "", "Thanks,", "Ann"]),
    (ANN, ["GAME 1", WASP, "GAME 2", "Score *-* OFF=Spiral DEF=Trap", "STATUS"]),
    (ANN, ["CHECK", WASP]),
    (ANN, ["TABLE", "FORMAT text", "SAME"]),
    (ANN, ["RESIGN"]),
    (ANN, ["PLAYER 1: +MA", WASP]),
    (BOSS, ["STATUS", "EXTEND 2 days", "TABLE"]),
    (BOSS, ["RENAME Ash Vale TO Oak Vale", "PAUSE"]),
]
WRESTLING_MAILS = [
    (ANN, [RISK]),
    (ANN, [f"FOR {MARTA}", "WHEN hurt: RISK=0", RISK, "", f"FOR {SAM}", RISK, "Cheers"]),
    (ANN, [RISK, f"CHALLENGE Big Ben BY {SAM}"]),
    (ANN, ["JOIN spring", "WRESTLER: Cruel Cy", "BUILD: Brawler", RISK]),
]
STRAYS = st.builds(
    "{} zebra {}".format,
    st.sampled_from(["and", "Also use", "NEVER", "if ahead,", "3", "*", "Plan B:", "PS"]),
    st.sampled_from(["late on", "= 2", "please!", "v Bog Rats", "OFF", "(twice)", "é"]),
)


def rehearsed_answer(world, sender, text):
    """The answer that this reply would get. Nothing is kept, so one world does for many."""
    raw = reply_to(world.latest(sender).message, sender, text).as_bytes()
    with world.installation.transaction() as tx, tx.rehearsal():
        handle_message(tx, Message(10**6, "", "pipe", tx.now, sender, len(raw), LEAGUE, raw))
        newest = tx.session.query(Outbound.raw).filter_by(address=sender).order_by(-Outbound.id)
        return Mail(newest.first().raw)


@pytest.mark.sqlite_only
@pytest.mark.parametrize(("start", "mails"), [("league", MAILS), ("stable", WRESTLING_MAILS)])
def test_a_stray_line_anywhere_is_in_the_answer(request, start, mails):
    world = request.getfixturevalue(start)
    world.write(BOSS, "STATUS")

    @settings(max_examples=120)
    @given(st.sampled_from(mails), STRAYS, st.integers(0, 9))
    def check(mail, stray, place):
        sender, lines = mail
        answer = rehearsed_answer(world, sender, "\n".join([*lines[:place], stray, *lines[place:]]))
        assert "zebra" in answer and GOT_IT not in answer, answer

    check()


def test_press_keeps_its_paragraphs(league):
    to_bob, *_, answer = league.reply(ANN, "PRESS: We came.\n\nWe saw.\n\nWe left.\n\nThanks,\nAnn")
    assert "We came.\n\nWe saw.\n\nWe left.\n" in to_bob.text.replace("\r", "")
    assert "Thanks" not in to_bob and "did not act" not in answer
    report = league.play()[1].text.replace("\r", "")
    assert "We came.\n\nWe saw.\n\nWe left.\n" in report


def test_an_announcement_keeps_its_paragraphs_whatever_they_say(league):
    league.write(BOSS, "STATUS")
    league.ask(BOSS, "PRESS: A note on tactics.\n\nUse Wasp if you are behind.\n\nThat is all.")
    league.ask(BOSS, "CONFIRM")
    assert "tactics.\n\nUse Wasp if you are behind.\n\nThat" in league.latest(CAT).text.replace(
        "\r", ""
    )


def test_a_possible_order_under_press_is_kept_back(league):
    secret = "Also use Gauntlet in the second half"
    *press, answer = league.reply(ANN, f"PRESS: You are all doomed.\n{secret}")
    assert len(press) == 3 and not any("Gauntlet" in mail for mail in press)
    assert quotes(answer, secret)
    assert not any(secret in mail for mail in league.play())
    *press, _ = league.reply(ANN, f"PRESS: You are all doomed.\n{secret}\nEND")
    assert all(secret in mail for mail in press)


def test_a_promo_keeps_its_paragraphs_and_gives_no_order_away(stable):
    secret = "Also go for the submission this time"
    promo = f"PROMO {SAM}: Your career ends on Friday.\n\nEveryone will see it.\n{secret}"
    assert quotes(stable.ask(ANN, promo), secret)
    (show,) = (mail for mail in stable.play() if mail.to == BOB)
    assert "Your career ends on Friday." in show and "Everyone will see it." in show
    assert secret not in show


@pytest.mark.parametrize(
    "mail",
    [
        f"ALWAYS: RISK=0\nFOR {MARTA}\n{RISK}\nFOR {SAM}\n{RISK}",
        f"RAISE {MARTA} STR 65\n{RISK}",
        f"SPEND: STR 65\n{RISK}",
        f"FOR {MARTA}\n{RISK}\nFRO {SAM}\nWHEN hurt: RISK=0",
        "RAISE: TEC +5",
    ],
)
def test_lines_that_could_go_to_the_wrong_wrestler_change_nothing(stable, mail):
    before = stable.export()
    answer = stable.ask(ANN, mail)
    assert "Not taken" in answer.subject
    assert stable.export() == before


def test_a_first_name_heads_a_wrestlers_part(stable):
    assert GOT_IT in stable.ask(ANN, f"Marta:\n{RISK}\nSam:\nALWAYS: RISK=0")
    orders = stable.export()["orders"]
    assert orders[MARTA] != orders[SAM]

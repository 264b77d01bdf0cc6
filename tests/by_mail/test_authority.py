"""What someone can do with a mail that was forwarded to them, and what a stranger can learn."""

import re

import pytest

from pbem.demo.mail_app import new_mail
from tests.world import ANN, BOB, BOSS, EVE, LEAGUE, SPIRAL, WASP, World, run_pbem

SIGN_UP = "TEAM: Elm Eagles\nRACE: Elf"


@pytest.mark.parametrize(
    "words",
    [
        "EXTEND 300 days",
        "PAUSE",
        "SET private yes",
        "PRESS: I quit.",
        "CREATE x shockwave",
        "NEWKEY",
    ],
)
def test_a_forwarded_mail_gives_nobody_the_commissioners_powers(league, words):
    before = league.export()
    for forwarded in (league.mails(BOSS)[0], league.ask(BOSS, "STATUS")):
        (prompt,) = league.write(BOSS, words, subject=f"Re: Fwd: {forwarded.subject}")
        assert prompt.to == BOSS and "CONFIRM" in prompt.subject
        league.reply(BOSS, "CONFIRM", forwarded)
    assert league.export() == before


def test_the_commissioners_key_skips_confirm_but_for_what_is_grave(league):
    league.confirmed(BOSS, "NEWKEY")
    (key,) = re.findall(r"KEY \S+", league.mails(BOSS)[-2].text)[:1]
    league.write(BOSS, f"PAUSE\n{key}")
    league.write(BOSS, f"RUN ROUND 1\n{key}")
    assert (league.export()["paused"], league.export()["round"]) == (True, 0)


def test_a_trusted_dmarc_pass_skips_confirm(tmp_path):
    with World(tmp_path, dmarc_server="mx.example", dmarc_doors=["pipe"]) as world:
        message = new_mail(BOSS, LEAGUE, "CREATE spring bloodbowl")
        message["Authentication-Results"] = "mx.example; dmarc=pass header.from=example.com"
        world.deliver(message)
        assert world.export()["slug"] == "spring"


def test_the_sign_up_text_proves_nothing_even_if_the_commissioner_plays(world):
    world.open_league()
    text = world.latest(BOSS)
    world.join(BOSS, "TEAM: Ash Vale\nRACE: Orc")
    world.reply(BOSS, WASP, text)
    assert "JOIN spring" in text and world.offense() is None
    world.reply(BOSS, SPIRAL)
    assert world.offense() == "spiral"
    assert [mail.to for mail in world.reply(EVE, f"JOIN spring\n{SIGN_UP}", text)] == [EVE]


def test_a_flood_of_other_mail_hides_no_change_of_orders(league):
    report = league.latest(ANN)
    for _ in range(60):
        league.reply(ANN, "STATUS", report)
    assert "Wasp" in league.ask(ANN, WASP, report)


def test_forged_sign_ups_get_a_few_answers_that_repeat_no_link(world):
    world.open_league()
    bait = "JOIN spring\nTEAM: see evil.example\nRACE: https://evil.example/win www.evil.example"
    spellings = [f"vic{'.' * (n % 2)}tim@gmail.com" for n in range(12)]
    answers = [mail for victim in spellings for mail in world.write(victim, bait)]
    assert 1 < len(answers) < 6
    assert not [mail for mail in answers if re.search(r"evil\.ex|https:", mail.text + mail.html)]
    world.reply(spellings[0], SIGN_UP, answers[0])
    assert "Welcome" in world.ask(spellings[0], "CONFIRM")


@pytest.fixture
def with_a_secret(world):
    world.open_league("hidden", private="yes", title="Velvet Room")
    world.open_league(coaches=1)
    return world


@pytest.mark.parametrize("sender", [EVE, ANN])
@pytest.mark.parametrize(
    "words",
    ["HELP", "JOIN", "JOIN hiden", "JOIN hidden", "RULES hidden", "LEAGUE hidden\nSTANDINGS", ""],
)
def test_no_answer_names_a_private_league_to_an_outsider(with_a_secret, sender, words):
    answers = with_a_secret.write(sender, f"{words}\n{SIGN_UP}")
    answers += with_a_secret.reply(sender, "CONFIRM")
    for answer in answers:
        whole = f"{answer.message.items()} {answer.text} {answer.html}".lower()
        assert "velvet" not in whole and not re.search(
            r"(?<!overflow:)(?<!overflow: )hidden", whole
        )
    assert with_a_secret.export("hidden")["standings"] == []


def test_an_invitation_admits_to_a_private_league_until_its_coach_is_removed(with_a_secret):
    with_a_secret.run("league", "invite", "hidden", EVE)
    assert "Velvet Room" in with_a_secret.join(EVE, slug="hidden")
    with_a_secret.run("league", "remove", "hidden", "Elm Eagles")
    assert "Unknown league" in with_a_secret.write(EVE, f"JOIN hidden\n{SIGN_UP}")[0]


def test_a_league_can_be_hidden_after_its_final_and_still_verifies(world, tmp_path):
    world.open_league(coaches=2, rounds=1, playoffs=0)
    world.run("league", "start", "spring")
    world.play()
    world.run("league", "set", "spring", "private=true")
    (file := tmp_path / "record.json").write_text(world.run("export", "spring"))
    assert world.export()["options"]["private"] and run_pbem("verify", file)[0] == 0


def test_press_to_single_coaches_is_rationed(league):
    many = "\n".join(f"PRESS TO Bog Rats: taunt {number}" for number in range(30))
    sent = [mail for _ in range(2) for mail in league.reply(ANN, many) if mail.to == BOB]
    assert len(sent) == 30


@pytest.mark.parametrize("command", ["START", "STATUS"])
def test_a_commissioner_whose_address_only_forwards_can_answer_the_first_mail(world, command):
    world.open_league(coaches=2)
    (answer,) = world.reply("boss@work.example", command, world.mails(BOSS)[0])
    assert answer.to == BOSS and world.export()["deadline"] is None
    if command == "START":
        world.reply("boss@work.example", "CONFIRM", answer)
        assert world.export()["deadline"]

import json
import mailbox
import subprocess
import sys

import pytest

from pbem.demo.mail_app import new_mail
from tests.world import ANN, BOSS, LEAGUE, WASP, run_pbem

HUMANS = f"TEAM: Humans\nRACE: Human\n{WASP}\n"


@pytest.fixture
def side(tmp_path):
    (tmp_path / "side.txt").write_text(HUMANS)
    return tmp_path / "side.txt"


def simulate(*arguments):
    status, printed = run_pbem("simulate", "--game", "bloodbowl", *arguments, "--json")
    assert status == 0, printed
    return json.loads(printed)


def test_deliver_reads_standard_input_and_answers_into_the_maildir(tmp_path):
    def pbem(*arguments, mail=b""):
        command = [sys.executable, "-c", "from pbem.cli import main; main()", *arguments]
        subprocess.run(
            command, input=mail, env={"PBEM_HOME": str(tmp_path)}, check=True, capture_output=True
        )

    pbem("init", "--address", LEAGUE, "--commissioner", BOSS)
    pbem(
        "league",
        "create",
        "spring",
        "--game",
        "bloodbowl",
        "--rounds",
        "3",
        "--deadline",
        "sat 9:00",
        "--timezone",
        "Europe/Oslo",
    )
    pbem("deliver", mail=new_mail(ANN, LEAGUE, f"JOIN spring\n{HUMANS}").as_bytes())
    assert sorted(mail["To"] for mail in mailbox.Maildir(tmp_path / "outbox")) == [ANN, BOSS]


def test_export_has_the_documented_shape(league):
    league.play()
    record = json.loads(league.run("export", "spring", "--private"))
    assert (record["slug"], record["game"], record["round"], record["champion"]) == (
        "spring",
        "bloodbowl",
        1,
        None,
    )
    assert record["deadline"] == "2027-01-15T18:00:00+00:00"
    for match in record["matches"]:
        assert (match["round"], match["score"][match["winner"]]) == (1, 3)
        assert [len(side) for side in match["sides"]] == [1, 1]
    assert [row["won"] + row["drawn"] + row["lost"] for row in record["standings"]] == [2] * 4
    assert record["orders"]["Ash Vale"] == {"lineup": [], "plans": []}
    assert "orders" not in json.loads(league.run("export", "spring"))


def test_check_exits_1_and_names_the_line(tmp_path):
    (tmp_path / "orders.txt").write_text("LINEUP: 1 2 3\n\nScore 1-2 OFF=Wsap")
    status, printed = run_pbem("check", "--game", "bloodbowl", tmp_path / "orders.txt", "--json")
    assert status == 1
    assert json.loads(printed)["errors"] == [
        {"line": 3, "message": "Unknown offense 'Wsap'. Did you mean Wasp?"}
    ]
    assert (
        "Error. Line 3: Unknown offense"
        in run_pbem("check", "--game", "bloodbowl", tmp_path / "orders.txt")[1]
    )


def test_simulate_is_the_same_for_a_seed_whatever_the_jobs(side):
    one, two, other = (
        simulate(side, side, "--games", 60, "--seed", seed, "--jobs", jobs) | {"seconds": 0}
        for seed, jobs in ((1, 1), (1, 2), (2, 1))
    )
    assert one == two != other
    assert list(one) == [
        "games",
        "win",
        "wins",
        "length",
        "seconds",
        "score",
        "hurt",
        "lasting",
        "dead",
    ]


def test_simulate_takes_a_house_rule(side):
    assert (
        sum(simulate(side, side, "--games", 20, "--set", "game.touchdowns_to_win=1")["score"]) == 1
    )


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        (("league", "start", "sprng"), 1, "Did you mean spring?"),
        (("league", "start", "spring"), 1, "started already"),
        (("league", "create", "spring", "--game", "bloodbowl"), 1, "already"),
        (("league", "create", "a b", "--game", "bloodbowl"), 1, "one short word"),
        (("league", "create", "healthz", "--game", "bloodbowl"), 1, "one short word"),
        (("league", "create", "x", "--game", "blodbowl"), 1, "Did you mean bloodbowl?"),
        (
            ("league", "create", "x", "--game", "bloodbowl", "--preset", "clasic"),
            1,
            "Did you mean classic?",
        ),
        (
            ("league", "create", "x", "--game", "bloodbowl", "--timezone", "Mars"),
            1,
            "Unknown time zone",
        ),
        (
            ("league", "create", "x", "--game", "bloodbowl", "--set", "game.touchdowns_to_win=0"),
            1,
            "touchdowns_to_win",
        ),
        (("round", "undo", "spring", "--reason", "x", "--yes"), 1, "No round"),
        (("check", "--game", "bloodbowl", "missing.txt"), 1, "missing.txt: No such file"),
        (("init", "--address", LEAGUE, "--commissioner", BOSS), 1, "exists already"),
        (("league", "create", "x"), 2, "--game"),
    ],
)
def test_a_mistake_gets_one_clear_message(league, arguments, status, complaint):
    assert complaint in " ".join(league.run(*arguments, status=status).split())


def test_a_folder_with_no_installation(tmp_path):
    status, printed = run_pbem("--home", tmp_path, "export", "spring")
    assert (status, "Run `pbem init`" in printed) == (1, True)


def test_help_shows_whole_summaries_and_flags_without_values():
    assert "Fit for cron. serve" in " ".join(run_pbem("--help")[1].split())
    assert "--verbose Log each mail" in " ".join(run_pbem("tick", "--help")[1].split())


def test_check_reads_orders_under_balanced_unless_classic_is_named(tmp_path):
    (tmp_path / "orders.txt").write_text("ALWAYS: DISCARD=Seize")
    command = ("check", "--game", "shockwave", tmp_path / "orders.txt")
    assert (run_pbem(*command)[0], run_pbem(*command, "--preset", "classic")[0]) == (0, 1)

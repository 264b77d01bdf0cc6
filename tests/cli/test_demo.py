import json
import re
from pathlib import Path

import pytest

from pbem.demo.season import TYPIST
from tests.fair_play.forging import assert_verifies_until_changed
from tests.games.words import check_playthrough
from tests.world import run_pbem


@pytest.mark.parametrize(
    ("game", "kinds"),
    [
        ("shockwave", {"tag", "royale"}),
        ("bodyslam", {"tag", "cage"}),
        ("wrestleplanet", {"tag", "four-way"}),
    ],
)
def test_a_wrestling_demo_is_a_whole_season(tmp_path, game, kinds):
    status, printed = run_pbem("demo", "--game", game, "--folder", tmp_path)
    assert status == 0, printed
    record = json.loads((tmp_path / "export.json").read_text())
    assert f"Champion: {record['champion']}" in printed
    assert record["record"][0]["preset"] == "balanced"
    assert kinds <= {match["kind"] for match in record["matches"]}
    assert any(reign["taken_from"] or reign["defences"] for reign in record["titles"])
    mails = sorted((tmp_path / "mail" / TYPIST).glob("*.txt"))
    read = " ".join(" ".join(mail.read_text("utf-8") for mail in mails).split())
    assert re.search(r"in round 1.{1,8}you named [\w ]+ in a promo", read)  # told as a feud ends
    assert re.search(r"in round 5.{1,30} betrayed you", read)
    assert re.search(r'\w, the [\w -]+: "', read)  # a computer wrestler speaks
    _, feuds = run_pbem("--home", tmp_path, "league", "feuds", "demo")
    check_playthrough(Path(__file__).parent / "playthroughs" / f"{game}.txt", feuds)
    assert_verifies_until_changed(tmp_path)


def test_a_wrong_preset_is_refused_before_anything_is_written(tmp_path):
    status, printed = run_pbem("demo", "--preset", "clasic", "--folder", tmp_path / "demo")
    assert (status, [*tmp_path.iterdir()]) == (1, []) and "Did you mean classic?" in printed

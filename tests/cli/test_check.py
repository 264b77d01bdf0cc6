"""`pbem check` on plain words, against given standing orders."""

import json

import pytest

from tests.world import WASP, run_pbem

STANDING = f"TEAM: Ash Vale\nRACE: Human\nPLAYER 4: Edda Crane\n\nScore behind OFF=Charge\n{WASP}"


@pytest.fixture
def check(tmp_path):
    def run(text, *options, standing=STANDING):
        (tmp_path / "mail").write_text(text)
        (tmp_path / "standing").write_text(standing)
        files = (tmp_path / "mail", "--standing", tmp_path / "standing")
        return run_pbem("check", "--game", "bloodbowl", *files, *options)

    return run


def test_all_the_orders_are_given(check):
    status, printed = check("bench Crane, and blitz if we're ahead", "--json")
    answer = json.loads(printed)
    assert (status, answer["kind"], answer["orders"]["lineup"][-1]) == (0, "orders", 4)
    assert [plan["score"] for plan in answer["orders"]["plans"]] == ["behind", "*-*", "ahead"]


def test_a_guess_is_only_a_proposal(check):
    answer = json.loads(check("spirel instead of wasp", "--json")[1])
    assert (answer["kind"], answer["orders"]["plans"][1]["offense"]) == ("none", "wasp")
    assert answer["proposal"]["plans"][1]["offense"] == "spiral"
    assert "YES" in check("spirel instead of wasp")[1]


@pytest.mark.parametrize("standing", ["Score *-* OFF=Wsap", "hello", ""])
def test_faulty_standing_orders_are_refused(check, standing):
    status, printed = check("bench 4", standing=standing)
    assert status == 1 and "standing orders" in printed

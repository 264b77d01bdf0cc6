"""Each file in `cases` shows one quirk of a real mail app, and expected.json says what it means."""

import json
from pathlib import Path

import pytest

from pbem.games.bloodbowl import BloodBowl
from pbem.inbox.checking import check
from pbem.mail.reading import looks_like_mail

CASES = Path(__file__).parents[1] / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))


def meaning(raw):
    game = BloodBowl.from_preset()
    checked = check(game, raw).as_json(game)
    assert checked["errors"] == []
    return {"kind": checked["kind"], **(checked["orders"] if checked["kind"] == "orders" else {})}


@pytest.mark.parametrize("name", sorted(path.name for path in CASES.glob("*.eml")))
def test_case(name):
    raw = (CASES / name).read_bytes()
    assert looks_like_mail(raw)
    assert meaning(raw) == EXPECTED[name]

"""`pbem verify`, given an export that has been changed, or is none."""

import json
from functools import reduce
from hashlib import sha256
from operator import getitem

import pytest

from pbem.seasons.digests import canonical
from tests.fair_play.forging import resealed, rounds_of, run_verify, title_of
from tests.world import run_pbem

FIRST_MATCH = "Round 1, match 1 ("


def changed(export, path, value):
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
    table = reduce(getitem, steps, export)
    table[last] = value(table[last]) if callable(value) else value
    return export


def failure(folder, export):
    status, printed = run_verify(folder, export)
    assert status == 1, printed
    return printed


def test_an_honest_season_verifies(tmp_path, export):
    status, printed = run_verify(tmp_path, export)
    assert status == 0
    assert f"Season 1 of spring verifies. Champion: {export['champion']}." in printed
    assert "13 matches of Blood Bowl (rules version 2) replayed" in printed
    assert "not checked: paused, waiting and log" in printed
    assert "rulings" not in printed
    assert "Rosters changed" not in printed


def test_the_hashes_are_as_the_manual_gives_them(export):
    written = canonical({"b": [1.0, 0.75, None], "a": "é"})
    assert written == '{"a":"\\u00e9","b":[1,{"ratio":[3,4]},null]}'
    before = export["seed"]
    for entry in export["record"]:
        digest = entry.pop("digest")
        assert sha256(f"{before}\n{canonical(entry)}".encode()).hexdigest() == digest
        before = digest
    salts = {entry["salt"] for entry in export["record"]}
    assert len(salts) == 5
    assert {len(salt) for salt in salts} == {32}


@pytest.mark.parametrize(
    ("path", "value", "complaint"),
    [
        ("matches.0.score", [9, 0], FIRST_MATCH),
        ("matches.0.winner", lambda side: 1 - side, FIRST_MATCH),
        ("matches.0.winner", bool, FIRST_MATCH),
        ("matches.5.sides", lambda sides: sides[::-1], "Round 2, match 2 ("),
        ("matches.12.corrected_after_reveal", True, "Round 4, match 1 ("),
        ("matches", lambda played: played[:-1], "is missing from the file's matches"),
        ("matches", lambda played: played * 2, "has 26 rows, and the replay 13"),
        ("standings.1.points", 99, "The standing of"),
        ("champion", "Nobody", 'the file has champion "Nobody"'),
        ("leaders.0.total", 99, "the file has leaders"),
        ("options.points", [5, 1, 0], "the file has options"),
        ("slug", "autumn", "the file has slug"),
        ("commitment", "0" * 64, "commitment is not that of its record"),
        ("seed", "another", "The commitment does not fit"),
        ("record.0.numbers.game.touchdowns_to_win", 2, FIRST_MATCH),
        ("record.0.key_order", lambda keys: keys[::-1], "The commitment does not fit"),
        ("record.0.entrants.0.roster.players.0.name", "Ringer", "The commitment does not fit"),
        ("record.0.entrants.0.roster", {}, "can't be replayed"),
        ("record.0.numbers.rules_version", 99, "this pbem has only up to"),
        ("record.1.matches.0.score", [9, 0], FIRST_MATCH),
        ("record.2.salt", "pepper", "Round 2, match 1 ("),
        ("record.2.ruling", "Nothing to see.", "Seal 2, of round 2, does not fit"),
        ("record", lambda entries: entries[:-1], "stops before the season's end"),
        ("record", lambda entries: entries[:2] + entries[3:], "Round 3 is out of turn"),
        ("record", lambda entries: entries[1:], "it must open once"),
        ("record.1.matches.0.orders", None, "The record is damaged, at record.1."),
        ("record.0.game", "chess", "Unknown game 'chess'"),
    ],
)
def test_any_edit_fails(tmp_path, export, path, value, complaint):
    assert complaint in failure(tmp_path, changed(export, path, value))


def test_an_order_that_changes_no_result_is_missed_by_the_replay_but_not_by_its_seal(
    tmp_path, export
):
    match = rounds_of(export)[1]["matches"][2]
    next(iter(match["orders"].values()))["plans"].append({"score": "9-9", "offense": "wasp"})
    assert title_of(2, match) in failure(tmp_path, export)
    assert run_verify(tmp_path, resealed(export))[0] == 0  # which leaves it to the mail


@pytest.mark.parametrize(
    ("path", "value", "complaint"),
    [
        ("record.1.matches.0.winner", lambda side: 1 - side, "the file has winner"),
        ("record.1.matches.0.orders", {}, "can't be replayed"),
        ("record.1.matches", lambda played: played[1:], "is missing from the record"),
        ("record.1.matches", lambda played: played * 2, "is one too many"),
        ("record.2.card.fixtures", lambda card: card[::-1], "Round 2 does not have the pairings"),
        ("record.4.card.fixtures.0.sides", lambda two: two[::-1], "Round 4 does not have the"),
        ("record.3.ends_season", True, "wrong about whether it ends the season"),
        ("record.0.entrants", lambda drawn: drawn[::-1], "The draw is not the one"),
    ],
)
def test_sealing_a_forgery_again_does_not_save_it(tmp_path, export, path, value, complaint):
    assert complaint in failure(tmp_path, resealed(changed(export, path, value)))


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "not whole JSON"),
        (b"\xff\x00\xfe", "not whole JSON"),
        (b'{"slug": "spring", "game": "bloo', "not whole JSON"),
        (b"[" * 100_000, "not whole JSON"),
        (b'{"champion": "Ash Vale", "champion": "Bog Rats"}', "a key is given twice"),
        (b'{"round": 1e999}', "1e999 is no number"),
        (b"[]", "not a league's export"),
        (b'{"slug": 1, "game": 2, "champion": 3, "commitment": 4}', "has been taken out"),
        (b'{"slug": 1, "game": 2, "champion": 3, "record": 4}', "The record is damaged"),
    ],
    ids=range(9),
)
def test_a_mangled_file_is_refused(tmp_path, content, complaint):
    (tmp_path / "file").write_bytes(content)
    status, printed = run_pbem("verify", tmp_path / "file")
    assert status == 1
    assert complaint in printed


def test_a_file_that_windows_has_saved_verifies(tmp_path, export):
    (tmp_path / "file").write_text(json.dumps(export, indent=1), "utf-16", newline="\r\n")
    assert run_pbem("verify", tmp_path / "file")[0] == 0

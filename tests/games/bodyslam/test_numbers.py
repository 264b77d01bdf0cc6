"""The rule numbers and the table of maneuvers."""

import json
import re
from itertools import permutations

import pytest

from pbem.engine.refusal import Refusal
from pbem.games.bodyslam import Bodyslam
from pbem.games.bodyslam.maneuvers import FOULS, HOLDS
from pbem.templating.plain_text import laid_out
from tests.games.bodyslam.wrestlers import GAME, RULES, anyone, archetype, booking, series, sign_up

IN_THE_ORIGINAL = """Punch, Slap, Kick, Stomp, Eye Gouge, Choke, Side Headlock, Hammerlock, Armbar,
Piledriver, Powerslam, Press Slam, Spinebuster, Suplex, Flying Fist Drop, Flying Dropkick,
Flying Elbow Drop, Back Brain Kick, Back Elbow Smash, Sharpshooter, Backbreaker Torture Rack,
Corner Punch Flurry, Bearhug, Sleeper, Sunset Flip, Crucifix Pin, Loaded Glove, Dodge, Catch, Tag,
Blind Tag, Tag Block, Desperation Tag, Irish Whip into Buckle, Escape"""


def test_the_table_has_about_a_hundred_maneuvers_with_all_of_the_original_ones():
    assert 95 <= len(RULES.maneuvers) <= 110
    assert set(re.split(r",\s", IN_THE_ORIGINAL)) <= set(RULES.maneuvers)


def test_force_keeps_to_the_level_and_holds_are_light():
    for one in RULES.maneuvers.values():
        assert one.force <= one.level or one.kind in FOULS
        assert one.kind not in HOLDS or (one.force <= 3 and not {"W", "V"} & set(one.bonuses))


def is_strictly_better(one, other):
    def merits(move):
        bonuses = [bonus in move.bonuses for bonus in ("PB", "W", "V")]
        damage = [move.force, 2 * move.force + move.dice, *bonuses, "V" not in move.bonuses]
        damage.append(not move.fist)
        return [*damage, -RULES.positioning.costs[move.position], move.points, move.next_roll]

    pairs = list(zip(merits(one), merits(other), strict=True))
    return all(a >= b for a, b in pairs) and any(a > b for a, b in pairs)


def test_no_maneuver_is_strictly_better_than_another_of_its_level():
    """Another kind or attribute suits another wrestler. V adds damage but costs skill."""
    maneuvers = RULES.maneuvers
    assert is_strictly_better(maneuvers["Headbutt"], maneuvers["Kick"])
    assert [
        (a, b)
        for (a, one), (b, other) in permutations(maneuvers.items(), 2)
        if (one.level, one.kind, one.attribute) == (other.level, other.kind, other.attribute)
        and is_strictly_better(one, other)
    ] == []


def test_stored_numbers_play_the_same_matches_in_whatever_order_they_come_back():
    stored = Bodyslam.from_numbers(json.loads(json.dumps(GAME.dump_numbers(), sort_keys=True)))
    match = booking(archetype("Brawler"), anyone(1))
    assert stored.rules == RULES
    assert series(match, 10, stored, record=True) == series(match, 10, record=True)
    assert stored.reference() == GAME.reference()


def test_house_rules_reach_the_match_and_the_sign_up():
    game = Bodyslam.from_preset(house_rules={"clock.minutes": "1", "creation.manager_price": "9"})
    results = series(booking(archetype("Power"), archetype("Flyer")), 5, game)
    assert {(result.length, result.finish) for result in results} == {(6, "draw")}
    assert "cost 64 points" in sign_up("WRESTLER: A\nBUILD: Brawler", game).errors[0].message


@pytest.mark.parametrize(
    ("key", "value", "fault"),
    [
        ("builds.Power.finisher", "Pilediver", "Did you mean Piledriver?"),
        ("maneuvers.Kick.also", '["punch"]', "'punch' could be Punch or Kick"),
        ("maneuvers.Kick.force", "0", "a strike maneuver needs a force and a target"),
        ("positioning.costs", "{ stand = 0 }", "positioning.costs lacks down"),
        ("creation.lightest", "200", "classes must be in rising order"),
        ("contest.CF.CS.wins", "standoff", "so that every contest can end"),
    ],
)
def test_numbers_that_cannot_work_are_refused(key, value, fault):
    with pytest.raises(Refusal, match=re.escape(fault)):
        Bodyslam.from_preset(house_rules={key: value})


def test_the_reference_lists_every_maneuver_on_a_line_of_its_own():
    tables = [table for table in GAME.reference() if "Maneuvers" in table.title]
    assert sorted(row[0] for table in tables for row in table.rows) == sorted(RULES.maneuvers)
    for table in tables:
        assert len(laid_out(table).splitlines()) == len(table.rows) + 2


def test_the_sheet():
    profile, arsenal = GAME.sheet("Malone", archetype("Brawler").roster)
    assert profile.rows == [[55, 50, 70, 35, 60, 55, 65, 440, 5, 4, 3, 8]]
    assert "2 Cheap Shots" in profile.note
    assert ["Lariat*", "running", "IV", "BRA 70+10", "F4+1d6 head", "run"] in arsenal.rows

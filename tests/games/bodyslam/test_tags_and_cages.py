"""Tag matches and cages, with loaded dice."""

import pytest

from tests.games.bodyslam.wrestlers import Scene, built

HIT, COUNTERED = [20, 90], [90, 20]


def tag_match(orders="ALWAYS: TAG=yes", first="Power", theirs="", saver="", **more):
    home = [built(first, orders), built("Technician", "ALWAYS: TAG=no")]
    away = [built("Flyer", theirs), built("Flyer", saver, name="Saver")]
    scene = Scene(home, away, **{"points": 10} | more)
    scene.ring.clock.round = 3
    return scene


def test_a_tag_brings_in_the_partner_with_mov_for_points():
    scene = tag_match().round(rolls=HIT)
    assert (scene.ring.attacker.name, scene.ring.points) == ("Technician", 5)
    assert scene.other.opponent is scene.ring.attacker
    assert tag_match().round(rolls=[3, 90], face=4).ring.points == 5 + 2 * 4


def test_nobody_tags_in_the_first_three_rounds():
    scene = tag_match()
    scene.ring.clock.round = 2
    assert scene.round("Punch", HIT).last("attack").move == "Punch"


@pytest.mark.parametrize(("lost", "move"), [(87, "Punch"), (92, "Tag")])
def test_by_default_a_wrestler_tags_a_much_fresher_partner(lost, move):
    scene = tag_match("")
    scene.one.change_stun(-lost)
    assert scene.round("Punch", HIT).last("attack").move == move


def test_only_the_wrestler_on_the_apron_recovers():
    scene = tag_match()
    for wrestler in scene.ring.teams[1]:
        wrestler.change_stun(-50)
    scene.ring.clock.round = 6
    scene.ring.next_round()
    assert [wrestler.stun for wrestler in scene.ring.teams[1]] == [350, 374]


def test_a_tag_can_be_blocked():
    scene = tag_match(theirs="ALWAYS: COUNTER=defend").round(rolls=[20, 30])
    assert (scene.last("outwitting").move, scene.ring.legal[0].name) == ("Tag Block", "Power")


@pytest.mark.parametrize(("savvy_roll", "answered"), [(55, True), (56, False)])
def test_a_blind_tag_cannot_be_blocked_and_may_go_unnoticed(savvy_roll, answered):
    scene = tag_match(first="Brawler", theirs="ALWAYS: COUNTER=defend")
    assert scene.round(rolls=[*HIT, savvy_roll]).last("attack").counter == "Dropkick"
    assert bool(scene.round("Kick", HIT[: 1 + answered]).last("attack").counter) == answered


def test_a_desperation_tag_brings_in_the_partner_with_the_initiative():
    scene = tag_match("", levels=(1, 3)).round("Punch", [20, 25])
    assert (scene.last("tag").how, scene.ring.attacker.name) == ("desperation", "Saver")


def test_a_desperation_tag_is_no_answer_to_a_hold():
    scene = tag_match("", levels=(1, 3)).round("Corner Punch Flurry", COUNTERED)
    assert scene.last("attack").counter == "Dropkick"


def test_a_double_team_adds_dice_to_one_attack():
    scene = tag_match(points=20).round(rolls=HIT).round("Kick", HIT).round("Dropkick", HIT)
    assert [(blow.partner, blow.damage) for blow in scene.told("blow")] == [("Power", 5), ("", 3)]


@pytest.mark.parametrize(
    ("manager", "rolls", "warnings"), [("no", [51], 0), ("no", [50, 9], 1), ("distract", [], 0)]
)
def test_a_cheat_overstays_for_another_and_risks_a_warning(manager, rolls, warnings):
    scene = tag_match(f"ALWAYS: TAG=yes CHEAT=dirty MANAGER={manager}", "Brawler", points=20)
    scene.round(rolls=[*HIT, 10]).round("Kick", HIT).round("Dropkick", [*rolls, *HIT])
    assert [blow.partner for blow in scene.told("blow")] == ["Brawler", "Brawler"]
    assert (scene.ring.legal[0].warnings, scene.one.manager_is_ready) == (warnings, manager == "no")


def cover(rolls, saver="", move="Body Slam"):
    scene = tag_match("", theirs="ALWAYS: TRICK=never TAG=no", saver=saver, levels=(1, 4))
    return scene.round(move, [*HIT, *rolls], face=3)


def test_a_partner_saves_after_one_count_and_each_try_is_harder():
    scene = cover([90, 85])
    assert (scene.last("save").how, scene.bell) == ("run", None)
    scene.round("Suplex", [*HIT, 90, 76, 90, 90], face=3)
    assert (scene.last("save").how, scene.ending) == ("miss", ("Power", "pinfall", "pinfall"))


def test_a_flyer_saves_from_the_top_rope():
    save = cover([90, 50], "ALWAYS: FAVOR=flying").last("save")
    assert (save.how, save.move) == ("dive", "Flying Fist Drop")


def test_there_is_no_save_from_a_pinning_maneuver():
    scene = Scene(
        [built("Flyer"), built("Brawler")],
        [built("Power", "ALWAYS: TRICK=never TAG=no"), built("Technician")],
        levels=(1, 4),
    )
    assert scene.round("Small Package", [*HIT, 90, 90], face=6).ending[2] == "cradle"


def caged(orders="ALWAYS: CAGE=escape", build="Flyer", points=0, **options):
    sides = built(build, orders), built("Power", "ALWAYS: COVER=never")
    return Scene(*sides, "cage", points=points, levels=(1, 3), options=options)


@pytest.mark.parametrize(("top", "how"), [("open", "over_the_top"), ("roofed", "door")])
def test_fifteen_mov_gets_out(top, how):
    scene = caged(top=top).round(rolls=HIT).round(rolls=HIT)
    assert (scene.ring.climbed, scene.last("rolls").skill) == (12, 75 - 10)
    assert scene.round(rolls=HIT).ending == ("Flyer", "escape", how)


@pytest.mark.parametrize(("top", "fall"), [("open", 6), ("roofed", 0)])
def test_a_beaten_climber_falls_and_starts_again(top, fall):
    scene = caged(top=top).round(rolls=HIT).round(rolls=COUNTERED, face=3)
    assert (scene.one.stun, scene.ring.climbed) == (400 - fall - 13, 0)


def test_the_strong_climb_on_strength():
    assert caged(build="Power").round(rolls=HIT).last("rolls").skill == 75 - 10


@pytest.mark.parametrize(
    ("orders", "escape"), [("CAGE=escape RISK=0", "yes"), ("CAGE=escape", "no")]
)
def test_nobody_climbs_too_early_or_for_nothing(orders, escape):
    scene = caged(f"ALWAYS: {orders}", escape=escape).round("Kick", HIT)
    assert scene.last("attack").move == "Kick"


@pytest.mark.parametrize(("walls", "dice"), [("wire", 2), ("pipe", 6)])
def test_anyone_can_whip_an_opponent_into_the_wall(walls, dice):
    scene = caged("ALWAYS: COVER=never", points=10, walls=walls)
    assert scene.round("Irish Whip into Buckle", HIT).last("blow").damage == 2 * 2 + dice
    assert scene.last("rolls").skill == 35 - 10


def test_an_internal_cage_has_no_referee_objects_manager_or_ringside():
    orders = "ALWAYS: CHEAT=weapon RINGSIDE=yes MANAGER=yes COVER=never"
    scene = caged(orders, "Brawler", points=20).round("Low Blow", COUNTERED)
    assert "Chair Shot" not in scene.dice.offered
    scene.round("Punch", HIT)
    assert (scene.one.warnings, scene.ring.outside, scene.one.manager_is_ready) == (0, False, True)


@pytest.mark.parametrize(("cage", "can_run"), [("internal", False), ("external", True)])
def test_running_is_dearer_in_an_internal_cage(cage, can_run):
    scene = caged("", "Brawler", points=10, cage=cage).round("Punch", HIT)
    assert ("Clothesline" in scene.dice.offered) == can_run


def test_an_external_cage_has_a_ringside_with_a_wall_and_no_count():
    scene = caged("ALWAYS: RINGSIDE=yes", "Brawler", points=20, cage="external")
    assert scene.round("Irish Whip into Buckle", HIT).last("blow").wall == "wire"
    scene.ring.count, scene.ring.points = 30, 0
    assert scene.round("DDT", [3, 90], face=5).bell is None


@pytest.mark.parametrize(("ringside", "stays_out"), [("yes", True), ("no", False)])
def test_with_no_count_nobody_hurries_back_in(ringside, stays_out):
    scene = caged(f"ALWAYS: RINGSIDE={ringside} COVER=never", points=10, cage="external")
    scene.ring.count = 8
    assert scene.round("Kick", HIT).ring.outside == stays_out


def test_where_only_escape_wins_nobody_covers_and_a_knockout_opens_the_way():
    scene = caged("", escape="only").round("Suplex", HIT)
    assert not scene.told("kickout")
    scene.other.change_stun(1 - scene.other.stun)
    assert scene.round("DDT", HIT, face=5).ending == ("Flyer", "escape", "walk_out")

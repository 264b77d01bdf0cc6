"""Changes the order of rules, for a game in which the first that holds is used."""

from pbem.prose.dialect import Rule, Unclear
from pbem.prose.instructions import PLACES, Instruction
from pbem.prose.rules import Rules


def exchange(rules: Rules, pair: list[Rule]) -> None:
    """Swaps two rules' places or, where their order doesn't count, what they set."""
    rules.doubt()
    if len(pair) != 2 and len(pair := rules.specials()) != 2:
        raise Unclear
    first, second = pair
    first.settings, second.settings = second.settings, first.settings
    if rules.dialect.rules_are_ordered:
        first.tests, second.tests = second.tests, first.tests


def reorder(rules: Rules, named: list[Rule], one: Instruction) -> None:
    """Moves the rule that is named, or else the one last spoken of or typed."""
    implied = rules.added if one.has("RULES") else rules.latest
    rules.doubt(not (named or implied) or len(named) > 1 or len(rules.added) > 1)
    rules.latest = named[:1] or implied or rules.specials()[-1:]
    if not rules.latest:
        raise Unclear
    put_in_place(rules, one)


def put_in_place(rules: Rules, one: Instruction) -> None:
    """Moves the latest rules to where an instruction says, if it does."""
    places, specials = [place for place in PLACES if one.has(place)], rules.specials()
    moved = [rule for rule in rules.latest if rule in specials]
    if not (places and moved and rules.dialect.rules_are_ordered):
        rules.doubt(places)
        return
    rules.remove(moved)
    others = rules.specials()
    place = _place_among(rules, others, one, specials.index(moved[0]))
    at = rules.all.index(others[place]) if place < len(others) else len(rules.all)
    rules.all[at:at] = moved
    rules.doubt(len(places) > 1 or one.has("SECOND"))


def _place_among(rules: Rules, others: list[Rule], one: Instruction, before: int) -> int:
    """Where a rule goes that was at `before`: "on top", "up one", "after the pins rule"."""
    for word in one.words:
        fits = [rules.fit(rule, word.meanings.get("ANCHOR", ())) for rule in others]
        if max(fits, default=0) > 0:
            return fits.index(max(fits)) + word.means("LAST")
        if word.means("STEP") and not one.new:
            return max(before - int(word.meanings["STEP"].plus), 0)
    return 1 if one.has("SECOND") else 0 if one.has("FIRST") else len(others)

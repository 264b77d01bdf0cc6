"""The order form's choices, for each of a coach's entrants whose game has any."""

from collections.abc import Mapping
from typing import Any

from pbem.engine.choices import Group, OrderChoices, Picks
from pbem.seasons.leagues import game_of
from pbem.store.leagues import Entrant


class StableChoices:
    def __init__(self, standing: Mapping[Entrant, Any]) -> None:
        every = {entrant: _choices_for(entrant, orders) for entrant, orders in standing.items()}
        self._forms = {entrant: form for entrant, form in every.items() if form}
        self._standing = Picks({str(one.id): form.standing() for one, form in self._forms.items()})

    def facts(self, picks: Picks | None = None) -> dict[str, Any]:
        """What the page needs to show these picks, or else the orders in force."""
        before = self._groups(self._standing)
        shown = before if picks is None else self._groups(picks)
        was, now = _picked_in(before), _picked_in(shown)
        return {
            "choices": shown,
            "changed": {name for name in now if now[name] != was.get(name, "")},
        }

    def written(self, picks: Picks) -> dict[Entrant, str]:
        """An entrant who wasn't on the page that was sent is left out."""
        return {
            one: form.write(picks[one.id]) for one, form in self._forms.items() if one.id in picks
        }

    def _groups(self, picks: Picks) -> dict[str, list[Group]]:
        return {
            entrant.name: form.groups(
                (picks if entrant.id in picks else self._standing)[entrant.id]
            )
            for entrant, form in self._forms.items()
        }


def _choices_for(entrant: Entrant, orders: Any) -> OrderChoices | None:
    game = game_of(entrant.season)
    others = [name for name in entrant.season.names.values() if name != entrant.name]
    return game.order_choices(orders, game.load_roster(entrant.roster), others)


def _picked_in(forms: Mapping[str, list[Group]]) -> dict[str, str]:
    return {one.name: one.picked for form in forms.values() for g in form for one in g.choices}

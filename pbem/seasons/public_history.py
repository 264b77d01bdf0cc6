"""What anyone can know of how an entrant plays."""

from itertools import islice

from pbem.seasons.present_names import events_of
from pbem.store.base import Json
from pbem.store.leagues import Entrant

MATCHES_WATCHED = 4


def matches_watched(entrant: Entrant) -> list[list[Json]]:
    """Returns the events of its latest matches. A forfeit has none, and is not counted."""
    played = (match for match in reversed(entrant.matches) if match.outcome and match.events)
    latest = islice(played, MATCHES_WATCHED)
    return [events_of(match) for match in reversed(list(latest))]

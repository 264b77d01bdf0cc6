"""What anyone can know of how an entrant plays."""

from itertools import islice

from pbem.store.base import Json
from pbem.store.leagues import Entrant

MATCHES_WATCHED = 4


def matches_watched(entrant: Entrant) -> list[list[Json]]:
    """The events of its latest matches, if it played them under its present name."""
    rounds = entrant.season.played_rounds
    played = [match for round_ in rounds for match in round_.matches_of(entrant) if match.outcome]
    latest = islice((match for match in reversed(played) if match.events), MATCHES_WATCHED)
    return [  # a forfeit has no events, and takes no place among them
        match.events
        for match in reversed(list(latest))
        if entrant.name in [given["name"] for given in match.inputs]
    ]

"""What anyone can know of how an entrant plays."""

from pbem.store.base import Json
from pbem.store.leagues import Entrant

MATCHES_WATCHED = 4


def matches_watched(entrant: Entrant) -> list[list[Json]]:
    """The events of its latest matches, if it played them under its present name."""
    rounds = entrant.season.played_rounds
    played = [match for round_ in rounds for match in round_.matches_of(entrant) if match.outcome]
    return [
        match.events
        for match in played[-MATCHES_WATCHED:]
        if entrant.name in [given["name"] for given in match.inputs]
    ]

"""Brackets of any size, for playoffs and cups. A best-of-N series is played within one round."""

from collections import Counter
from collections.abc import Iterable, Sequence

from pbem.league.cards import Bracket, Card, Fixture, Outcome, Seeded


def draw_bracket(best_first: Sequence[int]) -> Bracket:
    """A first bracket, where the best seeds get the byes and the top two can only meet last."""
    seeds = [1]
    while len(seeds) < len(best_first):
        seeds = [seed for high in seeds for seed in (high, 2 * len(seeds) + 1 - high)]
    return tuple(Seeded(n, best_first[n - 1]) if n <= len(best_first) else None for n in seeds)


def knockout_card(bracket: Bracket, best_of: int, final_title: str) -> Card:
    stage = {2: final_title, 4: "Semi-final", 8: "Quarter-final"}.get(len(bracket))
    billing = stage or f"Last {len(bracket)}"
    fixtures = [
        Fixture(
            ((home.entrant,), (away.entrant,)),
            billing=f"{billing}, game {game}" if best_of > 1 else billing,
            wins_needed=best_of // 2 + 1,
        )
        for home, away in zip(bracket[::2], bracket[1::2], strict=True)
        if home and away
        for game in range(1, best_of + 1)
    ]
    title = f"{billing}s" if stage and len(bracket) > 2 else billing
    return Card(tuple(fixtures), title, bracket=bracket)


def survivors(bracket: Bracket, outcomes: Iterable[Outcome]) -> Bracket:
    """The next round's bracket. The last one left is the champion."""
    wins = _wins(outcome for outcome in outcomes if outcome.fixture.wins_needed)
    return tuple(
        max(filter(None, pair), key=lambda one: (wins[one.entrant], -one.seed))
        for pair in zip(bracket[::2], bracket[1::2], strict=True)
    )


def is_needed(fixture: Fixture, earlier: Iterable[Outcome]) -> bool:
    """Whether a game must be played, as it needn't be once its series is won."""
    if not fixture.wins_needed:
        return True
    wins = _wins(outcome for outcome in earlier if outcome.fixture.sides == fixture.sides)
    return max(wins.values(), default=0) < fixture.wins_needed


def _wins(outcomes: Iterable[Outcome]) -> Counter[int]:
    return Counter(entrant for outcome in outcomes for entrant in outcome.winners)

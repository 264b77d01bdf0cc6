"""Plays a record again, on a season that is never saved, with the code that the server plays by."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from pbem.engine.reading import clip, listed
from pbem.engine.refusal import Refusal
from pbem.lab.entries import Entry, Opening, PlayedMatch, PlayedRound
from pbem.league.cards import Card
from pbem.league.competition import Competition
from pbem.seasons.digests import canonical, reordered
from pbem.seasons.leagues import competition_of, game_of
from pbem.seasons.matches import (
    clear_record,
    pass_the_week,
    play_in_turn,
    restore_rosters,
    takes_place,
)
from pbem.seasons.sealing import RESULT, match_entry, rosters_of
from pbem.store.base import Json
from pbem.store.leagues import Entrant, League, Seal, Season
from pbem.store.rounds import Match, Round

_SOME_TIME = datetime.min.replace(tzinfo=UTC)


class Differs(Exception):
    """Raised where the file differs from what the replay gives."""


class Replay:
    def __init__(self, seed: str, opening: Opening) -> None:
        with blamed_on("The opening entry"):
            numbers = reordered(opening.numbers, iter(opening.key_order))
        league = League(slug=opening.slug, game=opening.game, preset=opening.preset)
        self.season = Season(league=league, number=opening.season, seed=seed, numbers=numbers)
        self.season.league_rules = opening.league_rules
        self.season.sign_ups = [
            Entrant(id=one.id, lot=one.lot, opening_rating=one.rating, roster=one.roster)
            for one in opening.entrants
        ]
        self.apply_names_and_options(opening)
        self.roster_changes: list[str] = []
        self.matches_played = 0
        with blamed_on("The opening entry"):
            game_of(self.season)
            self._draws = [self._competition.next_card()]  # what the coming round may have

    def apply_names_and_options(self, entry: Entry) -> None:
        """Takes both from an entry, since the commissioner may have changed them."""
        self.season.options = entry.options
        for entrant in self.season.sign_ups:
            entrant.name = entry.names.get(entrant.id, "")

    def play(self, entry: PlayedRound) -> None:
        season, rounds = self.season, self.season.rounds
        earlier = None
        if rounds and rounds[-1].number == entry.round:
            restore_rosters(rounds[-1])
            earlier = rounds.pop()
        with blamed_on(f"Round {entry.round}"):
            self._check_card(entry, earlier)
            round_ = self._set_up(entry, earlier)
            self._play_matches(round_, entry.matches)
            pass_the_week(round_)
            self._draws = self._draws_that_may_stand(entry, round_, earlier)
            self._draws.append(self._competition.next_card())
            if entry.ends_season not in self._competition.could_end(self._draws):
                raise Differs(f"Round {entry.round} is wrong about whether it ends the season.")
        results = {"matches": [one.model_dump() for one in entry.matches]}
        season.seals.append(
            Seal(round_number=entry.round, ends_season=entry.ends_season, entry=results)
        )

    def _check_card(self, entry: PlayedRound, earlier: Round | None) -> None:
        rounds, card = self.season.rounds, entry.card
        is_over = not earlier and any(seal.ends_season for seal in self.season.seals[-1:])
        if entry.round != len(rounds) + 1 or is_over:
            raise Differs(f"Round {entry.round} is out of turn, after round {len(rounds)}.")
        is_right = (
            card == earlier.card if earlier else self._competition.could_draw(card, self._draws)
        )
        if not is_right:
            raise Differs(f"Round {entry.round} does not have the pairings that the rules give it.")

    def _draws_that_may_stand(
        self, entry: PlayedRound, round_: Round, earlier: Round | None
    ) -> list[Card | None]:
        """The next cards from before this round was played again, if they could be kept."""
        if earlier and earlier.played == round_.played:
            return list(self._draws)
        is_ruling = earlier and entry.ruling
        return [card for card in self._draws if is_ruling and card and not card.bracket]

    def _set_up(self, entry: PlayedRound, earlier: Round | None) -> Round:
        round_ = Round(number=entry.round, card=entry.card, played_at=_SOME_TIME)
        round_.before = {"rosters": rosters_of(self.season)}
        self.season.rounds.append(round_)
        for entrant in self.season.sign_ups:
            if changed := entry.roster_changes.get(entrant.id):
                self._note_change(entry.round, entrant, changed)
                entrant.roster = changed
        recorded = {one.number: one for one in entry.matches}
        for number, fixture in enumerate(entry.card.fixtures, start=1):
            match = Match(number=number, fixture=fixture, corrected_orders={})
            clear_record(match)
            if given := recorded.get(number):
                match.forfeited_by, match.corrected_orders = given.forfeited_by, given.orders
                if earlier and earlier.matches[number - 1].outcome:
                    match.published_as = "played" if given.orders else "forfeited"
            round_.matches.append(match)
        return round_

    def _play_matches(self, round_: Round, recorded: Sequence[PlayedMatch]) -> None:
        playing, left = play_in_turn(round_), list(recorded)
        for match in round_.matches:
            if not takes_place(match, round_.played.outcomes):
                continue
            title = title_of(match)
            if not left or left[0].number != match.number:
                raise Differs(f"{title} is missing from the record.")
            with blamed_on(title):
                next(playing)
            compare(title, left.pop(0).model_dump(), match_entry(match), ("sides", *RESULT))
            match.inputs, match.events = [], []  # or a long season would fill the memory
            self.matches_played += 1
        for extra in left:
            title = match_title(round_.number, extra.number, extra.sides)
            raise Differs(f"{title} is one too many.")

    @property
    def _competition(self) -> Competition:
        return competition_of(self.season)

    def _note_change(self, number: int, entrant: Entrant, changed: Json) -> None:
        game = game_of(self.season)
        old, new = (game.dump_roster(game.load_roster(one)) for one in (entrant.roster, changed))
        note = f"Before round {number}, {entrant.name}: {'; '.join(differences(old, new))}."
        if old != new and note not in self.roster_changes:
            self.roster_changes.append(note)


def title_of(match: Match) -> str:
    names = match.round.season.names
    sides = [[names[one] for one in side] for side in match.fixture.sides]
    return match_title(match.round.number, match.number, sides)


def match_title(round_number: int, number: int, sides: Sequence[Sequence[str]]) -> str:
    return f"Round {round_number}, match {number} ({' v '.join(map(listed, sides))})"


def compare(title: str, said: Json, found: Json, keys: Sequence[str]) -> None:
    for key in keys:
        if key not in said:
            raise Differs(f"{title} differs: the file has no {key}.")
        if canonical(said[key]) != canonical(found[key]):
            theirs, ours = (clip(canonical(one[key]), 100) for one in (said, found))
            raise Differs(f"{title} differs: the file has {key} {theirs}, and the replay {ours}.")


def differences(old: Any, new: Any, place: str = "") -> Iterator[str]:
    """Such as "attributes STR 50 to 60". A list's items count from 1."""
    if isinstance(old, list) and isinstance(new, list):
        old, new = dict(enumerate(old, start=1)), dict(enumerate(new, start=1))
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from differences(old.get(key), new.get(key), f"{place}{key} ")
    elif old != new:
        yield place + " to ".join("none" if one is None else str(one) for one in (old, new))


@contextmanager
def blamed_on(part: str) -> Iterator[None]:
    """Turns a crash into `Differs`. A game trusts its input, so an edited file can crash it."""
    try:
        yield
    except (Differs, Refusal):
        raise
    except Exception as fault:
        kind = type(fault).__name__
        raise Differs(f"{part} can't be replayed from what the file has ({kind}).") from None

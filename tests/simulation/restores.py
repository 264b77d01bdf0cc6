"""Checks that the mail which is read again after a restore does what it did the first time."""

from datetime import datetime
from typing import NamedTuple

from tests.simulation.invariants import require

RESTORED = "After a restore the same orders count"

_HARMLESS_RULINGS = {"run", "forfeit", "rename", "book", "unbook"}  # they change nobody's orders


class _Closing(NamedTuple):
    played: dict  # by entrant: the marks
    counted: dict  # by entrant, but for stand-ins: the letters that came in time
    at: datetime
    cutoff: datetime


class Restores:
    """A restore loses the command line's rulings, and can't tell what a wrong clock once said.

    So rounds are compared only if neither has happened since the backup.
    """

    def __init__(self, model, marks):
        self._model, self._marks = model, marks
        self._closings = {}  # by round: those since the backup
        self._due_again = {}
        self._is_disturbed = self._is_guessed = False
        self._skew = None
        self._ruled_after = {}  # by letter: how many rounds had been played

    def note_backup(self):
        self._closings, self._is_disturbed = {}, False

    def note_restore(self, database_is_lost):
        self._is_guessed = database_is_lost
        self._due_again = {} if self._is_disturbed else self._closings
        self._closings = {}

    def follow(self, commit):
        """Returns whether the commit played a round again, which was then compared."""
        self._rulings_meet_the_same_round(commit)
        skew = commit.after.now - commit.after.true_time
        if {*commit.rulings} - _HARMLESS_RULINGS or self._skew not in (None, skew):
            self._is_disturbed, self._due_again = True, {}
        self._skew = skew
        if not (round_ := commit.closed):
            return False
        now = self._closings[round_.number] = self._closing(round_, commit.before)
        first = self._due_again.pop(round_.number, None)
        if not first or any(letter.state == "set aside" for letter in self._model.letters):
            return False
        for entrant in first.counted.keys() & now.counted.keys():
            differing = now.counted[entrant] ^ first.counted[entrant]
            if not any(self._is_in_doubt(one, round_, first, entrant) for one in differing):
                was, found = first.played[entrant], now.played[entrant]
                require(found == was, RESTORED, f"round {round_.number} had {was}, and now {found}")
        return True

    def _is_in_doubt(self, letter, round_, first, entrant):
        """Whether a restore has no way to tell on which side of the round it was granted."""
        granting = [letter, *(one for one in self._model.letters if one.releases is letter)]
        times = [one.arrival.at for one in granting if one.arrival]
        if letter in first.counted[entrant]:  # by a CONFIRM between the deadline and the play
            return self._is_guessed and any(first.cutoff < at <= first.at for at in times)
        if round_.number not in self._model.played_before:
            return True
        return sum(at <= first.at for at in times) > letter.needs_confirm  # it lay unread

    def _closing(self, round_, moment):
        model, played = self._model, round_.marks(self._marks)
        coached = (played.keys() & model.coach_of.keys()) - model.stand_ins[round_.number]
        counted = {
            entrant: {one for one in model.orders[entrant] if model.counts(one, round_, moment)}
            for entrant in coached
        }
        return _Closing(played, counted, round_.played_at, model.cutoff(round_))

    def _rulings_meet_the_same_round(self, commit):
        played = len(commit.before.played)
        for letter in commit.granted:
            if letter.ruling in commit.made:
                first = self._ruled_after.setdefault(letter, played)
                how = f"{letter} was made after {first} rounds, and again after {played}"
                require(first == played, RESTORED, how)

"""What ought to be so, worked out from the letters that were written and the rulings made.

It takes from the product only the order of events, and the cards that were drawn.
"""

from collections import Counter, defaultdict
from copy import deepcopy
from datetime import timedelta
from functools import partial

from tests.simulation.cast import COMMISSIONER, Letter, Person
from tests.simulation.precedence import candidates


class Model:
    def __init__(self, options, settings):
        self.options, self.settings = options, settings
        self.commissioner = Person(COMMISSIONER)
        self.people = {COMMISSIONER: self.commissioner}
        self.letters = []
        self.mails = {}  # all that the server has written, by Message-ID
        self.forgotten = set()  # mail that a restore has taken out of the outbox
        self.played_before = {}  # by round: when, if a restore has taken it back and can tell
        self.authors = {}  # by mark
        self.public = set()  # marks that have been played
        self._outlasting_a_restore = {*vars(self), "_outlasting_a_restore"}
        self.sends = []  # each a time by the server's clock, and a mail
        self.coach_of = {}  # by entrant; the computer's are not here
        self.orders = defaultdict(list)  # by entrant: the letters whose orders were taken
        self.receipts = defaultdict(list)  # by entrant
        self.heard = defaultdict(set)  # by round: who has sent proved mail for it
        self.ready = defaultdict(set)  # by round
        self.silent_for = Counter()  # rounds in a row, by coach
        self.published = {}  # by round: as last played, unless its orders have been corrected since
        self.allowed = {}  # by round and entrant: the marks that may be played
        self.stand_ins = {}  # by round: entrants that the computer may have played for their coach
        self.reminded = set()
        self._held, self._granted = set(), set()  # letters

    def saved(self):
        """All that a restore takes back, for `go_back`."""
        state = {k: v for k, v in vars(self).items() if k not in self._outlasting_a_restore}
        return self._copy(state), {letter: letter.fate() for letter in self.letters}

    def go_back(self, saved, outbox):
        state, fates = saved
        vars(self).update(self._copy(state))
        for letter in self.letters:
            vars(letter).update(self._copy(fates.get(letter) or Letter("unsent").fate()))
        self.forgotten = {*self.mails.values()} - outbox.keys()

    def person(self, address):
        return self.people.setdefault(address, Person(address))

    @property
    def coaches(self):
        return list(dict.fromkeys(self.coach_of.values()))

    def entrants_of(self, coach):
        return [entrant for entrant, theirs in self.coach_of.items() if theirs is coach]

    def is_known(self, person):
        return person is self.commissioner or person in self.coaches

    def written_to(self, address, until, span):
        """The server's mail to an address, in the order written."""
        theirs = (mail for mail in self.mails.values() if mail.to == address)
        return [mail for mail in theirs if until - span < mail.written_at <= until]

    def cutoff(self, round_):
        return round_.deadline + timedelta(minutes=self.options["grace_minutes"])

    def counts(self, letter, round_, moment):
        """Whether its orders are for this round. None if a fast clock may have made them late."""
        if letter.first_round > round_.number:
            return False
        if moment.paused or letter.arrival.at <= self.cutoff(round_):
            return True
        return None if letter.in_the_future_at else False

    def may_be_absent(self, coach, number):
        """Nobody is, in a round for which any proved mail has come from them."""
        is_quiet = 0 < self.options["silent_rounds"] <= self.silent_for[coach]
        return is_quiet and coach not in self.heard[number]

    def take(self, letter, moment, now):
        """A letter is handled, with the league as it is at `moment`. Returns any it grants."""
        if not self.is_known(letter.coach) or letter.machine:
            return None
        self._held |= {letter} if letter.needs_confirm else set()
        if not letter.proved:
            return None
        self.heard[self._round_for(letter, moment)].add(letter.coach)
        request = letter.releases or letter
        is_asked_for = request in self._held or not letter.releases
        if letter.needs_confirm or request in self._granted or not is_asked_for:
            return None
        self._granted.add(request)
        request.granted_at = now
        request.first_round = letter.replies_to.round * (letter.replies_to in self.forgotten)
        if not request.takes_effect or (moment.finished and request.ready is not None):
            return None
        self._grant(request, moment)
        return request

    def follow(self, ruling, moment):
        """A ruling has been made, and the league is now as at `moment`."""
        if ruling.name == "remove":
            self._dismiss(ruling.coach)
        elif ruling.name == "replace":
            self.coach_of[ruling.entrant] = ruling.coach
            self._forget_orders(ruling.entrant)
        elif ruling.mark:
            round_ = moment.open_round if ruling.name == "correct" else moment.played[-1]
            allowed = self.allowed[round_.number]
            if ruling.name == "correct":
                allowed[ruling.entrant] = [{ruling.mark}]
            else:
                allowed[ruling.entrant].append({ruling.mark})
            self.published.pop(round_.number, None)

    def close(self, round_, moment):
        """A round is played for the first time. After an undo it keeps the same orders."""
        counts = partial(self.counts, round_=round_, moment=moment)
        allowed = self.allowed[round_.number] = {entrant: [set()] for entrant in moment.names}
        absent = [coach for coach in self.coaches if self.may_be_absent(coach, round_.number)]
        self.stand_ins[round_.number] = {one for coach in absent for one in self.entrants_of(coach)}
        for entrant in self.coach_of:
            stand_in = [set()] if entrant in self.stand_ins[round_.number] else []
            allowed[entrant] = candidates(self.orders[entrant], counts) + stand_in
        for coach in self.coaches:
            is_heard = coach in self.heard[round_.number]
            self.silent_for[coach] = 0 if is_heard else self.silent_for[coach] + 1

    def _grant(self, letter, moment):
        coach, first = letter.coach, max(self._round_for(letter, moment), letter.first_round)
        for number in range(first, first + letter.answers_for):
            self.heard[number].add(coach)
        if letter.ready is not None:
            (self.ready[first].add if letter.ready else self.ready[first].discard)(coach)
        if letter.mark:
            for entrant in self.entrants_of(coach):
                self.orders[entrant].append(letter)
        if letter.resigns:
            self._dismiss(coach)

    def _round_for(self, letter, moment):
        round_ = moment.open_round
        if not round_ or round_.number in self.allowed:
            return len(moment.rounds) + 1
        is_in_time = moment.paused or letter.arrival.at <= self.cutoff(round_)
        return round_.number if is_in_time else round_.number + 1

    def _copy(self, state):
        """With the same people, letters and mails in it."""
        kept = [*self.people.values(), *self.letters, *self.mails.values()]
        return deepcopy(state, {id(one): one for one in kept})

    def _dismiss(self, coach):
        for entrant in self.entrants_of(coach):
            del self.coach_of[entrant]
            self._forget_orders(entrant)

    def _forget_orders(self, entrant):
        self.orders[entrant].clear()
        self.receipts[entrant].clear()

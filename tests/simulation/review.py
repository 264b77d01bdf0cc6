"""Brings the model up to date with one commit, and holds the product to it."""

from dataclasses import dataclass, field

from tests.simulation import forfeits, invariants, quota, receipts
from tests.simulation.records import Moment, RoundRow


@dataclass
class Commit:
    before: Moment
    after: Moment
    handled: list = field(default_factory=list)  # letters
    granted: list = field(default_factory=list)  # letters, at once or by a CONFIRM
    closed: RoundRow | None = None  # the round that it played for the first time
    is_compared: bool = False  # with that round as it was played before a restore
    made: list = field(default_factory=list)  # rulings

    @property
    def rulings(self):
        """Their names."""
        return [ruling.name for ruling in self.made]

    @property
    def played(self):
        """The rounds that it played, for the first time or after an undo."""
        return self.after.played[len(self.before.played) :]

    def mail_that_became(self, state):
        was, now = self.before.outbox, self.after.outbox
        return [mail for mail in now if now[mail] == state != was.get(mail)]


def review(model, marks, restores, before, after, ruling=None, exported=None):
    """`ruling` is one tried on the command line, and `exported` what the export showed `before`."""
    commit = Commit(before, after)
    commit.handled = invariants.newly_handled(model, commit)
    taken = (model.take(letter, before, after.now) for letter in commit.handled)
    commit.granted = [letter for letter in taken if letter]
    asked = [letter.ruling for letter in commit.granted] if commit.handled else [ruling]
    logged = " ".join(text for actor, text in after.new_log if "commissioner" in actor)
    for made in [one for one in asked if one and one.logged in logged]:
        model.follow(made, after)
        commit.made.append(made)
    forfeits.forfeits_keep_to_their_matches(commit)
    forfeits.forfeits_are_lost(model, commit)
    invariants.rounds_are_whole(model, commit)
    invariants.rounds_wait_their_time(model, commit)
    receipts.changes_are_told(model, marks, commit)
    for round_ in [one for one in commit.played if one.number not in model.allowed]:
        commit.closed = round_
        model.close(round_, before)
    commit.is_compared = restores.follow(commit)
    if commit.closed:
        receipts.what_was_shown_is_played(model, marks, commit.closed, exported)
    invariants.the_right_orders_are_played(model, marks, commit)
    invariants.deadlines_stay_put(model, commit)
    invariants.mail_is_proper(model, marks, commit)
    quota.the_quota_is_kept(model, commit)
    return commit

"""Lets the product take one step at a time, checks everything after each, and keeps the story."""

from collections import Counter
from contextlib import contextmanager, nullcontext

from sqlalchemy.exc import DBAPIError

from pbem.mail.tokens import without_subject_tags
from pbem.server.outages import Outage
from tests.simulation import invariants
from tests.simulation.audit import Audit
from tests.simulation.faults import Bug, Crash
from tests.simulation.invariants import HARMLESS, require
from tests.simulation.post import Post
from tests.simulation.restores import Restores
from tests.simulation.review import review


class Referee:
    def __init__(self, server, dice):
        self._server, self._dice = server, dice
        self.backup = None  # the moment of the latest
        self._exported = None  # for the step to come, until anything changes
        self.story, self.steps, self.counts = [], 0, Counter()

    def begin(self, model, marks):
        """With the season just opened, and nothing yet checked."""
        self._model, self._marks = model, marks
        self.audit = Audit(self._server, model, marks)
        self.post = Post(self._server, model)
        self._restores = Restores(model, marks)
        self.now_is, *moments = self._server.records.new_moments()
        self._check(moments, None, None)

    def note(self, topic, name, words=""):
        self.counts[f"{topic}: {name}"] += 1
        self.story.append(
            f"{self.steps:3} {self._server.clock():%d %b %y %H:%M:%S}  {words or name}"
        )

    @contextmanager
    def step(self, topic, name, words="", risk=0, ruling=None):
        """The product runs inside, at a `risk` in 100 of a fault in its database."""
        self.steps += 1
        self.note(topic, name, words)
        faults = self._server.faults
        if self._dice.chance(risk):
            faults.arm(self._dice)
        try:
            with self._server.handling_singly() if self._has_ruling_to_read() else nullcontext():
                yield
        except (Crash, Bug, DBAPIError, Outage):
            if not faults.struck:
                raise
        if struck := self._server.faults.disarm():  # a restore makes new ones
            self.note("fault", struck, f"  {struck}")
            if struck.startswith("crash"):
                self._server.restart()
        self._check(self._server.records.new_moments(), struck, ruling)

    def _check(self, moments, struck, ruling):
        commits = [self._review(moment, struck, ruling) for moment in moments]
        self._exported = None
        invariants.acknowledged_mail_is_kept(self._model)
        self.audit.log(struck)
        self._check_the_post(struck)
        if any(commit.handled or commit.played or commit.rulings for commit in commits):
            self.audit.orders_in_force()
            self._look_at_what_is_public()

    def note_backup(self):
        self.backup, self._saved = self.now_is, self._model.saved()
        self._restores.note_backup()

    def note_restore(self, *, database_is_lost):
        """What the restored database has is then checked as a commit that follows the backup."""
        played = [] if database_is_lost else self.now_is.played
        number = self.backup.open_round and self.backup.open_round.number
        self._model.played_before = {r.number: r.played_at for r in played if r.number == number}
        self.now_is = self.backup
        self._model.go_back(self._saved, self.backup.outbox)
        self._restores.note_restore(database_is_lost)
        self.post.note_restore(self.backup)

    def read_the_export(self):
        """Before a step that may play the round."""
        self._exported = self.audit.to_be_played()

    def end(self):
        self.post.all_has_arrived(self.now_is)
        self.audit.end_of_season(self.post.arrived & self.now_is.outbox.keys())

    def _has_ruling_to_read(self):
        """The model can't follow a ruling and the letters around it within one commit."""
        confirmations = (one for one in self._model.letters if one.releases and one.releases.ruling)
        return any(letter.state != "handled" for letter in confirmations)

    def _check_the_post(self, struck):
        server = self._server
        self.post.hand_out(was_disturbed=bool(struck or server.provider.smtp_line.cut_at))
        self.post.note_the_weather(self.now_is)
        if server.sendings and not struck:
            self.post.nothing_is_held_up(self.now_is, server.sendings[-1])
        server.sendings.clear()

    def _review(self, moment, struck, ruling):
        before, self.now_is = self.now_is, moment
        was = {row.id: row.state for row in before.inbox}
        changed = [row for row in moment.inbox if row.state != was.get(row.id)]
        news = [f"letter {row.letter} is {row.state}" for row in changed]
        news += [text for _, text in moment.new_log]
        news += [f"{mail.to}: {without_subject_tags(mail.subject)}" for mail in moment.new_mail]
        self.story += [f"{'':26}{line}" for line in news]
        commit = review(
            self._model, self._marks, self._restores, before, moment, ruling, self._exported
        )
        if commit.closed and self._exported:
            self.counts["checked: rounds against the export"] += 1
        if commit.handled or commit.made:
            self._exported = None
        self.post.follow(commit)
        for row in changed:
            is_aside = row.state == "set aside"
            require(struck == "bug" or not is_aside, HARMLESS, f"letter {row.letter} was set aside")
        self.counts.update(["checked: commits", *(f"ruling: {one}" for one in commit.rulings)])
        if "forfeit" in commit.rulings and moment.played != before.played:
            self.counts["ruling: forfeit after play"] += 1
        self.counts["checked: rounds against those before a restore"] += commit.is_compared
        self.counts["checked: rounds"] += len(commit.played)
        self.counts["checked: mails written"] += len(moment.new_mail)
        return commit

    def _look_at_what_is_public(self):
        """A sample, since the whole site costs more than the rest of a step."""
        if self._dice.chance(25):
            self.audit.export()
            self.counts["checked: exports"] += 1
        elif self._dice.chance(33):
            self.audit.any_page(self._dice)
            self.counts["checked: pages"] += 1

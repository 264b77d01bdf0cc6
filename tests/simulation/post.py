"""Follows each mail from the outbox to its reader, through whatever the provider refuses."""

from collections import Counter, defaultdict
from datetime import timedelta

from pbem.mail.tokens import without_subject_tags
from pbem.outbox.alarms import REFUSED
from pbem.server import outages
from tests.simulation import quota
from tests.simulation.cast import COMMISSIONER
from tests.simulation.invariants import DELIVERED, HOUR, NO_TROUBLE, require

KEPT = "Nothing is given up while the account is refused"
DEAD_ADDRESSES = "Dead addresses alone pause nothing"

LONGEST_PAUSE, LONGEST_AFTER_A_DROP, LONGEST_AFTER_A_BOUNCE = HOUR, 6 * HOUR, 20 * HOUR
MANY = 3  # addresses that lose their mail, which the server can't tell from a refused account
STRANGERS_WAIT = timedelta(days=9)


class Post:
    def __init__(self, server, model):
        self._server, self._provider, self._model = server, server.provider, model
        self.arrived = set()
        self._copies = Counter()  # of each mail, since it was last queued
        self._may_come_again = 0
        self._met_a_dead_address = set()  # mails
        self._bounced = set()  # coaches
        self._alarm_stands = False  # it had a cause, and no mail has got through since
        # From when, and for how long: by mail, None for all mail, or REFUSED for that alarm alone.
        self._rests = defaultdict(list)

    def follow(self, commit):
        """Checks what one commit gave up or deleted."""
        self._note_bounces(commit)
        if any(mail.to != COMMISSIONER for mail in commit.mail_that_became("sent")):
            self._alarm_stands = False
        for mail in commit.mail_that_became("queued"):
            self._copies[mail] = 0
        for mail in commit.mail_that_became("failed"):
            waited = commit.after.now - mail.written_at
            is_stale = "sends_per_day" in self._model.settings and _is_stale(mail, waited)
            invariant = KEPT if self._provider.refuses_everyone else DELIVERED
            is_dead = mail.to in self._provider.dead or mail in self._met_a_dead_address
            require(is_stale or is_dead, invariant, f"{mail} was given up")
        replaced = {mail.to for mail in commit.after.new_mail if mail.kind == "late receipt"}
        for mail in [one for one in commit.before.outbox if one not in commit.after.outbox]:
            is_replaced = mail.kind == "late receipt" and mail.to in replaced
            may_go = is_replaced or _is_a_test(mail) or self._is_a_spent_alarm(mail, commit)
            require(may_go, DELIVERED, f"{mail} was deleted")

    def note_restore(self, backup):
        for mail in backup.queued:
            self._copies[mail] = 0

    def hand_out(self, *, was_disturbed):
        """Gives its readers what the provider took. A fault may leave one mail to be sent again."""
        taken = self._provider.taken
        mails = {_plain(mail.raw): mail for mail in self._model.mails.values()} if taken else {}
        for recipient, raw in taken:
            mail = mails.get(_plain(raw))
            if not mail and recipient == COMMISSIONER and outages.TROUBLE.encode() in raw:
                continue  # the one alarm that can't go through the outbox
            require(mail and mail.to == recipient, DELIVERED, f"{recipient} got a stray mail")
            self._may_come_again -= self._copies[mail] > 0
            require(self._may_come_again >= 0, DELIVERED, f"{mail} came twice for no reason")
            self._copies[mail] += 1
            self.arrived.add(mail)
            self._model.person(recipient).mailbox.append(mail)
        self._may_come_again += was_disturbed
        taken.clear()

    def note_the_weather(self, moment):
        """Notes what a step's refusals entitle the server to put off, and for how long."""
        provider, now = self._provider, self._server.clock()
        refused = {
            *provider.deferrals,
            *(one for one, at in provider.dead.items() if "message" in at),
        }
        if provider.refuses_everyone or provider.asks_for_a_pause or len(refused) >= MANY:
            self._rests[None].append((now, LONGEST_PAUSE))
        is_in_doubt = COMMISSIONER in refused and len(refused) > 1
        has_cause = is_in_doubt or self._is_resting(None, now) or self._no_coach_takes_mail(moment)
        self._alarm_stands = REFUSED in moment.troubles and (has_cause or self._alarm_stands)
        if has_cause or (self._alarm_stands and provider.dead):
            self._rests[REFUSED].append((now, LONGEST_PAUSE))
        self._met_a_dead_address |= {mail for mail in moment.queued if mail.to in provider.dead}
        for mail in moment.queued:
            if provider.smtp_line.cut_at:
                self._rests[mail].append((now, LONGEST_AFTER_A_DROP))
            elif mail.to in provider.dead or mail.to in provider.deferrals:
                self._rests[mail].append((now, LONGEST_PAUSE))

    def nothing_is_held_up(self, moment, failure):
        """After a try at sending that met no fault in the database. `failure` is how it ended."""
        provider, now = self._provider, self._server.clock()
        if provider.smtp_line.cut_at or self._is_resting(None, now):
            return
        if not (failure and failure.startswith(REFUSED) and self._is_resting(REFUSED, now)):
            require(not failure, DEAD_ADDRESSES if provider.dead else NO_TROUBLE, failure)
        invariant = DEAD_ADDRESSES if provider.dead else DELIVERED
        invariant = quota.FLOODS if "sends_per_day" in self._model.settings else invariant
        for mail in moment.queued:
            waits_for_the_cap = mail.kind == "late receipt" and now < mail.written_at + HOUR
            if not (waits_for_the_cap or self._is_resting(mail, now)):
                may_wait = quota.may_wait_for_the_quota(self._model, mail, now)
                require(may_wait, invariant, f"{mail} is still waiting")

    def all_has_arrived(self, moment):
        """But for what was given up, which was checked at the time."""
        for mail, state in moment.outbox.items():
            require(mail in self.arrived or state == "failed", DELIVERED, f"not {mail}")

    def _is_a_spent_alarm(self, mail, commit):
        """Whether its trouble is over, or it told of refusals and was refused itself."""
        provider, trouble = self._provider, without_subject_tags(mail.subject)
        if mail.kind != "alarm" or trouble not in commit.before.troubles:
            return False
        is_cut_off = provider.refuses_everyone or provider.smtp_line.cut_at
        is_refused = is_cut_off or mail.to in provider.dead | provider.deferrals
        return trouble not in commit.after.troubles or (trouble == REFUSED and is_refused)

    def _no_coach_takes_mail(self, moment):
        """Whether the provider looks like one that has stopped relaying."""
        sent = (mail for mail, state in moment.outbox.items() if state == "sent")
        readers = {mail.to for mail in sent if not quota.is_to_a_stranger(mail)} - {COMMISSIONER}
        return len(self._provider.dead) >= MANY and readers <= self._provider.dead.keys()

    def _note_bounces(self, commit):
        """A mail that bounces is tried again, hours later. Many bounces speak of the account."""
        for letter in [one for one in commit.handled if one.what == "bounce"]:
            self._bounced.add(letter.coach)
            self._rests[letter.replies_to].append((commit.after.now, LONGEST_AFTER_A_BOUNCE))
            if len(self._bounced) >= MANY:
                self._rests[None].append((commit.after.now, LONGEST_PAUSE))

    def _is_resting(self, mail, now):
        return any(since <= now < since + span for since, span in self._rests[mail])


def _is_stale(mail, waited):
    return mail.kind in ("stranger", "answer to a sign-up") and waited > STRANGERS_WAIT


def _is_a_test(mail):
    """Whether it was written only to see if the server takes mail."""
    return mail.to == COMMISSIONER and mail.subject.startswith("Some mail was refused")


def _plain(raw):
    return raw.replace(b"\r\n", b"\n").strip()

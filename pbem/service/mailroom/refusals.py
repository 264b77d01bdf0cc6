"""Decides whether a refusal is one mail's fault or the account's, and what becomes of the mail.

The server's words can't be trusted to say which. So a mail is given up only once the server has
shown that it takes others, and sending is paused only once it has refused those who took mail
before.
"""

import logging
from datetime import timedelta
from enum import Enum, auto

from sqlalchemy import select, update

from pbem.engine.reading import listed
from pbem.mail.carriers import Carrier, Dropped, Refused
from pbem.mail.servers import AccountRefused, Unreachable
from pbem.reports.letters import Letter, note
from pbem.service.mailroom.bounces import watch_address
from pbem.service.mailroom.troubled_mail import undelivered
from pbem.service.office import Desk, Office
from pbem.service.post import tell_commissioner
from pbem.store.mail import Outbound
from pbem.store.queues import Parcel

log = logging.getLogger(__name__)

GIVE_UP_AFTER = 120  # tries, which is five days
LONGEST_BACKOFF = timedelta(hours=1)
LONGEST_BACKOFF_AFTER_A_DROP = timedelta(hours=6)  # since each try may deliver another copy

_MOST_WITNESSES = 8  # addresses that are asked about, since servers hang up on many refusals
_MAIL_SEARCHED_FOR_WITNESSES = 500
_DOUBTS_BEFORE_A_TEST = 3


class _Blame(Enum):
    MAIL = auto()
    ACCOUNT = auto()
    UNKNOWN = auto()


class Refusals:
    """Follows the refusals on one connection."""

    def __init__(self, office: Office, carrier: Carrier) -> None:
        self._office, self._carrier = office, carrier
        self._doubted: dict[str, str] = {}  # token and address of each refused since any left
        self._last_refusal = Refused("")
        self._refused_witnesses: set[str] = set()
        self._test_mail: str | None = None  # its token

    def note_sent(self) -> None:
        self._doubted.clear()
        self._refused_witnesses.clear()
        self._test_mail = None

    def note(self, parcel: Parcel, refusal: Refused | Unreachable) -> None:
        """Puts the mail off or gives it up. Raises `Unreachable` if sending must stop."""
        if isinstance(refusal, Unreachable):
            with self._office.desk() as desk:
                _note_broken_line(desk, parcel, refusal)
            raise refusal
        self._last_refusal = refusal
        blame = self._blame(parcel, refusal)
        with self._office.desk() as desk:
            mail = _row_of(desk, parcel)
            if blame is _Blame.ACCOUNT:
                self._keep_all(desk, mail)
            elif mail:
                is_new = not (mail.not_before or refusal.of_recipient)
                can_be_tested = mail.address != desk.settings.commissioner  # who gets the test
                if is_new and can_be_tested and _took_mail(desk, mail.address):
                    self._doubted[mail.token] = mail.address
                _put_off(desk, mail, refusal, blame)
        if blame is _Blame.ACCOUNT:
            raise AccountRefused(
                f"The mail server refuses mail to everyone ({refusal}). Nothing is given up, and "
                "sending is tried again within the hour. If this lasts, look at the mail account."
            )

    def write_test_mail(self, *, queue_is_empty: bool) -> Parcel | None:
        """A mail to the commissioner, if it takes one to tell whose fault the refusals are."""
        at_the_end = 1 if self._last_refusal.is_permanent else 2  # one deferral is nothing unusual
        if len(self._doubted) < (at_the_end if queue_is_empty else _DOUBTS_BEFORE_A_TEST):
            return None
        addresses = listed(dict.fromkeys(self._doubted.values()))
        news = f"The mail server refused mail to {addresses} ({self._last_refusal})."
        advice = "It will be tried again. STATUS shows what becomes of it."
        with self._office.desk() as desk:
            tell_commissioner(desk, Letter("alarm", "Some mail was refused", [note(news, advice)]))
            newest = select(*(getattr(Outbound, column) for column in Parcel._fields))
            parcel = Parcel(
                *desk.session.execute(newest.order_by(Outbound.id.desc()).limit(1)).one()
            )
        self._test_mail = parcel.token
        return parcel

    def _blame(self, parcel: Parcel, refusal: Refused) -> _Blame:
        if parcel.token == self._test_mail:
            return _Blame.ACCOUNT
        if refusal.of_recipient:
            return self._ask_about_others(parcel.address)
        with self._office.reading_desk() as desk:
            mail = _row_of(desk, parcel)
            is_as_before = mail and mail.remark[:3] == str(refusal)[:3]
            is_alone = mail and is_as_before and _others_left_since_its_last_try(desk, mail)
            return _Blame.MAIL if is_alone else _Blame.UNKNOWN

    def _ask_about_others(self, refused: str) -> _Blame:
        """Asks the server about addresses that took mail before, without sending to them.

        A server that has stopped relaying still takes mail for its own domain, so one of those
        can't show that several addresses elsewhere are dead.
        """
        us = self._office.settings.address
        with self._office.reading_desk() as desk:
            witnesses = [one for one in _witnesses(desk) if one != refused]
        has_refused_outsiders = False
        for witness in sorted([*witnesses, us], key=lambda one: _same_domain(one, us)):
            if witness in self._refused_witnesses or not self._carrier.takes_mail_for(us, witness):
                self._refused_witnesses.add(witness)
                has_refused_outsiders |= not _same_domain(witness, us)
            elif (
                _same_domain(witness, us)
                and not _same_domain(refused, us)
                and has_refused_outsiders
            ):
                return _Blame.UNKNOWN
            else:
                return _Blame.UNKNOWN if self._carrier.takes_mail_for(us, refused) else _Blame.MAIL
        return _Blame.ACCOUNT

    def _keep_all(self, desk: Desk, refused: Outbound | None) -> None:
        """Clears every refusal that may have been the account's, for when the pause ends."""
        put_off = update(Outbound).where(Outbound.state == "queued", Outbound.remark != "")
        desk.session.execute(put_off.values(not_before=None, tried_at=None))
        if refused and refused.token == self._test_mail:
            desk.session.delete(refused)  # the alarm about sending says more
        elif refused:
            refused.attempts += 1  # so that another is tried first
            refused.remark = str(self._last_refusal)


def queue_failed_mail(desk: Desk) -> int:
    """Makes all recent mail that was given up or put off due again. Returns how many."""
    count = 0
    for mail in undelivered(desk):
        is_still_theirs = mail.person and mail.person.address == mail.address and not mail.revoked
        if is_still_theirs and mail.raw:
            mail.state, mail.attempts, mail.remark = "queued", 0, ""
            mail.not_before = mail.tried_at = None
            count += 1
    return count


def _note_broken_line(desk: Desk, parcel: Parcel, fault: Unreachable) -> None:
    if mail := _row_of(desk, parcel):
        if isinstance(fault, Dropped) and mail.attempts:  # the first may have been bad luck
            backoff = timedelta(minutes=5 ** min(mail.attempts, 4))
            mail.not_before = desk.now + min(backoff, LONGEST_BACKOFF_AFTER_A_DROP)
        mail.attempts, mail.remark, mail.tried_at = mail.attempts + 1, str(fault), desk.now


def _put_off(desk: Desk, mail: Outbound, refusal: Refused, blame: _Blame) -> None:
    mail.attempts, mail.remark, mail.tried_at = mail.attempts + 1, str(refusal), desk.now
    if mail.attempts >= GIVE_UP_AFTER or (refusal.is_permanent and blame is _Blame.MAIL):
        mail.state = "failed"
        watch_address(desk, mail)
    else:
        backoff = timedelta(minutes=2 ** min(mail.attempts - 1, 10))
        mail.not_before = desk.now + min(backoff, LONGEST_BACKOFF)
    log.info("Mail %d (%s): %s %s", mail.id, mail.kind, mail.state, mail.remark)


def _row_of(desk: Desk, parcel: Parcel) -> Outbound | None:
    """None if its reader has been erased. A new mail may then have its number."""
    return desk.session.scalar(select(Outbound).filter_by(token=parcel.token))


def _witnesses(desk: Desk) -> list[str]:
    """The addresses that took mail most lately, and the commissioner's."""
    sent = select(Outbound.address).where(Outbound.sent_at.is_not(None), Outbound.state == "sent")
    latest = sent.order_by(Outbound.sent_at.desc()).limit(_MAIL_SEARCHED_FOR_WITNESSES)
    addresses = list(dict.fromkeys(desk.session.scalars(latest)))[:_MOST_WITNESSES]
    return list(dict.fromkeys([*addresses, desk.settings.commissioner]))


def _took_mail(desk: Desk, address: str) -> bool:
    """Whether the last mail to this address that was settled either way was sent."""
    settled = select(Outbound.state).filter_by(address=address)
    latest = settled.where(Outbound.state != "queued").order_by(Outbound.id.desc()).limit(1)
    return desk.session.scalar(latest) == "sent"


def _others_left_since_its_last_try(desk: Desk, mail: Outbound) -> bool:
    if not mail.tried_at:
        return False
    since = select(Outbound.id).where(Outbound.sent_at.between(mail.tried_at, desk.now))
    return desk.session.scalar(since.limit(1)) is not None


def _same_domain(one: str, other: str) -> bool:
    return one.partition("@")[2] == other.partition("@")[2]

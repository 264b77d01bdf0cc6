"""The connection that a serving process keeps to the mailbox, so that an idle poll needs no login.

It only ever shows that nothing has come. After news or a fault, a new one is made.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime, timedelta

from pbem.installation.clock import Clock
from pbem.mail.mailbox import Mailbox, open_mailbox
from pbem.mail.servers import Server, Unreachable

LONGEST_USE = timedelta(minutes=10)  # since it may not see that its folder has been made anew
LONGEST_SILENCE = timedelta(minutes=4)  # after which a router may have forgotten it


class ImapConnection:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._cleanup = ExitStack()
        self._mailbox: Mailbox | None = None
        self._last_used = self._expires_at = clock()
        self._is_stale = False

    def invalidate(self) -> None:
        """Makes the next poll log in afresh. Any thread may call it."""
        self._is_stale = True

    def expire_by(self, moment: datetime) -> None:
        self._expires_at = min(self._expires_at, moment)

    def confirms(self, no_news: Callable[[Mailbox], bool]) -> bool:
        """Whether the connection is still fit to use, and `no_news` holds on it."""
        now, mailbox = self._clock(), self._mailbox
        ends = min(self._expires_at, self._last_used + LONGEST_SILENCE)
        if not mailbox or self._is_stale or not self._last_used <= now < ends:
            return False
        self._mailbox = None
        with suppress(Unreachable), self._cleanup as unless_kept:
            mailbox.stay_in_inbox()
            if no_news(mailbox):
                self._keep(mailbox, unless_kept)
        return self._mailbox is not None

    @contextmanager
    def reopened(self, server: Server) -> Iterator[Mailbox]:
        """Connects as `open_mailbox` does, and keeps the connection if the block ends well."""
        self.close()
        self._is_stale, self._expires_at = False, self._clock() + LONGEST_USE
        with ExitStack() as unless_kept:
            mailbox = unless_kept.enter_context(open_mailbox(server))
            yield mailbox
            self._keep(mailbox, unless_kept)

    def close(self) -> None:
        self._mailbox = None
        self._cleanup.close()

    def _keep(self, mailbox: Mailbox, cleanup: ExitStack) -> None:
        self._mailbox, self._cleanup = mailbox, cleanup.pop_all()
        self._last_used = self._clock()

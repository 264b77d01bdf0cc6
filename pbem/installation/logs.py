"""The log. A fault is shown by its kind and its place, since its words might quote orders."""

import logging
import sys
import traceback
from collections.abc import Iterator
from types import TracebackType

from pbem.mail.servers import Unreachable

_Caught = tuple[type[BaseException], BaseException, TracebackType | None] | tuple[None, None, None]


def start_logging(*, verbose: bool = False) -> None:
    """Logs to standard error: only faults, unless `verbose`."""
    handler = logging.StreamHandler()
    handler.setFormatter(_RedactingFormatter("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.ERROR, handlers=[handler])
    logging.getLogger("pbem").setLevel(logging.INFO if verbose else logging.NOTSET)


def log_crash(_kind: object, fault: BaseException, _place: object) -> None:
    """Logs an uncaught fault. It is `sys.excepthook` for a command whose output is a log."""
    logging.getLogger(__name__).critical("pbem has crashed", exc_info=fault)


def described(fault: BaseException) -> str:
    """A fault's kind, with its words only if they are about a server, a disk or the database."""
    kind, errors = type(fault).__name__, sys.modules.get("sqlalchemy.exc")
    if isinstance(fault, Unreachable):
        return str(fault)
    if isinstance(fault, OSError) and fault.strerror:
        return f"{kind}: {fault.strerror}"
    if errors and isinstance(fault, errors.OperationalError):
        return f"{kind}: {fault.orig}".splitlines()[0]
    return kind


class _RedactingFormatter(logging.Formatter):
    def formatException(self, ei: _Caught) -> str:  # noqa: N802
        return "\nwhich followed\n".join(
            f"{described(fault)}\n{''.join(traceback.format_tb(fault.__traceback__))}".rstrip()
            for fault in _with_causes(ei[1])
        )


def _with_causes(fault: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while fault and id(fault) not in seen:
        seen.add(id(fault))
        yield fault
        fault = fault.__cause__ or (None if fault.__suppress_context__ else fault.__context__)

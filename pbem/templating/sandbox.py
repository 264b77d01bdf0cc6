"""Where overrides run: they can reach only what they are given, and can't run for ever."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from jinja2 import BaseLoader
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

from pbem.templating.environment import configure

MOST_SECONDS = 2  # of processor time, for one override
_LARGEST_PRODUCT = 100_000


class OutOfTime(SecurityError):
    """An override has run for longer than `MOST_SECONDS`."""


class _TimeLimit(threading.local):
    ends_at = float("inf")


_limit = _TimeLimit()


@contextmanager
def time_limit() -> Iterator[None]:
    """Limits the overrides that run in the block. It can't be nested."""
    _limit.ends_at = time.thread_time() + MOST_SECONDS
    try:
        yield
    finally:
        _limit.ends_at = float("inf")


class Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"*", "**"})

    def __init__(self, loader: BaseLoader | None = None, *, autoescape: bool = False) -> None:
        super().__init__(loader=loader, autoescape=autoescape)
        configure(self)
        self.globals["range"] = _Range

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        one, other = (abs(x) if isinstance(x, int | float) else len(x) for x in (left, right))
        if one * other > _LARGEST_PRODUCT or (operator == "**" and other > 16):
            raise SecurityError(f"the result of {operator} is too large")
        return super().call_binop(context, operator, left, right)


class _Range:
    """A `range` that checks the time limit at each step."""

    def __init__(self, *bounds: int) -> None:
        self._numbers = range(*bounds)[:_LARGEST_PRODUCT]

    def __iter__(self) -> Iterator[int]:
        for number in self._numbers:
            if time.thread_time() > _limit.ends_at:
                raise OutOfTime(f"it runs for more than {MOST_SECONDS} seconds")
            yield number

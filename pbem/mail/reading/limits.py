"""The limits on what we read, and what the sender is told past each.

Together they keep any message under 2 seconds and 150 MB, which bench/limits.py measures.
"""

from collections import Counter
from dataclasses import dataclass

from pbem.engine.refusal import Refusal

MEGABYTE = 1024 * 1024
MAX_MESSAGE_BYTES = 25 * MEGABYTE


class TooBig(Refusal):
    """A message is past one of the limits."""


@dataclass(frozen=True, slots=True, eq=False)
class Limit:
    most: int
    name: str
    fix: str = "Send just your own lines, without quoted mail or long files."

    def check(self, amount: int) -> None:
        if amount > self.most:
            raise TooBig(f"This message is over the limit of {self.name}. {self.fix}")


class Tally(Counter[Limit]):
    """How much of each limit one message has used, over all of its parts."""

    def add(self, limit: Limit, amount: int) -> None:
        self[limit] += amount
        limit.check(self[limit])


SIZE = Limit(MAX_MESSAGE_BYTES, "25 MB", "Send it again without the attachments.")
PARTS = Limit(200, "200 parts", "Send it again with fewer attachments.")
LEVELS = Limit(50, "50 levels of nesting", "Write a new message instead of forwarding this one.")

# What the MIME parser is given: all but the attachments that we never open.
RAW_BYTES = Limit(
    3 * MEGABYTE,
    "3 MB outside its attachments",
    "Send just your own lines, without pasted pictures, attached mail or long text files.",
)
RAW_LINES = Limit(60_000, "60,000 lines outside its attachments", RAW_BYTES.fix)

# What we read, once it is decoded.
TEXT = Limit(MEGABYTE, "1 MB of text")
LINES = Limit(20_000, "20,000 lines of text")
TAGS = Limit(50_000, "50,000 HTML tags")

"""Commands by mail. Each is a small function whose docstring is its help."""

from pbem.commands import (
    asking,
    commissioner,
    confirming,
    joining,
    link,
    personal,
    press,
    scrimmage,
    verifying,
    wrestling,
)

__all__ = [
    "asking",
    "commissioner",
    "confirming",
    "joining",
    "link",
    "personal",
    "press",
    "scrimmage",
    "verifying",
    "wrestling",
]

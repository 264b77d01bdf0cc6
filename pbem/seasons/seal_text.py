"""A seal as mail gives it, and as it is read back out of mail."""

import re
from typing import NamedTuple

from pbem.store.leagues import Seal, Season

CORRECTED = "Corrected after the seed was revealed"

_WRAPPING_AND_QUOTING = re.compile(r"[\s>|]+")
_SEAL = re.compile(r"seal(\d{1,6})of([a-z0-9_-]{1,40}),season(\d{1,6}),is([0-9a-f]{64})")


class MailedSeal(NamedTuple):
    slug: str
    season: int
    number: int
    digest: str


def seals_in(text: str) -> list[MailedSeal]:
    found = _SEAL.findall(_WRAPPING_AND_QUOTING.sub("", text).lower())
    return [MailedSeal(slug, int(season), int(n), digest) for n, slug, season, digest in found]


def seal_in_words(season: Season, seal: Seal) -> str:
    return f"Seal {seal.number} of {season.league.slug}, season {season.number}, is {seal.digest}"

"""Seals as mail tells them, and as they are read back out of it."""

import re
from typing import NamedTuple

from pbem.seasons.sealing import is_revealed
from pbem.store.leagues import Seal, Season
from pbem.templating.letters import Section, section

ORDERS_WERE_PUBLISHED = (
    "The orders that were played last season are public now. Your standing orders have carried "
    "over, so your opponents can know them until you send new ones."
)
CORRECTED = "Corrected after the seed was revealed"

_WRAPPING_AND_QUOTING = re.compile(r"[\s>|]+")
_SEAL = re.compile(r"seal(\d{1,6})of([a-z0-9_-]{1,40}),season(\d{1,6}),is([0-9a-f]{64})")


class MailedSeal(NamedTuple):
    slug: str
    season: int
    number: int
    digest: str


def commitment(season: Season) -> list[Section]:
    """For a coach's first mail of the season."""
    return [section("commitment", seal=_in_words(season, one)) for one in season.seals[:1]]


def latest_seal(season: Season) -> list[Section]:
    """For a report. The last one reveals the seed."""
    seed = season.seed if is_revealed(season) else ""
    return [section("seal", seal=_in_words(season, one), seed=seed) for one in season.seals[-1:]]


def seals_in(text: str) -> list[MailedSeal]:
    found = _SEAL.findall(_WRAPPING_AND_QUOTING.sub("", text).lower())
    return [MailedSeal(slug, int(season), int(n), digest) for n, slug, season, digest in found]


def _in_words(season: Season, seal: Seal) -> str:
    return f"Seal {seal.number} of {season.league.slug}, season {season.number}, is {seal.digest}"

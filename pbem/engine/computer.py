"""How well a computer coach plays."""

from enum import StrEnum


class Strength(StrEnum):
    """The strengths in rising order. Each beats the one below it."""

    NOVICE = "novice"
    REGULAR = "regular"
    EXPERT = "expert"

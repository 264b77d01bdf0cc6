"""What one check found."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: Literal["ok", "note", "FAILED"]
    topic: str
    text: str  # a failure's has its fix


def ok(topic: str, text: str) -> Finding:
    return Finding("ok", topic, text)


def note(topic: str, text: str) -> Finding:
    return Finding("note", topic, text)


def failed(topic: str, text: str) -> Finding:
    return Finding("FAILED", topic, text)

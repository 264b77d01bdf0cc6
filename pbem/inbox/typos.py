"""Mends a request's typos, where the message for each fault names one likely fix."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pbem.engine.reading import Line, Problem, likely_fix
from pbem.inbox.requests import Request


def mended(request: Request, problems: Sequence[Problem]) -> Request | None:
    """The request with every one of these faults mended, or None if that can't be done."""
    texts = {line.number: line.text for line in request.lines}
    for problem in problems:
        if not problem.line or not (fix := likely_fix(problem.message)):
            return None
        typed, meant = fix
        typo = re.compile(rf"(?<!\w){re.escape(typed)}(?!\w)", re.IGNORECASE)
        texts[problem.line], count = typo.subn(meant.replace("\\", r"\\"), texts[problem.line])
        if not count:
            return None
    return replace(request, lines=tuple(Line(*line) for line in texts.items()))

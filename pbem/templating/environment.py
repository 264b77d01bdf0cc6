"""What every template can use, and where our own run. They need no sandbox, which is slow."""

from collections.abc import MutableMapping
from datetime import datetime
from typing import Any

from jinja2 import (
    Environment,
    FileSystemLoader,
    StrictUndefined,
    pass_context,
)
from jinja2.runtime import Context

from pbem.engine.reading import counted, listed
from pbem.engine.resources import shipped
from pbem.templating import html_layout, plain_text
from pbem.templating.compiled import compiled_templates
from pbem.templating.wording import ordinal, when


def equip(environment: Environment) -> None:
    environment.undefined = StrictUndefined
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.auto_reload = False
    environment.filters |= {
        "listed": listed,
        "counted": counted,
        "ordinal": ordinal,
        "when": _when,
        "wrap": plain_text.wrap,
        "verbatim": plain_text.verbatim,
        "laid_out": plain_text.laid_out,
        "alignments": html_layout.alignments,
        "scores_unbroken": html_layout.scores_unbroken,
        "cells": html_layout.cells,
        "names_any": html_layout.names_any,
        "is_wide": html_layout.is_wide,
    }


class Trusting(Environment):
    """For the templates that ship with pbem or with a game."""

    def __init__(self, *, autoescape: bool = False) -> None:
        super().__init__(loader=FileSystemLoader(shipped("templates")), autoescape=autoescape)
        self.bytecode_cache = compiled_templates(autoescape=autoescape)
        equip(self)

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """They are copied at every rendering, and Jinja's own ChainMap is slow to copy."""
        return {**self.globals, **d} if d else self.globals


@pass_context
def _when(context: Context, moment: datetime) -> str:
    return when(moment, context["frame"].zone, context["frame"].now)

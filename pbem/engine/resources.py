"""Where the files that ship with pbem are."""

from functools import cache
from pathlib import Path
from typing import Literal


@cache
def shipped(folder: Literal["config", "migrations", "templates"]) -> Path:
    """The path of a shipped folder: inside the package in a wheel, and beside it in a clone."""
    package = Path(__file__).parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder

"""Where the files that ship with pbem are."""

from functools import cache
from pathlib import Path
from typing import Literal


@cache
def shipped(folder: Literal["config", "migrations", "templates"]) -> Path:
    """A wheel has these folders inside the package, and a clone has them beside it."""
    package = Path(__file__).parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder

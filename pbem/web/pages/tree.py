"""The site is a tree of folders and pages, each made only when it is asked for."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

INDEX = "index.html"


class Link(NamedTuple):
    text: str
    path: str  # from the root of the site; a folder's ends with a slash


@dataclass(frozen=True, slots=True)
class Masthead:
    """The header of every page of a league."""

    league: Link
    game: str
    season: int
    is_past: bool
    tabs: list[Link]


@dataclass(frozen=True, slots=True)
class Page:
    template: str  # in `templates/web/`
    title: str
    masthead: Masthead | None = None
    facts: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Download:
    content: Mapping[str, Any]  # as JSON


Maker = Callable[[], "Page | Download | Folder"]
Folder = Mapping[str, Maker]


def page_at(folder: Folder, path: str) -> Page | Download | None:
    name, slash, rest = path.partition("/")
    make = folder.get(name if name or slash else INDEX)
    if not make or (name.endswith((".html", ".json")) and slash):
        return None
    found = make()
    if isinstance(found, Page | Download):
        return found
    return page_at(found, rest) if slash else None


def every_page(folder: Folder, above: str = "") -> Iterator[tuple[str, Page | Download]]:
    for name, make in folder.items():
        found = make()
        if isinstance(found, Page | Download):
            yield above + name, found
        else:
            yield from every_page(found, f"{above}{name}/")

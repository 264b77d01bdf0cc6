"""Writes the public pages as files, to open from a disk or to put on any web server."""

from collections.abc import Iterator
from pathlib import Path

from pbem.engine.refusal import Refusal
from pbem.installation.transactions import Installation
from pbem.web.pages.contents import contents
from pbem.web.pages.tree import Download, Folder, every_page
from pbem.web.rendering import ASSETS, FOLDER, View, as_json, render

_MARK = b"Written by pbem site"  # near the top of each of our files
_STALE = ("*.html", "*.json", ".*.draft")  # a run that is killed may leave a draft


def write_site(installation: Installation, folder: Path) -> int:
    """Writes the site, and returns the number of pages. Files that aren't ours are left alone."""
    if installation.home.resolve().is_relative_to(folder.resolve()):
        raise Refusal(f"{folder} holds the installation and its secrets. Choose another folder.")
    stale = {file for kind in _STALE for file in folder.rglob(kind) if _is_ours(file)}
    pages = 0
    with installation.read_only() as tx:
        site = contents(tx)
        hidden = {file for file in stale if file.relative_to(folder).parts[0] not in site}
        for file in hidden:  # first, so that no later fault leaves a private league up
            _remove(file, folder)
        for path, content in _files(site):
            file = folder / path
            if file.exists() and not _is_ours(file):
                raise Refusal(f"{file} was not written by pbem. Move it, or choose another folder.")
            _write(file, content)
            stale.discard(file)
            pages += file.suffix == ".html"
    for file in filter(Path.exists, stale - hidden):
        _remove(file, folder)
    return pages


def _files(site: Folder) -> Iterator[tuple[str, bytes]]:
    """Yields each path and its content. The front page, which names the leagues, comes first."""
    for path, page in every_page(site):
        if isinstance(page, Download):
            yield path, as_json(page, origin=_MARK.decode()).encode()
        else:
            yield path, render(page, View(path)).encode()
    for name in ASSETS:
        yield name, (FOLDER / name).read_bytes()


def _is_ours(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as stream:
        return _MARK in stream.read(200)


def _write(file: Path, content: bytes) -> None:
    """Writes a file atomically, unless it is unchanged, so that an upload has less to send."""
    if not file.exists() or file.read_bytes() != content:
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = file.with_name(f".{file.name}.draft")
        draft.write_bytes(content)
        draft.replace(file)


def _remove(file: Path, root: Path) -> None:
    """Removes a file and the folders that it leaves empty, whose names would tell of a league."""
    file.unlink()
    for folder in file.parents:
        if folder == root or any(folder.iterdir()):
            return
        folder.rmdir()

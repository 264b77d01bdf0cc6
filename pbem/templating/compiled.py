"""Keeps our templates compiled between runs, so that `pbem deliver` starts sooner."""

from contextlib import suppress
from pathlib import Path

from jinja2 import FileSystemBytecodeCache, __version__
from jinja2.bccache import Bucket


class _Dispensable(FileSystemBytecodeCache):
    """A template whose file is damaged, or can't be written, is just compiled again."""

    def load_bytecode(self, bucket: Bucket) -> None:
        try:
            super().load_bytecode(bucket)
        except Exception:
            bucket.reset()

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def compiled_templates(*, autoescape: bool) -> FileSystemBytecodeCache | None:
    """In a temporary folder that only this user can open. Jinja notices a changed template."""
    settings_changed = Path(__file__).with_name("environment.py").stat().st_mtime_ns
    edition = f"{__version__}-{settings_changed}-{autoescape}"
    try:
        return _Dispensable(pattern=f"pbem-{edition}-%s")
    except (OSError, RuntimeError):
        return None

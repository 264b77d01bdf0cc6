"""What a mail command is."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from importlib import import_module
from typing import Literal, TypeVar

Run = TypeVar("Run", bound=Callable[..., None])

# Beyond its line: nothing, the paragraph, all that follows, a share in the game's lines, or, as a
# trial, those of the game's lines that stand under it.
Takes = Literal["line", "paragraph", "rest", "share", "trial"]


class Effect(Enum):
    STEERS = auto()  # says how the rest of the mail is to be taken
    RELEASES = auto()  # answers a prompt
    SHOWS = auto()  # needs no proof, since its answer goes to the registered address
    CHANGES = auto()  # needs proof
    GRAVE = auto()  # needs a CONFIRM, proved or not


@dataclass(frozen=True, slots=True)
class Command:
    """`run` is called with the talk, and the named groups of `arguments`.

    A command that `takes` more than its line gets those lines as `text`.
    """

    keyword: str
    arguments: re.Pattern[str]
    effect: Effect
    run: Callable[..., None]
    for_commissioner: bool
    is_play: bool  # it is part of playing, so it takes no more proof from the commissioner
    in_federation: bool
    comes_last: bool  # it plays matches, so rehearsing anything after it could tell a result
    capitals: bool  # its arguments could be prose, so its keyword must be in capitals
    takes: Takes

    @property
    def usage(self) -> str:
        return inspect.cleandoc(self.run.__doc__ or "").partition("\n\n")[0]

    @property
    def meaning(self) -> str:
        return " ".join(inspect.cleandoc(self.run.__doc__ or "").partition("\n\n")[2].split())


# Loading the commands loads most of the server, which a mail of orders has no need of.
_SPELLINGS = """
    ACCEPT ADDRESS ALLY AWAY BOOK CARD CHALLENGE CHECK CONFIRM CONFIRMED CORRECT CREATE DECLINE
    DICE DRYRUN ENEMY ERASE EXPORT EXTEND FILL FORFEIT FORMAT HELP IMPORT INVITE JOIN LEAGUE
    LINK LOG NEWKEY NEWSEASON PARTNER PAUSE PLAY PRESS PROMO READY REMOVE RENAME REPLACE REPLAY
    RESEND RESIGN RESUME ROSTER RULES RUN SAME SCHEDULE SCRIMMAGE SET SHEET SPLIT STANDINGS
    START STATUS TIMEZONE TITLES UNBOOK UNDO UNSUBSCRIBE VERIFY WAIT
"""
SPELLINGS = frozenset(_SPELLINGS.split())

_COMMANDS: dict[str, Command] = {}


def command_called(word: str) -> Command | None:
    return all_commands()[word.upper()] if word.upper() in SPELLINGS else None


@cache
def all_commands() -> dict[str, Command]:
    """By every spelling. Importing a module of commands registers them."""
    import_module("pbem.commands")
    return _COMMANDS


def command(
    keywords: str,
    effect: Effect,
    arguments: str = "",
    *,
    for_commissioner: bool = False,
    is_play: bool = False,
    in_federation: bool = False,
    comes_last: bool = False,
    capitals: bool = False,
    takes: Takes = "line",
) -> Callable[[Run], Run]:
    """Register a command under its keyword, and under any other spellings after that."""

    def register(run: Run) -> Run:
        spellings = keywords.split()
        assert SPELLINGS.issuperset(spellings), f"Add {keywords} to _SPELLINGS in {__file__}"
        pattern = re.compile(arguments, re.IGNORECASE | re.ASCII)
        entry = Command(
            spellings[0],
            pattern,
            effect,
            run,
            for_commissioner,
            is_play,
            in_federation,
            comes_last,
            capitals,
            takes,
        )
        _COMMANDS.update(dict.fromkeys(spellings, entry))
        return run

    return register


def commands_for(*, commissioner: bool) -> list[Command]:
    unique = {entry.keyword: entry for entry in all_commands().values()}.values()
    allowed = [entry for entry in unique if commissioner or not entry.for_commissioner]
    return sorted(allowed, key=lambda entry: (entry.for_commissioner, entry.keyword))

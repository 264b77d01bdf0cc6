"""Finds the commands among a mail's lines.

A command has a line to itself, and the whole line must fit it. So "Help me, my team is awful" is
prose, and so is a lone "same." that ends a wrapped sentence.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from pbem.commands.registry import SPELLINGS, Command, Effect, command_called, commands_for
from pbem.engine.game import AnyGame
from pbem.engine.reading import Line, clip, closest, plain, squash
from pbem.inbox.skimming import skimmed
from pbem.mail.tokens import KEY, without_subject_tags

MOST_COMMANDS = 30  # in one mail
LONGEST_PARAGRAPH = 40  # lines

_SEARCHED = 100_000  # characters at each end of a mail; a whole IMPORT must fit
_LONGEST_LINE = 2000
_START_OF_A_LINE = 200  # enough to tell an order from press
_MOST_GUESSES = 200  # guessing is slow, and a mail may have 100,000 lines
_KEYWORD = re.compile(r"[\s*_•-]{0,8}([A-Za-z]{3,12})[*_]{0,2}(?=$|[\s:.!?,])(.*)")
_SIGNATURE = re.compile(r"\s*(--\s*$|sent (from|with) |get outlook )", re.IGNORECASE)
_SUBJECT = 0  # as a line number
_TRIAL, _SHORTEST_SLIP = "SCRIMMAGE", 7


@dataclass(frozen=True, slots=True)
class Call:
    command: Command
    line: Line
    arguments: dict[str, str | None]
    slug: str | None  # the league, where the line names it first
    is_plainly_meant: bool  # enough so to answer a stranger for
    text: tuple[Line, ...] = ()


@dataclass
class Asked:
    calls: list[Call] = field(default_factory=list)
    rest: list[Line] = field(default_factory=list)  # for the game's readers
    hints: list[str] = field(default_factory=list)  # on lines that were nearly commands
    unread: str | None = None  # a warning, if `rest` lacks the middle of a very long mail

    def has(self, keyword: str) -> bool:
        return any(call.command.keyword == keyword for call in self.calls)


def with_subject(lines: Sequence[Line], subject: str) -> tuple[Line, ...]:
    return (Line(_SUBJECT, plain(KEY.sub("", without_subject_tags(subject))).strip()), *lines)


def read_commands(
    lines: Sequence[Line],
    slugs: Sequence[str],
    *,
    commissioner: bool,
    names: Iterable[str] = (),
    opens_orders: Callable[[Sequence[Line]], bool] = lambda lines: False,
) -> Asked:
    """One of the entrants' `names` after a ruling shows that it is meant, capitals or not.

    `opens_orders` keeps a paragraph of press from swallowing the orders under it.
    """
    reader = _Reader(slugs, commissioner, names, opens_orders)
    body, unread = skimmed([line for line in lines if line.number != _SUBJECT], _SEARCHED)
    reader.read_body(body)
    for subject in (line for line in lines if line.number == _SUBJECT):
        reader.read_subject(subject)
    asked = reader.asked
    asked.rest, asked.unread = skimmed(asked.rest)
    asked.unread = asked.unread or unread
    _set_trials_apart(asked)
    return asked


def first_line_counts(game: AnyGame, lines: Sequence[Line]) -> bool:
    """Whether it is an order, or changes those under it as "GAME 2" does."""
    return game.read_orders(lines, None) != game.read_orders(lines[1:], None)


def _set_trials_apart(asked: Asked) -> None:
    for at, call in reversed(list(enumerate(asked.calls))):
        if call.command.takes == "trial":
            tried = tuple(line for line in asked.rest if line.number >= call.line.number)
            asked.rest = [line for line in asked.rest if line.number < call.line.number]
            asked.calls[at] = replace(call, text=tried)


@dataclass
class _Reader:
    slugs: Sequence[str]
    commissioner: bool
    names: Iterable[str]
    opens_orders: Callable[[Sequence[Line]], bool]
    asked: Asked = field(default_factory=Asked)
    guesses: int = 0

    @cached_property
    def _squashed_names(self) -> set[str]:
        return set(map(squash, self.names))

    def read_body(self, lines: list[Line]) -> None:
        at, mid_sentence = 0, False
        first = next((line for line in lines if line.text.strip()), None)
        while at < len(lines):
            line = lines[at]
            at += 1
            call = self._call(line, mid_sentence=mid_sentence, is_first=line is first)
            mid_sentence = not call and line.text[-1:].isalpha() and "=" not in line.text
            if not call:
                self._hint(line)
                self.asked.rest.append(line)
            elif len(self.asked.calls) < MOST_COMMANDS:
                self.asked.rest += call.text
                text = self._text_of(call, lines, at)
                at += len(text)
                self.asked.calls.append(replace(call, text=tuple(text)))
            else:
                self._add_hint(f"Only the first {MOST_COMMANDS} commands of a mail are read.")

    def read_subject(self, subject: Line) -> None:
        call = self._call(subject, mid_sentence=False, is_first=False)
        if not call or call.command.takes == "paragraph" or self.asked.has(call.command.keyword):
            return
        if call.command.takes == "trial":
            self.asked.rest[:0] = call.text
        elif call.command.takes == "rest":
            call, self.asked.rest = replace(call, text=tuple(self.asked.rest)), []
        self.asked.calls.insert(0, call)

    def _call(self, line: Line, *, mid_sentence: bool, is_first: bool) -> Call | None:
        call = self._fitting(line, is_first=is_first)
        if not call or _split(line)[0].isupper() or (call.slug and not call.command.capitals):
            return call
        command, given = call.command, [one for one in call.arguments.values() if one]
        name = squash(call.arguments.get("name") or "")
        if name and name in self._squashed_names and command.takes != "paragraph":
            return call
        if command.takes == "trial":  # only the wrapped end of a sentence is doubtful
            mid_sentence &= line.text.lstrip()[:1].islower() and line.text.rstrip().endswith(".")
        is_doubtful = (
            mid_sentence
            or (command.capitals and bool(given or command.takes != "line"))
            or (command.effect is Effect.GRAVE and not is_first)  # "Unsubscribe" in a footer
        )
        return None if is_doubtful else call

    def _fitting(self, line: Line, *, is_first: bool = False) -> Call | None:
        """The command that the whole line fits, whatever its case."""
        word, rest = _split(line)
        command = command_called(word) or self._mistyped_trial(word, line)
        if not command or (command.for_commissioner and not self.commissioner):
            return None
        slug = None
        if command.takes != "paragraph":
            slug, rest = self._league_in(command, rest.lstrip(": "), shouted=word.isupper())
            if command.takes == "share" and slug:  # the sign-up may run on in the same line
                return Call(command, line, {}, slug, True, (Line(line.number, rest),))
            if command.takes == "trial":
                return self._trial(Call(command, line, {}, slug, word.isupper() or is_first), rest)
            rest = rest.rstrip(".!*_ " if word.isupper() else ".")
        elif rest.isupper() and ":" not in rest:
            return None  # shouted prose
        match = command.arguments.fullmatch(rest)
        is_meant = word.isupper() or bool(slug) or (is_first and not rest)
        return match and Call(command, line, match.groupdict(), slug, is_meant)

    def _mistyped_trial(self, word: str, line: Line) -> Command | None:
        if len(word) < _SHORTEST_SLIP or word[0].upper() != _TRIAL[0]:
            return None
        is_slip = closest(word, [_TRIAL], 0.8) and squash(line.text) not in self._squashed_names
        return command_called(_TRIAL) if is_slip else None

    def _trial(self, call: Call, rest: str) -> Call | None:
        """Read loosely, since the orders under one that is missed would be taken in earnest."""
        words, run_on = rest.rstrip(".!?:*_ "), Line(call.line.number, rest[:_LONGEST_LINE])
        arguments = call.command.arguments
        if match := arguments.fullmatch(words):
            return replace(call, arguments=match.groupdict())
        bare = replace(call, arguments=dict.fromkeys(arguments.groupindex))
        is_name = squash(words) in self._squashed_names
        if not is_name and self.opens_orders([run_on]):
            return replace(bare, text=(run_on,))
        if not is_name and rest.endswith(":"):  # "Scrimmage these:"
            return bare
        if is_name or _split(call.line)[0].isupper():
            return replace(bare, arguments=bare.arguments | {"name": words})
        return None

    def _league_in(self, command: Command, text: str, *, shouted: bool) -> tuple[str | None, str]:
        """The league that the arguments begin with, and what follows it."""
        first, _, rest = text.partition(" ")
        slug = first.strip("\"'<>,.!:")
        could_begin_a_name = bool(rest) and command.keyword != "JOIN" and not slug.islower()
        if slug.lower() in self.slugs and not could_begin_a_name:
            return slug.lower(), rest
        is_alone = slug and not rest and command.keyword in ("JOIN", "LEAGUE")
        if is_alone and (shouted or self._closest(slug, self.slugs)):
            return slug, ""  # "JOIN sprng" deserves an answer, and "Join us" is prose
        return None, text

    def _text_of(self, call: Call, lines: list[Line], start: int) -> list[Line]:
        if call.command.takes != "paragraph":
            return lines[start:] if call.command.takes == "rest" else []
        begun, text = not (call.arguments.get("opening") or ":").endswith(":"), []
        for at, line in enumerate(lines[start : start + LONGEST_PARAGRAPH], start):
            is_blank = not line.text.strip()
            if (is_blank and begun) or _SIGNATURE.match(line.text):
                break
            ahead = [Line(one.number, one.text[:_START_OF_A_LINE]) for one in lines[at : at + 4]]
            if self._call(line, mid_sentence=True, is_first=False) or self.opens_orders(ahead):
                break
            begun = begun or not is_blank
            text.append(line)
        return text

    def _hint(self, line: Line) -> None:
        word, rest = _split(line)
        command = command_called(word)
        advice = self._advice(command, line) if command else self._guess(word, rest)
        if advice:
            self._add_hint(f'"{clip(line.text.strip())}" was not taken as a command. {advice}')

    def _advice(self, command: Command, line: Line) -> str | None:
        word, rest = _split(line)
        if command.for_commissioner and not self.commissioner:
            is_meant = word.isupper() and command.arguments.fullmatch(rest)
            return f"Only the commissioner can use {command.keyword}." if is_meant else None
        if command.takes == "trial":
            return f"To try orders and not keep them, put {_TRIAL} alone on the line above."
        if word.isupper():
            return None if rest.startswith("=") else f"The form is: {command.usage.splitlines()[0]}"
        is_near = (
            ":" in rest
            if command.takes == "paragraph"
            else (command.capitals or command.effect is Effect.GRAVE) and len(rest.split()) < 6
        )
        is_near = is_near and word.upper() == command.keyword and self._fitting(line) is not None
        return f"If you meant it, write {command.keyword} in capitals." if is_near else None

    def _guess(self, word: str, rest: str) -> str | None:
        if len(word) > 3 and word.isupper() and (not rest or rest in self.slugs):
            if not self._closest(word, SPELLINGS):
                return None
            keywords = (entry.keyword for entry in commands_for(commissioner=self.commissioner))
            if guess := self._closest(word, keywords):
                return f"Did you mean {guess}?"
        return None

    def _add_hint(self, hint: str) -> None:
        if hint not in self.asked.hints and len(self.asked.hints) < MOST_COMMANDS:
            self.asked.hints.append(hint)

    def _closest(self, word: str, choices: Iterable[str]) -> str | None:
        self.guesses += 1
        return closest(word, choices, cutoff=0.75) if self.guesses < _MOST_GUESSES else None


def _split(line: Line) -> tuple[str, str]:
    match = _KEYWORD.fullmatch(line.text[:_LONGEST_LINE])
    return (match[1], " ".join(match[2].split())) if match else ("", "")

"""Reads WHEN and ALWAYS lines, in the vocabulary of any game."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pbem.engine.reading import Line, Reading, clip, closest, fault_in_name, listed, squash, unknown
from pbem.engine.wrestling.clauses import (
    LONGEST_CLAUSE,
    MOST_CLAUSES,
    Clause,
    ClauseSplitter,
    opponent_in,
)
from pbem.engine.wrestling.review import why_never
from pbem.engine.wrestling.strategy import (
    COMPARISONS,
    Condition,
    Key,
    Strategies,
    Strategy,
    Value,
    Vocabulary,
    When,
)

_CONDITION = re.compile(r"(not )?([a-z ]+?) ?(?:([<>=!]{1,2}) ?(-? ?\d{1,6}))?", re.ASCII)
_SPELLINGS = {"=>": ">=", "=<": "<=", "==": "=", "<>": "!="}
_FILLERS = re.compile(r"\b(?:i'm|i am|i|my|is|the)\b|'s\b")
_REMARK = re.compile(r"\([^()]*\)|(?:#|//|\s-- ).*")
_NUMBER = re.compile(r"[-+]? ?\d{1,6}", re.ASCII)
_DROPPED = re.compile(r"(.*?)[\s:]+none\W*", re.IGNORECASE)


class _Mistake(Exception):
    pass


def read_strategies(lines: Sequence[Line], vocabulary: Vocabulary[Any]) -> Reading[Strategies]:
    reader = _Reader(vocabulary)
    clauses, chat = ClauseSplitter(vocabulary).clauses(lines)
    reader.chat += chat
    for clause, following in zip(clauses, [*clauses[1:], None], strict=False):
        try:
            reader.read(clause, following)
        except _Mistake as mistake:
            reader.reading.error(clause.lines[0], str(mistake))
    if len(clauses) > MOST_CLAUSES:
        too_many = f"Send at most {MOST_CLAUSES} lines of strategy."
        reader.reading.error(clauses[-1].lines[0], too_many)
    reader.reading.take_lines_in_error()
    for clause in reader.chat:
        for line, words in zip(clause.lines, clause.text.split("\n"), strict=True):
            reader.reading.pass_over(line, words)
    if clauses:
        usual = reader.strategies.pop("", None)
        reader.reading.value = Strategies(usual, reader.strategies)
    return reader.reading


class _Reader:
    def __init__(self, vocabulary: Vocabulary[Any]) -> None:
        self.reading: Reading[Strategies] = Reading()
        self.strategies: dict[str, Strategy | None] = {}  # by opponent; "" for the usual one
        self.chat: list[Clause] = []
        self._vocabulary = vocabulary
        self._opponent = ""
        names = "|".join(map(re.escape, vocabulary.keys))
        self._known_key = re.compile(rf"\b(?:{names})\s*=", re.IGNORECASE)
        self._key = re.compile(rf"\b([a-z]+)\s*=|\b({names})\s*:", re.IGNORECASE)
        self._bare_key = re.compile(rf"\b({names})\b", re.IGNORECASE)

    def read(self, clause: Clause, following: Clause | None) -> None:
        if clause.kind != "against":
            self.reading.taken.update(clause.lines)
        if len(clause.text) > LONGEST_CLAUSE:
            raise _Mistake("This line is too long. Put each WHEN on a line of its own.")
        if clause.kind == "against":
            self._read_against(clause, following)
        elif clause.kind == "stray":
            raise _Mistake(self._why_stray(clause.text))
        else:
            strategy = self.strategies.get(self._opponent) or Strategy()
            for remark in _REMARK.finditer(clause.text):
                line = clause.lines[clause.text.count("\n", 0, remark.start())]
                self.chat.append(Clause([line], "chat", " ".join(remark[0].split())))
            text = " ".join(_REMARK.sub(" ", clause.text[len(clause.kind) :]).split())
            read = self._read_when if clause.kind == "when" else self._read_always
            self.strategies[self._opponent] = read(strategy, text, clause.lines[0])

    def _why_stray(self, text: str) -> str:
        first = re.split(r"\W", text)[0]
        meant = closest(first, ["WHEN", "ALWAYS", "AGAINST"], 0.75)
        if meant and meant != first.upper():
            return f"Unknown word '{first}'. Did you mean {meant}?"
        name, fact = next(iter(self._vocabulary.facts.items()))
        test = f"{name} > {fact.values[0]}" if fact.values else name
        return (
            f"'{clip(text)}' is in no WHEN or ALWAYS line. Write lines such as "
            f"'WHEN {test}: {self._example}' and 'ALWAYS: {self._example}'."
        )

    def _read_against(self, clause: Clause, following: Clause | None) -> None:
        dropped = _DROPPED.fullmatch(opponent_in(clause))
        name = (dropped[1] if dropped else opponent_in(clause)).rstrip(": ")
        if not dropped and (not following or following.kind == "against"):
            if clause.text[:2].isupper():
                raise _Mistake("Put a strategy under AGAINST, or add ': NONE' to drop that one.")
            self.chat.append(clause)
            return
        self.reading.taken.update(clause.lines)
        if fault := fault_in_name(name):
            raise _Mistake(f"AGAINST needs an opponent. {fault}")
        if squash(name) in map(squash, self.strategies):
            raise _Mistake(f"There are two strategies against {name}. Keep one.")
        self.strategies[name] = None
        self._opponent = "" if dropped else name

    def _read_always(self, strategy: Strategy, text: str, line: int) -> Strategy:
        settings = self._settings(text.lstrip(": "), line, in_always=True)
        if twice := [
            key for key in settings if strategy.always.get(key, settings[key]) != settings[key]
        ]:
            raise _Mistake(f"An earlier ALWAYS line sets {listed(twice)} too. Keep one.")
        return replace(strategy, always={**strategy.always, **settings})

    def _read_when(self, strategy: Strategy, text: str, line: int) -> Strategy:
        tests, colon, rest = text.lstrip(": ").partition(":")
        if not colon:
            keys = [
                key
                for key in self._known_key.finditer(text)
                if not self._opens_test(text, key.start())
            ]
            tests, rest = (text[: keys[0].start()], text[keys[0].start() :]) if keys else (text, "")
        errors_before = len(self.reading.errors)
        when = When(self._conditions(tests, line), self._settings(rest, line, in_always=False))
        if not rest.strip():
            raise _Mistake(f"Say what to do after the colon, such as {self._example}.")
        if len(strategy.whens) == self._vocabulary.most_whens:
            self.reading.error(line, f"A strategy has {len(strategy.whens)} WHEN lines at most.")
        if len(self.reading.errors) == errors_before and (
            why := why_never(when, strategy.whens, self._vocabulary)
        ):
            self.reading.warn(line, f"This line can never apply: {why}.")
        return replace(strategy, whens=(*strategy.whens, when))

    def _opens_test(self, text: str, at: int) -> bool:
        """Whether the word at `at` is a fact. It may be a key too: "WHEN grit = 0 GRIT=rally"."""
        return text[:at].lower().split()[-1:] in ([], ["and"], ["opponent"])

    def _conditions(self, text: str, line: int) -> tuple[Condition, ...]:
        conditions = []
        text = re.sub(r"\bthen\W*$", "", text.lower()).strip(" ,;|:")
        for test in re.split(r",? ?\band\b|[&,]+", text):
            try:
                conditions.append(self._condition(" ".join(_FILLERS.sub(" ", test).split())))
            except _Mistake as mistake:
                self.reading.error(line, str(mistake))
        return tuple(conditions)

    def _condition(self, text: str) -> Condition:
        text = text.replace("opponent not ", "not opponent ")
        facts, parts = self._vocabulary.facts, _CONDITION.fullmatch(text)
        if not text:
            raise _Mistake(f"A condition is missing. Choose from {listed(facts, 'or')}.")
        if " or " in text:
            raise _Mistake("There is no OR. Write two WHEN lines instead.")
        name = parts[2] if parts else re.split(r"[^a-z ]", text)[0].strip()
        if name not in facts:
            raise _Mistake(unknown("condition", name or text, facts))
        values = facts[name].values
        if values is None:
            if not parts or parts[3]:
                raise _Mistake(f"'{name}' takes no number. Write it alone, or after NOT.")
            return Condition(name, "=", 0 if parts[1] else 1)
        comparison = _SPELLINGS.get(parts[3], parts[3]) if parts else ""
        if not parts or parts[1] or comparison not in COMPARISONS:
            example = f"{name} >= {values[len(values) // 2]}"
            raise _Mistake(f"'{name}' must be compared with a whole number, as in '{example}'.")
        return Condition(name, comparison, int(parts[4].replace(" ", "")))

    def _settings(self, text: str, line: int, *, in_always: bool) -> dict[str, Value]:
        before, *parts = self._key.split(text)
        if before.strip(" ,;|.").lower() not in ("", "then"):
            self.reading.error(
                line, f"Write '{clip(before.strip())}' as KEY=value, such as {self._example}."
            )
        settings: dict[str, Value] = {}
        for with_equals, with_colon, typed in zip(
            parts[::3], parts[1::3], parts[2::3], strict=True
        ):
            name = (with_equals or with_colon).upper()
            try:
                value = self._value(name, typed.strip(" ,;|.!\"'•"), in_always=in_always)
                if settings.setdefault(name, value) != value:
                    raise _Mistake(f"{name} is set twice in one line. Keep one.")
            except _Mistake as mistake:
                self.reading.error(line, str(mistake))
        return settings

    def _value(self, name: str, typed: str, *, in_always: bool) -> Value:
        key = self._vocabulary.keys.get(name)
        if not key:
            why = self._vocabulary.switched_off.get(name)
            raise _Mistake(why or unknown("key", name, self._vocabulary.keys))
        if key.only_in_always and not in_always:
            raise _Mistake(f"{name} holds for the whole match. Move it to the ALWAYS line.")
        typed = re.sub(r"\s+and$", "", typed, flags=re.IGNORECASE)
        if key.is_list:
            items = re.split(r"[,;/]|\b(?:then|or|and)\b", typed, flags=re.IGNORECASE)
            return tuple(
                dict.fromkeys(
                    self._word(name, key, item.strip())
                    for item in items
                    if item.strip() or not typed
                )
            )
        if key.numbers and _NUMBER.fullmatch(typed):
            if (number := int(typed.replace(" ", ""))) in key.numbers:
                return number
            raise _Mistake(f"{name} can be {allowed(key)}, and not {typed}.")
        return self._word(name, key, typed)

    def _word(self, name: str, key: Key, typed: str) -> str:
        fits = _words_meant(key, typed)
        if len(fits) == 1:
            return fits[0]
        if fits:
            raise _Mistake(f"'{typed}' could be {listed(fits, 'or')}. Say which.")
        if (other := self._bare_key.search(typed, 1)) and " " in typed:
            raise _Mistake(f"Put an = after {other[1].upper()}.")
        if typed and not key.numbers:
            raise _Mistake(unknown(f"{name} value", typed, key.words))
        raise _Mistake(
            f"{name} can be {allowed(key)}" + (f", and not '{clip(typed)}'." if typed else ".")
        )

    @property
    def _example(self) -> str:
        name, key = next(
            (n, k) for n, k in self._vocabulary.keys.items() if k.words and not k.only_in_always
        )
        return f"{name}={key.words[0]}"


def _words_meant(key: Key, typed: str) -> list[str]:
    """By a whole spelling, or else the start of one, or else a plural."""
    if typed in key.words:
        return [typed]
    wanted = squash(typed)
    own = {squash(word): word for word in key.words}
    every = {squash(spelling): word for spelling, word in key.also.items()} | own
    if wanted in every:
        return [every[wanted]]
    if len(wanted) < 4:
        return []
    for spellings in (own, every):
        if fits := [word for spelling, word in spellings.items() if spelling.startswith(wanted)]:
            return list(dict.fromkeys(fits))
    return [word for spelling, word in every.items() if f"{spelling}s" == wanted]


def allowed(key: Key) -> str:
    numbers = [f"{key.numbers[0]} to {key.numbers[-1]}"] if key.numbers else []
    return listed([*numbers, *key.words], "or")

"""Reads a sign-up: a named build, a full form, or a build with changes."""

import re
from collections.abc import Sequence

from pbem.engine.game import SignUp
from pbem.engine.reading import Line, Reading, closest, fault_in_name, listed, unknown
from pbem.engine.wrestling.forms import Entry, Form
from pbem.engine.wrestling.sign_up import PERSONAS, Word, read_wrestlers, word_meant
from pbem.games.shockwave.roster import Wrestler
from pbem.games.shockwave.rules import GRADES, QUALITIES, TIMINGS, Quality, Rules, Timing

SignUps = Reading[list[SignUp[Wrestler]]]

_EXAMPLES = {
    "PERSONA": "face",
    "QUALITIES": "Powerful, Smart (early)",
    "SPECIALTY": "Anvil Drop, 3",
    "FINISHER": "The Foundry",
}
_KEYS = ["BUILD", *_EXAMPLES, "GRADE"]
_OTHER_KEYS = {
    "SPECIALITY": "SPECIALTY",
    "SPECIALTY MOVE": "SPECIALTY",
    "FINISHING MOVE": "FINISHER",
    "TV GRADE": "GRADE",
}
_QUALITY_WORDS = [*QUALITIES, *TIMINGS, "and", "none"]
_WORD = re.compile(r"\w+")
_WORTH = re.compile(  # a bare number at the end of a name, as in "Area 51", is no worth
    r"(?:(?:^|[,;:(\[=]| -) ?(?:worth )?(-?\d{1,6})| (\d))(?: ?(?:points?|pts?))?[)\].]*$",
    re.IGNORECASE | re.ASCII,
)


def read_sign_up(lines: Sequence[Line], rules: Rules, *, trial: bool) -> SignUps:
    return read_wrestlers(
        lines,
        _KEYS,
        lambda form, reading: _FormReader(form, rules, reading).read(trial),
        _is_more_of,
        _OTHER_KEYS,
    )


def _is_more_of(key: str, text: str) -> bool:
    if key == "SPECIALTY":
        return bool(_WORTH.match(text))
    words = _WORD.findall(text)[:20]
    return (
        key == "QUALITIES" and bool(words) and all(closest(w, _QUALITY_WORDS, 0.8) for w in words)
    )


class _FormReader:
    def __init__(self, form: Form, rules: Rules, reading: SignUps) -> None:
        self._form = form
        self._rules = rules
        self._error = reading.error

    def read(self, trial: bool) -> Wrestler | None:
        entries, rules = self._form.entries, self._rules
        named = self._one_of("BUILD", sorted(rules.builds))
        build = rules.build(named) if named else None
        self._check_keys(trial)
        persona = self._one_of("PERSONA", PERSONAS) or (build.persona if build else None)
        grade = (self._one_of("GRADE", GRADES) if trial else None) or rules.sign_up.grade
        qualities = dict(build.qualities) if build else {}
        specialty, worth, finisher = (
            (build.specialty, build.worth, build.finisher) if build else ("", 0, "")
        )
        if entry := entries.get("QUALITIES"):
            qualities = self._qualities(entry)
        if entry := entries.get("SPECIALTY"):
            specialty, worth = self._specialty(entry, specialty, worth)
        if entry := entries.get("FINISHER"):
            finisher = self._move("FINISHER", entry.line, entry.text)
        self._check_cost(qualities, worth)
        return Wrestler(persona, qualities, specialty, worth, finisher, grade) if persona else None

    def _check_keys(self, trial: bool) -> None:
        entries = self._form.entries
        if "GRADE" in entries and not trial:
            self._error(
                entries["GRADE"].line,
                f"Everyone starts at TV Grade {self._rules.sign_up.grade} and earns the rest. "
                "Remove the GRADE line.",
            )
        missing = [f"'{key}: {text}'" for key, text in _EXAMPLES.items() if key not in entries]
        if missing and "BUILD" not in entries:
            self._error(
                self._form.line,
                f"Add a BUILD line ({listed(sorted(self._rules.builds), 'or')}), "
                f"or else what is missing, such as {listed(missing)}.",
            )

    def _one_of(self, key: str, words: Sequence[Word]) -> Word | None:
        entry = self._form.entries.get(key)
        found = word_meant(entry.text, words) if entry else None
        if entry and not found:
            self._error(entry.line, unknown(key.lower(), entry.text, words))
        return found

    def _qualities(self, entry: Entry) -> dict[Quality, Timing]:
        """Early or late goes with the quality before it or, first in its item, the one after."""
        qualities: dict[Quality, Timing] = {}
        if not _WORD.search(entry.text):
            self._error(entry.line, f"List some qualities from {listed(QUALITIES)}, or say none.")
        for item in re.split(r"[,;/&+]|\band\b", entry.text, flags=re.IGNORECASE):
            words = [word for word in _WORD.findall(item) if word.lower() != "none"]
            if len(words) == 2 and word_meant(words[0], TIMINGS):
                words.reverse()
            self._add_qualities(words, qualities, entry.line)
        return qualities

    def _add_qualities(self, words: list[str], qualities: dict[Quality, Timing], line: int) -> None:
        untimed: Quality | None = None
        for place, word in enumerate(words):
            if quality := word_meant(word, QUALITIES):
                if quality in qualities:
                    self._error(line, f"{quality} is listed twice. Keep one.")
                qualities[quality], untimed = "always", quality
            elif not (timing := word_meant(word, TIMINGS)):
                choices = TIMINGS if place and closest(word, TIMINGS) else QUALITIES
                self._error(line, unknown("quality", word, choices))
                return
            elif untimed:
                qualities[untimed], untimed = timing, None
            else:
                self._error(line, f"Put '{timing}' beside one quality, as in 'Smart ({timing})'.")

    def _specialty(self, entry: Entry, name: str, worth: int) -> tuple[str, int]:
        """A build's name or worth stands where the line gives only the other."""
        best, typed = self._rules.sign_up.best_specialty, entry.text
        if found := _WORTH.search(typed):
            typed, worth = typed[: found.start()].rstrip(" ,") or name, int(found[1] or found[2])
        if (found or "BUILD" not in self._form.entries) and not 1 <= worth <= best:
            self._error(
                entry.line,
                f"Give the specialty a worth from 1 to {best}, as in 'SPECIALTY: Anvil Drop, 1'.",
            )
            worth = 1
        return self._move("SPECIALTY", entry.line, typed), worth

    def _move(self, key: str, line: int, name: str) -> str:
        if fault := fault_in_name(name):
            self._error(line, f"{key} needs the name of a move. {fault}")
        return name

    def _check_cost(self, qualities: dict[Quality, Timing], worth: int) -> None:
        sign_up, entries = self._rules.sign_up, self._form.entries
        if (spent := sign_up.spent(qualities, worth)) > sign_up.points:
            bill = [f"{name} {sign_up.cost_of(name, when)}" for name, when in qualities.items()]
            self._error(
                (entries.get("QUALITIES") or entries["SPECIALTY"]).line,
                f"This costs {spent} points ({', '.join(bill)}, specialty {worth}), and you have "
                f"{sign_up.points}. Drop a quality, make one early or late for half price, or "
                "lower the specialty's worth.",
            )

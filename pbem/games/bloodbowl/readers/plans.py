"""Reading one plan: `Score 1-2 OFF=Wasp DEF=Target #7 then Kill`."""

from dataclasses import replace

from pbem.engine.reading import Reading, clip, listed, unknown
from pbem.games.bloodbowl.orders import ANY_SCORE, Call, Orders, Plan
from pbem.games.bloodbowl.readers.words import Kind, Word, Words, resembles, small_number
from pbem.games.bloodbowl.rules import NORMAL, Rules

PLAN_FORM = "Score 1-0 OFF=Wasp DEF=Stop"
LEAD_INS = ("at", "if", "on", "orders", "when", "while")
_STANDINGS = ("ahead", "behind", "tied", ANY_SCORE)
_KEYS = ("off", "def")


class PlanReader:
    """Methods that take `ahead` look that many words on, and move nothing."""

    def __init__(self, words: Words, reading: Reading[Orders], rules: Rules) -> None:
        self.words = words
        self.reading = reading
        self.rules = rules
        self.tactics = (*rules.offenses, *rules.defenses)
        self.highest_number = rules.squad_sizes[-1]

    # Telling plans from chat

    def scores_at(self, ahead: int) -> tuple[list[str], int]:
        """The scores that are written there ("Score 1-0 or 2-0"), and where they end."""
        words = self.words
        if words[ahead].means == "score":
            ahead += 2 if words[ahead + 1].means == "is" else 1
            second = ahead + (2 if words[ahead + 1].means == "to" else 1)
            if words[ahead].kind is words[second].kind is Kind.NUMBER:
                return [f"{words[ahead].means}-{words[second].means}"], second + 1
            if words[ahead].gap.strip(" :=") == "*" and words[ahead].means in _KEYS:
                return [ANY_SCORE], ahead
            if self._lost_its_stars(ahead):
                return [ANY_SCORE], ahead
        scores: list[str] = []
        while _is_score(words[ahead]) and len(scores) < 9:
            scores.append(words[ahead].means)
            ahead += 1
            if words[ahead].means in ("or", "and") and _is_score(words[ahead + 1]):
                ahead += 1
            elif words[ahead].gap.strip(" ") not in (",", "/", "&"):
                break
        return scores, ahead + (bool(scores) and words[ahead].means in ("then", "play", "use"))

    def _lost_its_stars(self, ahead: int) -> bool:
        """Whether tactics follow a lone dash: a mail app took the stars of *-* for italics."""
        word, following = self.words[ahead], self.words[ahead + 1]
        if word.gap.partition("\n")[0].strip(" :=,*_/") not in ("-", "--"):
            return False
        is_pair = word.means in self.rules.offenses and following.means in self.rules.defenses
        return self.at_key(ahead) or (is_pair and self._at_bare_tactic(ahead + 1))

    def at_plan(self, ahead: int = 0) -> bool:
        scores, end = self.scores_at(ahead)
        if not scores:
            return False
        first, item = self.words[ahead], self.words[end]
        if self.at_key(end):
            return True
        if not (self.opens_line(ahead) or first.means == "score"):
            return False
        if item.means in _KEYS:
            return not item.opens_line and (first.means == "score" or item.text.isupper())
        if not self._at_bare_tactic(end):
            return False
        two_tactics = self.words[end + 1].means in self.tactics or self._marks(item)
        return first.means == "score" or two_tactics or ":" in item.gap

    def opens_line(self, ahead: int = 0) -> bool:
        """Nothing comes before that word on its line but, perhaps, "if" or "when"."""
        before = self.words[ahead - 1]
        return self.words[ahead].opens_line or (before.opens_line and before.means in LEAD_INS)

    def at_key(self, ahead: int = 0) -> bool:
        """OFF or DEF as an order, and not as in "off to bed" or "my defense: hopeless"."""
        key, value = self.words[ahead], self.words[ahead + 1]
        if key.means not in _KEYS:
            return False
        if "=" in value.gap:
            return True
        if ":" in value.gap and value.means != "to":
            return bool(resembles(value.means, *self.tactics))
        tactics = self.rules.offenses if key.means == "off" else self.rules.defenses
        return value.means in tactics and (value.text != "to" or self._ends_clause(ahead + 2))

    def _at_bare_tactic(self, ahead: int) -> bool:
        """A tactic without OFF or DEF counts only where no chat runs on from it."""
        word = self.words[ahead]
        if word.means not in self.tactics:
            return False
        return self._ends_clause(ahead + 1) or (self._marks(word) and self._is_target(ahead + 1))

    def _ends_clause(self, ahead: int) -> bool:
        word = self.words[ahead]
        if word.opens_line or word.kind in (Kind.SCORE, Kind.GAME):
            return True
        if word.means == "to":
            return word.text != "to" or self.words[ahead + 1].opens_line
        return word.means in ("score", "lineup", "then", "sent", *_KEYS, *self.tactics)

    def _marks(self, word: Word) -> bool:
        return word.means in self.rules.defenses and self.rules.defenses[word.means].marks

    def _is_target(self, ahead: int) -> bool:
        return self.words[ahead].kind is Kind.NUMBER

    # Reading

    def read(self) -> list[Plan]:
        """One plan for each of the line's scores."""
        line = self.words[0].line
        scores, end = self.scores_at(0)
        self.words.place += end
        plan = self.read_tactics()
        return [replace(plan, score=score) for s in scores if (score := self._checked(s, line))]

    def _checked(self, score: str, line: int) -> str | None:
        if score in _STANDINGS:
            return score
        terms = [term if term == "*" else small_number(term) for term in score.split("-")]
        limit = self.rules.game.touchdowns_to_win
        if len(terms) == 2 and all(term == "*" or int(term) < limit for term in terms):
            return f"{terms[0]}-{terms[1]}"
        self.reading.error(
            line,
            f"No play starts at {clip(score)}, because the first to {limit} wins. "
            f"Give two scores from 0 to {limit - 1}, your own first, or * for any.",
        )
        return None

    def read_tactics(self) -> Plan:
        """The offense and the defense, in either order, with or without their keys."""
        words = self.words
        plan = Plan(ANY_SCORE)
        given: list[str] = []
        keyed = False
        while key := self._next_key(given, keyed):
            given.append(key)
            if words[0].means == key:
                keyed = True
                words.take()
            if key == "off":
                plan = replace(plan, offense=self._read_tactic("offense"))
            else:
                plan = replace(plan, defense=self._read_defense())
        if not keyed and given == ["off"] and plan.offense == NORMAL:
            self.reading.error(words[-1].line, "Say which is Normal: OFF=Normal or DEF=Normal.")
        return plan

    def _next_key(self, given: list[str], keyed: bool) -> str | None:
        word = self.words[0]
        if word.means in _KEYS:
            meant = self.at_key() or (not word.opens_line and (not given or word.text.isupper()))
            return word.means if meant and word.means not in given else None
        if (keyed and word.opens_line) or not self._at_bare_tactic(0):
            return None
        if word.means in self.rules.offenses and "off" not in given:
            return "off"
        return "def" if word.means in self.rules.defenses and "def" not in given else None

    def _read_tactic(self, what: str) -> str | None:
        word, key = self.words[0], self.words[-1]
        tactics = self.rules.offenses if what == "offense" else self.rules.defenses
        names = [tactic.name for tactic in tactics.values()]
        if word.means in tactics:
            return self.words.take().means
        if word.means in ("score", "lineup", *_KEYS) or (
            word.opens_line and not resembles(word.means, *self.tactics)
        ):
            message = (
                f"The {what} is missing after '{key.text}'. Choose from {listed(names, 'or')}."
            )
            self.reading.error(key.line, message)
            return None
        message = unknown(what, self.words.take().text, names)
        if word.means in self.tactics:
            other = "a defense" if what == "offense" else "an offense"
            message = f"'{word.text}' is {other}. The {what}s are {listed(names)}."
        self.reading.error(word.line, message)
        if self._is_target(0) and not self.words[0].opens_line:
            self.words.take()
        return None

    def _read_defense(self) -> tuple[Call, ...]:
        calls: list[Call] = []
        while True:
            line = self.words[0].line
            if calls and calls[-1].target and self._is_target(0):  # "Target #7 then #3"
                call: Call | None = self._read_target(calls[-1].tactic)
            else:
                call = self._read_call()
            if call and calls and calls[-1].target is None:
                first = self.rules.defenses[calls[-1].tactic].name
                self.reading.warn(line, f"{first} always applies, so what follows it never does.")
            calls += [call] if call else []
            if not self._defense_goes_on(after_target=not call or call.target is not None):
                return tuple(calls)

    def _read_call(self) -> Call | None:
        tactic = self._read_tactic("defense")
        if tactic and self.rules.defenses[tactic].marks:
            return self._read_target(tactic)
        return Call(tactic) if tactic else None

    def _read_target(self, tactic: str) -> Call | None:
        words, name = self.words, self.rules.defenses[tactic].name
        if words[0].means in ("no", "nr", "number", "player", "on") and self._is_target(1):
            words.take()
        if not self._is_target(0):
            self.reading.error(words[-1].line, f"{name} needs an opponent's number: {name} #7.")
            return None
        word = words.take()
        if 1 <= word.number <= self.highest_number:
            return Call(tactic, word.number)
        self.reading.error(
            word.line,
            f"No team has a #{clip(word.text)}. Numbers run from 1 to {self.highest_number}.",
        )
        return None

    def _defense_goes_on(self, *, after_target: bool) -> bool:
        """Takes the "then", if another entry follows."""
        word, following = self.words[0], self.words[1]
        if after_target and not word.opens_line:
            if self._is_target(0) and "#" in word.gap:
                return True
            if word.means in self.rules.defenses and self._at_bare_tactic(0):
                return True
        defense_follows = following.means in self.rules.defenses and self._at_bare_tactic(1)
        if word.means == "then":
            likely = following.means != "to" and resembles(following.means, *self.tactics)
            goes_on = defense_follows or (after_target and (not word.opens_line or bool(likely)))
        elif goes_on := after_target and defense_follows and word.kind is Kind.WORD:
            if word.opens_line and not resembles(word.means, "then"):
                return False
            if word.means in _KEYS:
                return False
            if word.text.lower() not in ("else", "otherwise"):
                self.reading.error(
                    word.line, f"Unknown word '{clip(word.text)}'. Did you mean then?"
                )
        self.words.place += goes_on
        return goes_on


def _is_score(word: Word) -> bool:
    return word.kind is Kind.SCORE or word.means in _STANDINGS

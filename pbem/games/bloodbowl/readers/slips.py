"""Words that are no order, but look as if they were meant to be one."""

import re

from pbem.engine.reading import clip
from pbem.games.bloodbowl.readers.lineups import A_LIKELY_LINEUP, LINEUP_FORM, LineupReader
from pbem.games.bloodbowl.readers.plans import PLAN_FORM, PlanReader
from pbem.games.bloodbowl.readers.words import Kind, Word, resembles

_HALF_A_SCORE = re.compile(r"([0-9]) ?-|- ?([0-9])")


class Slips:
    """Each check looks at the next word. One that complains passes what it complained of."""

    def __init__(self, plans: PlanReader, lineups: LineupReader) -> None:
        self.plans = plans
        self.lineups = lineups
        self.words = plans.words
        self.reading = plans.reading

    def notice(self) -> bool:
        return (
            self._our_own_wording()
            or self._plan_without_score()
            or self._unreadable_score()
            or self._score_without_plan()
            or self._misspelt_key()
            or self._lineup_without_numbers()
            or self._numbers_without_lineup()
            or self._misspelt_heading()
            or self._tactics_alone()
        )

    def _refuse_line(self, message: str) -> bool:
        self.reading.error(self.words[0].line, message)
        self.words.skip_line()
        return True

    def _our_own_wording(self) -> bool:
        words = self.words
        if words[0].means not in ("you", "in"):
            return False
        phrase = " ".join(words[ahead].means for ahead in range(3))
        if phrase in ("you attack with", "you defend with") and self._is_like_tactic(words[3]):
            form = PLAN_FORM
        elif phrase == "in this order" and words[-1].means == "on" and words[3].text.isdigit():
            form = LINEUP_FORM
        else:
            return False
        return self._refuse_line(f"That is a receipt's wording. To give orders, write: {form}")

    def _plan_without_score(self) -> bool:
        word = self.words[0]
        if not self.plans.at_key():
            return False
        if not (word.opens_line or word.text.isupper() or "=" in self.words[1].gap):
            return False
        self.reading.error(
            word.line,
            f"'{word.text}' has no score of its own before it. A plan has a score, one OFF and "
            f"one DEF: {PLAN_FORM}. For any score, write Score *-*.",
        )
        self.plans.read_tactics()
        return True

    def _unreadable_score(self) -> bool:
        words = self.words
        if words[0].means != "score" or self.plans.scores_at(0)[0]:
            return False
        rest = words.rest_of_line(1)[:4]
        key = next((n for n in range(1, len(rest)) if self.plans.at_key(1 + n)), None)
        if key is None:
            return False
        typed = "".join(word.gap + word.text for word in rest[:key]).strip(" :=")
        fix = "Write one like 1-0, 2-*, ahead, behind, tied or *-*."
        # A star may have gone, but so may a digit, and -2 may mean two behind. So we only ask.
        if half := _HALF_A_SCORE.fullmatch((typed + rest[key].gap).strip(" :=,")):
            typed, fix = half[0], f"Did you mean {half[1] or '*'}-{half[2] or '*'}?"
        self.reading.error(words[0].line, f"Unknown score '{clip(typed)}'. {fix}")
        words.place += 1 + key
        self.plans.read_tactics()
        return True

    def _score_without_plan(self) -> bool:
        words, first = self.words, self.words[0]
        if not (self.plans.opens_line() or first.text in ("Score", "SCORE")):
            return False
        scores, end = self.plans.scores_at(0)
        if not scores:
            return False
        if self._at_misspelt_key(end):
            words.place += end
            return self._misspelt_key()
        rest = words.rest_of_line(end)
        if any(
            self.plans.at_key(end + n) and "=" in words[end + n + 1].gap for n in range(len(rest))
        ):
            return self._refuse_line(
                f"'{clip(rest[0].text)}' does not belong in a plan. Write: {PLAN_FORM}"
            )
        message = f"No plan was found for the score {clip(scores[0])}. Write: {PLAN_FORM}"
        tactics = sum(map(self._is_like_tactic, rest[:3]))
        if tactics > 1 or (tactics and len(rest) < 3 and first.kind is not Kind.WORD):
            return self._refuse_line(message)
        if tactics and len(rest) == 1 and first.means != "score":  # "Always kill"
            self.reading.warn(first.line, message)
        if first.means != "score":
            return False
        in_play = str(self.plans.rules.game.touchdowns_to_win) not in scores[0]
        if in_play and (len(rest) < 3 or rest[0].means == "score"):
            self.reading.error(first.line, message)
        else:
            self.reading.warn(first.line, message)
        words.place += end
        return True

    def _at_misspelt_key(self, ahead: int) -> bool:
        key, value = self.words[ahead], self.words[ahead + 1]
        if key.kind is not Kind.WORD or key.means in ("off", "def") or value.opens_line:
            return False
        if "=" in value.gap:
            return value.text == "TO" or bool(resembles(value.means, *self.plans.tactics))
        whole_line = key.opens_line and not self.words.rest_of_line(ahead + 2)
        if not (self._is_tactic(value) and (":" in value.gap or key.text.isupper() or whole_line)):
            return False
        return key.text == "OF" or bool(resembles(key.means, "off", "def", "offense", "defense"))

    def _misspelt_key(self) -> bool:
        if not self._at_misspelt_key(0):
            return False
        key, value = self.words.take(), self.words.take()
        offense = value.means in self.plans.rules.offenses
        if offense == (value.means in self.plans.rules.defenses):
            offense = key.means.startswith(("o", "a"))
        meant = "OFF" if offense else "DEF"
        self.reading.error(key.line, f"Unknown keyword '{clip(key.text)}'. Did you mean {meant}?")
        self.plans.read_tactics()
        return True

    def _lineup_without_numbers(self) -> bool:
        word, following = self.words[0], self.words[1]
        if word.means != "lineup" or following.means == "lineup":
            return False
        labelled = ":" in following.gap or "=" in following.gap
        bare = word.text.isupper() and (following.opens_line or following.kind is Kind.NUMBER)
        if not (word.opens_line and (labelled or bare)):
            return False
        if following.means in ("same", "unchanged", "as", "no"):
            self.reading.warn(word.line, "This gives no numbers, so your lineup stays as it is.")
            self.words.take()
            return True
        return self._refuse_line(f"A lineup is a list of players' numbers: {LINEUP_FORM}")

    def _numbers_without_lineup(self) -> bool:
        word = self.words[0]
        if word.kind is Kind.WORD and word.means != "lineup":
            run = self.lineups.run_length(1)
            if not (run and resembles(word.means, "lineup", cutoff=0.82)):
                return False
            message = f"Unknown keyword '{word.text}'. Did you mean LINEUP?"
            run += 1
        elif word.kind is Kind.NUMBER and (
            word.opens_line or self.words[-1].kind is not Kind.NUMBER
        ):
            run = self.lineups.run_length(0)
            numbers = {self.words[ahead].means for ahead in range(run)}
            shirts = numbers & {str(n + 1) for n in range(self.lineups.squad_size)}
            if len(shirts) < A_LIKELY_LINEUP:
                return False
            message = f"If these numbers are your lineup, put LINEUP before them: {LINEUP_FORM}"
        else:
            return False
        self.reading.error(word.line, message)
        self.words.place += run
        return True

    def _misspelt_heading(self) -> bool:
        word = self.words[0]
        if not (word.opens_line and word.kind is Kind.WORD and resembles(word.means, "game")):
            return False
        rest = self.words.rest_of_line(1)
        if len(rest) > 2 or not self.lineups.at_order(1 + len(rest)):
            return False
        if not (word.text.isupper() or (rest and rest[-1].means in ("1", "2"))):
            return False
        if word.means == "game":
            self.reading.warn(word.line, "This was read as chat. A heading is GAME 1 or GAME 2.")
            return False
        return self._refuse_line(f"Unknown keyword '{word.text}'. Did you mean GAME?")

    def _tactics_alone(self) -> bool:
        """A line of nothing but tactics. One alone may be a cheer: "Charge!"."""
        first = self.words[0]
        if not first.opens_line:
            return False
        as_score = first.kind is Kind.WORD and resembles(first.means, "score")
        if not (as_score or self._is_tactic(first) or first.means == "then"):
            return False
        line = [first, *self.words.rest_of_line(1)]
        others = [w for w in line if not self._is_tactic(w) and w.means not in ("then", "and")]
        tactics = {word.means for word in line if self._is_tactic(word)}
        if "!" in self.words[len(line)].gap or not tactics:
            return False
        message = f"This line is not part of any plan. Write: {PLAN_FORM}"
        if as_score and len(tactics) > 1 and len(line) < 7:
            return self._refuse_line(message)
        if any(word.kind is not Kind.NUMBER for word in others):
            return False
        if len(tactics) > 1 or others or first.means == "then":
            return self._refuse_line(message)
        self.reading.warn(first.line, message)
        return False

    def after_plan(self, rest: list[Word]) -> None:
        """Refuse what is left on a plan's line, if it looks like more of the plan."""
        if not rest or rest[0].means == "sent" or self._at_misspelt_key(0) or self.plans.at_key():
            return
        said = clip(" ".join(word.text for word in rest))
        set_off = any(mark in rest[0].gap for mark in ("-", ".", "!", "//", "# ", "("))
        named = [n for n, word in enumerate(rest) if self._is_tactic(word)]
        after_or = len(rest) == 2 and rest[0].means in ("or", "and") and named
        short = len(rest) <= 2 and (self._is_like_tactic(rest[0]) or after_or)
        if any(n and rest[n - 1].means == "then" for n in named) or (short and not set_off):
            self.reading.error(
                rest[0].line,
                f"'{said}' does not fit this plan, which has one offense and one defense. Write: "
                "Score 1-0 OFF=Wasp DEF=Target #7 then Kill",
            )
            self.words.place += len(rest)

    def _is_tactic(self, word: Word) -> bool:
        return word.means in self.plans.tactics and word.text not in ("to", "To")

    def _is_like_tactic(self, word: Word) -> bool:
        return self._is_tactic(word) or bool(resembles(word.means, *self.plans.tactics))

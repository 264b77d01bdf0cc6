"""Reading the numbers of a lineup, and knowing where they stop."""

from collections import Counter
from collections.abc import Callable

from pbem.engine.reading import Reading, clip, listed
from pbem.games.bloodbowl.orders import Orders
from pbem.games.bloodbowl.readers.words import Kind, Word, Words, small_number

LINEUP_FORM = "LINEUP: 3 1 2 4 5"
_JOINERS = {"and", "then", "subs", "bench", "reserves"}
A_LIKELY_LINEUP = 8  # numbers in a row
_A_LIST = 3


class LineupReader:
    def __init__(
        self,
        words: Words,
        reading: Reading[Orders],
        squad_size: int,
        at_order: Callable[[int], bool],
    ) -> None:
        self.words = words
        self.reading = reading
        self.squad_size = squad_size
        self.at_order = at_order

    def numbers_start(self, ahead: int = 0) -> int | None:
        """Where the numbers are, if the word there is LINEUP as an order and not as chat."""
        words = self.words
        if words[ahead].means != "lineup":
            return None
        keyword, start = words[ahead], ahead + 1
        marked = keyword.opens_line or keyword.text.isupper()
        while words[start].kind in (Kind.WORD, Kind.GAME):  # "Lineup for this week: 1 2 3"
            if words[start].opens_line or start > ahead + 4:
                return None
            start += 1
        run = self.run_length(start)
        count = sum(words[start + n].means.count("-") + 1 for n in range(run))
        after = words[start + run]
        stands_alone = after.opens_line or after.means in ("score", "sent", *_JOINERS)
        if count >= A_LIKELY_LINEUP:
            return start
        if start > ahead + 1:
            is_order = marked and ":" in words[start].gap and count >= _A_LIST and stands_alone
        elif keyword.text.isupper() and count >= _A_LIST:
            is_order = True
        else:
            is_order = count > 0 and stands_alone and (marked or ":" in words[start].gap)
        return start if is_order else None

    def run_length(self, ahead: int) -> int:
        """How many numbers come in a row from there, as far as a squad could go."""
        run = 0
        while run <= self.squad_size and _is_numbers(self.words[ahead + run]):
            run += 1
        return run

    def read(self) -> tuple[int, ...]:
        """Take the numbers, which start at the next word."""
        words = self.words
        typed: list[tuple[int, int]] = []
        while self._goes_on(first=not typed):
            word = words.take()
            typed += [(number, word.line) for number in self._numbers_in(word)]
        numbers = tuple(number for number, _ in typed)
        self._check(typed)
        if len(numbers) < self.squad_size - 1:
            self._check_ending(numbers)
        return numbers

    def _goes_on(self, *, first: bool) -> bool:
        word = self.words[0]
        if word.means in _JOINERS:
            return self.words[1].kind is Kind.NUMBER and self._is_more_numbers(1)
        if not _is_numbers(word) or (word.kind is Kind.SCORE and self.at_order(0)):
            return False
        return first or not word.opens_line or self._is_more_numbers(0)

    def _is_more_numbers(self, ahead: int) -> bool:
        """A wrapped lineup is only shirt numbers: no date, phone number or street address."""
        numbers = []
        for place, word in enumerate([self.words[ahead], *self.words.rest_of_line(ahead + 1)]):
            if place and (self.at_order(ahead + place) or word.means == "sent"):
                break
            if word.means in _JOINERS:
                continue
            gap = word.gap.rpartition("\n")[2]
            if word.kind is not Kind.NUMBER or gap.strip(' ,;|#&:"') or word.text[0] == "0":
                return False
            numbers.append(word.number)
        shirts = sum(number <= self.squad_size for number in numbers)
        return max(numbers) < 100 and shirts * 2 >= len(numbers)

    def _numbers_in(self, word: Word) -> list[int]:
        if word.kind is Kind.WORD:
            return []
        numbers = [small_number(digits) for digits in word.means.split("-")]
        if ":" in word.text or (len(numbers) == 2 and numbers[0] >= numbers[1]):
            self._cannot_read(word)
            return []
        if len(numbers) == 2 and numbers[1] <= self.squad_size:
            return list(range(numbers[0], numbers[1] + 1))
        return numbers

    def _check(self, typed: list[tuple[int, int]]) -> None:
        counts = Counter(number for number, _ in typed)
        absent = [f"#{n}" for n in range(1, self.squad_size + 1) if n not in counts]
        hint = f" Not listed: {listed(absent)}." if 0 < len(absent) < 5 else ""
        for number, line in dict(typed).items():
            if not 1 <= number <= self.squad_size:
                shown = f"#{number}" if number < 10**6 else "with so long a number"
                message = f"There is no player {shown}. Numbers run from 1 to {self.squad_size}."
                self.reading.error(line, message + hint)
            elif counts[number] > 1:
                message = f"#{number} is in the lineup more than once. List each player once."
                self.reading.error(line, message + hint)

    def _check_ending(self, numbers: tuple[int, ...]) -> None:
        """A short lineup may have been cut off by a slip."""
        word = self.words[0]
        if self.at_order(0) or word.means == "sent":
            return
        if word.opens_line:
            if word.kind is Kind.NUMBER and word.number in range(1, self.squad_size + 1):
                self.reading.warn(word.line, "This line was not read as part of the lineup.")
            return
        for place, later in enumerate(self.words.rest_of_line()):
            if self.at_order(place):
                return
            if later.text[0].isdigit() and later.means not in map(str, numbers):
                self._cannot_read(word)
                self.words.place += place + self.run_length(place)
                return

    def _cannot_read(self, word: Word) -> None:
        self.reading.error(
            word.line,
            f"'{clip(word.text)}' is not a player's number. Write only numbers: {LINEUP_FORM}",
        )


def _is_numbers(word: Word) -> bool:
    """A number, or a range of them."""
    return word.kind in (Kind.NUMBER, Kind.SCORE) and "*" not in word.means

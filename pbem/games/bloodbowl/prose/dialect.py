"""Blood Bowl for the reader of plain words: its names, and its plans as rules."""

from collections.abc import Mapping, Sequence, Set
from typing import Any

from pbem.games.bloodbowl.orders import ANY_SCORE, Call, Orders, Plan
from pbem.games.bloodbowl.prose.guesses import likely_move, retargeted
from pbem.games.bloodbowl.prose.language import DEF, OFF, TURNOVER, Language
from pbem.games.bloodbowl.prose.moves import Move
from pbem.games.bloodbowl.prose.pronouns import with_players_for_pronouns, with_turnovers
from pbem.games.bloodbowl.prose.scores import STANDINGS, covered_by, tests_for
from pbem.games.bloodbowl.roster import Roster
from pbem.games.bloodbowl.rules import NORMAL
from pbem.prose.dialect import EVERY_SCOPE, Dialect, Rule, Setting, Unclear
from pbem.prose.lexicon import Lexicon
from pbem.prose.opponents import Opponent, name_entries
from pbem.prose.phrases import Tests
from pbem.prose.sentences import Sentence
from pbem.prose.words import Word

__all__ = ["BloodBowlDialect", "Language"]


class BloodBowlDialect(Dialect[Orders]):
    settings: Mapping[str, Setting] = {
        OFF: Setting(off=NORMAL),
        DEF: Setting(off=(Call(NORMAL),), is_list=True),
    }
    lists_are_inherited = True

    def __init__(
        self,
        language: Language,
        standing: Orders,
        roster: Roster | None,
        opponents: Sequence[Opponent],
    ) -> None:
        self._language, self._standing, self._lineups = language, standing, standing.lineups
        self._squad_size = len(roster.players) if roster else language.rules.squad_sizes[0]
        self._moves: tuple[tuple[Move, Any], ...] = ()  # each with its scope
        known = language.lexicon
        players = {player.name: player.number for player in roster.players} if roster else {}
        rivals = {p.name: p.number for one in opponents if one.roster for p in one.roster.players}
        teams = {one.name: one.games[0] for one in opponents if len(one.games) == 1}
        names = [
            *name_entries(rivals, "RIVAL", known),
            *name_entries(teams, "RIVAL_TEAM", known),
            *name_entries(players, "PLAYER", known),
        ]
        self.lexicon, self.grammar = Lexicon(names, known), language.grammar

    def rules(self) -> list[Rule]:
        return [
            Rule(
                () if plan.score == ANY_SCORE else tests_for([plan.score])[0],
                {key: value for key, value in [(OFF, plan.offense), (DEF, plan.defense)] if value},
                plan.game,
            )
            for plan in self._standing.plans
        ]

    def orders(self, rules: Sequence[Rule]) -> Orders:
        plans = [
            Plan(
                rule.tests[0].fact if rule.tests else ANY_SCORE,
                rule.settings.get(OFF),
                rule.settings.get(DEF, ()),
                rule.scope,
            )
            for rule in rules
            if rule.settings
        ]
        by_game = {game: lineup for game, lineup in self._lineups.items() if game}
        return Orders(self._lineups.get(None, ()), tuple(plans), by_game)

    def prepared(self, sentences: list[Sentence]) -> list[Sentence]:
        if TURNOVER in self._language.rules.defenses:
            sentences = [with_turnovers(sentence) for sentence in sentences]
        return list(with_players_for_pronouns(sentences))

    def joined(self, first: list[Tests], second: list[Tests], *, is_and: bool) -> list[Tests]:
        """Makes 2-1 of "ahead and they have 1". Scores that can't both hold are alternatives."""
        to_win = self._language.rules.game.touchdowns_to_win
        shared = covered_by(first, to_win) & covered_by(second, to_win) if is_and else set()
        self.is_guess |= bool(shared)
        return tests_for(sorted(shared)) or [*first, *second]

    def completed(self, tests: Tests, rule: Rule | None) -> Tests:
        """Of "when winning, at 2-0", only the score counts."""
        exact = [test for test in tests if test.fact not in STANDINGS] or list(tests)
        exact = [test for test in exact if "*" not in test.fact] or exact
        if len(exact) > 1 or (exact and not exact[0].fact):
            raise Unclear
        return tuple(exact)

    def opposite(self, tests: list[Tests]) -> list[Tests]:
        scores = {test.fact for each in tests for test in each}
        if len(scores) == 1 and (score := min(scores)) in ("1-*", "*-1"):  # "until we score"
            return tests_for([score.replace("1", "0")])
        if not scores < {*STANDINGS}:
            raise Unclear
        return tests_for(one for one in STANDINGS if one not in scores)

    def is_sequence(self, key: str, values: list[Any], marks: Set[str]) -> bool:
        if key != DEF or values[0].target is None:
            return False
        return not (values[1].target and "REPLACE" in marks)  # "change target 4 to target 7"

    def combined(self, key: str, held: Any, given: list[Any], marks: Set[str]) -> tuple[Any, bool]:
        """A defense is its targets and then one other tactic. What isn't given may be kept."""
        if key == OFF:
            return super().combined(key, held, given, marks)
        targets = [call for call in given if call.target]
        others = [call for call in given if call.tactic != self._language.marking]
        old_targets = [call for call in held or () if call.target]
        if not targets and not others:
            raise Unclear
        if targets and not others:
            targets = [*dict.fromkeys([*old_targets, *targets])] if "ADD" in marks else targets
            return (*targets, *(call for call in held or () if not call.target)), True
        if not targets and ("THEN" in marks or len(others) < len(given)):
            return (*old_targets, others[-1]), bool(old_targets) or len(given) > len(others)
        is_guess = len(others) > 1 or given[-1].target or (old_targets and not targets)
        return (*targets, others[-1]), bool(is_guess)

    def matches(self, held: Any, named: Any) -> bool:
        if isinstance(held, Call) and named.target is None:
            return bool(held.tactic == named.tactic)
        return bool(held == named)

    def salvaged(self, meant: Sequence[Word], words: Sequence[Word], found: Sequence[Any]) -> Any:
        return likely_move(meant, words, found)

    def revised(self, rule: Rule, meant: Sequence[Word], words: Sequence[Word]) -> dict[str, Any]:
        calls = retargeted(rule.settings.get(DEF, ()), meant, words)
        is_known = all((call.target or 0) <= self._language.rules.squad_sizes[-1] for call in calls)
        return {DEF: tuple(calls)} if calls and is_known else {}

    def move(self, move: Move, scope: Any) -> bool:
        """Changes one game's lineup, or else every one that there is."""
        is_general = scope in (None, EVERY_SCOPE)
        games = {None, *self._lineups} if is_general else {scope}
        orders = self.orders([])
        earlier = [one for one, its_scope in self._moves if its_scope == scope]
        self._moves = (*self._moves, (move, scope))
        if any(map(move.repeats, earlier)):  # "11 where 2 is, and 2 where 11 is"
            return True
        moved = {game: tuple(move(orders.full_lineup(game, self._squad_size))) for game in games}
        self._lineups = {**self._lineups, **moved}
        is_moved_twice = any(move.players & one.players for one in earlier)
        is_upset = any(one.is_upset_in(moved[game]) for one in earlier for game in games)
        return is_moved_twice or is_upset or (scope is None and len(games) > 1)

    def forget(self, scope: Any) -> None:
        self._lineups = {k: v for k, v in self._lineups.items() if scope not in (k, EVERY_SCOPE)}

"""Blood Bowl for the reader of plain words: its names, its phrases, and its plans as rules."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from typing import Any

from parsy import Parser, alt, eof, peek, seq

from pbem.engine.prose.dialect import EVERY_SCOPE, Dialect, Rule, Setting, Unclear, key_entries
from pbem.engine.prose.opponents import Opponent, name_entries
from pbem.engine.prose.phrases import Choice, Tests, maybe, meaning, only_if, tag
from pbem.engine.prose.words import Lexicon, Sentence, Word, common_lexicon, entries, tagged
from pbem.games.bloodbowl.orders import ANY_SCORE, Call, Orders, Plan
from pbem.games.bloodbowl.prose.lineups import Move, likely_move, lineup_phrases
from pbem.games.bloodbowl.prose.scores import STANDINGS, score_phrases, tests_for
from pbem.games.bloodbowl.roster import Roster
from pbem.games.bloodbowl.rules import GAMES_A_ROUND, NORMAL, Rules

OFF, DEF = "OFF", "DEF"


class Language:
    """The words and the grammar under one set of rule numbers."""

    def __init__(self, rules: Rules, words: Mapping[str, Any]) -> None:
        self.rules = rules
        self.marking = next((key for key, one in rules.defenses.items() if one.marks), None)
        values: dict[str, dict[str, Any]] = {
            OFF: {key: key for key in rules.offenses},
            DEF: {key: Call(key) for key in rules.defenses if key != "to"},
        }
        known = [*tagged(words["tags"])]
        for key, table in words["keys"].items():
            alone = {name: f"{name}, {table['alone'].get(name, '')}" for name in values[key]}
            known += key_entries(key, values[key], {**table, "alone": alone})
        if "to" in rules.defenses:  # the word is too common to stand for the tactic by itself
            known += entries(words["keys"][DEF]["alone"]["to"], "VALUE", [Choice(DEF, Call("to"))])
        self.lexicon = Lexicon(known, common_lexicon())
        self.grammar = alt(
            *self._targets(),
            _games(),
            lineup_phrases(rules.game.players_on_field),
            score_phrases(rules.game.touchdowns_to_win),
            (tag("normal", adjacent=True) << peek(tag("VALUE", adjacent=True))).result(
                meaning("ALWAYS")
            ),
        )

    def _targets(self) -> list[Parser]:
        """ "Go after their 2, then their 6", and "once he's off", which only leads on."""

        def value(number: int) -> list[Word]:
            choice = Choice(DEF, Call(self.marking or "", number))
            return meaning("VALUE", [choice])

        marks = only_if(tag("VALUE"), lambda choices: choices[0].value == Call(self.marking or ""))
        numbered = only_if(tag("NUMBER"), lambda number: 1 <= number <= self.rules.squad_sizes[-1])
        man = maybe("THEY") >> maybe("WHOEVER") >> (numbered | tag("RIVAL")) << maybe("THEY")
        subject = alt(man, tag("HE", "they", "both", "PLAYER"))
        gone = (
            maybe("IF", "UNTIL", "after")
            >> subject
            >> alt(tag("DOWNED"), tag("not") >> tag("ON_FIELD"))
        )
        onward = alt(tag("AND", "THEN", "OR", ",", "first").at_least(1), gone).many()
        chain = seq(
            man,
            (
                onward >> marks.optional() >> man << tag("TOUCHDOWN", "UP", "DOWN").should_fail("")
            ).many(),
        )
        return [
            seq(marks >> tag("from") >> man, man).combine(lambda _, new: value(new)),
            seq(marks >> man, maybe(",") >> tag("INSTEAD_OF", "not") >> man).combine(
                lambda new, old: [*value(new), *meaning("INSTEAD_OF"), *value(old)]
            ),
            (marks >> chain).combine(
                lambda first, rest: [w for n in (first, *rest) for w in value(n)]
            ),
            (peek(tag("IF", "UNTIL", "after", "with")) >> gone << maybe("DOWNED")).result(
                [Word({"THEN": True})]
            ),
            (
                peek(tag("their"))
                >> chain
                << marks.optional()
                << tag("TOUCHDOWN", "STANDING", adjacent=True).should_fail("")
            ).combine(
                lambda first, rest: [
                    replace(w, is_guess=True) for n in (first, *rest) for w in value(n)
                ]
            ),
        ]


def _games() -> Parser:
    """ "In game 2", "the first match", "both games" and "against Kettleby"."""
    number = alt(
        tag("GAME") >> tag("NUMBER", adjacent=True),
        tag("ORDINAL") << (tag("GAME", "one", adjacent=True) | tag("IN_THE")),
        tag("NTH_GAME"),
        tag("AGAINST", "for") >> tag("RIVAL_TEAM") << maybe("GAME"),
    )
    game = only_if(number, lambda number: 1 <= number <= GAMES_A_ROUND) << maybe("OF_THE_TWO")
    alike = (tag("LIKE") >> game).map(lambda other: meaning("SCOPE", GAMES_A_ROUND + 1 - other))
    return alt(
        alike.map(lambda scope: [*meaning("DROP", is_guess=True), *scope]),
        (game | tag("BOTH_GAMES").result(EVERY_SCOPE)).map(lambda scope: meaning("SCOPE", scope)),
    )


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
        self._last_named: list[int] = []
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
        """Settles who "him" is, and where "to" is the tactic."""
        latest: dict[str, int] = {}
        prepared = []
        for sentence in sentences:
            words = list(sentence.words)
            for at, word in enumerate(words):
                if word.means("HE") and latest:
                    words[at] = replace(word, meanings={**word.meanings, **latest}, is_guess=True)
                elif word.means("to") and "to" in self._language.rules.defenses:
                    words[at] = _as_tactic_or_not(words, at)
                latest |= _player_at(words, at)
            prepared.append(sentence._replace(words=words))
        return prepared

    def completed(self, tests: Tests, rule: Rule | None) -> Tests:
        """Of "when winning, at 2-0", only the score counts."""
        exact = [test for test in tests if test.fact not in STANDINGS] or list(tests)
        if len(exact) > 1 or (exact and not exact[0].fact):
            raise Unclear
        return tuple(exact)

    def opposite(self, tests: list[Tests]) -> list[Tests]:
        scores = {test.fact for each in tests for test in each}
        if not scores < {*STANDINGS}:
            raise Unclear
        return tests_for(one for one in STANDINGS if one not in scores)

    def is_sequence(self, key: str, values: list[Any], marks: Set[str]) -> bool:
        return (
            key == DEF
            and values[0].target is not None
            and not (values[1].target and "REPLACE" in marks)
        )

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
            return (*targets, *(call for call in held or () if not call.target)), True
        if not targets and ("THEN" in marks or len(others) < len(given)):
            return (*old_targets, others[-1]), True
        is_guess = len(others) > 1 or given[-1].target or (old_targets and not targets)
        return (*targets, others[-1]), bool(is_guess)

    def matches(self, held: Any, named: Any) -> bool:
        if isinstance(held, Call) and named.target is None:
            return bool(held.tactic == named.tactic)
        return bool(held == named)

    def salvaged(self, words: Sequence[Word], meant: Sequence[Word]) -> Move | None:
        named = [word.meanings["PLAYER"] for word in words if word.means("PLAYER")]
        self._last_named = list(dict.fromkeys(named)) or self._last_named[-1:]
        return likely_move(self._last_named, meant)

    def move(self, move: Move, scope: Any) -> bool:
        """Changes one game's lineup, or else every one that there is."""
        is_general = scope in (None, EVERY_SCOPE)
        games = {None, *self._lineups} if is_general else {scope}
        orders = self.orders([])
        self._lineups |= {
            game: tuple(move(orders.full_lineup(game, self._squad_size))) for game in games
        }
        return scope is None and len(games) > 1

    def forget(self, scope: Any) -> None:
        self._lineups = {k: v for k, v in self._lineups.items() if scope not in (k, EVERY_SCOPE)}


def _player_at(words: Sequence[Word], at: int) -> dict[str, int]:
    """The coach's own PLAYER or the RIVAL who is named there, if anyone is."""
    word, before = words[at], words[max(at - 3, 0) : at]
    if word.means("PLAYER", "RIVAL"):
        side = "PLAYER" if word.means("PLAYER") else "RIVAL"
        return {side: word.meanings[side]}
    if word.means("NUMBER") and not word.means("one"):
        is_theirs = any(one.means("THEY", "target") for one in before)
        return {"RIVAL" if is_theirs else "PLAYER": word.meanings["NUMBER"]}
    return {}


def _as_tactic_or_not(words: Sequence[Word], at: int) -> Word:
    """It is the tactic in capitals among small letters, or where no preposition could stand."""
    word, rest = words[at], words[at + 1 :]
    ends = alt(
        eof,
        tag(
            "PAUSE",
            "AND",
            "IF",
            ".",
            "!",
            "please",
            "on",
            "as",
            "for",
            "INSTEAD_OF",
            "CHAT",
            adjacent=True,
        ),
    )
    is_marked = word.typed == "TO" and any(one.typed.islower() for one in words)
    if not is_marked and not ends(rest, 0).status:
        return word
    return replace(word, meanings={"VALUE": [Choice(DEF, Call("to"))]}, is_guess=word.typed != "TO")

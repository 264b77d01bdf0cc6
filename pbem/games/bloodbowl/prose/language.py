"""Builds Blood Bowl's lexicon and grammar, with the phrases for targets and for games."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from parsy import Parser, alt, peek, seq

from pbem.engine.prose.dialect import EVERY_SCOPE, key_entries
from pbem.engine.prose.lexicon import Lexicon, common_lexicon
from pbem.engine.prose.phrases import Choice, maybe, meaning, not_before, only_if, tag
from pbem.engine.prose.words import Entry, Word, entries, tagged
from pbem.games.bloodbowl.orders import Call
from pbem.games.bloodbowl.prose.lineups import lineup_phrases
from pbem.games.bloodbowl.prose.scores import score_phrases
from pbem.games.bloodbowl.rules import GAMES_A_ROUND, Rules

OFF, DEF = "OFF", "DEF"
TURNOVER = "to"  # a tactic whose name is too common a word to stand for it by itself

_NOT_IN_THE_LINEUP = (tag("in", "on", "of", adjacent=True) >> tag("LINEUP")).should_fail("a player")
_GAME_NUMBER = alt(
    tag("GAME") >> maybe("number", "no") >> tag("NUMBER", adjacent=True),  # "game 2"
    tag("ORDINAL") << tag("GAME", "one", adjacent=True) << _NOT_IN_THE_LINEUP,  # "the first match"
    tag("NTH_GAME"),  # "the opener"
    tag("AGAINST", "for") >> tag("RIVAL_TEAM") << maybe("GAME"),  # "against Kettleby"
    tag("RIVAL_TEAM") << tag("GAME"),  # "the Kettleby game"
)
_GAME = only_if(_GAME_NUMBER, lambda number: 1 <= number <= GAMES_A_ROUND) << maybe("OF_THE_TWO")
_GAMES = alt(
    (tag("LIKE") >> _GAME).map(  # "like game 1", which drops what the other has of its own
        lambda game: [*meaning("DROP", is_guess=True), *meaning("SCOPE", GAMES_A_ROUND + 1 - game)]
    ),
    (_GAME | tag("BOTH_GAMES").result(EVERY_SCOPE)).map(lambda scope: meaning("SCOPE", scope)),
)
# "My normal Spiral", where Normal is no tactic.
_AS_USUAL = tag("normal", adjacent=True) >> peek(tag("VALUE", "RULE", "LINEUP", adjacent=True))


class Language:
    """The words and the grammar under one set of rule numbers."""

    def __init__(self, rules: Rules, words: Mapping[str, Any]) -> None:
        self.rules = rules
        self.marking = next((key for key, one in rules.defenses.items() if one.marks), "")
        self.lexicon = Lexicon([*tagged(words["tags"]), *_tactics(rules, words)], common_lexicon())
        self.grammar = alt(
            _target_phrases(self.marking, rules.squad_sizes[-1]),
            _GAMES,
            lineup_phrases(rules.game.players_on_field),
            score_phrases(rules.game.touchdowns_to_win),
            _AS_USUAL.result(meaning("ALWAYS")),
        )


def _tactics(rules: Rules, words: Mapping[str, Any]) -> Iterator[Entry]:
    values: dict[str, dict[str, Any]] = {
        OFF: {name: name for name in rules.offenses},
        DEF: {name: Call(name) for name in rules.defenses if name != TURNOVER},
    }
    for key, table in words["keys"].items():
        alone = {name: f"{name}, {table['alone'].get(name, '')}" for name in values[key]}
        yield from key_entries(key, values[key], {**table, "alone": alone})
    if TURNOVER in rules.defenses:
        phrases = words["keys"][DEF]["alone"][TURNOVER]
        yield from entries(phrases, "VALUE", [Choice(DEF, Call(TURNOVER))])


def _target_phrases(marking: str, most_players: int) -> Parser:
    """Parses "go after their 2, then their 6", and "once he's off", which only leads on."""

    def targets(numbers: Sequence[int], *, is_guess: bool = False) -> list[Word]:
        choices = (Choice(DEF, Call(marking, number)) for number in numbers)
        return [Word({"VALUE": [choice]}, is_guess=is_guess) for choice in choices]

    verb = only_if(tag("VALUE"), lambda choices: choices[0].value == Call(marking))
    shirt = only_if(tag("NUMBER"), lambda number: 1 <= number <= most_players)
    man = maybe("THEY") >> maybe("WHOEVER") >> (shirt | tag("RIVAL")) << maybe("THEY")
    is_off = tag("DOWNED") | tag("NOT") >> tag("ON_FIELD")
    gone = maybe("IF", "UNTIL", "after") >> (man | tag("HE", "they", "both", "PLAYER")) >> is_off
    onward = alt(tag("AND", "THEN", "OR", ",", "first").at_least(1), gone).many()
    next_man = onward >> verb.optional() >> man << not_before("TOUCHDOWN", "UP", "DOWN", "IN_FOR")
    men = seq(man, next_man.many()).combine(lambda first, rest: [first, *rest])
    return alt(
        seq(verb >> tag("from", "off") >> man, maybe("AND") >> man).combine(  # "from 4 to 7"
            lambda old, new: [*targets([new]), *meaning("INSTEAD_OF"), *targets([old])]
        ),
        seq(verb >> man, maybe(",") >> tag("INSTEAD_OF", "not") >> man).combine(  # "7, not 4"
            lambda new, old: [*targets([new]), *meaning("INSTEAD_OF"), *targets([old])]
        ),
        (verb >> men).map(targets),
        (peek(tag("IF", "UNTIL", "after", "with")) >> gone << maybe("DOWNED")).result(
            meaning("THEN")
        ),
        (peek(tag("their")) >> men << verb.optional() << not_before("TOUCHDOWN", "STANDING")).map(
            lambda numbers: targets(numbers, is_guess=True)
        ),
    )

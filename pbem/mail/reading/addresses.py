"""The tokens of a structured header, and the mailboxes that they spell."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

_TOKEN = re.compile(r'"((?:\\.|[^"\\])*)"|[^\s"(),;:<>=]+|\s+|.', re.DOTALL)
_NEEDS_TOKENS = re.compile(r'["(,;]')
_IN_COMMENT = re.compile(r"\\.|[()]", re.DOTALL)
_USABLE = re.compile(r"(?!.*=\?)[a-z0-9!#$%&'*+/=?^_`{|}~.-]+@[a-z0-9_-]+(?:\.[a-z0-9_-]+)*")
_LONGEST_ADDRESS = 254


class Token(NamedTuple):
    kind: Literal["bare", "space", "quoted", "comment", "unclosed"]
    text: str


def tokens(value: str) -> Iterator[Token]:
    position = 0
    while token := _TOKEN.match(value, position):
        position = token.end()
        if token[0] == "(" and (end := _end_of_comment(value, position)):
            yield Token("comment", value[position : end - 1])
            position = end
        elif token[0] in ("(", '"'):
            yield Token("unclosed", value[position:])
            return
        elif token[1] is not None:
            yield Token("quoted", re.sub(r"\\(.)", r"\1", token[1]))
        else:
            yield Token("space" if token[0].isspace() else "bare", token[0])


def _end_of_comment(value: str, start: int) -> int | None:
    depth = 1
    for bracket in _IN_COMMENT.finditer(value, start):
        depth += {"(": 1, ")": -1}.get(bracket[0], 0)
        if not depth:
            return bracket.end()
    return None


def split_at(separators: str, value: str) -> list[list[Token]]:
    """A header's tokens, divided where a separator stands outside quotes and comments."""
    groups: list[list[Token]] = [[]]
    for token in tokens(value):
        if token.kind == "bare" and token.text in separators:
            groups.append([])
        else:
            groups[-1].append(token)
    return groups


def mailboxes(value: str) -> list[str]:
    """The address of each, or "" for one that we couldn't write to."""
    if not _NEEDS_TOKENS.search(value):
        return _addresses_in(value) if value else []
    return [address for group in split_at(",;", value) for address in _addresses_in(_bare(group))]


def _bare(group: list[Token]) -> str:
    """Without comments, and without what stood in quotes."""
    return "".join(
        {"bare": text, "space": " ", "quoted": '"'}.get(kind, "") for kind, text in group
    )


def _addresses_in(bare: str) -> list[str]:
    bracketed = re.findall(r"<([^<>]*)>", bare)
    found = bracketed or [word for word in re.split(r"[\s:]", bare) if "@" in word]
    return list(map(_usable, found))


def _usable(address: str) -> str:
    if not address.isascii() or len(address) > _LONGEST_ADDRESS:
        return ""
    address = address.strip().lower()
    return address if _USABLE.fullmatch(address) else ""

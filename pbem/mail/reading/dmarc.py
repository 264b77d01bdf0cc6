"""What our own mail server found when it checked the sender's domain (RFC 8601)."""

import re

from pbem.mail.incoming import Heading

_COMMENT = r"\((?:\\.|[^()\\])*+\)"
for _ in range(4):  # comments may hold comments
    _COMMENT = rf"\((?:\\.|[^()\\]|{_COMMENT})*+\)"
_WORD = re.compile(rf'{_COMMENT}|("(?:\\.|[^"\\])*+"|[^\s"(;=]+|[;=])|(["(].*)')


def passes_dmarc(heading: Heading, server: str) -> bool:
    """Whether the topmost Authentication-Results is `server`'s, and vouches for the From domain."""
    domain = heading.sender.partition("@")[2]
    (stamp, *results), is_whole = _clauses(heading)
    if not (domain and is_whole and stamp[:1] == [server.lower()]):
        return False
    verdicts = list(filter(_is_dmarc, results))
    return bool(verdicts) and all(_is_pass(verdict, domain) for verdict in verdicts)


def fails_dmarc(heading: Heading, server: str) -> bool:
    """Whether the topmost Authentication-Results says so. With `server` known, it must be its."""
    if "fail" not in heading.authentication.lower():
        return False
    clauses, _ = _clauses(heading)  # Microsoft's begins with a result, and not with its name
    if server and clauses[0][:1] != [server.lower()]:
        return False
    return any(_is_dmarc(words) and words[1:3] == ["=", "fail"] for words in clauses)


def _clauses(heading: Heading) -> tuple[list[list[str]], bool]:
    """The words between semicolons, without comments; and whether all quotes and comments end."""
    clauses: list[list[str]] = [[]]
    for word, unclosed in _WORD.findall(heading.authentication.lower()):
        if unclosed:
            return clauses, False
        if word == ";":
            clauses.append([])
        elif word:
            clauses[-1].append(word)
    return clauses, True


def _is_dmarc(words: list[str]) -> bool:
    return bool(words) and words[0].split("/")[0] == "dmarc"


def _is_pass(words: list[str], domain: str) -> bool:
    triples = zip(words, words[1:], words[2:], strict=False)
    domains = {value.strip('"') for *name, value in triples if name == ["header.from", "="]}
    return words[1:3] == ["=", "pass"] and domains == {domain}

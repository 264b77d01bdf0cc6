"""What our own mail server found when it checked the sender's domain (RFC 8601)."""

from pbem.mail.incoming import Heading
from pbem.mail.reading.addresses import Token, split_at

_EQUALS = Token("bare", "=")


def passes_dmarc(heading: Heading, server: str) -> bool:
    """Whether the topmost Authentication-Results is `server`'s, and vouches for the From domain."""
    domain = heading.sender.partition("@")[2]
    stamp, *results = _parts(heading)
    if not (domain and server and stamp) or stamp[0].text != server.lower():
        return False
    if any(token.kind == "unclosed" for result in results for token in result):
        return False
    verdicts = [result for result in results if _is_dmarc(result)]
    return bool(verdicts) and all(_is_pass(verdict, domain) for verdict in verdicts)


def fails_dmarc(heading: Heading, server: str) -> bool:
    """Whether the topmost Authentication-Results says so. With `server` known, it must be its."""
    if "fail" not in heading.authentication.lower():
        return False
    parts = _parts(heading)  # Microsoft's begins with a result, and not with its name
    if server and [token.text for token in parts[0][:1]] != [server.lower()]:
        return False
    return any(_is_dmarc(one) and one[1:3] == [_EQUALS, Token("bare", "fail")] for one in parts)


def _parts(heading: Heading) -> list[list[Token]]:
    return [
        [token for token in group if token.kind not in ("space", "comment")]
        for group in split_at(";", heading.authentication.lower())
    ]


def _is_dmarc(result: list[Token]) -> bool:
    return bool(result) and result[0].kind == "bare" and result[0].text.split("/")[0] == "dmarc"


def _is_pass(verdict: list[Token], domain: str) -> bool:
    domains = {
        value.text
        for name, sign, value in zip(verdict, verdict[1:], verdict[2:], strict=False)
        if (name, sign) == (Token("bare", "header.from"), _EQUALS)
    }
    return verdict[1:3] == [_EQUALS, Token("bare", "pass")] and domains == {domain}

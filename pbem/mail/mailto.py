"""Links that open a ready mail (RFC 6068). Only their subject and body are sure to be used."""

from urllib.parse import quote

# Outlook takes links of about 2,000 characters. The rest is for the address and the subject.
LONGEST_BODY = 1500


def mailto(address: str, subject: str) -> str:
    """A plus is encoded too, since web mail would read it as a space."""
    return f"mailto:{quote(address, safe='@')}?subject={quote(subject, safe='')}"


def as_body(text: str) -> str:
    """The value of a link's `body`. Its last line is ended, so that a signature can't join it."""
    return quote("".join(f"{line}\r\n" for line in text.splitlines()), safe="")

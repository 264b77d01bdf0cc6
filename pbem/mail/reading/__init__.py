"""From the bytes of a message to the words that its sender typed.

    heading   who it is from, and whether that is a person (headers, addresses, robots)
    body      parts -> contents -> markup or plain_text -> rows -> quotes

Headers, MIME and HTML are split here rather than by `email` and an HTML5 parser, because those
take minutes over some shapes of message, and can't be stopped at a limit.
"""

from pbem.mail.reading.body import read_body, read_text_file
from pbem.mail.reading.bounces import read_bounce
from pbem.mail.reading.charsets import decode, decode_utf8
from pbem.mail.reading.dmarc import fails_dmarc, passes_dmarc
from pbem.mail.reading.headers import looks_like_mail
from pbem.mail.reading.heading import read_heading
from pbem.mail.reading.limits import MAX_MESSAGE_BYTES, TooBig

__all__ = [
    "MAX_MESSAGE_BYTES",
    "TooBig",
    "decode",
    "decode_utf8",
    "fails_dmarc",
    "looks_like_mail",
    "passes_dmarc",
    "read_body",
    "read_bounce",
    "read_heading",
    "read_text_file",
]

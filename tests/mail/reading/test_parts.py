from base64 import encodebytes

import pytest

from pbem.engine.reading import Line
from pbem.mail.reading import MAX_MESSAGE_BYTES, TooBig, read_body, without_attachments
from tests.mail.reading.letters import (
    NEW,
    OLD,
    OURS,
    OUTLOOK,
    attached,
    br,
    html,
    letter,
    multipart,
    own,
    part,
)

BASE64 = "Content-Transfer-Encoding: base64"
MEGABYTE = 1024 * 1024


def with_hi(*parts):
    return multipart("mixed", part("Hi"), *parts)


def test_an_attached_file_follows_a_blank_line():
    lines = read_body(letter(with_hi(attached("ORDERS.TXT", "a\n\nb")))).lines
    assert lines == (Line(1, "Hi"), Line(2, ""), Line(3, "a"), Line(4, ""), Line(5, "b"))


def test_a_file_counts_even_when_the_body_ends_in_a_quote():
    assert own(multipart("mixed", part(f"{OUTLOOK}\n{OLD}"), attached("a.txt", NEW))) == NEW


def test_a_spreadsheets_csv():
    sheet = attached("a.csv", '"LINEUP: 1, 2",,\r\nScore 0-0,OFF=Wasp,', "application/vnd.ms-excel")
    assert own(with_hi(sheet)) == "Hi\nLINEUP: 1, 2\nScore 0-0,OFF=Wasp"


def test_text_that_exchange_made_into_an_attachment():
    assert own(with_hi(attached("ATT00001.htm", br(NEW), "text/html"))) == f"Hi\n{NEW}"


@pytest.mark.parametrize(
    "forward",
    [
        part(letter(OLD), "message/rfc822"),
        part(encodebytes(letter(OLD)), "message/rfc822", BASE64),
        part(letter(with_hi(attached("a.txt", OLD))), "message/rfc822"),
        attached("saved.eml", letter(OLD)),
        attached("saved.txt", letter(OLD), "text/plain"),
        multipart("digest", b"\n" + letter(OLD)),
        attached("report.txt", OURS),
    ],
)
def test_attached_mail_is_quoted(forward):
    content = multipart("mixed", forward, part(NEW))
    assert own(content) == NEW
    assert "LINEUP: 9 8 7" in read_body(letter(content)).quoted


def test_a_file_that_came_along_with_a_forward_is_quoted():
    content = multipart("mixed", part(f"Look\n{OUTLOOK}\nMine."), attached("a.txt", OLD))
    assert own(content, "Fwd: Mine") == "Look"


def test_documents_that_we_cannot_read_are_named():
    content = with_hi(
        attached("orders.docx", "PK"),
        attached("=?utf-8?q?=C3=A9quipe.pdf?=", "x"),
        part("x", "application/pdf; name*0*=utf-8''%C3%A9; name*1=.pdf"),
        attached("notes.txt", r"{\rtf1 x}"),
        attached("badge.png", "x", "image/png"),
        attached("rita.vcf", "x", "text/vcard"),
        attached("smime.p7s", "x", "application/pkcs7-signature"),
        attached("smime.p7m", "secret", "application/pkcs7-mime"),
    )
    unread = ("orders.docx", "équipe.pdf", "é.pdf", "notes.txt", "smime.p7m")
    assert read_body(letter(content)).unread == unread


def test_a_document_without_a_name_is_known_by_its_type():
    assert read_body(letter(part("x", "application/\0pdf"))).unread == ("application/pdf",)


def octets(data):
    return b"\x04\x82" + len(data).to_bytes(2) + data


@pytest.mark.parametrize("in_pieces", [False, True])
def test_text_inside_an_opaque_signature(in_pieces):
    inner = part(NEW)
    pieces = b"\x24\x80" + octets(inner[:50]) + octets(inner[50:]) + b"\0\0"
    signed = bytes.fromhex("3080 06092a864886f70d010702 a080 3080 06092a864886f70d010701 a080")
    signed += (pieces if in_pieces else octets(inner)) + b"\xa0\x04\x04\x02no"
    assert own(part(encodebytes(signed), "application/x-pkcs7-mime", BASE64)) == NEW


@pytest.mark.parametrize(
    "content",
    [
        part(encodebytes(NEW.encode()).rstrip(b"=\n"), "text/plain", BASE64),
        part(
            NEW.replace("Wasp", "Wa=\nsp"),
            "text/plain",
            "Content-Transfer-Encoding: Quoted-Printable",
        ),
        part(NEW, "multipart/mixed; boundary=absent"),
        part(NEW, "multipart/mixed"),
        part(NEW, "text"),
        part(f"--=_a b\n\n{NEW}", "multipart/mixed; boundary==_a b"),
        part(f"--b  \n\n{NEW}\n--b--\n{OLD}", 'multipart/mixed;\n\tBOUNDARY = "b"'),
    ],
)
def test_broken_mime_still_gives_its_words(content):
    assert own(content) == NEW


@pytest.mark.parametrize(
    "saved",
    [
        lambda raw: raw.replace(b"\n", b"\r\n"),
        lambda raw: raw.replace(b"\n", b"\r"),
        lambda raw: b"\xef\xbb\xbf\n" + raw,
        lambda raw: raw.decode().encode("utf-16"),
    ],
)
def test_a_message_saved_by_an_editor(saved):
    raw = letter(with_hi(part(NEW)))
    assert read_body(saved(raw)) == read_body(raw)


def nested(levels, wrap):
    content = part("Hi")
    for _ in range(levels):
        content = wrap(content)
    return letter(content)


def picture(size):
    raw = letter(with_hi(part("SPACE", "image/png")))
    return raw.replace(b"SPACE", b"x" * (size - len(raw) + 5))


def pasted_picture(size):
    raw = letter(html('Hi<img src="data:image/png;base64,SPACE">'))
    return raw.replace(b"SPACE", b"A" * (size - len(raw) + 5))


@pytest.mark.parametrize(
    ("build", "limit", "named"),
    [
        (picture, MAX_MESSAGE_BYTES, "25 MB"),
        (lambda n: letter("Hi\n" + "x" * (n - 3)), MEGABYTE, "1 MB of text"),
        (lambda n: letter(with_hi(attached("a.txt", "x" * (n - 2)))), MEGABYTE, "1 MB of text"),
        (lambda n: letter(multipart("mixed", *[part("Hi")] * n)), 200, "200 parts"),
        (lambda n: nested(n, lambda inner: multipart("mixed", inner)), 50, "50 levels"),
        (lambda n: nested(n, lambda inner: part(inner, "message/rfc822")), 50, "50 levels"),
        (lambda n: letter("Hi\n" * n), 20_000, "20,000 lines"),
        (lambda n: letter(html("Hi<br>" * n)), 20_000, "20,000 lines"),
        (lambda n: letter(with_hi(attached("a.txt", "a\r" * (n - 1)))), 20_000, "20,000 lines"),
        (lambda n: letter(html("Hi" + "<b>" * n)), 50_000, "50,000 HTML tags"),
        (lambda n: b"X:\r" * (n - 5) + letter("Hi"), 60_000, "60,000 lines"),
        (pasted_picture, 3 * MEGABYTE, "3 MB outside its attachments"),
    ],
)
def test_each_limit_is_exact(build, limit, named):
    body = read_body(build(limit))
    assert "Hi" in [line.text for line in body.lines] + list(body.quoted)
    with pytest.raises(TooBig, match=named):
        read_body(build(limit + 1))


def test_ligatures_count_as_the_letters_that_they_become():
    with pytest.raises(TooBig, match="1 MB of text"):
        read_body(letter("\ufdfa" * 100_000))


@pytest.mark.parametrize("source", ["x" * 2 * MEGABYTE, "<b>" * 50_001 + "CONFIRM"], ids=len)
def test_html_too_big_to_read_gives_way_to_its_plain_version(source):
    assert own(multipart("alternative", part(NEW), html(source))) == NEW


PHOTO = encodebytes(bytes(5 * MEGABYTE))


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_a_big_mail_reads_the_same_without_its_attachments(newline):
    content = with_hi(
        attached("a.jpg", PHOTO, "image/jpeg", BASE64),
        part(NEW),
        attached("b.pdf", "\n" * 100_000 + "--x\n\n" + "\n" * 100_000),
        part(letter(part(PHOTO, "application/pdf", BASE64)), "message/rfc822"),
        attached("c.txt", "CONFIRM"),
    )
    raw = letter(content).replace(b"\n", newline)
    body = read_body(raw)
    assert [line.text for line in body.lines if line.text] == ["Hi", *NEW.split("\n"), "CONFIRM"]
    assert body.unread == ("b.pdf",)
    assert len(kept := without_attachments(raw)) < 2000
    assert read_body(kept) == body


def test_a_big_mail_is_refused_the_same_without_its_attachments():
    kept = without_attachments(pasted_picture(20 * MEGABYTE))
    assert len(kept) < 4 * MEGABYTE
    with pytest.raises(TooBig, match="3 MB"):
        read_body(kept)


def test_a_small_mail_keeps_its_attachments():
    assert without_attachments(raw := picture(MEGABYTE)) == raw


def test_base64_that_ends_early_is_named_as_unread():
    pieces = encodebytes(b"LINEUP: 1\n") + encodebytes(b"READY\n")
    body = read_body(f"From: a@example.org\n{BASE64}\n\n".encode() + pieces)
    assert "READY" in [line.text for line in body.lines] or body.unread

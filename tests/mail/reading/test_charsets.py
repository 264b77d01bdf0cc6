import pytest

from pbem.engine.reading import Line
from pbem.engine.refusal import Refusal
from pbem.mail.reading import TooBig, decode_utf8, looks_like_mail, read_text_file
from tests.mail.reading.letters import NEW, OUTLOOK, attached, letter, own, part

WESTERN = "TEAM: Zoë’s Café\nScore 1–0"
AS_READ = "TEAM: Zoë's Café\nScore 1-0"


@pytest.mark.parametrize(
    ("text", "codec", "label"),
    [
        ("Œuf", "cp1252", "ISO-8859-1"),
        ("Привет", "koi8-r", "KOI8-R"),
        ("镕", "gbk", "gb2312"),
        ("똠", "cp949", "ks_c_5601-1987"),
        ("命令", "cp932", "x-sjis"),
        ("命令", "iso2022_jp", "iso-2022-jp"),
        ("Zoë", "utf-16", "iso-8859-1"),
        *(("Zoë", "utf-8", label) for label in ("", "US-ASCII", "no-such", "hex", "idna", "é")),
    ],
)
def test_a_part_is_read_by_its_label(text, codec, label):
    assert own(part(text.encode(codec), f'text/plain; charset="{label}"')) == text


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("text", "read"), [(WESTERN, AS_READ), ("é", "é")])
def test_a_file_is_read_as_excel_or_notepad_saved_it(text, read, codec):
    data = text.encode(codec)
    assert "\n".join(line.text for line in read_text_file(data)) == read
    assert own(attached("orders.txt", data)) == read


@pytest.mark.parametrize("data", [b"", b"\x81"])
def test_an_empty_or_odd_file_is_read_without_a_word_in_the_log(data, caplog):
    assert read_text_file(data) == [] and not caplog.records


def test_settings_must_be_utf8():
    assert decode_utf8("é".encode("utf-8-sig"), "pbem.toml") == "é"
    with pytest.raises(Refusal, match=r"pbem\.toml is not UTF-8 text\. Save it as UTF-8"):
        decode_utf8("é".encode("cp1252"), "pbem.toml")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_saved_file(newline):
    data = WESTERN.replace("\n", newline * 2).encode("utf-16")
    assert read_text_file(data) == [Line(1, "TEAM: Zoë's Café"), Line(2, ""), Line(3, "Score 1-0")]


def test_a_saved_file_has_the_limit_of_a_mail():
    with pytest.raises(TooBig, match="1 MB of text"):
        read_text_file(b"x" * 2_000_000)


@pytest.mark.parametrize(
    ("data", "is_mail"),
    [
        (letter(NEW), True),
        (b"From rita@example.org Thu Mar 13 18:28:10 2025\n" + letter(NEW), True),
        (OUTLOOK.encode(), True),
        (NEW.encode(), False),
        (b"TEAM: x\nRACE: Orc\n\nLINEUP: 1", False),
        (b"NAME: Mad Dog\nFROM: Parts Unknown\nDATE: 1999", False),
        (b"Subject: my orders\n\nLINEUP: 1", False),
        (b"", False),
    ],
)
def test_telling_a_mail_from_a_file_of_orders(data, is_mail):
    assert looks_like_mail(data) is is_mail

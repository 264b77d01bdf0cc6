from contextlib import suppress
from email.message import EmailMessage
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.mail.reading import TooBig, read_body, read_bounce, read_heading
from tests.mail.reading.letters import OURS, OUTLOOK, WROTE, br, html, letter, marked

seeded = settings(derandomize=True, deadline=None, max_examples=150)

CASES = [path.read_bytes() for path in sorted((Path(__file__).parents[1] / "cases").glob("*.eml"))]
SCRAPS = [*OURS.split("\n"), *OUTLOOK.split("\n"), WROTE, "> ", "| ", "\n", "\n", "~~", "-" * 9]
SCRAPS += ["<blockquote>", "</blockquote>", "<td>", "</div>", "<pre>", "<br>", "<!--", "&#", "\0"]

scraps = st.lists(st.sampled_from(SCRAPS) | st.text(max_size=4), max_size=30).map("".join)
orders = st.lists(
    st.builds(
        "{}: {}".format,
        st.sampled_from(["LINEUP", "TEAM", "RACE", "NAME", "PRESS"]),
        st.text("abcé日 019#*-=&,", min_size=1, max_size=120).map(lambda s: " ".join(s.split())),
    ).map(str.rstrip),
    min_size=1,
    max_size=5,
)


@st.composite
def damaged_mail(draw):
    raw = draw(st.sampled_from(CASES))
    start, end = sorted(draw(st.tuples(*[st.integers(0, len(raw))] * 2)))
    return raw[:start] + draw(st.binary(max_size=20)) + raw[end:]


@seeded
@given(st.binary() | damaged_mail() | scraps.map(letter) | scraps.map(html).map(letter))
def test_any_bytes_give_clean_lines_in_order(raw):
    heading = read_heading(raw)
    assert (heading.subject + read_bounce(raw)).isprintable()
    assert (heading.sender + heading.message_id).isascii()
    with suppress(TooBig):
        body = read_body(raw)
        numbers = [line.number for line in body.lines]
        assert numbers == sorted(numbers)
        assert not any(set(line.text) & set("\0\r\n") for line in body.lines)
        assert set(body.returned) <= set(body.quoted)


@seeded
@given(
    new=orders,
    old=orders,
    introduction=st.sampled_from([WROTE, OUTLOOK, ""]),
    mark=st.sampled_from(["", "> ", ">> "]),
    on_top=st.booleans(),
    subtype=st.sampled_from(["plain", "html"]),
    charset=st.sampled_from(["utf-8", "gb18030"]),
    cte=st.sampled_from(["8bit", "base64", "quoted-printable"]),
)
def test_a_reply_gives_exactly_what_was_typed(
    new, old, introduction, mark, on_top, subtype, charset, cte
):
    quote = [introduction, marked(OURS.replace("Round 3 is over.", "\n".join(old)), mark)]
    text = "\n".join(new + quote if on_top else quote + new)
    message = EmailMessage()
    message["From"], message["To"] = "rita@example.org", "league@example.com"
    message.set_content(br(text) if subtype == "html" else text, subtype, charset, cte)
    message.add_attachment(b"\x89PNG", "image", "png")
    body = read_body(message.as_bytes())
    assert [line.text for line in body.lines if line.text] == new
    assert list(body.returned[: len(old)]) == old

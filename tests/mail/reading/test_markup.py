import pytest

from pbem.mail.reading import read_body
from tests.mail.reading.letters import (
    NEW,
    OLD,
    OURS,
    OUTLOOK,
    WROTE,
    br,
    html,
    letter,
    marked,
    multipart,
    own,
    part,
)

GMAIL_INDENT = '<blockquote style="margin:0 0 0 40px;border:none;padding:0px">'


@pytest.mark.parametrize(
    ("source", "seen"),
    [
        ("a<div>b</div><div><br></div><div>c<br></div>d", "a\nb\n\nc\nd"),
        ("<p class=MsoNormal>a<o:p></o:p></p>\n<p><o:p>&nbsp;</o:p></p>\n<p>b</p>", "a\n\nb"),
        ("<b>OFF</b>=<i>Wa</i>sp\n   <b> DEF</b>=&#84;O", "OFF=Wasp DEF=TO"),
        ("<pre>a  b\n\nc</pre>", "a  b\n\nc"),
        ('<div style="white-space: pre-wrap">a\nb</div>', "a\nb"),
        ("<table><tr><td>a</td>\n<td>b</td></tr><tr><td>c<td>d</table>", "a\tb\nc\td"),
        ("<table><tr><td>\n<p>a</p>\n</td><td><div>b<br></div></td></tr></table>", "a\tb"),
        ("<table><tr><td><p>a</p><p>b</p>c<br>d</td></tr></table>", "a\nb\nc\nd"),
        ("<ol><li>a<li><p>b</p></ol>", "a\nb"),
        ("<p><![if !supportLists]><span style='mso-list:Ignore'>1.</span><![endif]>a</p>", "a"),
        ("WHEN damage < 5 and heat <3", "WHEN damage < 5 and heat <3"),
        ('<a title="a > b" href=x>c</a>', "c"),
        ("<title>x</title><style>p>b{}</style><script>a<b</script><!-- <p>x -->a", "a"),
        ("<noscript><b>x</b></noscript>a", "a"),
        ('<div style="DISPLAY: none">x<div>y</div>z</div>a', "a"),
        ("<p hidden>x<p>a", "a"),
        ('<div style="max-height:0;overflow:hidden">x</div>a', "a"),
        ('<div style="font-size:0px">x<span style="font-size:0.9em">a</span></div>', "a"),
        ("OFF=<s>Charge</s>Wasp", "OFF=Wasp"),
        ("a&#" + "9" * 5000 + ";", "a\ufffd"),
    ],
    ids=lambda value: value[:30],
)
def test_html_reads_as_its_writer_saw_it(source, seen):
    assert "\n".join(line.text for line in read_body(letter(html(source))).lines) == seen


@pytest.mark.parametrize(
    "quote",
    [
        '<blockquote type="cite">{}</blockquote>',
        '<blockquote class="gmail_quote"><blockquote>x</blockquote>{}</blockquote>',
        '<blockquote style="border-left: 2px solid">{}</blockquote>',
        '<div class="ydp1yahoo_quoted">{}</div>',
        '<div class="moz-forward-container">{}</div>',
        '<div name="quote">{}</div>',
        '<font><blockquote type="cite">x</font><br>{}</blockquote>',
        f"{br(WROTE)}<blockquote>{{}}</blockquote>",
        f'<div class="gmail_quote">{br(WROTE)}<blockquote type=cite>{{}}</blockquote></div>',
    ],
)
def test_quotes_in_html(quote):
    assert own(html(f"CONFIRM<br>{quote.format(br(OLD))}{br(NEW)}"), "Hi") == f"CONFIRM\n{NEW}"


def test_outlooks_header_is_known_by_its_id():
    assert own(html(f'{br(NEW)}<hr><div id="x_divRplyFwdMsg">?</div>{br(OLD)}')) == NEW


@pytest.mark.parametrize("box", ["<div>", '<div class="yahoo_quoted">'])
def test_text_typed_under_our_mail_inside_its_box(box):
    assert own(html(f"{box}{br(OUTLOOK)}<br>{br(OURS)}<br>{br(NEW)}</div>")) == NEW


def test_a_blockquote_used_as_an_indent():
    bare = f"<blockquote>{br(NEW)}</blockquote>"
    assert own(html(f"{GMAIL_INDENT}{br(NEW)}</blockquote>")) == NEW
    assert own(html(bare), "My orders") == NEW
    assert own(html(f"{bare}<blockquote type=cite>{br(OLD)}</blockquote>")) == NEW
    assert own(html(f"{bare}{br(OUTLOOK)}<br>{br(OURS)}")) == NEW


def test_a_bare_blockquote_is_a_quote_where_one_is_expected():
    bare = html(f"<blockquote>{br(OLD)}</blockquote>")
    assert own(bare) == ""
    assert own(multipart("alternative", part(marked(OLD)), bare), "Hi") == ""


@pytest.mark.parametrize(
    ("text", "source", "seen"),
    [
        (OLD, br(NEW), NEW),
        ("", br(NEW), NEW),
        ("Your mail app can't show HTML.", "confirm", "confirm"),
        (NEW, "", NEW),
        (NEW, "<html><body><br>&nbsp;</body></html>", NEW),
        (NEW, "Sent from my phone", NEW),
        (f"{NEW}\n{marked(OLD)}", f"<blockquote type=cite>{br(OLD)}</blockquote>", NEW),
        (OLD, f"<blockquote type=cite>{br(OLD)}</blockquote>", ""),
        (f"Thanks\n{OLD}", f"Thanks<div hidden>{br(OLD)}</div>", "Thanks"),
    ],
)
def test_versions_that_disagree(text, source, seen):
    assert own(multipart("alternative", part(text), html(source))) == seen

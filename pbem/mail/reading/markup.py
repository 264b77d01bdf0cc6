"""HTML as the lines that its writer saw, with `>` before each line of a quote."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from pbem.mail.markers import CLOSING, OPENING
from pbem.mail.reading.introductions import ORIGINAL_MESSAGE, ends_attribution
from pbem.mail.reading.limits import LINES

_BLOCKS = {"address", "article", "blockquote", "body", "caption", "center", "dd", "div", "dl", "dt"}
_BLOCKS |= {"footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "li", "main", "ol"}
_BLOCKS |= {"p", "pre", "section", "table", "tr", "ul"}
_CELLS = {"td", "th"}
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "wbr"}
_ENDED_BY_THE_NEXT = {"p", "li", "td", "th", "tr", "dd", "dt"}
_UNSEEN = {"iframe", "noembed", "noframes", "noscript", "script", "style", "template", "title"}
_UNSEEN |= {"xml", "del", "s", "strike"}  # what is struck out was taken back
_ATTRIBUTES = ("cite", "class", "hidden", "id", "name", "style", "type")  # all that we look at

_HIDING_STYLE = re.compile(
    r"(?:^|;)(?:display:none|visibility:hidden|mso-hide:all|opacity:0(?![.\d])"
    r"|mso-list:ignore|text-decoration(?:-line)?:line-through)"  # mso-list: Word's list numbers
)
_FLATTENED = re.compile(r"(?:^|;)(?:max-)?height:0(?![.\d])")
_FONT_SIZE = re.compile(r"(?:^|;)font-size:([\d.]*)")
_KEEPS_LINES = re.compile(r"white-space(?:-collapse)?:(?:pre|break-spaces)")
_BAR = re.compile(r"border-(?:left|right|inline-start)(?:-\w+)?:(?!none|0(?![.\d]))")
_INDENT = re.compile(r"indent|margin:0(?:px)?0(?:px)?0(?:px)?40px|margin-left:40px")
_NO_GAP = re.compile(r"mso|margin(?:-top|-bottom)?:0(?![.\d])")
_QUOTE_BOX = re.compile(r"yahoo_quoted|moz-forward-container|^quote$")
_CITES = re.compile(r"""type=["']?cite|gmail_quote|divRplyFwdMsg""", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\r\n\f]+")


class _Tag(NamedTuple):
    """What a tag says of itself."""

    attributes: dict[str, str]  # in lower case and without spaces
    hidden: bool
    tiny: bool | None  # None if it sets no size
    keeps_lines: bool


class _Element(NamedTuple):
    """An open element, with all that it inherits."""

    name: str = ""
    blocks: int = 0
    quoted: bool = False
    hidden: bool = False
    tiny: bool = False
    keeps_lines: bool = False
    in_cell: bool = False


def html_as_text(html: str, *, expects_quote: bool) -> str:
    """The lines that a page shows, with `> ` before those of a quote.

    A bare blockquote may be an indent. It is a quote if one is expected, and none is marked.
    """
    from turbohtml import TokenType, tokenize  # slow to import, and plain mail doesn't need it

    read_tag = lru_cache(512)(_read_tag)  # a page repeats the same few tags
    page = _Page(
        bare_is_quote=expects_quote and not _shows_quote_otherwise(html),
        box_is_quote=CLOSING not in html,  # else the box may end with the coach's own words
    )
    for token in tokenize(html):
        if token.type is TokenType.TEXT:
            page.write(token.data or "")
        elif token.tag and token.type is TokenType.END_TAG:
            page.close(token.tag)
        elif token.tag:
            page.open(token.tag, read_tag(token.tag, *map(token.attr, _ATTRIBUTES)))
    page.end_line()
    return "\n".join(page.lines)


def all_text_in(html: str) -> str:
    """Every word between a page's tags, whether it is shown or not."""
    from turbohtml import TokenType, tokenize

    return "".join(token.data or "" for token in tokenize(html) if token.type is TokenType.TEXT)


def _shows_quote_otherwise(html: str) -> bool:
    above, ours, _ = html.lower().partition(OPENING.lower())
    ours_is_unboxed = ours and above.count("<blockquote") == above.count("</blockquote")
    return bool(ours_is_unboxed or _CITES.search(html))


class _Page:
    """Lays out tags and text as lines.

    It keeps its own stack, since an HTML5 tree may hold many times more elements than the source.
    """

    def __init__(self, *, bare_is_quote: bool, box_is_quote: bool) -> None:
        self.lines: list[str] = []
        self._bare_is_quote = bare_is_quote
        self._box_is_quote = box_is_quote
        self._stack = [_Element()]
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        self._words: list[str] = []
        self._last_line = ""
        self._cell_is_new = False  # so its first paragraph stays on the row's line
        self._break_is_due = False  # a paragraph in a cell ended, and more may follow

    def write(self, text: str) -> None:
        here = self._stack[-1]
        if here.hidden or here.tiny:
            return
        first, *others = text.split("\n", LINES.most) if here.keeps_lines else [_one_spaced(text)]
        self._add(first)
        for line in others:
            self.end_line(even_if_blank=True)
            self._add(line)

    def _add(self, text: str) -> None:
        if not text.strip(" ") and (self._cell_is_new or self._break_is_due or not self._words):
            return
        if self._break_is_due:
            self.end_line()
        after_space = not self._words or self._words[-1].endswith((" ", "\t"))
        if after_space and not self._stack[-1].keeps_lines:
            text = text.lstrip(" ")
        if text:
            self._words.append(text)
            self._cell_is_new = False

    def end_line(self, *, even_if_blank: bool = False) -> None:
        if self._words or even_if_blank:
            line = "".join(self._words).rstrip()
            self.lines.append(f"> {line}" if self._stack[-1].quoted else line)
            self._last_line = line or self._last_line
            LINES.check(len(self.lines))
        self._words.clear()
        self._break_is_due = False

    def open(self, name: str, tag: _Tag) -> None:
        if name in _ENDED_BY_THE_NEXT and self._stack[-1].name == name:
            self.close(name)
        attributes, element = tag.attributes, self._inherit(name, tag)
        if not element.hidden:
            self._break_before(name)
            if name == "p" and self._stands_apart(element, attributes):
                self.end_line(even_if_blank=True)
        if name in _VOID:
            return
        if not element.quoted and self._is_quote(name, attributes):
            self.end_line()
            element = element._replace(quoted=True)
        self._places[name].append(len(self._stack))
        self._stack.append(element)
        if attributes.get("id", "").endswith("divrplyfwdmsg"):  # Outlook's header, in any language
            self.write(ORIGINAL_MESSAGE)
            self.end_line()

    def _stands_apart(self, paragraph: _Element, attributes: dict[str, str]) -> bool:
        """Whether it follows a sentence with a gap between. Some apps make each line a `<p>`."""
        has_gap = not _NO_GAP.search(attributes.get("class", "") + attributes.get("style", ""))
        follows_prose = bool(self.lines) and self.lines[-1].endswith(tuple('.!?"”'))
        return has_gap and follows_prose and not (paragraph.quoted or paragraph.in_cell)

    def _break_before(self, name: str) -> None:
        in_cell = self._stack[-1].in_cell
        if name in _CELLS:
            if self._words:
                self._words[-1] = self._words[-1].rstrip(" ")
                self._words.append("\t")
            self._cell_is_new, self._break_is_due = True, False
        elif name == "br" and in_cell and self._words and not self._break_is_due:
            self._break_is_due = True
        elif name == "br":
            if self._break_is_due:
                self.end_line()
            self.end_line(even_if_blank=True)
        elif name == "hr":
            self.end_line()
            self._add("_" * 32)
            self.end_line()
        elif name in _BLOCKS and not (self._cell_is_new and name in ("p", "div")):
            self.end_line()

    def close(self, name: str) -> None:
        if name == "br":
            self._break_before(name)
        if not self._places[name]:
            return
        place = self._places[name][-1]
        element, here = self._stack[place], self._stack[-1]
        is_inline = name not in _BLOCKS and name not in _CELLS
        if is_inline and element.blocks != here.blocks and not element.hidden:
            return  # a stray </font> doesn't end the quote that began inside it
        leaves_quote = here.quoted != self._stack[place - 1].quoted
        if name in ("p", "div") and element.in_cell and not leaves_quote:
            self._break_is_due |= not (element.hidden or self._cell_is_new)
        elif leaves_quote or (name in _BLOCKS and not element.hidden):
            self.end_line()
        while len(self._stack) > place:
            self._places[self._stack.pop().name].pop()

    def _inherit(self, name: str, tag: _Tag) -> _Element:
        parent = self._stack[-1]
        return _Element(
            name=name,
            blocks=parent.blocks + (name in _BLOCKS),
            quoted=parent.quoted,
            hidden=parent.hidden or tag.hidden,
            tiny=parent.tiny if tag.tiny is None else tag.tiny,
            keeps_lines=parent.keeps_lines or tag.keeps_lines,
            in_cell=parent.in_cell or name in _CELLS,
        )

    def _is_quote(self, name: str, attributes: dict[str, str]) -> bool:
        if name not in ("div", "blockquote"):
            return False
        names = [attributes.get(key, "") for key in ("class", "id", "name")]
        style = attributes.get("style", "")
        if attributes.get("type") == "cite":
            return True
        if name == "div":
            return self._box_is_quote and any(map(_QUOTE_BOX.search, names))
        if "cite" in attributes or _BAR.search(style) or "gmail_quote" in names[0]:
            return True
        if ends_attribution(self._last_line):
            return True
        return self._bare_is_quote and not _INDENT.search(names[0] + style)


def _one_spaced(text: str) -> str:
    return text if text.isprintable() and "  " not in text else _SPACES.sub(" ", text)


def _read_tag(name: str, *values: str | None) -> _Tag:
    pairs = zip(_ATTRIBUTES, values, strict=True)
    attributes = {key: "".join(value.lower().split()) for key, value in pairs if value is not None}
    style = attributes.get("style", "")
    size = _FONT_SIZE.search(style)
    return _Tag(
        attributes,
        hidden=name in _UNSEEN or "hidden" in attributes or _hides(style),
        tiny=size[1] in ("0", "0.0") if size else None,
        keeps_lines=name == "pre" or bool(_KEEPS_LINES.search(style)),
    )


def _hides(style: str) -> bool:
    return bool(
        _HIDING_STYLE.search(style) or ("overflow:hidden" in style and _FLATTENED.search(style))
    )

"""Reads what sites write in their prose beyond CommonMark: tags, MDX, maths, markers and bare addresses.

Each pattern is bounded or possessive, so that repetitive text takes linear time.
"""

import html
import re
from typing import Literal, TypeAlias

from copydesk.markdown import mdx
from copydesk.markdown.addresses import email_around, url_around
from copydesk.markdown.escapes import is_escaped, unescaped
from copydesk.markdown.spans import Link, Span, SpanKind
from copydesk.markdown.tags import TAG, OpenElements, attributes

# `html` is rich text, and `html_block` is HTML inside Markdown.
Surroundings: TypeAlias = Literal["markdown", "html_block", "html"]

# Each alternative opens with a fixed character, which lets the search skip plain prose quickly.
_SIGN = re.compile(
    r"""
      < | \{ | \$\$ | ::: | !!! | \?\?\? | \[[!^]
    | :// | www\. | Www\. | WWW\.
    | @ (?<=[\w.+%-]@) (?=[\w-]++\.)
    """,
    re.VERBOSE,
)
_MARKER = re.compile(
    r"""
      :{3,}+ (?: [ \t]*+ [A-Za-z][\w-]*+ )?             # :::warning, and the ::: that closes it
    | (?: !!! | \?\?\?\+? ) [ \t]++ [A-Za-z][\w-]*+     # MkDocs's !!! note
    | \[! [A-Za-z][\w-]*+ \] (?![(\[]) [+-]?            # GitHub's and Obsidian's [!warning]
    """,
    re.VERBOSE,
)
_FOOTNOTE_LABEL = re.compile(r"\[(?P<label>\^[^\s\[\]]*+)\](?!\()")
_MATH = re.compile(r"(?<!\$)\$\$(?:[^$`]++|\$(?!\$))++\$\$(?!\$)")
_STATED_ID = re.compile(r"\{:?\s*+#(?P<id>[\w:.-]++)[^{}]*+\}")
_COMMENT_CLOSER = re.compile("-->")
_CLOSING_TAGS = {
    name: re.compile(rf"</{name}\s*+>", re.IGNORECASE) for name in ("script", "style", "pre", "code")
}
_TARGET_ATTRIBUTES = frozenset({"href", "src", "srcset", "poster", "action", "cite", "to"})
_CAPTION_ATTRIBUTES = frozenset({"alt", "title", "aria-label"})


class Extensions:
    """Moves through a text once, from start to end, and keeps the spans, links and anchors that it holds."""

    def __init__(self, source: str, text: str) -> None:
        self.spans: list[Span] = []
        self.links: list[Link] = []
        self.anchors: list[str] = []
        self.open = OpenElements()
        self.position = 0
        # The end of the last comment, script or tag. What looks like Markdown inside one is not.
        self.hidden_until = 0
        self._source = source
        self._text = text
        self._block_start = 0
        self._block_end = 0
        self._surroundings: Surroundings = "markdown"
        self._code_until = 0
        self._math_until = 0
        self._closers: dict[re.Pattern[str], re.Match[str] | None] = {}
        self._next_sign = _SIGN.search(text)

    def enter(self, start: int, end: int, surroundings: Surroundings) -> None:
        """Moves on to a block."""
        self.position = max(self.position, start)
        self._block_start = start
        self._block_end = end
        self._surroundings = surroundings

    def read_to(self, end: int) -> None:
        """Reads all that starts before `end`. The last of it may run on beyond."""
        while self._next_sign and self._next_sign.start() < end:
            sign = self._next_sign
            if sign.start() >= self.position:
                self._read(sign)
            self._next_sign = _SIGN.search(self._text, max(self.position, sign.start() + 1))

    def take(self, kind: SpanKind, start: int, end: int) -> None:
        self.spans.append(Span(kind, start, end))
        self.position = max(self.position, end)

    def take_address(self, target: str, start: int, end: int) -> None:
        self.take("target", start, end)
        is_link_text = self._text.startswith(("](", "][", "</a>"), end)
        if start >= self._code_until and not is_link_text:
            self.links.append(Link(target, self._source[start:end], start, end))

    def _hide(self, kind: SpanKind, start: int, end: int) -> None:
        self.take(kind, start, end)
        self.hidden_until = end

    def _read(self, sign: re.Match[str]) -> None:
        start = sign.start()
        if sign[0] == "<":
            if self._surroundings != "markdown" or not is_escaped(self._text, start):
                self._read_angle(start)
        elif sign[0] == "@":
            self._read_email(start)
        elif sign[0].lower() in ("://", "www."):
            self._read_url(sign.end())
        elif self._surroundings == "html" or is_escaped(self._text, start):
            return
        elif sign[0] == "{":
            self._read_brace(start)
        elif sign[0] == "$$":
            self._read_math(start)
        elif sign[0] == "[^":
            self._read_footnote_label(start)
        else:
            self._read_marker(start)

    def _read_email(self, at_sign: int) -> None:
        if found := email_around(self._text, at_sign, self.position, self._block_end):
            start, end = found
            self.take_address("mailto:" + self._text[start:end].strip("_"), start, end)

    def _read_url(self, opener_end: int) -> None:
        if found := url_around(self._text, opener_end, self.position, self._block_end):
            start, end = found
            address = unescaped(self._source[start:end])
            scheme = "http://" if address.lower().startswith("www.") else ""
            self.take_address(scheme + address, start, end)

    def _read_brace(self, start: int) -> None:
        if stated := _STATED_ID.match(self._text, start, self._block_end):
            self.anchors.append(stated["id"])
            self.take("label", *stated.span())
            return
        if self._text.startswith(mdx.COMMENT_OPENER, start):
            closer = self._next(mdx.COMMENT_CLOSER, start)
            if closer:
                self._hide("comment", start, closer.end())
                return
        if expression := mdx.EXPRESSION.match(self._text, start, self._block_end):
            self.take("mdx", *expression.span())

    def _read_math(self, start: int) -> None:
        """Reading goes on inside it, since a site without maths shows any link or tag there."""
        if start < self._math_until:
            return
        if math := _MATH.match(self._text, start, self._block_end):
            self.spans.append(Span("math", *math.span()))
            self._math_until = math.end()

    def _read_footnote_label(self, start: int) -> None:
        if footnote := _FOOTNOTE_LABEL.match(self._text, start, self._block_end):
            self.spans.append(Span("label", *footnote.span("label")))

    def _read_marker(self, start: int) -> None:
        if not self._opens_a_line(start):
            return
        if marker := _MARKER.match(self._text, start, self._block_end):
            self.take("marker", *marker.span())

    def _opens_a_line(self, position: int) -> bool:
        while position > self._block_start and self._text[position - 1] in " \t":
            position -= 1
        return position == self._block_start or self._text[position - 1] == "\n"

    def _read_angle(self, start: int) -> None:
        if self._text.startswith("<!--", start):
            if closer := self._closer(_COMMENT_CLOSER, start):
                self._hide("comment", start, closer.end())
            return
        end = self._block_end if self._surroundings == "markdown" else len(self._text)
        if tag := TAG.match(self._text, start, end):
            self._read_tag(tag)

    def _read_tag(self, tag: re.Match[str]) -> None:
        name = tag["name"].lower()
        closer = None
        if name in _CLOSING_TAGS and not tag["closes"] and not tag["is_empty"]:
            closer = self._closer(_CLOSING_TAGS[name], tag.start())
        if closer and name in ("script", "style"):
            self._hide("script", tag.start(), closer.end())
        else:
            self._hide("tag", *tag.span())
            if closer and tag.start() >= self._code_until:  # read on inside it: <pre> can hold links
                self._code_until = closer.end()
                self.spans.append(Span("html_code", tag.start(), closer.end()))
        self.open.count(tag)
        if "=" in tag[0]:
            self._read_attributes(tag)

    def _read_attributes(self, tag: re.Match[str]) -> None:
        values: dict[str, str] = {}
        for name, start, end, is_quoted in attributes(tag):
            values.setdefault(name, html.unescape(self._source[start:end]))
            if name in _TARGET_ATTRIBUTES:
                self.take("target", start, end)
            elif name in _CAPTION_ATTRIBUTES and is_quoted:
                self.take("caption", start, end)
        self.anchors += [values[name] for name in ("id", "name") if name in values]
        target = values.get("href", values.get("src"))
        if target is not None:
            is_image = tag["name"].lower() == "img"
            self.links.append(Link(target.strip(), values.get("alt"), tag.start(), tag.end(), is_image))

    def _closer(self, pattern: re.Pattern[str], start: int) -> re.Match[str] | None:
        """A browser looks for it past the end of a block of HTML; a paragraph has to close what it opens."""
        closer = self._next(pattern, start)
        if closer and self._surroundings == "markdown" and closer.end() > self._block_end:
            return None
        return closer

    def _next(self, pattern: re.Pattern[str], start: int) -> re.Match[str] | None:
        """Remembered, so that many openers without a closer cost one search."""
        known = self._closers.get(pattern)
        if pattern not in self._closers or (known and known.start() <= start):
            self._closers[pattern] = pattern.search(self._text, start + 1)
        return self._closers[pattern]

"""Where in a text a replacement lands, which decides how it has to be spelled."""

import re
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from copydesk.changes.replacing.ranges import enclosing, touching
from copydesk.content.passages import Passage
from copydesk.markdown.escapes import is_escaped
from copydesk.markdown.parsed import Block
from copydesk.markdown.spans import Span

# `html` is rich text, and `html_block` is HTML inside Markdown, where a backslash escapes nothing.
Dialect: TypeAlias = Literal["markdown", "mdx", "html_block", "html", "text"]

NEARBY_CHARS = 40
_AT_A_LINE_START = re.compile(r"[\r\n][ \t>]*+\Z")
_NOT_INDENTATION = re.compile(r"[^>\t]")
_MULTILINE_TYPES = ("textarea", "markdown", "richtext")


class Landing(NamedTuple):
    """The place of one match. `before` and `after` are the few characters on each side of it."""

    dialect: Dialect
    before: str
    matched: str
    after: str
    # The link target, or the alt text or title, that holds the match, and the character that ends that.
    enclosure: Span | None
    closer: str
    follows_a_backslash: bool
    starts_a_line: bool
    is_one_line: bool
    in_heading: bool
    in_table: bool
    in_link_text: bool
    # What a further line has to start with, to stay in the same list item or quotation.
    continuation: str


class Landings:
    """Tells the place of each match in one passage."""

    def __init__(self, passage: Passage, *, mdx: bool) -> None:
        self._page = passage.parsed
        self._is_mdx = mdx
        self._holds_lines = passage.type in _MULTILINE_TYPES

    def at(self, start: int, end: int) -> Landing:
        source = self._page.source
        block = touching(self._page.blocks, start, end) or Block("paragraph", start, end)
        enclosure = enclosing(self._enclosures, start, end)
        before = source[max(0, start - NEARBY_CHARS) : start]
        is_one_line = block.kind in ("heading", "table") or enclosure is not None or not self._holds_lines
        return Landing(
            dialect=self._dialect(block),
            before=before,
            matched=source[start:end],
            after=source[end : end + NEARBY_CHARS],
            enclosure=enclosure,
            closer=source[enclosure.end : enclosure.end + 1] if enclosure else "",
            follows_a_backslash=is_escaped(before, len(before)),
            starts_a_line=_starts_a_line(block, start, before),
            is_one_line=is_one_line,
            in_heading=block.kind == "heading",
            in_table=block.kind == "table",
            in_link_text=enclosing(self._link_texts, start, end) is not None,
            continuation=_NOT_INDENTATION.sub(" ", _marks_before(source, block)),
        )

    def _dialect(self, block: Block) -> Dialect:
        if self._page.syntax != "markdown":
            return self._page.syntax
        if self._is_mdx:  # which reads Markdown inside its tags too
            return "mdx"
        return "html_block" if block.kind == "html_block" else "markdown"

    @cached_property
    def _enclosures(self) -> list[Span]:
        return [span for span in self._page.spans if span.kind in ("target", "caption")]

    @cached_property
    def _link_texts(self) -> list[Span]:
        """Each link or image, from just inside its first bracket. One inside another is left out."""
        texts: list[Span] = []
        for event in self._page.events:
            if event.kind in ("link", "image") and not (texts and event.start < texts[-1].end):
                texts.append(Span("caption", event.start + 1, event.end))
        return texts


def _starts_a_line(block: Block, start: int, before: str) -> bool:
    if block.kind == "heading" and before.rstrip().endswith("#"):
        return False
    return start == block.start or _AT_A_LINE_START.search(before) is not None


def _marks_before(source: str, block: Block) -> str:
    line_start = source.rfind("\n", 0, block.start) + 1
    return source[max(line_start, block.start - NEARBY_CHARS) : block.start]

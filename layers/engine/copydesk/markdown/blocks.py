"""The blocks that hold a page's text, with its headings and tables, taken from the parser's events."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from copydesk.markdown.events import Event

_CONTAINERS = frozenset({"quote", "list", "item", "footnote"})
_BLOCKS = _CONTAINERS | {"paragraph", "heading", "fence", "code_block", "html_block", "rule", "table"}
_REST_OF_LINE = re.compile(r"[ \t]*+(?:\r?\n)?")
_ATX_OPENER = re.compile(r"#{1,6}(?:[ \t]++|(?=[\r\n])|\Z)")
_HEADING_ID = re.compile(
    r"""
    \\? \{
    (?: :? \s*+ | /\* \s*+ )  # {#id}, kramdown's {: #id} or MDX's {/* #id */}
    \# (?P<id> [\w:.-]++ ) [^{}]*+
    \} $
    """,
    re.VERBOSE,
)


class Heading(NamedTuple):
    """A heading, whose range takes in its whole lines. A nested one stands in a list or a quotation."""

    level: int
    text: str
    id: str | None
    start: int
    end: int
    nested: bool


class Block(NamedTuple):
    """A block that holds text. Its range leaves out the marks that open a list, a quotation or a heading.

    `kind` is paragraph, heading, table, fence, code_block, html_block or definition.
    """

    kind: str
    start: int
    end: int
    heading: Heading | None = None
    events: Sequence[Event] = ()


class MarkdownTable(NamedTuple):
    """A table's range and its rows, the head first. Each row is an event whose children are its cells."""

    start: int
    end: int
    rows: Sequence[Event]


def leaf_blocks(source: str, text: str, top: Sequence[Event]) -> Iterator[Block]:
    """In order, and without the link definitions. `text` is what the parser read."""
    ahead = list(reversed(top))
    while ahead:
        event = ahead.pop()
        if event.kind == "item":
            ahead.extend(reversed(_with_paragraphs(text, event)))
        elif event.kind in _CONTAINERS:
            ahead.extend(reversed(event.children))
        elif event.kind == "heading":
            yield _heading_block(source, text, event)
        elif event.kind != "rule":
            yield Block(event.kind, event.start, _with_line_end(text, event.end), None, event.children)


def _with_paragraphs(text: str, item: Event) -> list[Event]:
    """The item's children as blocks. In a tight list the parser puts no paragraph around the text."""
    blocks: list[Event] = []
    for are_blocks, group in groupby(item.children, key=lambda child: child.kind in _BLOCKS):
        if are_blocks:
            blocks.extend(group)
            continue
        inline = list(group)
        start = inline[0].start
        if text[start - 1] == "\\":  # the range of an escaped character leaves out its backslash
            start -= 1
        blocks.append(Event("paragraph", start, inline[-1].end, item.depth + 1, children=inline))
    return blocks


def _with_line_end(text: str, end: int) -> int:
    if text[end - 1] == "\n":
        return end
    rest = _REST_OF_LINE.match(text, end)
    return rest.end() if rest else end


def _heading_block(source: str, text: str, event: Event) -> Block:
    start, end = _heading_text(text, event)
    name = source[start:end]
    stated_id = None
    if found := _HEADING_ID.search(name):
        name = name[: found.start()]
        stated_id = found["id"]
    line_start = text.rfind("\n", 0, event.start) + 1
    name = " ".join(name.split())
    heading = Heading(int(event.value), name, stated_id, line_start, event.end, nested=event.depth > 0)
    return Block("heading", start, end, heading, event.children)


def _heading_text(text: str, event: Event) -> tuple[int, int]:
    opener = _ATX_OPENER.match(text, event.start, event.end)
    start = opener.end() if opener else event.start
    if not event.children:
        return start, start
    return start, event.children[-1].end

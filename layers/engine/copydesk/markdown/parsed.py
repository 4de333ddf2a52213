"""One view of a text, shared by sections, flags, replacing and the audit. Offsets are the text's own."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple, TypeAlias

from copydesk.markdown.inline import DEFINITION, Link, Scanner, Span, label_key, target_span, unescaped
from copydesk.markdown.splices import Splice, blank, spliced
from copydesk.markdown.templates import Template, templates

# `text` has inline marks at most, as a title or a description may.
Syntax: TypeAlias = Literal["markdown", "html", "text"]

_MASK = "\ufffc"
_CACHED_FROM = 2_000
_CONTAINER_MARKS = re.compile(r"(?:[ \t>]++|(?:[-+*]|\d{1,9}[.)])(?=[ \t]))*+")
_LINE_END = re.compile(r"[ \t]*+$", re.MULTILINE)
_INDENTS_ITS_PROSE = re.compile(r"\[\^[^\]\s]++\]:|!!! ")
_QUOTE_MARKS = re.compile(r"(?<=\n)[ \t]*+>[ \t>]*+")
_MODULE_LINE = re.compile(
    r"""import\s+(?:["'{*]|[\w$]+\s*,\s*[{*]|[\w$]+\s+from\s*["'])"""
    r"|export\s+(?:[{*]|(?:const|let|var|function|default|class|async)\s)"
)
_HEADING_ID = re.compile(r"\\?\{(?::?\s*+|/\*\s*+)#([\w:.-]++)[^{}]*+\}$")


class Heading(NamedTuple):
    """`start` and `end` take in its whole lines. A nested one stands in a list or a quotation."""

    level: int
    text: str
    id: str | None
    start: int
    end: int
    nested: bool


class Block(NamedTuple):
    """A leaf of the block structure. `start` and `end` leave out list, quotation and heading marks."""

    kind: str
    start: int
    end: int
    heading: Heading | None = None


class Parsed:
    """Each part is worked out when it is first asked for."""

    def __init__(self, source: str, syntax: Syntax) -> None:
        self.source, self.syntax = source, syntax

    @cached_property
    def blocks(self) -> Sequence[Block]:
        if self.syntax == "markdown":
            return list(_blocks(self.source, self._masked))
        return [Block("html_block" if self.syntax == "html" else "paragraph", 0, len(self.source))]

    @cached_property
    def headings(self) -> Sequence[Heading]:
        return [block.heading for block in self.blocks if block.heading]

    @cached_property
    def spans(self) -> Sequence[Span]:
        """All that is not plain prose, in order, and each before those inside it: a tag, then its href."""
        tags = [Span("template", template.start, template.end) for template in self._templates]
        return sorted([*self._scanned.spans, *tags], key=lambda span: (span.start, -span.end))

    @property
    def links(self) -> Sequence[Link]:
        """Links and images outside code and comments. A target may hold a template tag."""
        return self._scanned.links

    @property
    def anchors(self) -> Sequence[str]:
        """The ids that the text states, in `{#id}` or in a tag."""
        return self._scanned.anchors

    @cached_property
    def _templates(self) -> list[Template]:
        return list(templates(self.source))

    @cached_property
    def _masked(self) -> str:
        """The source at the same offsets, with plain line ends and without template tags."""
        text = self.source.replace("\r\n", " \n").replace("\r", "\n").replace("\0", "\ufffd")
        # What `raw` encloses is still read as Markdown.
        return spliced(
            text, (_mask(text, template) for template in self._templates if template.pair != "raw")
        )

    @cached_property
    def _scanned(self) -> Scanner:
        text = self._masked
        if self.syntax == "markdown":
            text = _without_quote_marks(text, self.blocks)
        scanner = Scanner(self.source, text, _references(self.source, text, self.blocks))
        for previous, block in pairwise([None, *self.blocks]):
            if block and block.end > scanner.position:  # or else a script or a comment has taken it in
                _scan(scanner, block, previous, self.syntax)
        return scanner


def parse(text: str, syntax: Syntax = "markdown") -> Parsed:
    """Short texts bypass the cache, so that a document's many fields do not push its body out."""
    return Parsed(text, syntax) if len(text) < _CACHED_FROM else _cached_parse(text, syntax)


_cached_parse = lru_cache(maxsize=4)(Parsed)


def _mask(text: str, template: Template) -> Splice:
    """A closing tag on a line of its own ends the paragraph, so it is masked as a thematic break."""
    start, end = template.start, template.end
    stands_alone = text[start - 1 : start] in ("", "\n") and _LINE_END.match(text, end)
    return blank(start, end, "_" if template.closes and stands_alone else _MASK)


def _blocks(source: str, text: str) -> Iterator[Block]:
    from copydesk.markdown.blocks import leaf_tokens

    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    for token in leaf_tokens(text):
        line, end = (min(starts[number], len(text)) for number in token.map or ())
        marks = _CONTAINER_MARKS.match(text, line, end) if token.level else None
        start = marks.end() if marks else line
        if token.type == "heading_open":
            start, last = _heading_text(text, start, end, token.markup)
            name, anchor = _name_and_id(source[start:last])
            yield Block(
                "heading", start, last, Heading(int(token.tag[1]), name, anchor, line, end, bool(marks))
            )
        else:
            yield Block(token.type.removesuffix("_open"), start, end)


def _heading_text(text: str, start: int, end: int, markup: str) -> tuple[int, int]:
    lines = text[start:end].rstrip()
    if not markup.startswith("#"):
        return start, start + len(lines.rpartition("\n")[0].rstrip())
    if (unclosed := lines.rstrip("#")).endswith((" ", "\t")) and unclosed.strip():
        lines = unclosed.rstrip()
    return start + len(lines) - len(lines.lstrip().lstrip("#").lstrip()), start + len(lines)


def _name_and_id(text: str) -> tuple[str, str | None]:
    anchor = _HEADING_ID.search(text)
    name = text[: anchor.start()] if anchor else text
    return " ".join(name.split()), anchor[1] if anchor else None


def _without_quote_marks(text: str, blocks: Sequence[Block]) -> str:
    """A link or a tag may run on over the lines of a quotation."""
    nested = (block for block in blocks if block.start and text[block.start - 1] != "\n")
    marks = (found for block in nested for found in _QUOTE_MARKS.finditer(text, block.start, block.end))
    return spliced(text, (blank(*found.span(), " ") for found in marks))


def _definition(text: str, block: Block) -> re.Match[str] | None:
    found = DEFINITION.search(text, block.start, block.end) if block.kind == "definition" else None
    return found if found and not found["label"].startswith("^") else None  # a footnote of one word


def _references(source: str, text: str, blocks: Sequence[Block]) -> dict[str, str]:
    definitions = filter(None, (_definition(text, block) for block in reversed(blocks)))  # the first one wins
    return {label_key(found["label"]): unescaped(source[slice(*target_span(found))]) for found in definitions}


def _scan(scanner: Scanner, block: Block, previous: Block | None, syntax: Syntax) -> None:
    kind, start, end, _ = block
    if kind == "fence":
        scanner.take("html_code" if scanner.open_containers else "fenced_code", start, end)
    elif kind == "code_block" and not _is_indented_prose(scanner, block, previous):
        scanner.take("indented_code", start, end)
    elif definition := _definition(scanner.text, block):
        scanner.take("label", *definition.span("label"))
        scanner.take_target(definition)
    elif syntax == "markdown" and kind == "paragraph" and _MODULE_LINE.match(scanner.text, start):
        scanner.take("mdx", start, end)
    else:
        scanner.scan(start, end, in_html=kind == "html_block", markdown=syntax != "html")


def _is_indented_prose(scanner: Scanner, block: Block, previous: Block | None) -> bool:
    """Inside an MDX component, a footnote or an admonition, or HTML that goes on after a blank line."""
    if scanner.open_components or (scanner.open_containers and "</" in scanner.text[block.start : block.end]):
        return True
    return bool(previous and _INDENTS_ITS_PROSE.match(scanner.text, previous.start))

"""What would stop MDX from compiling: a `<` or `{` that starts no tag or expression, and unpaired tags."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from copydesk.changes.defects.defect import Defect, quoted_line
from copydesk.changes.defects.javascript import is_expression, is_module_code
from copydesk.markdown.mdx import EXPRESSION
from copydesk.markdown.parsed import Parsed

_NAME = r"(?:[^\W\d]|\$)[\w$-]*+"
_TAG = re.compile(
    rf"""
    < (?P<closes> / \s*+ )?
    (?: (?P<name> {_NAME} (?:[.:]{_NAME})*+ )
        (?P<attributes>
          (?: \s*+ {_NAME} (?::{_NAME})? (?: \s*+ = \s*+ (?: "[^"]*+" | '[^']*+' | {EXPRESSION.pattern} ) )?
            | \s*+ (?=\{{\s*+\.\.\.) {EXPRESSION.pattern} )*+ ) )?
    \s*+ (?P<is_empty> / \s*+ )? >
    """,
    re.VERBOSE,
)
_ATTRIBUTE_VALUE = re.compile(rf""""[^"]*+"|'[^']*+'|(?P<code>{EXPRESSION.pattern})""")
# MDX has no indented code and no blocks of HTML, so the Markdown parser's blocks are not MDX's.
_SIGN = re.compile(
    r"""
      ^ (?:[ \t>]++|[-+*][ ]|\d++[.)][ ])*+ (?P<fence> `{3,}+(?![^\n]*`) | ~{3,}+ )
    | (?P<module> ^ (?:import|export)[ ] )
    | \\[!-/:-@\[-`{-~]
    | (?P<ticks> `++ )
    | (?P<angle> < (?: (?!\s) | (?=[ \t\r]*+(?:\Z|\n[ \t\r]*+(?:\Z|\n|</))) ) )   # or at a paragraph's end
    | (?P<brace> \{ )
    """,
    re.VERBOSE | re.MULTILINE,
)
_BLANK_LINE = re.compile(r"\n[ \t>]*+\r?(?:\n|\Z)")
_PARAGRAPH_END = re.compile(r"\n[ \t>]*+(?:\r?\n|[-+*][ ]|\#{1,6}[ ]|\d++[.)][ ]|```)")
_CONTAINER_MARKS = re.compile(r"(?:[ \t>]++|[-+*][ ]|\d++[.)][ ])*+")
_ONLY_TAGS_TO_THE_LINE_END = re.compile(r"(?:[ \t]++|<[^<>\n]*+>|\{[^{}\n]*+\}){0,20}+\r?(?:\n|\Z)")
_STATED_ID = re.compile(r"\{#[\w:.-]++\}")
_FURTHEST_LOOK = 20_000
_MOST_DEFECTS = 200


class _OpenTag(NamedTuple):
    """A tag among text has to close in its own paragraph. One on a line of its own closes on another."""

    name: str
    start: int
    is_among_text: bool


def mdx_defects(page: Parsed) -> list[Defect]:
    return _Reader(page).defects()


class _Reader:
    """Goes through a text once, as MDX would."""

    def __init__(self, page: Parsed) -> None:
        self._source = page.source
        self._position = 0
        self._defects: list[Defect] = []
        self._open: list[_OpenTag] = []
        # Where the last tag or expression ended, if nothing but others of its kind came before on its line.
        self._only_tags_until = -1
        self._passed_over = dict(_passed_over(page))

    def defects(self) -> list[Defect]:
        starts = iter(sorted(self._passed_over))
        next_start = next(starts, len(self._source))
        while len(self._defects) < _MOST_DEFECTS:
            sign = _SIGN.search(self._source, self._position)
            if not sign:
                break
            self._position = sign.end()
            covered_until = 0
            while next_start <= sign.start():
                covered_until = self._passed_over[next_start]
                next_start = next(starts, len(self._source))
            if covered_until > sign.start():
                self._position = covered_until
            else:
                self._read(sign)
        for tag in self._open:
            self._report("open tag", tag.start, f"the tag <{tag.name}> is not closed")
        return self._defects

    def _read(self, sign: re.Match[str]) -> None:
        match sign.lastgroup:
            case "fence":
                closer = re.compile(rf"^[ \t>]*+{sign['fence']}{sign['fence'][0]}*+[ \t\r]*+$", re.MULTILINE)
                found = closer.search(self._source, sign.end())
                self._position = found.end() if found else len(self._source)
            case "ticks":
                closer = re.compile(rf"(?<!`){sign[0]}(?!`)")
                found = closer.search(self._source, sign.end(), sign.end() + _FURTHEST_LOOK)
                if found and not _PARAGRAPH_END.search(self._source, sign.end(), found.end()):
                    self._position = found.end()
            case "module":
                self._read_module(sign.start())
            case "angle":
                self._read_tag(sign.start())
            case "brace":
                self._read_expression(sign.start())

    def _read_module(self, start: int) -> None:
        """The code ends at the first blank line at which it is whole."""
        if not self._opens_a_block(start):
            return
        if self._open:
            self._report("module", start, "a line that starts with “import” or “export” is read as code")
            return
        limit = min(len(self._source), start + _FURTHEST_LOOK)
        ends = [
            blank_line.start() for blank_line in islice(_BLANK_LINE.finditer(self._source, start, limit), 20)
        ]
        for end in [*ends, limit]:
            if is_module_code(self._source[start:end]):
                self._position = end
                return
        self._report("module", start, "a paragraph that starts with “import” or “export” is read as code")

    def _opens_a_block(self, line_start: int) -> bool:
        """After a blank line, a heading or a line of tags. Any other line goes on with its paragraph."""
        above_start = self._source.rfind("\n", 0, max(0, line_start - 1)) + 1
        above = self._source[above_start:line_start]
        return not above.strip() or above.startswith("#") or self._only_tags_until > above_start

    def _read_expression(self, start: int) -> None:
        expression = EXPRESSION.match(self._source, start, start + _FURTHEST_LOOK)
        if not expression:
            self._report("brace", start, "a { is not closed; write \\{ for the sign itself")
            return
        self._position = expression.end()
        is_among_text = self._is_among_text(start)
        if _STATED_ID.fullmatch(expression[0]):
            self._report("heading id", start, "it reads a heading's id as code")
        elif not is_expression(expression[0][1:-1]) or (is_among_text and _BLANK_LINE.search(expression[0])):
            self._report("brace", start, "what stands between { and } is read as code; write \\{ instead")

    def _read_tag(self, start: int) -> None:
        if self._source.startswith("<!--", start):
            self._report("comment", start, "it has no <!-- comments -->; write {/* … */}")
            self._position = max(self._position, self._source.find("-->", start, start + _FURTHEST_LOOK))
            return
        tag = _TAG.match(self._source, start, start + _FURTHEST_LOOK)
        if not tag or not _has_sound_attributes(tag):
            self._report("angle", start, "a < starts no valid tag; write &lt; for the sign itself")
            return
        self._position = tag.end()
        opened = _OpenTag(tag["name"] or "", start, self._is_among_text(start))
        if tag["closes"]:
            self._close(opened)
        elif not tag["is_empty"]:
            self._open.append(opened)

    def _close(self, closer: _OpenTag) -> None:
        if not self._open or self._open[-1].name != closer.name:
            self._report("closing tag", closer.start, f"</{closer.name}> closes no open tag")
            return
        opener = self._open.pop()
        crosses_paragraphs = opener.is_among_text and _PARAGRAPH_END.search(
            self._source, opener.start, closer.start
        )
        if crosses_paragraphs or opener.is_among_text != closer.is_among_text:
            why = f"<{opener.name}> and its closing tag must share a paragraph, or each have a line to itself"
            self._report("split tag", opener.start, why)

    def _is_among_text(self, start: int) -> bool:
        """Whether the tag or expression that was just read shares its line with text."""
        near = max(0, start - 200)
        line_start = self._source.rfind("\n", near, start) + 1
        lead = self._source[max(line_start, near, self._only_tags_until) : start]
        if _CONTAINER_MARKS.fullmatch(lead) and _ONLY_TAGS_TO_THE_LINE_END.match(
            self._source, self._position
        ):
            self._only_tags_until = self._position
            return False
        return True

    def _report(self, kind: str, start: int, why: str) -> None:
        place = quoted_line(self._source, start)
        self._defects.append(Defect(f"mdx {kind}", f"MDX would not compile at {place}: {why}"))


def _passed_over(page: Parsed) -> Iterator[tuple[int, int]]:
    """The range of each link's destination and each definition, in which MDX reads no tags or code."""
    for definition in page.definitions:
        yield definition.start, definition.end
    for event in page.events:
        if event.kind in ("link", "image") and event.link_form == "inline":
            yield event.children[-1].end if event.children else event.start, event.end


def _has_sound_attributes(tag: re.Match[str]) -> bool:
    attributes = tag["attributes"] or ""
    if tag["closes"] and (attributes.strip() or tag["is_empty"]):
        return False
    code = [value["code"] for value in _ATTRIBUTE_VALUE.finditer(attributes) if value["code"]]
    return all(is_expression(braced[1:-1]) for braced in code)

"""Cutting text into blocks or words, with the white space between them kept apart."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal, TypeAlias

from copydesk.content.measure import UNSPACED, unicode_pattern

Markup: TypeAlias = Literal["markdown", "html"]

_FILLED_LINE = re.compile(r"(?<![^\r\n])[ \t]*+[^\r\n]++")
_LINE_BREAK = re.compile(r"\r\n?|\n")
_FENCE = re.compile(r"[ \t>]*+(?:[-+*] |\d++\. )?(`{3,}+(?=[^`]*+$)|~{3,}+)")
_OPENS_A_BLOCK = re.compile(
    r"""[ \t>]*+ (?:
        (?: [-+*] | \d{1,9}[.)] ) [ \t]     # a list item
      | \|                                  # a table row
      | \[ [^\]]++ \]:                      # a link definition or a footnote
      | <(?: li | tr | p ) [ >]
    )""",
    re.VERBOSE,
)
_HASH_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]")
_HTML_HEADING = re.compile(r"<h([1-6])\b", re.IGNORECASE)
_UNDERLINE = re.compile(r"[\r\n](?:(=++)|--++)[ \t]*+\Z")
_ITEM_NUMBER = re.compile(r"\A\d{1,9}(?=[.)] )")
_HTML_BLOCK_TAG = re.compile(
    r"""<(?P<closes>/?) (?:
        (?P<leaf> p | li | tr | h[1-6] | pre | d[dt] | figure )
      | [uod]l | div | blockquote | table | thead | tbody | hr
    ) (?=[\s/>]) [^<>]*+>""",
    re.VERBOSE | re.IGNORECASE,
)

_LETTER = rf"[^\W_{UNSPACED}]"
_WORD = rf"""
    (?<=[\r\n]) [ \t]*+ > [ \t>]*+ (*SKIP)(*FAIL)           # a quotation's marks, which rewrapping moves
  | </?[A-Za-z] (?: "[^"<]*+" | [^<>] ){{0,2000}}+ >        # a tag
  | &\#?\w{{1,30}};                                         # an entity
  | (?: https?:// | www\. | mailto: | (?<=\]\() )           # an address, up to any closing punctuation
    (?: [.,;:!?]*+ [^\s<>()\[\]"`*|.,;:!?\u3000-\u303f\uff00-\uff20] )++
  | \d{{1,2}} \.? [ ] \p{{L}}{{3,12}} \.? [ ] \d{{4}} \b                    # 3 March 2026
  | \p{{Lu}} \p{{L}}{{2,8}} \.? [ ] \d{{1,2}} [a-z]{{0,2}} , [ ] \d{{4}} \b # March 3, 2026
  | (?: \d++ [年月日時时分] )++
  | [{UNSPACED}\p{{M}}]++                                   # a whole clause, since its words cannot be told
  | (?: \p{{Sc}} | (?<!\S) [-+−] (?=\d) )?
    {_LETTER}++
    (?: (?: [-‐–'’./:@+=?&\#\u00ad] | _++                   # what joins the parts of a word
          | (?<=\d) [,\u066b\u066c] (?=\d)                  # 1,000
          | (?<=\d) [ \u00a0\u202f] (?=\d{{3}}\b)           # 1 000
        )
        {_LETTER}++
    )*+ %?
  | (?P<mark> [-=*_`~.\#] ) (?P=mark)*+
  | (?=\S) (?: \p{{Regional_Indicator}}{{1,2}} | \X )
"""


class Pieces:
    """A text as items and gaps. `gaps[n]` stands before `items[n]`, and the last gap ends the text."""

    def __init__(self, items: list[str], gaps: list[str]) -> None:
        self.items = items
        self.gaps = gaps

    @cached_property
    def keys(self) -> list[str]:
        """The items without what rewrapping a paragraph or renumbering a list would change."""
        return [_ITEM_NUMBER.sub("1", " ".join(item.split())) for item in self.items]

    def text(self, span: range) -> str:
        """These items, with the gaps between them."""
        parts = []
        for index in span:
            parts += [self.gaps[index], self.items[index]]
        return "".join(parts[1:])


def blocks_of(text: str, markup: Markup) -> Pieces:
    """Paragraphs, headings, list items, table rows and fenced code.

    This does not ask the parser: a merge needs every byte in some block, and needs an edit in one place to
    leave the cuts elsewhere as they were.
    """
    return _cut(text, _html_blocks(text) if markup == "html" else _markdown_blocks(text))


def words_of(text: str) -> Pieces:
    """Words and marks. A number, a date, an address, a tag or a hyphenated word is one word."""
    return _cut(text, (found.span() for found in unicode_pattern(f"(?x){_WORD}").finditer(text)))


def heading_level(block: str) -> int | None:
    if hashes := _HASH_HEADING.match(block):
        return len(hashes[1])
    if tag := _HTML_HEADING.match(block):
        return int(tag[1])
    if underline := _UNDERLINE.search(block):
        return 1 if underline[1] else 2
    return None


def is_numbered(block: str) -> bool:
    return _ITEM_NUMBER.match(block.lstrip()) is not None


def line_breaks(text: str) -> list[str]:
    return _LINE_BREAK.findall(text)


def with_line_breaks(text: str, line_break: str) -> str:
    return _LINE_BREAK.sub(line_break, text)


def _cut(text: str, spans: Iterable[tuple[int, int]]) -> Pieces:
    items = []
    gaps = []
    position = 0
    for start, end in spans:
        gaps.append(text[position:start])
        items.append(text[start:end])
        position = end
    return Pieces(items, [*gaps, text[position:]])


def _markdown_blocks(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    open_fence = ""
    takes_more = False
    for found in _FILLED_LINE.finditer(text):
        line = found[0]
        fence = _FENCE.match(line)
        if open_fence:
            continues = True
            if fence and fence[1].startswith(open_fence) and not line[fence.end() :].strip():
                open_fence = ""
        else:
            stands_alone = bool(fence or _HASH_HEADING.match(line))
            follows_directly = takes_more and text[spans[-1][1] : found.start()] in ("\n", "\r\n", "\r")
            continues = follows_directly and not (stands_alone or _OPENS_A_BLOCK.match(line))
            takes_more = not stands_alone
            open_fence = fence[1] if fence else ""
        start = spans.pop()[0] if continues else found.start()
        spans.append((start, found.end()))
    return spans


def _html_blocks(text: str) -> Iterator[tuple[int, int]]:
    """Each outermost paragraph, item or row is a block, and so is each tag of a container around them."""
    cuts = [0]
    open_leaf = ""
    depth = 0
    for tag in _HTML_BLOCK_TAG.finditer(text):
        leaf = (tag["leaf"] or "").lower()
        if depth:
            if leaf == open_leaf:
                depth += -1 if tag["closes"] else 1
            if not depth:
                cuts.append(tag.end())
        elif leaf and not tag["closes"]:
            cuts.append(tag.start())
            open_leaf = leaf
            depth = 1
        else:
            cuts += tag.span()
    for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True):
        part = text[start:end]
        if part.strip():
            yield end - len(part.lstrip()), start + len(part.rstrip())

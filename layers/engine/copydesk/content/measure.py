"""Lengths and words as a reader sees them, in any script."""

import html
import math
import re
from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING

from copydesk.content.fields import FieldType
from copydesk.markdown.inline import CODE_KINDS, ENTITY
from copydesk.markdown.parsed import Parsed, parse
from copydesk.markdown.splices import Splice

if TYPE_CHECKING:
    import regex

# Scripts written without spaces between words, as the insides of a character class.
HAN = r"\u3005-\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
KANA = r"\u3041-\u30fa\u30fc-\u30ff\u31f0-\u31ff\uff66-\uff9f"
SOUTHEAST_ASIAN = r"\u0e00-\u0eff\u0f00-\u0fff\u1000-\u109f\u1780-\u17ff"
UNSPACED = HAN + KANA + SOUTHEAST_ASIAN
# `\X` alone takes quadratic time over a run of flags.
GRAPHEME = r"\p{Regional_Indicator}{1,2}|\X"

# Rough lengths of a word, in code points. Counting exactly would take a dictionary for each language.
_WORD_LENGTHS = {HAN: 1.6, KANA: 2.2, SOUTHEAST_ASIAN: 4.5}
_BLOCK_TAG = re.compile(
    r"</?(?:p|div|br|hr|li|[uod]l|d[dt]|h[1-6]|t[rdh]|table|blockquote|pre|figcaption)\b", re.I
)
_EMPHASIS = re.compile(r"(?<![\\*])(?:(?<!\s)\*++|\*++(?!\s))|(?<![\w\\])_++(?=\S)|(?<=[^\s\\_])_++(?!\w)|~~")
_QUOTE_MARKS = re.compile(r"^[ \t]*+>[ \t>]*+", re.MULTILINE)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~\r\n])")
_TABLE_RULE = re.compile(r"^(?=.*\|)[ |:-]++\r?$|(?<!\\)\|", re.MULTILINE)


@cache
def unicode_pattern(pattern: str) -> "regex.Pattern[str]":
    """For what `re` lacks: graphemes and Unicode's properties. Imported late, for the cold start's sake."""
    import regex

    return regex.compile(pattern)


def visible_text(value: str, field_type: FieldType) -> str:
    if field_type not in ("richtext", "markdown"):
        return value
    page = parse(value, "html" if field_type == "richtext" else "markdown")
    shown = _shown(page)
    blocks = ("".join(shown[block.start : block.end]) for block in page.blocks if block.kind != "definition")
    return " ".join(" ".join(blocks).split())


def visible_length(value: str, field_type: FieldType) -> int:
    text = visible_text(value, field_type).replace("\r\n", "\n")
    return len(text) if text.isascii() else len(unicode_pattern(GRAPHEME).findall(text))


def word_count(text: str) -> int:
    """An estimate in scripts without spaces, from the usual length of their words."""
    estimate = 0.0
    for script, length in _WORD_LENGTHS.items():
        text, characters = re.subn(f"[{script}]", " ", text)
        estimate += characters / length
    return math.ceil(estimate) + sum(any(map(str.isalnum, word)) for word in re.split(r"[\s—]+", text))


def _shown(page: Parsed) -> list[str]:
    """What each character of the source shows as. A later splice overrides an earlier one."""
    shown = list(page.source)
    for start, end, text in chain(_marks(page), _spans(page), _link_marks(page)):
        if end > start:
            shown[start:end] = [text, *[""] * (end - start - 1)]
    return shown


def _marks(page: Parsed) -> Iterator[Splice]:
    if page.syntax == "markdown":
        for pattern, text in ((_EMPHASIS, ""), (_TABLE_RULE, " "), (_QUOTE_MARKS, "")):
            yield from (Splice(*mark.span(), text) for mark in pattern.finditer(page.source))
        yield from (Splice(*escape.span(), escape[1]) for escape in _ESCAPE.finditer(page.source))
    yield from (Splice(*entity.span(), html.unescape(entity[0])) for entity in ENTITY.finditer(page.source))


def _spans(page: Parsed) -> Iterator[Splice]:
    reached = 0
    for kind, start, end in page.spans:
        if start >= reached:
            reached = end
            yield Splice(start, end, _span_text(kind, page.source[start:end]))


def _link_marks(page: Parsed) -> Iterator[Splice]:
    for link in page.links:
        start, end, text = link.start, link.end, link.text or ""
        if page.source[start] == "!":
            yield Splice(start, end, "")
        elif page.source[start] == "[":
            yield from (Splice(start, start + 1, ""), Splice(start + 1 + len(text), end, ""))
        elif page.source[start - 1 : start] == "<" and text:
            yield Splice(start - 1, end + 1, text)


def _span_text(kind: str, source: str) -> str:
    if kind == "fenced_code":
        return source.partition("\n")[2].rstrip().rstrip("`~")
    if kind == "html_code":
        return html.unescape(re.sub(r"<[^<>]*+>", "", source)).strip("`")
    if kind in CODE_KINDS or kind == "target":
        return source.strip("`")
    return " " if kind == "tag" and _BLOCK_TAG.match(source) else ""

"""Finding a phrase as a reader would, however the source spells its quotes and breaks its lines."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from html.entities import codepoint2name
from string import punctuation
from typing import Literal, NamedTuple, TypeAlias

from copydesk.content.measure import UNSPACED
from copydesk.markdown.inline import ENTITY, SpanKind
from copydesk.markdown.parsed import Parsed
from copydesk.markdown.splices import with_line_ending

Place: TypeAlias = Literal[SpanKind, "prose", "markup", "split"]

_QUOTES = ("'‘’ʼ", '"“”„')
_ENTITY_NAMES = codepoint2name | {ord("'"): "apos"}
_SPACE = r"(?:[ \t\u00a0\u202f]|&nbsp;|&#160;)"
_BREAK = r"(?:\r\n?|\n)[ \t>]*+"
_GAP = rf"(?:{_SPACE}++(?:{_BREAK})?|{_BREAK})"
_FORMATTING = r"(?:[*_~\[]|\](?:\([^()\s]*+\))?|</?(?:a|b|i|u|em|strong|span)\b[^<>]*+>){0,4}"
_FORMATTED = ("prose", "target", "tag")
_KATAKANA = re.compile("[\u30a1-\u30fa\u30fc]{2}")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]")
# From the least protected to the most: a match that touches several places counts as in the last.
_PLACES: tuple[Place, ...] = (
    "prose",
    "caption",
    "target",
    "markup",
    "marker",
    "label",
    "tag",
    "comment",
    "mdx",
    "math",
    "template",
    "script",
    "html_code",
    "inline_code",
    "indented_code",
    "fenced_code",
)


class Occurrence(NamedTuple):
    start: int
    end: int
    place: Place


class Phrase:
    def __init__(self, text: str, *, match_case: bool, whole_word: bool) -> None:
        self._text = unicodedata.normalize("NFC", with_line_ending(text, "\n"))
        self._flags = re.NOFLAG if match_case else re.IGNORECASE
        self._whole_word = whole_word
        # Letters that every spelling has. Looking for them first is far quicker than the pattern.
        self._clue = max(re.findall("[a-z0-9]+", self._text.lower()), key=len, default="")

    def occurrences(self, page: "Places") -> Iterator[Occurrence]:
        if self._clue not in page.lowered:
            return
        source, position = page.view.source, 0
        while formatted := self._through_formatting.search(source, position):
            plain = self._plain.match(source, formatted.start())
            start, end = (plain or formatted).span()
            place = page.place_of(start, end) if self._stands_alone(source, start, end) else None
            if place:
                yield Occurrence(start, end, place if plain or place not in _FORMATTED else "split")
            position = end if place else start + 1

    def _stands_alone(self, source: str, start: int, end: int) -> bool:
        if any(_is_inside_a_character(source, edge) for edge in (start, end)):
            return False
        return not (self._whole_word and any(_is_inside_a_word(source, edge) for edge in (start, end)))

    @cached_property
    def _plain(self) -> re.Pattern[str]:
        return re.compile(_pattern(self._text, _GAP), self._flags)

    @cached_property
    def _through_formatting(self) -> re.Pattern[str]:
        return re.compile(_pattern(self._text, _FORMATTING + _GAP + _FORMATTING), self._flags)


class Places:
    """What each character of a text belongs to. The text is not parsed until something is found in it."""

    def __init__(self, view: Parsed) -> None:
        self.view, self.lowered = view, view.source.lower()

    def place_of(self, start: int, end: int) -> Place | None:
        """None where the words only look like a phrase, because they stand in two blocks."""
        blocks = self.view.blocks
        following = bisect_right(blocks, start, key=lambda block: block.start)
        has_a_break = re.search("[\r\n]", self.view.source[start:end])
        if has_a_break and following < len(blocks) and blocks[following].start < end:
            return None
        return _PLACES[max(self._ranks[start:end])]

    @cached_property
    def _ranks(self) -> bytearray:
        ranks = bytearray([_PLACES.index("markup")]) * len(self.view.source)
        for block in self.view.blocks:
            ranks[block.start : block.end] = bytes(block.end - block.start)
        sealed = 0
        for kind, start, end in self.view.spans:
            if end > sealed:
                ranks[start:end] = bytes([_PLACES.index(kind)]) * (end - start)
            if kind not in ("tag", "target", "caption"):  # nothing inside the others is open to change
                sealed = max(sealed, end)
        return ranks


def _pattern(text: str, gap: str) -> str:
    """One space or line break between words stands for any; other white space is meant as typed."""
    parts = []
    for before, character, after in zip(f" {text}", text, f"{text[1:]} ", strict=False):
        if _IS_UNSPACED.match(before) and _IS_UNSPACED.match(character):
            parts.append(f"(?:{_BREAK})?")  # these scripts break lines in the middle of a word
        is_a_gap = character in " \n\u00a0" and not (before.isspace() or after.isspace())
        parts.append(gap if is_a_gap else _spellings(character))
    return "".join(parts)


def _spellings(character: str) -> str:
    if character == "\n":
        return r"(?:\r\n?|\n)"
    if character == " " or (character.isascii() and character.isalnum()):
        return character
    alike = next((quotes for quotes in _QUOTES if character in quotes), character)
    names = [_ENTITY_NAMES[ord(one)] for one in alike if ord(one) in _ENTITY_NAMES]
    numbers = [f"#0*{ord(one)}|#(?i:x0*{ord(one):x})" for one in alike]
    written = dict.fromkeys([*alike, unicodedata.normalize("NFD", character)])
    escaped = [f"\\{one}" for one in alike if one in punctuation]
    return f"(?:&(?:{'|'.join(names + numbers)});|{'|'.join(map(re.escape, [*escaped, *written]))})"


def _is_inside_a_character(source: str, edge: int) -> bool:
    """Within an entity, or between a letter and its accent."""
    ampersand = source.rfind("&", max(0, edge - 33), edge)
    entity = ENTITY.match(source, ampersand) if ampersand >= 0 else None
    return bool(entity and entity.end() > edge) or "\u0300" <= source[edge : edge + 1] <= "\u036f"


def _is_inside_a_word(source: str, edge: int) -> bool:
    """Of the scripts without spaces, only katakana shows where a word goes on."""
    if edge and _KATAKANA.match(source, edge - 1):
        return True
    # An underscore joins `snake_case`, but not `_emphasis_` to its marks.
    before, after = source[max(0, edge - 4) : edge].rstrip("_"), source[edge : edge + 4].lstrip("_")
    return _is_of_a_word(before[-1:]) and _is_of_a_word(after[:1]) and not _takes_a_particle(before, after)


def _is_of_a_word(character: str) -> bool:
    if not character or _IS_UNSPACED.match(character):
        return False
    return character.isalnum() or unicodedata.category(character).startswith("M")


def _takes_a_particle(before: str, after: str) -> bool:
    """Korean writes its particles straight after a foreign name."""
    return before[-1].isascii() and "\uac00" <= after[0] <= "\ud7a3"

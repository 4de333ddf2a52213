"""Lengths and words as a reader sees them, in any script."""

import math
import re
from functools import cache
from typing import TYPE_CHECKING

from copydesk.content.fields import FieldType
from copydesk.markdown.parsed import parse
from copydesk.markdown.visible import shown_text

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
# From a letter or a digit to the next space or dash, so that a sign on its own is no word.
_SPACED_WORD = re.compile(r"[^\W_][^\s—]*+")


@cache
def unicode_pattern(pattern: str) -> "regex.Pattern[str]":
    """Compiles a pattern that needs what `re` lacks: graphemes and Unicode's properties."""
    import regex  # late, for the cold start's sake

    return regex.compile(pattern)


def visible_text(value: str, field_type: FieldType) -> str:
    """The value without its markup, if its type has any."""
    if field_type == "richtext":
        return shown_text(parse(value, "html"))
    if field_type == "markdown":
        return shown_text(parse(value, "markdown"))
    return value


def visible_length(value: str, field_type: FieldType) -> int:
    """Counts what a reader takes for one character, such as a flag or a letter with its accent, as one."""
    text = visible_text(value, field_type).replace("\r\n", "\n")
    if text.isascii():
        return len(text)
    return len(unicode_pattern(GRAPHEME).findall(text))


def word_count(text: str) -> int:
    """In scripts without spaces this is an estimate, from the usual length of their words."""
    estimate = 0.0
    if not text.isascii() and re.search(f"[{UNSPACED}]", text):
        for script, word_length in _WORD_LENGTHS.items():
            text, characters = re.subn(f"[{script}]", " ", text)
            estimate += characters / word_length
    return math.ceil(estimate) + len(_SPACED_WORD.findall(text))

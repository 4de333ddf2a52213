"""Cuts folded text into the terms that an index holds.

Whatever occurs in a text has each of its own terms within one of the text's. So an index of them can name
too many documents for a query, but never too few.

The index takes every character outside ASCII as part of a term. Full-width characters are free to mean
something here, because folding leaves none in a text.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from string import punctuation

from copydesk.content.measure import UNSPACED

_UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
_WORD = re.compile(rf"[^\W_{UNSPACED}]+|[{UNSPACED}]")
_SIGN = re.compile(rf"[^\w\s{UNSPACED}]|_")
# A part of a spaced word, or any one character but a space.
_NEIGHBOURS = re.compile(rf"[^\W_{UNSPACED}]+|\S")
_LAST_NEIGHBOURS = re.compile(rf"(?:{_NEIGHBOURS.pattern})\Z")
_LETTERS_BESIDE_A_SIGN = 3
# The index would take these signs of ASCII for spaces. Unicode has a wide form or a picture of each.
_FULL_WIDTH_SIGNS = {ord(sign): ord(sign) + 0xFEE0 for sign in f"{punctuation}\x7f"}
_CONTROL_PICTURES = {code: code + 0x2400 for code in range(ord(" ") + 1)}
_BEYOND_ASCII = _FULL_WIDTH_SIGNS | _CONTROL_PICTURES
_IN_THE_TITLE = "Ｔ"
_LABEL = "Ｌ"
_AND_THEN = "＿＿"
_LONGEST_SHORT_WORD = 3


def words_in(text: str) -> list[str]:
    """In order. In a script that is written without spaces, each character counts as a word."""
    return _WORD.findall(text)


def signs_in(text: str) -> set[str]:
    """Each character that is neither space nor part of a word, with its neighbours, as in `1.2` or `c++`."""
    signs = {_with_neighbours(text, sign.start()) for sign in _SIGN.finditer(text)}
    return {sign.translate(_BEYOND_ASCII) for sign in signs}


def _with_neighbours(text: str, place: int) -> str:
    """A few letters on each side. With only one, `the-` would name every page that has `e-mail`."""
    before = _LAST_NEIGHBOURS.search(text, max(0, place - _LETTERS_BESIDE_A_SIGN), place)
    after = _NEIGHBOURS.match(text, place + 1, place + 1 + _LETTERS_BESIDE_A_SIGN)
    start = before.start() if before else place
    end = after.end() if after else place + 1
    return text[start:end]


def unspaced_runs_in(text: str) -> list[str]:
    return _UNSPACED_RUN.findall(text)


def is_unspaced(word: str) -> bool:
    return _UNSPACED_RUN.match(word) is not None


def in_the_title(word: str) -> str:
    """The term that says that the title has this word."""
    return _IN_THE_TITLE + word


def is_word(term: str) -> bool:
    """Otherwise it holds a sign."""
    return term.isalnum()


def is_short(word: str) -> bool:
    return len(word) <= _LONGEST_SHORT_WORD and word.isascii()


def is_longer_form(term: str, word: str) -> bool:
    """As `plugins` is of `plugin`. Scripts such as Hebrew and Arabic also join small words on in front."""
    if term == word or not is_word(term):
        return False
    return term.startswith(word) if word.isascii() else word in term


def short_pairs_in(words: Sequence[str]) -> list[str]:
    """A term for each two short words in a row.

    Such words are on every page, many times over. A phrase of them alone, such as "how to set it up", is
    found far sooner by its pairs.
    """
    short = (pair for pair in pairwise(words) if is_short(pair[0]) and is_short(pair[1]))
    return list(map(_AND_THEN.join, short))


def quickest_to_find(phrase: Sequence[str]) -> Sequence[str]:
    """The terms that stand in a row where these two or more words do."""
    return short_pairs_in(phrase) if all(map(is_short, phrase)) else phrase


def labels(**values: str | None) -> list[str]:
    """Terms that say where a document belongs, such as its locale, for those values that are given."""
    named = (f"{name}={value}" for name, value in values.items() if value)
    return [_LABEL + text.translate(_BEYOND_ASCII) for text in named]

"""Changing a text by position, so that every other byte stays."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_LINE_ENDING = re.compile(r"\r\n?|\n")


class Splice(NamedTuple):
    """Text to put in place of a range."""

    start: int
    end: int
    text: str


def spliced(source: str, splices: Iterable[Splice]) -> str:
    """The splices must come in order. One that starts inside an earlier one is passed over."""
    pieces = []
    position = 0
    for start, end, text in splices:
        if start >= position:
            pieces += [source[position:start], text]
            position = end
    pieces.append(source[position:])
    return "".join(pieces)


def blank(start: int, end: int, filler: str = "\0") -> Splice:
    """Hides a stretch without moving what follows."""
    return Splice(start, end, filler * (end - start))


def line_ending(text: str, start: int = 0) -> str:
    """The first one from `start` on, or else the text's first."""
    found = _LINE_ENDING.search(text, start) or _LINE_ENDING.search(text)
    return found[0] if found else "\n"


def with_line_ending(text: str, ending: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\n", ending)

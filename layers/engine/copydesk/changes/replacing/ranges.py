"""Looking up a position among the sorted stretches of a text."""

from bisect import bisect_right
from collections.abc import Sequence
from operator import attrgetter
from typing import Protocol, TypeVar


class Ranged(Protocol):
    """Anything that covers a stretch of a text, such as a span, a block or a link."""

    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


_Range = TypeVar("_Range", bound=Ranged)
_START = attrgetter("start")


def touching(ranges: Sequence[_Range], start: int, end: int) -> _Range | None:
    """The last range that shares a character with the stretch. The ranges are sorted and do not overlap."""
    index = bisect_right(ranges, end - 1, key=_START) - 1
    if index >= 0 and ranges[index].end > start:
        return ranges[index]
    return None


def enclosing(ranges: Sequence[_Range], start: int, end: int) -> _Range | None:
    """The range that holds the whole stretch."""
    found = touching(ranges, start, start + 1)
    return found if found and found.end >= end else None

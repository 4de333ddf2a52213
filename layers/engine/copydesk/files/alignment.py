"""Finds which lines, words or items of a list an edit changed, in time that grows with their number.

An exact alignment takes length times distance, which is quadratic when every other line changed.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

# How many items of each side are aligned exactly at a time.
_WINDOW = 1024


class ChangedRun(NamedTuple):
    """The positions of neighbouring items that went, and of those that came in their place."""

    old: range
    new: range


def changed_runs(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[ChangedRun]:
    runs = []
    old_start = 0
    new_start = 0
    for old_index, new_index in [*kept_pairs(old, new), (len(old), len(new))]:
        if old_index > old_start or new_index > new_start:
            runs.append(ChangedRun(range(old_start, old_index), range(new_start, new_index)))
        old_start = old_index + 1
        new_start = new_index + 1
    return runs


def kept_pairs(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[int, int]]:
    """The old and the new position of each item that stayed, in order."""
    # The library compares hashes, which can collide. Small numbers cannot.
    numbers: dict[Hashable, int] = {}
    before = [numbers.setdefault(item, len(numbers)) for item in old]
    after = [numbers.setdefault(item, len(numbers)) for item in new]
    pairs: list[tuple[int, int]] = []
    old_start = 0
    new_start = 0
    for old_anchor, new_anchor in [*_anchors(before, after), (len(before), len(after))]:
        between = _pairs_by_windows(before[old_start:old_anchor], after[new_start:new_anchor])
        pairs.extend((old_start + old_index, new_start + new_index) for old_index, new_index in between)
        pairs.append((old_anchor, new_anchor))
        old_start = old_anchor + 1
        new_start = new_anchor + 1
    return pairs[:-1]


def _anchors(old: list[int], new: list[int]) -> list[tuple[int, int]]:
    """The longest chain of items that stand once on each side, and in the same order."""
    old_counts = Counter(old)
    new_counts = Counter(new)
    new_positions = {item: index for index, item in enumerate(new)}
    # For each length, the chain that ends earliest on the new side: where it ends, and its last link.
    ends: list[int] = []
    last_links: list[int] = []
    link_before: dict[int, int | None] = {}
    for index, item in enumerate(old):
        if old_counts[item] != 1 or new_counts[item] != 1:
            continue
        length = bisect_left(ends, new_positions[item])
        link_before[index] = last_links[length - 1] if length else None
        ends[length : length + 1] = [new_positions[item]]
        last_links[length : length + 1] = [index]
    chain = []
    link = last_links[-1] if last_links else None
    while link is not None:
        chain.append((link, new_positions[old[link]]))
        link = link_before[link]
    return chain[::-1]


def _pairs_by_windows(old: list[int], new: list[int]) -> Iterator[tuple[int, int]]:
    """Only the first half of each window is trusted, since the second may match what lies past its end."""
    old_start = 0
    new_start = 0
    while old_start < len(old) and new_start < len(new):
        old_window = old[old_start : old_start + _WINDOW]
        new_window = new[new_start : new_start + _WINDOW]
        is_last = old_start + _WINDOW >= len(old) and new_start + _WINDOW >= len(new)
        trusted = _WINDOW if is_last else _WINDOW // 2
        pairs = [pair for pair in _exact_pairs(old_window, new_window) if max(pair) < trusted]
        for old_index, new_index in pairs:
            yield old_start + old_index, new_start + new_index
        if is_last:
            return
        last_old, last_new = pairs[-1] if pairs else (-1, -1)
        unmatched = trusted - 1 - max(last_old, last_new)
        old_start += last_old + 1 + unmatched
        new_start += last_new + 1 + unmatched


def _exact_pairs(old: list[int], new: list[int]) -> Iterator[tuple[int, int]]:
    from rapidfuzz.distance import Levenshtein  # late, for the cold start's sake

    for block in Levenshtein.editops(old, new).as_matching_blocks():
        for offset in range(block.size):
            yield block.a + offset, block.b + offset

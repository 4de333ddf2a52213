"""Merging the order of paragraphs or list items, when one side or both have moved some."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

# For each item of a side, the index of the base item that it continues, or None if it is new.
Origins: TypeAlias = list[int | None]


class MergedOrder(NamedTuple):
    """Every index of the base. In the `tangled` spans the sides disagree, and the order is theirs."""

    indexes: list[int]
    tangled: list[range]


def merged_order(count: int, ours: Origins, theirs: Origins) -> MergedOrder:
    """Each span in which items changed places takes the order of the side that changed it."""
    our_order = _full_order(count, ours)
    their_order = _full_order(count, theirs)
    kept_by_both = set(ours) & set(theirs)
    merged = MergedOrder([], [])
    start = 0
    furthest = 0
    for position in range(count):
        furthest = max(furthest, our_order[position], their_order[position])
        if furthest > position:
            continue
        span = range(start, position + 1)
        start = span.stop
        our_part = our_order[span.start : span.stop]
        their_part = their_order[span.start : span.stop]
        if their_part == list(span):
            merged.indexes.extend(our_part)
            continue
        merged.indexes.extend(their_part)
        our_shared = [index for index in our_part if index in kept_by_both]
        their_shared = [index for index in their_part if index in kept_by_both]
        if our_shared != their_shared and not is_rising(our_shared):
            merged.tangled.append(span)
    return merged


def is_rising(numbers: Iterable[int | None]) -> bool:
    known = (number for number in numbers if number is not None)
    return all(first < second for first, second in pairwise(known))


def longest_rise(numbers: Sequence[int]) -> set[int]:
    """As many of these distinct numbers as are already in order."""
    ends: list[int] = []
    previous: dict[int, int | None] = {}
    for number in numbers:
        length = bisect_left(ends, number)
        previous[number] = ends[length - 1] if length else None
        ends[length : length + 1] = [number]
    rise = set()
    last = ends[-1] if ends else None
    while last is not None:
        rise.add(last)
        last = previous[last]
    return rise


def certain_rise(numbers: Sequence[int]) -> set[int]:
    """Like `longest_rise`, but of two numbers that have changed places it keeps neither."""
    mirrored = longest_rise([-number for number in reversed(numbers)])
    return {number for number in longest_rise(numbers) if -number in mirrored}


def without_moves(origins: Origins) -> Origins:
    """What moved counts as removed in one place and new in another."""
    unmoved = longest_rise([origin for origin in origins if origin is not None])
    return [origin if origin in unmoved else None for origin in origins]


def _full_order(count: int, origins: Origins) -> list[int]:
    """A side's order of the whole base. What the side lacks stays behind the item that it followed."""
    kept = [origin for origin in origins if origin is not None]
    is_kept = set(kept)
    order = []
    for index in [-1, *kept]:
        order.append(index)
        follower = index + 1
        while follower < count and follower not in is_kept:
            order.append(follower)
            follower += 1
    return order[1:]

"""A last check of a merged text against its three versions, which does not rely on how they were paired.

Pairing goes by likeness, and can be misled, as when a code fence is left open. This goes by counting.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import pairwise

from copydesk.changes.merge.clashes import Sides
from copydesk.changes.merge.order import is_rising

# Aligning whole texts costs the product of their lengths.
_MAX_ALIGNED_WORDS = 50_000


def is_faithful(merged: str, texts: Sides[str], *, has_clashes: bool) -> bool:
    """False if the merge doubled text, lost it, or put it where no side wanted it.

    A text with clashes lacks some of our edits, so less can be asked of it.
    """
    lines = _lines(merged)
    versions = texts.each(_lines)
    if _repeats_a_line(lines, versions):
        return False
    words = merged.split()
    base, ours, theirs = texts.each(str.split)
    if words != theirs and _is_on_the_way(base, ours, theirs):
        return False
    if has_clashes:
        return True
    if words != ours and _is_on_the_way(base, theirs, ours):
        return False
    if _repeats_a_word(words, Sides(base, ours, theirs)):
        return False
    return _lines_add_up(lines, versions) and _keeps_order(lines, versions)


def _lines(text: str) -> list[str]:
    """The top and the bottom count as lines, so that each real one has two neighbours."""
    filled = [line.strip() for line in text.splitlines() if line.strip()]
    return ["\ntop", *filled, "\nbottom"]


def _counts(pieces: Iterable[Hashable]) -> Counter[Hashable]:
    return Counter(pieces)


def _likely_counts(piece: Hashable, counts: Sides[Counter[Hashable]]) -> tuple[int, int, int]:
    """A piece's count in the result if one side's edits include the other's, or if none is shared."""
    ours = counts.ours[piece]
    theirs = counts.theirs[piece]
    return ours, theirs, ours + theirs - counts.base[piece]


def _repeats_a_line(lines: list[str], versions: Sides[list[str]]) -> bool:
    """Whether a line stands twice that is one and the same line on both sides."""
    base, ours, theirs = versions.each(_places)
    same = set(base)
    for pair in set(pairwise(versions.ours)) & set(pairwise(versions.theirs)):
        if any(line in base for line in pair):  # so the other is at the same place on both sides
            same.update(pair)
    counts = Counter(lines)
    return any(counts[line] > 1 for line in same if line in ours and line in theirs)


def _lines_add_up(lines: list[str], versions: Sides[list[str]]) -> bool:
    """No line of the base has gained a copy, and lines that are neighbours on both sides still are."""
    counts = versions.each(_counts)
    merged = _counts(lines)
    if any(merged[line] > max(_likely_counts(line, counts)) for line in counts.base):
        return False
    pairs = versions.each(lambda version: _counts(pairwise(version)))
    merged_pairs = _counts(pairwise(lines))
    return all(merged_pairs[pair] >= min(_likely_counts(pair, pairs)) for pair in pairs.theirs)


def _keeps_order(lines: list[str], versions: Sides[list[str]]) -> bool:
    """Only a move by the other side may turn two of a side's lines round, and not against its own move."""
    merged = _places(lines)
    base, ours, theirs = versions.each(_places)
    for side, other in (ours, theirs), (theirs, ours):
        other_has_moves = not is_rising(base.get(line) for line in other)
        for first, second in pairwise(line for line in side if line in merged):
            if not _is_reversed(first, second, merged):
                continue
            is_the_others_doing = other_has_moves or _is_reversed(first, second, other)
            if _is_reversed(first, second, base) or not is_the_others_doing:
                return False
    return True


def _places(lines: list[str]) -> dict[str, int]:
    """The position of each line that has no copy, in order."""
    counts = Counter(lines)
    return {line: place for place, line in enumerate(lines) if counts[line] == 1}


def _is_reversed(first: str, second: str, places: dict[str, int]) -> bool:
    return first in places and second in places and places[first] > places[second]


def _repeats_a_word(words: list[str], versions: Sides[list[str]]) -> bool:
    """Only words that the base has once are counted. A common one comes and goes in too many edits."""
    counts = versions.each(_counts)
    for word, count in _counts(words).items():
        if count > 1 and counts.base[word] == 1 and count > max(_likely_counts(word, counts)):
            return True
    return False


def _is_on_the_way(start: list[str], halfway: list[str], end: list[str]) -> bool:
    """Whether `end` has every edit that led to `halfway`, which then leaves the merge nothing to add."""
    from rapidfuzz.distance import Indel

    if max(map(len, (start, halfway, end))) > _MAX_ALIGNED_WORDS:
        return False
    first_part = Indel.distance(start, halfway)
    return first_part > 0 and first_part + Indel.distance(halfway, end) == Indel.distance(start, end)

"""Which paragraph, sentence or list item of a side continues which one of the base.

The surest evidence goes first: the same text, once on each side; then being each other's closest match; then
position among what is left. Where two readings are equally good, neither is taken.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from copydesk.changes.merge.likeness import likeness, sketch
from copydesk.changes.merge.order import Origins, certain_rise, without_moves

# Limits on comparisons, which keep the time in proportion to the length. Past them, less is paired.
_COMPARE_ALL_UP_TO = 10_000
_CANDIDATES = 4
_COMPARISONS_PER_ITEM = 40
_COMPARISONS_PER_GAP = 200_000


class Pairing(NamedTuple):
    """`doubtful` holds the base items that could as well be one item of the side as another."""

    origins: Origins
    doubtful: set[int]


class Gap(NamedTuple):
    """What lies between two pairs, in the base and in the side."""

    old: range
    new: range


def paired(old: Sequence[str], new: Sequence[str]) -> Pairing:
    """Only an item whose text is unchanged is paired out of order, as one that moved."""
    return _Matcher(old, new).pairing()


def gaps_between(origins: Origins, count: int) -> Iterator[Gap]:
    """The unpaired stretches of origins that have no moves, against a base of `count` items."""
    old_start = 0
    new_start = 0
    for index, origin in enumerate([*origins, count]):
        if origin is None:
            continue
        if origin > old_start or index > new_start:
            yield Gap(range(old_start, origin), range(new_start, index))
        old_start = origin + 1
        new_start = index + 1


def unique_pairs(old: Sequence[str], new: Sequence[str]) -> Origins:
    old_counts = Counter(old)
    new_counts = Counter(new)
    found = {text: index for index, text in enumerate(old) if old_counts[text] == new_counts[text] == 1}
    return [found.get(text) for text in new]


class _Matcher:
    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        self.old = old
        self.new = new
        self.origins = unique_pairs(old, new)
        self.doubtful: set[int] = set()
        # Items that have their match, even one that is too far away to be trusted.
        self.old_taken = {origin for origin in self.origins if origin is not None}
        self.new_taken = {index for index, origin in enumerate(self.origins) if origin is not None}
        self.sketch = cache(sketch)
        self.score = cache(self._score)

    def pairing(self) -> Pairing:
        if list(self.old) == list(self.new):
            return Pairing(list(range(len(self.old))), set())
        if len(self.old_taken) < len(self.old) and len(self.new_taken) < len(self.new):
            closest = self._closest_matches()
            self.old_taken.update(closest.values())
            self.new_taken.update(closest)
            for gap in self._gaps():
                self._pair_closest(gap, closest)
            for gap in self._gaps():
                self._pair_by_position(gap)
        return Pairing(self.origins, self.doubtful)

    def _gaps(self) -> list[Gap]:
        return list(gaps_between(without_moves(self.origins), len(self.old)))

    def _score(self, old: str, new: str) -> int:
        score = likeness(self.sketch(old), self.sketch(new)).score
        # Texts that differ only in case or punctuation have the same sketch.
        return score + 1 if old == new else score

    def _closest_matches(self) -> dict[int, int]:
        """From new to old, for items that are closer to each other than either is to any other."""
        olds = _indexes_by_text(self.old, self.old_taken)
        news = _indexes_by_text(self.new, self.new_taken)
        for_old: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for_new: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for old, new in self._candidates(list(olds), list(news)):
            if score := self.score(old, new):
                for_old[old].append((score, new))
                for_new[new].append((score, old))
        best_for_old = {old: _clear_winner(scored) for old, scored in for_old.items()}
        matches = {}
        for new, scored in for_new.items():
            best = _clear_winner(scored)
            if best is not None and best_for_old[best] == new and len(olds[best]) == len(news[new]) == 1:
                matches[news[new][0]] = olds[best][0]
        return matches

    def _candidates(self, olds: list[str], news: list[str]) -> Iterator[tuple[str, str]]:
        """Every pair if there are few, or else those that share words which only one old text has."""
        if len(olds) * len(news) <= _COMPARE_ALL_UP_TO:
            for new in news:
                yield from ((old, new) for old in olds)
            return
        owners: dict[str, str | None] = {}
        for old in olds:
            for word in set(self.sketch(old)):
                owners[word] = None if word in owners else old
        for new in news:
            votes = Counter(filter(None, map(owners.get, self.sketch(new))))
            yield from ((old, new) for old, _ in votes.most_common(_CANDIDATES))

    def _pair_closest(self, gap: Gap, closest: dict[int, int]) -> None:
        """A close match somewhere else may be a new paragraph that only resembles a deleted one."""
        here = {closest[index]: index for index in gap.new if closest.get(index, -1) in gap.old}
        for origin in certain_rise(list(here)):
            self.origins[here[origin]] = origin

    def _pair_by_position(self, gap: Gap) -> None:
        """Aligns from each end, and keeps the pairs on which both alignments agree."""
        olds = [index for index in gap.old if index not in self.old_taken]
        news = [index for index in gap.new if index not in self.new_taken]
        if not (olds and news):
            return
        longer = max(len(olds), len(news))
        width = min(_COMPARISONS_PER_ITEM, _COMPARISONS_PER_GAP // longer)
        surplus = abs(len(olds) - len(news))
        if len(olds) * len(news) <= _COMPARE_ALL_UP_TO:
            width = 2 * longer + surplus
        if surplus > width:
            self.doubtful.update(olds)
            return
        slack = (width - surplus) // 2
        forward = self._aligned(olds, news, slack)
        backward = self._aligned(olds[::-1], news[::-1], slack)
        for origin, index in forward & backward:
            self.origins[index] = origin
        self.doubtful.update(origin for origin, _ in forward ^ backward)

    def _aligned(self, olds: list[int], news: list[int], slack: int) -> set[tuple[int, int]]:
        """The pairs, in order, with the highest total score. None is more than `slack` out of step."""
        behind = slack + max(len(olds) - len(news), 0)
        ahead = slack + max(len(news) - len(olds), 0)
        totals: dict[tuple[int, int], int] = {}
        for row, origin in enumerate(olds):
            for column in range(max(row - behind, 0), min(row + ahead + 1, len(news))):
                score = self.score(self.old[origin], self.new[news[column]])
                totals[row, column] = max(
                    totals.get((row - 1, column - 1), 0) + score,
                    totals.get((row - 1, column), 0),
                    totals.get((row, column - 1), 0),
                )
        pairs = set()
        row = len(olds) - 1
        column = len(news) - 1
        while total := totals.get((row, column)):
            if totals.get((row - 1, column)) == total:
                row -= 1
            elif totals.get((row, column - 1)) == total:
                column -= 1
            else:
                if self.score(self.old[olds[row]], self.new[news[column]]):
                    pairs.add((olds[row], news[column]))
                row -= 1
                column -= 1
        return pairs


def _indexes_by_text(texts: Sequence[str], taken: set[int]) -> dict[str, list[int]]:
    indexes = defaultdict(list)
    for index, text in enumerate(texts):
        if index not in taken:
            indexes[text].append(index)
    return indexes


def _clear_winner(scored: Iterable[tuple[int, str]]) -> str | None:
    (best, winner), *others = sorted(scored, reverse=True)
    return None if others and others[0][0] == best else winner

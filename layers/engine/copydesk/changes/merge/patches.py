"""What each side did to a run of blocks or words, and where the two sides' work meets."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

from copydesk.changes.merge.clashes import Editor, Sides
from copydesk.changes.merge.likeness import likeness, sketch
from copydesk.changes.merge.order import Origins
from copydesk.changes.merge.pairing import Gap, gaps_between
from copydesk.changes.merge.pieces import Pieces

# `edit`: the new text grew out of the old. `swap`: it stands in its place, and nothing more is known.
Kinship: TypeAlias = Literal["edit", "swap"]

_BARE_MARK = re.compile(r"\W{3,}+|</?\w++>")


class Patch(NamedTuple):
    """One side's items at `new` stand where the base's items at `old` stood. Either may be empty."""

    editor: Editor
    old: range
    new: range
    kinship: Kinship = "edit"


class Knot:
    """Patches that have to be settled together, because they overlap or get in each other's way."""

    def __init__(self, old: range, patches: Sequence[Patch] = ()) -> None:
        self.old = old
        self.patches = list(patches)

    def by(self, editor: Editor) -> list[Patch]:
        own = (patch for patch in self.patches if patch.editor == editor)
        return sorted(own, key=lambda patch: (patch.old.start, patch.old.stop))

    def take_in(self, old: range, patches: Sequence[Patch]) -> None:
        self.old = range(min(self.old.start, old.start), max(self.old.stop, old.stop))
        self.patches += patches


class Comparison:
    """The three versions in pieces, with the patches that lead from the base to each side."""

    def __init__(self, versions: Sides[Pieces], ours: list[Patch], theirs: list[Patch]) -> None:
        self.versions = versions
        count = len(versions.base.items)
        # For each side, where it has the base items that it left alone.
        self.untouched = Sides({}, _untouched(ours, count), _untouched(theirs, count))
        self.patches = sorted([*theirs, *ours], key=lambda patch: (patch.old.start, patch.old.stop))

    def removed(self, patch: Patch) -> list[str]:
        return self.versions.base.items[patch.old.start : patch.old.stop]

    def added(self, patch: Patch) -> list[str]:
        return self.versions.of(patch.editor).items[patch.new.start : patch.new.stop]

    def knots(self, interfere: Callable[[Patch, Patch], bool]) -> list[Knot]:
        """`interfere` is asked about a patch of each side, the first ending where the second starts."""
        knots: list[Knot] = []
        for patch in self.patches:
            if knots and _belongs(patch, knots[-1], interfere):
                knots[-1].take_in(patch.old, [patch])
            else:
                knots.append(Knot(patch.old, [patch]))
        return knots

    def span(self, knot: Knot, editor: Editor) -> range:
        """Where a side has what the knot covers."""
        if patches := knot.by(editor):
            start = patches[0].new.start - (patches[0].old.start - knot.old.start)
            return range(start, patches[-1].new.stop + (knot.old.stop - patches[-1].old.stop))
        if not knot.old:
            return range(0)
        start = self.untouched.of(editor)[knot.old.start]
        return range(start, start + len(knot.old))

    def spans(self, knot: Knot) -> Sides[range]:
        return Sides(knot.old, self.span(knot, "ours"), self.span(knot, "theirs"))

    def texts(self, knot: Knot) -> Sides[str]:
        return Sides(*map(Pieces.text, self.versions, self.spans(knot)))

    def items(self, knot: Knot) -> Sides[list[str]]:
        pairs = zip(self.versions, self.spans(knot), strict=True)
        return Sides(*(version.items[span.start : span.stop] for version, span in pairs))

    def sufficient_side(self, knot: Knot) -> Editor | None:
        """The side that has already done all that the other did here, if there is one."""
        ours = knot.by("ours")
        theirs = knot.by("theirs")
        if not (ours and theirs):
            return "ours" if ours else "theirs"
        items = self.items(knot)
        if items.ours == items.theirs:
            return "theirs"
        words = items.each(lambda side: Counter(" ".join(side).split()))
        removed = words.each(lambda side: words.base - side)
        if len(theirs) == 1 and removed.ours <= removed.theirs and self._includes(theirs[0], ours):
            return "theirs"
        if len(ours) == 1 and removed.theirs <= removed.ours and self._includes(ours[0], theirs):
            return "ours"
        return None

    def _includes(self, large: Patch, smalls: list[Patch]) -> bool:
        added = self.added(large)
        position = 0
        for small in smalls:
            if small.old.start < large.old.start or small.old.stop > large.old.stop:
                return False
            if not small.new:
                shares_an_edge = small.old.start == large.old.start or small.old.stop == large.old.stop
                return len(smalls) == 1 and shares_an_edge and not added
            wanted = self.added(small)
            if small.old and set(wanted) <= set(self.removed(small)):
                return False  # it removed one of several copies, and which one is not known
            found = find_run(added, wanted, position)
            if found is None or not _fits(large, small, found):
                return False
            position = found + len(wanted)
        return True


def find_run(items: Sequence[str], run: Sequence[str], start: int = 0) -> int | None:
    """Where `run` first stands in `items`. Searching joined text keeps this linear."""
    joined = _joined(items[start:])
    found = joined.find(_joined(run))
    return None if found < 0 else start + joined.count("\0", 0, found)


def changed_stretches(
    old: Sequence[str], new: Sequence[str], origins: Origins, doubtful: set[int]
) -> Iterator[tuple[Gap, Kinship]]:
    """What is not paired, cut as finely as the evidence allows. Clears `origins` around a split or a join."""
    regrouped = _unpair_splits_and_joins(old, new, origins)
    for gap in gaps_between(origins, len(old)):
        if _is_cut_in_two(old[gap.old.start : gap.old.stop], new[gap.new.start : gap.new.stop]):
            yield gap, "edit"
        elif not doubtful.isdisjoint(gap.old):
            yield gap, "swap"
        elif not regrouped.isdisjoint(gap.old):
            yield gap, "edit"
        elif len(gap.old) == len(gap.new):
            for origin, index in zip(gap.old, gap.new, strict=True):
                is_edit = likeness(sketch(old[origin]), sketch(new[index])).could_be_an_edit
                yield Gap(range(origin, origin + 1), range(index, index + 1)), "edit" if is_edit else "swap"
        else:
            yield gap, "swap"


def _unpair_splits_and_joins(old: Sequence[str], new: Sequence[str], origins: Origins) -> set[int]:
    """Half of a paragraph that was split is no new paragraph, so the two halves are compared as one."""
    regrouped = set()
    for gap in list(gaps_between(origins, len(old))):
        for origin, index, step in (
            (gap.old.start - 1, gap.new.start - 1, 1),
            (gap.old.stop, gap.new.stop, -1),
        ):
            if not 0 <= index < len(new) or old[origin] == new[index]:
                continue
            was_split = any(_spills(old[origin], new[index], new[at], step) for at in _ends(gap.new))
            was_joined = any(_spills(new[index], old[origin], old[at], step) for at in _ends(gap.old))
            if was_split or was_joined:
                origins[index] = None
                regrouped.add(origin)
    return regrouped


def _ends(span: range) -> set[int]:
    """The other half of a split stands next to the first, or beyond what was put between the two."""
    return {*span[:1], *span[-1:]}


def _is_cut_in_two(old: Sequence[str], new: Sequence[str]) -> bool:
    """A split or a join whose halves are so even that neither was paired with the whole."""
    wholes, halves = sorted((old, new), key=len)
    return len(wholes) == 1 and len(halves) == 2 and _spills(wholes[0], halves[0], halves[1], 1)


def _spills(whole: str, part: str, neighbour: str, step: int) -> bool:
    """Whether `whole` goes on from `part` into its neighbour, which lies in the direction of `step`."""
    if _hands_over_a_mark(whole, part, neighbour, step):
        return True
    whole, part, neighbour = (sketch(text)[::step] for text in (whole, part, neighbour))
    gained = likeness(whole, part + neighbour).shared - likeness(whole, part).shared
    ends_alike = whole[-1:] == neighbour[-1:] != part[-1:]
    return gained * 2 > len(neighbour) or (
        gained > 0 and ends_alike and whole[-gained:] == neighbour[-gained:]
    )


def _hands_over_a_mark(whole: str, part: str, neighbour: str, step: int) -> bool:
    """A rule, a fence or a bare tag has no words, so likeness cannot tell where it went."""
    end, part_end = (text.split()[::step][-1:] for text in (whole, part))
    if end == part_end or not _BARE_MARK.fullmatch("".join(end)):
        return False
    words = neighbour.split()
    return end in (words[:1], words[-1:])


def _fits(large: Patch, small: Patch, found: int) -> bool:
    """Whether what `small` added stands at the same place in `large`, and not somewhere else by chance."""
    offset = small.old.start - large.old.start
    if small.old and len(large.old) == len(large.new) and len(small.old) == len(small.new):
        return found == offset
    if large.old and not small.old:
        if offset == 0:
            return found == 0
        if offset == len(large.old):
            return found + len(small.new) == len(large.new)
    return True


def _joined(items: Sequence[str]) -> str:
    return "".join(f"\0{item.replace(chr(0), '')}" for item in items) + "\0"


def _belongs(patch: Patch, knot: Knot, interfere: Callable[[Patch, Patch], bool]) -> bool:
    if patch.old.start != knot.old.stop:
        return patch.old.start < knot.old.stop
    # At most an edit and an insertion of each side end at one point.
    touching = (other for other in knot.patches[-4:] if other.old.stop == patch.old.start)
    return any(other.editor != patch.editor and interfere(other, patch) for other in touching)


def _untouched(patches: list[Patch], count: int) -> dict[int, int]:
    positions: dict[int, int] = {}
    old = 0
    new = 0
    for patch in patches:
        positions.update(zip(range(old, patch.old.start), range(new, patch.new.start), strict=True))
        old = patch.old.stop
        new = patch.new.stop
    positions.update(zip(range(old, count), range(new, new + count - old), strict=True))
    return positions

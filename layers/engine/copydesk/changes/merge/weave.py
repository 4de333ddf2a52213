"""Putting the merged text together: the base, with each settled part in its place and the right gaps."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias

from copydesk.changes.merge.clashes import Choice, Editor, Sides, changed_one
from copydesk.changes.merge.patches import Comparison, Knot
from copydesk.changes.merge.pieces import Pieces, line_breaks

# Is given a clash's three sides, and whether theirs has nothing there.
Decide: TypeAlias = Callable[[Sides[str], bool], Choice]


class Settled(NamedTuple):
    """The text that stands for the base's items at `old`, and the gaps that its writer had around it."""

    old: range
    text: str
    before: str
    after: str


def taken_from(comparison: Comparison, knot: Knot, editor: Editor) -> Settled:
    span = comparison.span(knot, editor)
    if not (span or knot.old):
        gap = comparison.versions.base.gaps[knot.old.start]
        return Settled(knot.old, "", gap, gap)
    version = comparison.versions.of(editor)
    return Settled(knot.old, version.text(span), version.gaps[span.start], version.gaps[span.stop])


def rewritten(comparison: Comparison, knot: Knot, text: str) -> Settled:
    """`text` in place of what both sides have, between their merged gaps."""
    ours = taken_from(comparison, knot, "ours")
    theirs = taken_from(comparison, knot, "theirs")
    if not (ours.text and theirs.text):
        with_text, without = (ours, theirs) if ours.text else (theirs, ours)
        return with_text._replace(text=text) if text else without
    gaps = comparison.versions.base.gaps
    before = changed_one(gaps[knot.old.start], ours.before, theirs.before)
    after = changed_one(gaps[knot.old.stop], ours.after, theirs.after)
    if not text:
        before = after = wider(before, after)
    return Settled(knot.old, text, before, after)


def as_chosen(comparison: Comparison, knot: Knot, choice: Choice) -> Settled:
    if choice == "ours":
        return taken_from(comparison, knot, "ours")
    if choice == "theirs":
        return taken_from(comparison, knot, "theirs")
    return rewritten(comparison, knot, choice)


def changed_gaps(comparison: Comparison, editor: Editor) -> dict[int, str]:
    """The gaps that a side changed between items that it left alone, by their positions in the base."""
    base = comparison.versions.base.gaps
    side = comparison.versions.of(editor).gaps
    untouched = comparison.untouched.of(editor)
    changed = {}
    for position, index in untouched.items():
        if side[index] != base[position] and untouched.get(position - 1) == index - 1:
            changed[position] = side[index]
    return changed


def wider(one: str, other: str) -> str:
    return max(one, other, key=lambda gap: (len(line_breaks(gap)), len(gap)))


def woven(comparison: Comparison, parts: Iterable[Settled]) -> Pieces:
    """The whole text. The gaps at its two ends are merged apart, whatever comes to stand next to them."""
    base = comparison.versions.base
    changed = changed_gaps(comparison, "ours") | changed_gaps(comparison, "theirs")
    merged_gaps = [changed.get(position, gap) for position, gap in enumerate(base.gaps)]
    items: list[str] = []
    gaps = [merged_gaps[0]]
    position = 0
    for part in parts:
        items += base.items[position : part.old.start]
        gaps += merged_gaps[position + 1 : part.old.start + 1]
        position = part.old.stop
        before, after = _gaps_around(part, gaps.pop(), base.gaps, merged_gaps)
        if part.text:
            items.append(part.text)
            gaps += [before, after]
        else:
            gaps.append(changed_one(part.before, after, before))
    items += base.items[position:]
    gaps += merged_gaps[position + 1 :]
    gaps[0] = changed_one(*comparison.versions.each(lambda version: version.gaps[0] if version.items else ""))
    gaps[-1] = changed_one(*comparison.versions.each(lambda version: version.gaps[-1]))
    return Pieces(items, gaps)


def whole(pieces: Pieces) -> str:
    if not pieces.items:
        return pieces.gaps[-1]
    return pieces.gaps[0] + pieces.text(range(len(pieces.items))) + pieces.gaps[-1]


def _gaps_around(part: Settled, pending: str, base: list[str], merged: list[str]) -> tuple[str, str]:
    """`pending` is the gap that would follow the text so far, if this part were not there."""
    start = part.old.start
    if part.text and not part.old and part.after == base[start] and pending == merged[start]:
        # An insertion makes two gaps of one, and the other side's change to it belongs in only one of them.
        return part.before, pending
    before = changed_one(base[start], pending, part.before)
    if pending != base[start] and len(line_breaks(pending)) > 1:
        before = wider(pending, before)
    if not part.old:
        return before, part.after
    return before, changed_one(base[part.old.stop], merged[part.old.stop], part.after)

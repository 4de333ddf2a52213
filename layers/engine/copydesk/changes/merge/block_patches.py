"""Finding what each side did to a text's blocks.

A move is settled first, by making it in the other two versions as well. After that no block is out of order,
and an edit of a block that moved is an edit like any other.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypeAlias

from copydesk.changes.merge.clashes import Editor, Sides
from copydesk.changes.merge.order import Origins, is_rising, merged_order
from copydesk.changes.merge.pairing import Pairing, paired
from copydesk.changes.merge.patches import Comparison, Patch, changed_stretches
from copydesk.changes.merge.pieces import Pieces, heading_level
from copydesk.changes.merge.weave import wider

# The gap between two blocks, by their places in the merged order.
_KnownGaps: TypeAlias = dict[tuple[int | None, int | None], str]


def compared_blocks(versions: Sides[Pieces], blank_line: str) -> Comparison:
    count = len(versions.base.items)
    pairings = Sides(
        Pairing(list(range(count)), set()),
        paired(versions.base.keys, versions.ours.keys),
        paired(versions.base.keys, versions.theirs.keys),
    )
    if not (is_rising(pairings.ours.origins) and is_rising(pairings.theirs.origins)):
        versions, pairings = _with_moves_made(versions, pairings, blank_line)
    ours = _patches("ours", versions.base, versions.ours, pairings.ours)
    theirs = _patches("theirs", versions.base, versions.theirs, pairings.theirs)
    return Comparison(versions, ours, theirs)


def _patches(editor: Editor, base: Pieces, side: Pieces, pairing: Pairing) -> list[Patch]:
    origins = list(pairing.origins)
    patches = []
    for gap, kinship in changed_stretches(base.keys, side.keys, origins, pairing.doubtful):
        if gap.new:
            patches.append(Patch(editor, gap.old, gap.new, kinship))
        else:
            # One by one, so that a clash over one deleted block leaves the others out of it.
            patches += [Patch(editor, range(origin, origin + 1), gap.new, "swap") for origin in gap.old]
    for index, origin in enumerate(origins):
        if origin is not None and base.items[origin] != side.items[index]:
            patches.append(Patch(editor, range(origin, origin + 1), range(index, index + 1)))
    return sorted(patches, key=lambda patch: (patch.old.start, patch.old.stop))


def _with_moves_made(
    versions: Sides[Pieces], pairings: Sides[Pairing], blank_line: str
) -> tuple[Sides[Pieces], Sides[Pairing]]:
    indexes, tangled = merged_order(len(versions.base.items), pairings.ours.origins, pairings.theirs.origins)
    # Where the two orders disagree, nothing is moved or paired, which makes the whole span one clash.
    disputed: set[int] = set()
    for span in tangled:
        indexes[span.start : span.stop] = span
        disputed.update(span)
    ranks = {origin: rank for rank, origin in enumerate(indexes)}
    all_ranked = []
    for pairing in pairings:
        kept = (None if origin in disputed else origin for origin in pairing.origins)
        all_ranked.append([None if origin is None else ranks[origin] for origin in kept])
    all_ranked[0] = [ranks[origin] for origin in range(len(indexes))]
    known_gaps = _gaps_by_neighbours(versions, all_ranked)

    moved_versions = []
    moved_pairings = []
    for version, pairing, ranked in zip(versions, pairings, all_ranked, strict=True):
        anchors = [None if origin is None else ranks[origin] for origin in pairing.origins]
        order = _side_order(version, anchors, {ranks[origin] for origin in disputed})
        moved_versions.append(_reordered(version, order, ranked, known_gaps, blank_line))
        doubtful = {ranks[origin] for origin in pairing.doubtful | disputed}
        moved_pairings.append(Pairing([ranked[index] for index in order], doubtful))
    return Sides(*moved_versions), Sides(*moved_pairings)


def _side_order(version: Pieces, ranks: Origins, disputed: set[int]) -> list[int]:
    """New text goes with the block above it. A new section, from its heading on, goes with the one below."""
    span_starts: dict[int, int] = {}
    for member in sorted(disputed):
        span_starts[member] = span_starts.get(member - 1, member)
    sort_keys: list[tuple[int, int]] = []
    above = -1
    section: list[int] = []
    for index, rank in enumerate(ranks):
        if rank is not None:
            above = span_starts.get(rank, rank)
            sort_keys += [(above, member) for member in [*section, index]]
            section = []
        elif section or heading_level(version.items[index]):
            section.append(index)
        else:
            sort_keys.append((above, index))
    return [index for _, index in sorted(sort_keys)] + section


def _gaps_by_neighbours(versions: Sides[Pieces], all_ranked: Sequence[Origins]) -> _KnownGaps:
    gaps: _KnownGaps = {}
    for version, ranked in zip(versions, all_ranked, strict=True):
        for index in range(1, len(ranked)):
            above, below = ranked[index - 1 : index + 1]
            if above is not None and below is not None:
                gaps[above, below] = version.gaps[index]
    return gaps


def _reordered(
    version: Pieces, order: list[int], ranked: Origins, known_gaps: _KnownGaps, blank_line: str
) -> Pieces:
    """Blocks that become neighbours get the gap that the side which moved them left between them."""
    if not order:
        return version
    gaps = [version.gaps[0]]
    for above, below in pairwise(order):
        if below == above + 1:
            gaps.append(version.gaps[below])
            continue
        own = [version.gaps[at] for at in (above + 1, below) if 0 < at < len(order)]
        fallback = wider(own[0], own[-1]) if own else blank_line
        gaps.append(known_gaps.get((ranked[above], ranked[below]), fallback))
    return Pieces([version.items[index] for index in order], [*gaps, version.gaps[-1]])

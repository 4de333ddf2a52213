"""Finding what one side did inside a block: by sentence, then by line, then by word."""

import re
from collections.abc import Iterator
from itertools import pairwise

from copydesk.changes.diff import stretches
from copydesk.changes.merge.clashes import Editor
from copydesk.changes.merge.likeness import text_likeness
from copydesk.changes.merge.order import Origins, without_moves
from copydesk.changes.merge.pairing import Gap, gaps_between, paired
from copydesk.changes.merge.patches import Kinship, Patch, changed_stretches
from copydesk.changes.merge.pieces import Pieces

_FULL_STOPS = frozenset(".!?…؟।")
_UNSPACED_STOPS = frozenset("。！？")
_CLOSING_MARK = re.compile(r"""["'”’»)\]」』）]|[*_]++|</\w++>""")
_ENDS_A_LINE = re.compile(r"</(?:p|li|t[rdh])>|<br ?/?>")
# Past this many changed sentences or lines in one block, each counts as changed whole.
_MAX_REFINED = 2_000
# A match of up to this many words, between two longer rewrites, is taken for chance.
_CHANCE_MATCH = 2


def sentence_starts(words: Pieces) -> set[int]:
    """The positions between sentences, with the start and the end of the text."""
    starts = {0, len(words.items)}
    stop = ""
    for position, word in enumerate(words.items, 1):
        if word[0] in _FULL_STOPS or word in _UNSPACED_STOPS:
            stop = word
        elif stop and not _CLOSING_MARK.fullmatch(word):
            stop = ""
        gap = words.gaps[position]
        if stop in _UNSPACED_STOPS or (stop and gap) or gap.count("\n") > 1 or _ENDS_A_LINE.match(word):
            starts.add(position)
            stop = ""
    return starts


def line_starts(words: Pieces) -> set[int]:
    return {position for position, gap in enumerate(words.gaps) if "\n" in gap or "\r" in gap}


class WordPatches:
    """The patches from the base's words to one side's. `has_moves` says that whole sentences moved."""

    def __init__(self, editor: Editor, base: Pieces, side: Pieces) -> None:
        self._editor: Editor = editor
        self._base = base
        self._side = side
        self.has_moves = False
        levels = [(sentence_starts(base), sentence_starts(side))]
        if not _is_rewrapped(base, side):
            levels.append((line_starts(base), line_starts(side)))
        everything = Gap(range(len(base.items)), range(len(side.items)))
        self.patches = _with_insertions_joined(self._within(everything, levels))

    def _within(self, gap: Gap, levels: list[tuple[set[int], set[int]]]) -> Iterator[Patch]:
        if not levels:
            yield from self._by_word(gap)
            return
        (old_starts, new_starts), *finer = levels
        old_cuts = _cuts(gap.old, old_starts)
        new_cuts = _cuts(gap.new, new_starts)
        if len(old_cuts) == len(new_cuts) == 2:
            yield from self._within(gap, finer)
            return
        changes = self._changes(_segments(self._base, old_cuts), _segments(self._side, new_cuts))
        for change, kinship in changes:
            old = range(old_cuts[change.old.start], old_cuts[change.old.stop])
            new = range(new_cuts[change.new.start], new_cuts[change.new.stop])
            if old and new and kinship == "edit" and len(changes) <= _MAX_REFINED:
                yield from self._within(Gap(old, new), finer)
            else:
                yield Patch(self._editor, old, new, "swap")

    def _changes(self, old: list[str], new: list[str]) -> list[tuple[Gap, Kinship]]:
        pairing = paired(old, new)
        origins = without_moves(pairing.origins)
        self.has_moves |= origins != pairing.origins
        changes = list(changed_stretches(old, new, origins, pairing.doubtful))
        for index, origin in enumerate(origins):
            if origin is not None and old[origin] != new[index]:
                changes.append((Gap(range(origin, origin + 1), range(index, index + 1)), "edit"))
        return sorted(changes, key=lambda change: (change[0].old.start, change[0].old.stop))

    def _by_word(self, gap: Gap) -> list[Patch]:
        old = self._base.items[gap.old.start : gap.old.stop]
        new = self._side.items[gap.new.start : gap.new.stop]
        if old == new:
            return []
        if not text_likeness(" ".join(old), " ".join(new)).could_be_an_edit:
            return [Patch(self._editor, gap.old, gap.new, "swap")]
        found: list[Gap] = []
        for change in gaps_between(_certain_matches(old, new), len(old)):
            if found and _is_chance_match(found[-1], change, old):
                first = found.pop()
                change = Gap(range(first.old.start, change.old.stop), range(first.new.start, change.new.stop))
            found.append(change)
        return [
            Patch(self._editor, _shifted(change.old, gap.old.start), _shifted(change.new, gap.new.start))
            for change in found
        ]


def _certain_matches(old: list[str], new: list[str]) -> Origins:
    """A word is matched only if aligning from the start and from the end agree about it."""
    forward = _matches(old, new)
    backward = _matches(old[::-1], new[::-1])[::-1]
    origins: Origins = []
    for origin, mirrored in zip(forward, backward, strict=True):
        agree = mirrored is not None and origin == len(old) - 1 - mirrored
        origins.append(origin if agree else None)
    return origins


def _matches(old: list[str], new: list[str]) -> Origins:
    origins: Origins = [None] * len(new)
    for stretch in stretches(old, new):
        if stretch.same:
            origins[stretch.after] = range(stretch.before.start, stretch.before.stop)
    return origins


def _is_chance_match(first: Gap, second: Gap, old: list[str]) -> bool:
    between = second.old.start - first.old.stop
    sizes = [max(len(change.old), len(change.new)) for change in (first, second)]
    if between > _CHANCE_MATCH or between >= min(sizes):
        return False
    if not (first.old or second.old):
        return False  # two insertions, as when a word is made a link
    is_one_rename = old[first.old.start : first.old.stop] == old[second.old.start : second.old.stop]
    return not is_one_rename


def _is_rewrapped(base: Pieces, side: Pieces) -> bool:
    """Whether two words that a line break parts in one version share a line in the other."""
    base_broken, base_spaced = _neighbours(base)
    side_broken, side_spaced = _neighbours(side)
    joined = (base_broken - side_broken) & side_spaced
    parted = (side_broken - base_broken) & base_spaced
    return bool(joined or parted)


def _neighbours(words: Pieces) -> tuple[set[tuple[str, str]], set[tuple[str, str]]]:
    broken = set()
    spaced = set()
    for pair, gap in zip(pairwise(words.items), words.gaps[1:], strict=False):
        if "\n" in gap or "\r" in gap:
            broken.add(pair)
        else:
            spaced.add(pair)
    return broken, spaced


def _cuts(span: range, starts: set[int]) -> list[int]:
    return [span.start, *(position for position in span[1:] if position in starts), span.stop]


def _segments(words: Pieces, cuts: list[int]) -> list[str]:
    return [" ".join(words.items[start:end]) for start, end in pairwise(cuts)]


def _shifted(span: range, by: int) -> range:
    return range(span.start + by, span.stop + by)


def _with_insertions_joined(patches: Iterator[Patch]) -> list[Patch]:
    joined: list[Patch] = []
    for patch in patches:
        if joined and not joined[-1].old and not patch.old and joined[-1].old.start == patch.old.start:
            patch = patch._replace(new=range(joined.pop().new.start, patch.new.stop))
        joined.append(patch)
    return joined

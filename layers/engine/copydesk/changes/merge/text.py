"""Merging prose block by block. Only a block that both sides edited is merged by word."""

from collections import Counter
from collections.abc import Callable
from itertools import product

from copydesk.changes.merge.block_patches import compared_blocks
from copydesk.changes.merge.clashes import Referee, Sides, Whereabouts, changed_one, landmarks
from copydesk.changes.merge.fidelity import is_faithful
from copydesk.changes.merge.likeness import likeness, sketch
from copydesk.changes.merge.patches import Knot, Patch
from copydesk.changes.merge.pieces import (
    Markup,
    Pieces,
    blocks_of,
    heading_level,
    is_numbered,
    line_breaks,
    with_line_breaks,
)
from copydesk.changes.merge.tags import breaks_tags, crosses_marks
from copydesk.changes.merge.weave import Settled, as_chosen, rewritten, taken_from, whole, woven
from copydesk.changes.merge.words import WordMerge
from copydesk.errors import Invalid

# If each side changed more blocks than this in its own way, the whole text is one clash.
MAX_RIVAL_BLOCKS = 4_000
# How much of one text is merged by word. Past this, a block that both sides edited is a clash as a whole.
MAX_WORD_MERGE_CHARS = 400_000
# What even the shortest block counts for.
_MIN_CHARGE = 100
_MAX_COMPARED_ADDITIONS = 2_500
# A new block this long that both sides have, in different places, is one addition and not two.
_DISTINCTIVE_CHARS = 30
_NO_HEADING = 7


def merged_prose(texts: Sides[str], markup: Markup, where: Whereabouts, referee: Referee) -> str:
    if texts.ours in (texts.base, texts.theirs):
        return texts.theirs
    if texts.theirs == texts.base:
        return texts.ours
    texts = _with_one_line_ending(texts)
    merged = _merged_by_block(texts, markup, where, referee)
    if merged is None:
        choice = referee.decide(where.near("whole"), texts, gone=not texts.theirs)
        merged = {"ours": texts.ours, "theirs": texts.theirs}.get(choice, choice)
    if markup == "html" and breaks_tags(merged, texts.ours, texts.theirs):
        raise Invalid(f"With these choices, {where.path} has a tag that is not closed, or is out of place.")
    return merged


def _merged_by_block(texts: Sides[str], markup: Markup, where: Whereabouts, referee: Referee) -> str | None:
    """None if that is too much work, or would break a tag, or would double or misplace text."""
    versions = texts.each(lambda text: blocks_of(text, markup))
    if _rival_blocks(versions) > MAX_RIVAL_BLOCKS:
        return None
    ending = "\r\n" if "\r\n" in texts.theirs + texts.ours else "\n"
    merge = _BlockMerge(versions, markup, where, blank_line="" if markup == "html" else 2 * ending)
    without_choices = Referee({})
    trial = merge.text(without_choices)
    has_clashes = bool(without_choices.undecided)
    if markup == "html" and breaks_tags(trial, texts.ours, texts.theirs):
        return None
    if not is_faithful(trial, texts, has_clashes=has_clashes):
        return None
    return merge.text(referee) if has_clashes else trial


def _rival_blocks(versions: Sides[Pieces]) -> int:
    """How many blocks the side that changed less has, which no other version has."""
    base, ours, theirs = versions.each(lambda version: Counter(version.items))
    return min((ours - base - theirs).total(), (theirs - base - ours).total())


def _with_one_line_ending(texts: Sides[str]) -> Sides[str]:
    """If a side changed every line ending, the other two versions get the same change."""
    base, ours, theirs = texts.each(lambda text: set(line_breaks(text)))
    for endings in (theirs, ours):
        if len(endings) == 1 and base - endings:
            ending = min(endings)
            return Sides(*(with_line_breaks(text, ending) for text in texts))
    return texts


class _BlockMerge:
    def __init__(self, versions: Sides[Pieces], markup: Markup, where: Whereabouts, blank_line: str) -> None:
        self.markup = markup
        self.where = where
        self.blank_line = blank_line
        self.comparison = compared_blocks(versions, self.blank_line)
        self.base = self.comparison.versions.base
        self.landmarks = landmarks(self.base.keys)
        self.new_in_theirs = set(versions.theirs.keys) - set(versions.base.keys)
        self.deleted: Sides[set[int]] = Sides(set(), set(), set())
        for patch in self.comparison.patches:
            if not patch.new:
                self.deleted.of(patch.editor).update(patch.old)
        self.chars_left = MAX_WORD_MERGE_CHARS
        self.outcomes = {knot: self._outcome(knot) for knot in self._knots()}

    def text(self, referee: Referee) -> str:
        """The merge is worked out once, and can be written out under any choices."""
        merged = woven(self.comparison, [self._decided(knot, referee) for knot in self.outcomes])
        # A block that was first or last for its writer may have got a neighbour.
        merged.gaps[1:-1] = [gap or self.blank_line for gap in merged.gaps[1:-1]]
        return whole(merged)

    def _knots(self) -> list[Knot]:
        knots: list[Knot] = []
        for knot in self.comparison.knots(self._interfere):
            if len(knot.patches) == 1 and not knot.old and self._has_lost_its_place(knot.patches[0]):
                self._take_in_deletions(knot, knots)
            knots.append(knot)
        return knots

    def _interfere(self, first: Patch, second: Patch) -> bool:
        """Neighbours are independent, unless both are insertions or both bring the same new block."""
        if not (first.old or second.old):
            return True
        if first.old and second.old and first.kinship == second.kinship == "edit":
            return False
        if not set(self.comparison.added(first)).isdisjoint(self.comparison.added(second)):
            return True
        return self._takes_in(first, second) or self._takes_in(second, first)

    def _takes_in(self, edit: Patch, insertion: Patch) -> bool:
        """Whether the edited block has gained, as a line of its own, what the other side made a block."""
        if insertion.old:
            return False
        lines = set("\n".join(self.comparison.added(edit)).splitlines())
        lines -= set("\n".join(self.comparison.removed(edit)).splitlines())
        return lines.issuperset("\n".join(self.comparison.added(insertion)).splitlines())

    def _outcome(self, knot: Knot) -> Settled | WordMerge | None:
        """None is a clash. A merge by word may hold smaller ones."""
        return self._settle_edits(knot) if knot.old else self._settle_insertions(knot)

    def _decided(self, knot: Knot, referee: Referee) -> Settled:
        outcome = self.outcomes[knot]
        if isinstance(outcome, Settled):
            return outcome
        where = self._whereabouts(knot)
        if outcome:
            merged = outcome.text(lambda sides, gone: referee.decide(where, sides, gone=gone))
            return rewritten(self.comparison, knot, merged)
        texts = self.comparison.texts(knot)
        choice = referee.decide(where, texts, gone=not texts.theirs)
        return as_chosen(self.comparison, knot, choice)

    def _whereabouts(self, knot: Knot) -> Whereabouts:
        return self.where.near(self.landmarks[knot.old.start]) if knot.old else self.where

    def _settle_edits(self, knot: Knot) -> Settled | WordMerge | None:
        if editor := self.comparison.sufficient_side(knot):
            return taken_from(self.comparison, knot, editor)
        texts = self.comparison.texts(knot)
        if texts.base.split() in (texts.ours.split(), texts.theirs.split()) and "" in texts:
            return rewritten(self.comparison, knot, "")  # one side deleted what the other only rewrapped
        if not all(patch.old and patch.kinship == "edit" for patch in knot.patches):
            return None
        charge = max(_MIN_CHARGE, *map(len, texts))
        if charge > self.chars_left:
            return None
        self.chars_left -= charge
        words = WordMerge(texts)
        if not words.is_sound() or self._may_break_markup(words, texts):
            return None
        return words

    def _may_break_markup(self, words: WordMerge, texts: Sides[str]) -> bool:
        outcomes = {words.text(lambda sides, gone: "ours"), words.text(lambda sides, gone: "theirs")}
        checks: list[Callable[[str, str, str], bool]] = [crosses_marks] if self.markup == "markdown" else []
        if self.markup == "html" or "</" in texts.ours + texts.theirs:
            checks.append(breaks_tags)
        return any(check(outcome, texts.ours, texts.theirs) for check, outcome in product(checks, outcomes))

    def _settle_insertions(self, knot: Knot) -> Settled | None:
        if len(knot.patches) == 1:
            patch = knot.patches[0]
            if self._has_lost_its_place(patch) or self._is_elsewhere_in_theirs(patch):
                return None
            return taken_from(self.comparison, knot, patch.editor)
        _, ours, theirs = self.comparison.items(knot)
        if _is_among(ours, theirs):
            return taken_from(self.comparison, knot, "theirs")
        if _is_among(theirs, ours):
            return taken_from(self.comparison, knot, "ours")
        return self._both_insertions(knot, ours, theirs)

    def _has_lost_its_place(self, insertion: Patch) -> bool:
        """Whether the other side deleted the text all around it, or the section that it ends."""
        deleted = self.deleted.theirs if insertion.editor == "ours" else self.deleted.ours
        above = insertion.old.start - 1
        if above not in deleted or heading_level(self.comparison.added(insertion)[0]):
            return False
        if above + 1 in deleted:
            return True
        while above in deleted:
            if heading_level(self.base.items[above]):
                return True
            above -= 1
        return False

    def _take_in_deletions(self, knot: Knot, earlier: list[Knot]) -> None:
        """A clash over an addition to deleted text shows that text too, back to its heading."""
        while earlier and earlier[-1].old.stop == knot.old.start and len(earlier[-1].patches) == 1:
            deletion = earlier[-1].patches[0]
            if deletion.new or deletion.editor == knot.patches[0].editor:
                return
            knot.take_in(earlier.pop().old, [deletion])
            if heading_level(self.base.items[deletion.old.start]):
                return

    def _is_elsewhere_in_theirs(self, insertion: Patch) -> bool:
        if insertion.editor == "theirs":
            return False
        keys = self.comparison.versions.ours.keys[insertion.new.start : insertion.new.stop]
        return self.new_in_theirs.issuperset(keys) and sum(map(len, keys)) >= _DISTINCTIVE_CHARS

    def _both_insertions(self, knot: Knot, our_blocks: list[str], their_blocks: list[str]) -> Settled | None:
        """Different additions at one place are both kept, theirs first, if no meaning hangs on the order.

        What continues the block above, such as a list item, goes first, and so does what would otherwise
        fall under the other's heading. Two numbered steps are a clash, as are two wordings of one addition.
        """
        if _may_be_one_addition(our_blocks, their_blocks):
            return None
        if is_numbered(our_blocks[0]) and is_numbered(their_blocks[0]):
            return None
        ours = (taken_from(self.comparison, knot, "ours"), our_blocks)
        theirs = (taken_from(self.comparison, knot, "theirs"), their_blocks)
        for (first, first_blocks), (second, second_blocks) in (theirs, ours), (ours, theirs):
            if not (_falls_under(first_blocks, second_blocks) or self._parts_neighbours(first, second)):
                between = self._gap_between(first, second)
                return Settled(knot.old, first.text + between + second.text, first.before, second.after)
        return None

    def _parts_neighbours(self, first: Settled, second: Settled) -> bool:
        """Whether this order puts a blank line between a new list item or row and the one that it joins."""
        if first.old.start > 0 and len(line_breaks(second.before)) < min(len(line_breaks(first.before)), 2):
            return True
        is_last = first.old.start == len(self.base.items)
        return not is_last and len(line_breaks(first.after)) < min(len(line_breaks(second.after)), 2)

    def _gap_between(self, first: Settled, second: Settled) -> str:
        if not self.base.items:
            return self.blank_line
        if first.old.start == 0:
            return first.after
        if first.old.start == len(self.base.items):
            return second.before
        return changed_one(self.base.gaps[first.old.start], first.after, second.before)


def _is_among(few: list[str], many: list[str]) -> bool:
    """Whether `many` has all of `few`, in order."""
    remaining = iter(many)
    return all(block in remaining for block in few)


def _may_be_one_addition(ours: list[str], theirs: list[str]) -> bool:
    if len(ours) * len(theirs) > _MAX_COMPARED_ADDITIONS:
        return True
    for one, other in product(map(sketch, ours), map(sketch, theirs)):
        found = likeness(one, other)
        if found.shared == found.shorter or found.shared * 3 > found.longer * 2:
            return True
    return False


def _falls_under(first: list[str], second: list[str]) -> bool:
    """Whether `second`, put after `first`, would become part of a section that `first` opens."""
    top_level = min(heading_level(block) or _NO_HEADING for block in first)
    return (heading_level(second[0]) or _NO_HEADING) > top_level

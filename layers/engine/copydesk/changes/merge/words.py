"""Merging two edits of one block, word by word."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, deque
from itertools import pairwise

from copydesk.changes.merge.clashes import Sides, changed_one
from copydesk.changes.merge.patches import Comparison, Knot, Patch, find_run
from copydesk.changes.merge.pieces import Pieces, line_breaks, with_line_breaks, words_of
from copydesk.changes.merge.weave import (
    Decide,
    Settled,
    as_chosen,
    changed_gaps,
    rewritten,
    taken_from,
    whole,
    woven,
)
from copydesk.changes.merge.word_patches import WordPatches, line_starts, sentence_starts

_NUMBER = re.compile(r"\W?\d")
# Words that are put next to a rewrite longer than this were meant for a sentence that is not there.
_LONGEST_NAME = 6
# A clash in a sentence longer than this, as in code or a list of lines, is shown by its line.
_READABLE_WORDS = 80


class WordMerge:
    """One block's merge. It is worked out once, and can then be written out under any choices."""

    def __init__(self, texts: Sides[str]) -> None:
        versions = texts.each(words_of)
        ours = WordPatches("ours", versions.base, versions.ours)
        theirs = WordPatches("theirs", versions.base, versions.theirs)
        self._has_moves = ours.has_moves or theirs.has_moves
        self._comparison = Comparison(versions, ours.patches, theirs.patches)
        self._starts = versions.each(sentence_starts)
        self._knots = self._comparison.knots(self._interfere)
        self._settled = {knot: self._settle(knot) for knot in self._knots}
        # Each clash, widened for reading, with whether theirs has nothing there.
        self._clashes: dict[Knot, bool] = {}
        if spans := self._readable_spans():
            self._widen_clashes(spans)

    def text(self, decide: Decide) -> str:
        return whole(self._woven(decide))

    def is_sound(self) -> bool:
        """False if edits that are each fine would fuse two words or repeat a sentence when put together."""
        if self._has_moves and self._clashes:
            return False  # a choice would settle only one end of the move
        parts = self._woven(lambda sides, gone: "theirs")
        merged = words_of(whole(parts))
        versions = self._comparison.versions
        if not _spellings(merged) <= _spellings(versions.ours) | _spellings(versions.theirs):
            return False
        sentences = _sentences(merged)
        repeats = sentences - (_sentences(versions.ours) | _sentences(versions.theirs))
        return not any(sentences[sentence] > 1 for sentence in repeats)

    def _woven(self, decide: Decide) -> Pieces:
        parts = []
        for knot in self._knots:
            settled = self._settled.get(knot)
            if settled is None:
                choice = decide(self._comparison.texts(knot), self._clashes[knot])
                settled = as_chosen(self._comparison, knot, choice)
            parts.append(settled)
        return woven(self._comparison, parts)

    def _interfere(self, first: Patch, second: Patch) -> bool:
        if not first.old:
            return not second.old or self._depends_on(first, second)
        if not second.old:
            return self._depends_on(second, first)
        before = self._comparison.added(first)[-1:]
        after = self._comparison.added(second)[:1]
        if not (before and after):
            return False
        # A number and the word next to it, such as its unit or its month, make one statement.
        return before == after or bool(_NUMBER.match(before[0]) or _NUMBER.match(after[0]))

    def _depends_on(self, insertion: Patch, neighbour: Patch) -> bool:
        """Whether an insertion cannot simply stand next to what the other side replaced or removed."""
        inserted = self._comparison.added(insertion)
        replacement = self._comparison.added(neighbour)
        if find_run(replacement, inserted) is not None:
            return True
        if self._is_whole_sentences(insertion):
            return False
        if not replacement or neighbour.kinship == "swap" or len(neighbour.old) > _LONGEST_NAME:
            return True
        if insertion.old.start == neighbour.old.start:
            return inserted[-1] == replacement[0]
        return inserted[-len(replacement) :] == replacement or inserted[0] == replacement[-1]

    def _is_whole_sentences(self, insertion: Patch) -> bool:
        starts = self._starts.of(insertion.editor)
        gaps = self._comparison.versions.of(insertion.editor).gaps
        ends = (insertion.new.start, insertion.new.stop)
        return all(end in starts for end in ends) or (
            insertion.kinship == "swap" and all(end in starts or line_breaks(gaps[end]) for end in ends)
        )

    def _settle(self, knot: Knot) -> Settled | None:
        comparison = self._comparison
        if editor := comparison.sufficient_side(knot):
            return taken_from(comparison, knot, editor)
        base, ours, theirs = comparison.items(knot)
        if not len(base) == len(ours) == len(theirs):
            return None
        # Both replaced word for word. That merges if they share an edit and disagree about none.
        both_changed = [words for words in map(Sides, base, ours, theirs) if words.base not in words[1:]]
        if not both_changed or any(words.ours != words.theirs for words in both_changed):
            return None
        span = comparison.span(knot, "theirs")
        gaps = comparison.versions.theirs.gaps[span.start : span.stop + 1]
        merged = Pieces(list(map(changed_one, base, ours, theirs)), gaps)
        return rewritten(comparison, knot, merged.text(range(len(base))))

    def _readable_spans(self) -> list[range]:
        """The sentence or line around each clash, in order."""
        base = self._comparison.versions.base
        sentences = sorted(self._starts.base)
        lines = sorted(self._starts.base | line_starts(base))
        ours = [knot.old.start for knot in self._knots if self._settled[knot] and knot.by("ours")]
        spans = []
        for knot in [*self._knots, *self._disputed_gaps()]:
            if self._settled.get(knot):
                continue
            span = _widened(knot.old, sentences)
            if len(span) > _READABLE_WORDS or base.items[:1] in (["```"], ["~~~"]):
                span = _widened(knot.old, lines)
            # Whoever leaves out an edit of text that is gone still wants the sentence's other edits.
            has_other_edits = bisect_left(ours, span.start) < bisect_left(ours, span.stop)
            spans.append(knot.old if has_other_edits and _is_gone(knot) else span)
        return sorted(spans, key=lambda span: span.start)

    def _disputed_gaps(self) -> list[Knot]:
        """The words around white space that both sides changed differently, such as an indent in code."""
        ours = changed_gaps(self._comparison, "ours")
        theirs = changed_gaps(self._comparison, "theirs")
        knots = []
        for position in ours.keys() & theirs.keys():
            gaps = (self._comparison.versions.base.gaps[position], ours[position], theirs[position])
            if len(set(map(_spacing, gaps))) == len(gaps):
                knots.append(Knot(range(position - 1, position + 1)))
        return knots

    def _widen_clashes(self, spans: list[range]) -> None:
        """Makes one clash of each span and all the knots that reach into it."""
        inside: dict[Knot, list[Knot]] = {}
        waiting = deque(self._knots)
        self._knots = []
        for span in spans:
            while waiting and self._lies_before(waiting[0], span):
                self._knots.append(waiting.popleft())
            if not (self._knots and self._knots[-1] in inside and span.start < self._knots[-1].old.stop):
                self._knots.append(Knot(span))
            clash = self._knots[-1]
            clash.take_in(span, [])
            taken = inside.setdefault(clash, [])
            while waiting and self._reaches_into(waiting[0], clash.old):
                taken.append(waiting.popleft())
                clash.take_in(taken[-1].old, taken[-1].patches)
        self._knots = [knot for knot in [*self._knots, *waiting] if knot.old or knot.patches]
        for clash, knots in inside.items():
            unsettled = [knot for knot in knots if self._settled[knot] is None]
            self._clashes[clash] = bool(unsettled) and all(map(_is_gone, unsettled))

    def _lies_before(self, knot: Knot, span: range) -> bool:
        return knot.old.stop <= span.start and not self._reaches_into(knot, span)

    def _reaches_into(self, knot: Knot, span: range) -> bool:
        if knot.old or span.start < knot.old.start < span.stop:
            return knot.old.start < span.stop and knot.old.stop > span.start
        if knot.old.start not in (span.start, span.stop):
            return False
        # New sentences next to the clash are no part of it, but words at its edge are.
        return self._settled[knot] is None or not all(map(self._is_whole_sentences, knot.patches))


def _is_gone(knot: Knot) -> bool:
    theirs = knot.by("theirs")
    return bool(theirs) and not any(patch.new for patch in theirs)


def _widened(span: range, starts: list[int]) -> range:
    return range(starts[bisect_right(starts, span.start) - 1], starts[bisect_left(starts, span.stop)])


def _spacing(gap: str) -> str:
    return with_line_breaks(gap, "\n")


def _spellings(words: Pieces) -> set[str]:
    """A date is one word with spaces in it, and an edit next to its parts can make or unmake it."""
    return set(" ".join(words.items).split())


def _sentences(words: Pieces) -> Counter[str]:
    cuts = pairwise(sorted(sentence_starts(words)))
    return Counter(" ".join(words.items[start:end]) for start, end in cuts)

"""Differences for a person to review. Nothing that changed is ever left out, spaces and targets included."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

from typing_extensions import TypedDict  # pydantic refuses the standard one before Python 3.12

from copydesk.content.measure import GRAPHEME, UNSPACED, unicode_pattern

Op: TypeAlias = Literal["same", "add", "remove"]

CONTEXT_LINES = 2
CONTEXT_CHARS = 160

_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
# A word, a run of spaces, or one grapheme, so that an accent or an emoji is never cut in two.
_TOKEN = rf"(?:(?![{UNSPACED}])[\p{{L}}\p{{N}}]\p{{M}}*+)++|[ \t]++|{GRAPHEME}"
_ASCII_TOKEN = re.compile(r"[A-Za-z0-9]++|[ \t]++|\r\n|.", re.DOTALL)
# Aligning costs length times distance. Past these products it gets coarser instead of slower.
_EXACT_WORK = 25_000_000
_BANDED_WORK = 2_000_000_000
_LONG_RUN_LINES = 200
# Past this many changed lines, they are marked whole. Nobody reads that many word by word.
_MAX_LINES_BY_WORD = 10_000


class Piece(TypedDict):
    """A run of text that stayed, came or went."""

    op: Op
    text: str


Hunk: TypeAlias = list[Piece]


class Stretch(NamedTuple):
    """Part of both sides: the same in each, or what went and what came in its place."""

    same: bool
    before: slice
    after: slice


class _TextPair(NamedTuple):
    """The text of a stretch on each side."""

    same: bool
    before: str
    after: str


def text_hunks(before: str, after: str) -> list[Hunk]:
    """The whole of a field's value as one hunk, word by word."""
    if before == after:
        return []
    return [_joined(_word_pieces(before, after))]


def body_hunks(before: str, after: str) -> list[Hunk]:
    """One hunk for each place that changed, with a little of the text around it."""
    if before == after:
        return []
    lines = _aligned(_LINE.findall(before), _LINE.findall(after))
    return _with_context(_joined(_pieces_by_word(lines)))


def stretches(before: Sequence[Hashable], after: Sequence[Hashable]) -> list[Stretch]:
    """Aligns two sequences. Same and changed stretches alternate."""
    all_changed = [Stretch(False, slice(0, len(before)), slice(0, len(after)))]
    if not before or not after:
        return all_changed
    from rapidfuzz.distance import Indel, Levenshtein  # imported late, for the cold start's sake

    # The library compares hashes, which can collide; small numbers cannot.
    numbers: dict[Hashable, int] = {}
    old = [numbers.setdefault(item, len(numbers)) for item in before]
    new = [numbers.setdefault(item, len(numbers)) for item in after]
    if len(old) * len(new) <= _EXACT_WORK:
        opcodes = Indel.opcodes(old, new)
    else:
        furthest = _BANDED_WORK // max(len(old), len(new))
        distance = Levenshtein.distance(old, new, score_cutoff=furthest, score_hint=64)
        if distance > furthest:
            return all_changed
        opcodes = Levenshtein.opcodes(old, new, score_hint=distance)

    found = []
    for same, group in groupby(opcodes, lambda opcode: opcode.tag == "equal"):
        run = list(group)
        in_before = slice(run[0].src_start, run[-1].src_end)
        in_after = slice(run[0].dest_start, run[-1].dest_end)
        found.append(Stretch(same, in_before, in_after))
    return found


def shared_length(one: str, other: str) -> int:
    """How many characters two texts start with in common."""
    from rapidfuzz.distance import Prefix

    return Prefix.similarity(one, other)


def shared_ends(one: str, other: str) -> tuple[int, int]:
    """How many characters two texts have in common at the start, and then at the end."""
    head = shared_length(one, other)
    tail = shared_length(one[head:][::-1], other[head:][::-1])
    return head, tail


def _aligned(before: list[str], after: list[str]) -> list[_TextPair]:
    """A lone space or blank line between two changes joins them, so that a rewritten phrase reads as one."""
    found = stretches(before, after)
    pairs = []
    for index, stretch in enumerate(found):
        old = "".join(before[stretch.before])
        new = "".join(after[stretch.after])
        only_parts_two_changes = old.isspace() and 0 < index < len(found) - 1
        pairs.append(_TextPair(stretch.same and not only_parts_two_changes, old, new))
    return [_merged(same, list(run)) for same, run in groupby(pairs, lambda pair: pair.same)]


def _merged(same: bool, pairs: Sequence[_TextPair]) -> _TextPair:
    before = "".join(pair.before for pair in pairs)
    after = "".join(pair.after for pair in pairs)
    return _TextPair(same, before, after)


def _pieces(pairs: Iterable[_TextPair]) -> Iterator[Piece]:
    for same, before, after in pairs:
        if same:
            yield Piece(op="same", text=before)
        else:
            yield Piece(op="remove", text=before)
            yield Piece(op="add", text=after)


def _pieces_by_word(lines: Iterable[_TextPair]) -> Iterator[Piece]:
    changed_lines = 0
    for same, before, after in lines:
        if same:
            yield Piece(op="same", text=before)
            continue
        in_step = _in_step(before, after)
        changed_lines += len(in_step)
        if changed_lines > _MAX_LINES_BY_WORD:
            yield from _pieces([_TextPair(False, before, after)])
            continue
        for old, new in in_step:
            yield from _word_pieces(old, new)


def _in_step(before: str, after: str) -> list[tuple[str, str]]:
    """A long run in which every line changed, as after a rename, is compared a line at a time."""
    old = _LINE.findall(before)
    new = _LINE.findall(after)
    if len(old) == len(new) > _LONG_RUN_LINES:
        return list(zip(old, new, strict=True))
    return [(before, after)]


def _word_pieces(before: str, after: str) -> Iterator[Piece]:
    return _pieces(_aligned(_tokens(before), _tokens(after)))


def _tokens(text: str) -> list[str]:
    return _ASCII_TOKEN.findall(text) if text.isascii() else unicode_pattern(_TOKEN).findall(text)


def _joined(pieces: Iterable[Piece]) -> list[Piece]:
    """Neighbours of one kind become one piece."""
    joined = []
    with_text = (piece for piece in pieces if piece["text"])
    for op, run in groupby(with_text, lambda piece: piece["op"]):
        joined.append(Piece(op=op, text="".join(piece["text"] for piece in run)))
    return joined


def _with_context(pieces: Sequence[Piece]) -> list[Hunk]:
    """Cuts the middle out of each long unchanged piece, and starts a new hunk there."""
    hunks: list[Hunk] = [[]]
    for index, piece in enumerate(pieces):
        if piece["op"] != "same":
            hunks[-1].append(piece)
            continue
        text = piece["text"]
        head = _context_after(text, pieces[index - 1]["text"]) if index > 0 else ""
        tail = _context_before(text) if index < len(pieces) - 1 else ""
        if len(head) + len(tail) >= len(text):
            hunks[-1].append(piece)
            continue
        if head:
            hunks[-1].append(Piece(op="same", text=head))
        hunks.append([])
        if tail:
            hunks[-1].append(Piece(op="same", text=tail))
    return [hunk for hunk in hunks if hunk]


def _context_after(text: str, change: str) -> str:
    lines = _LINE.findall(text[:CONTEXT_CHARS])
    near = "".join(lines[: _lines_of_context(change)])
    if len(near) == CONTEXT_CHARS < len(text):
        return "".join(_tokens(near)[:-1])  # the last word may have been cut
    return near


def _context_before(text: str) -> str:
    lines = _LINE.findall(text[-CONTEXT_CHARS:])
    near = "".join(lines[-_lines_of_context(text) :])
    if len(near) == CONTEXT_CHARS < len(text):
        return "".join(_tokens(near)[1:])  # the first word may have been cut
    return near


def _lines_of_context(text_before_the_edge: str) -> int:
    """Where a change starts or ends within a line, the rest of that line is shown as well."""
    if text_before_the_edge.endswith(("\n", "\r")):
        return CONTEXT_LINES
    return CONTEXT_LINES + 1

"""Differences for a person to review. Nothing that changed is ever left out, spaces and targets included."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias, TypedDict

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


class Piece(TypedDict):
    op: Op
    text: str


Hunk: TypeAlias = list[Piece]


class Stretch(NamedTuple):
    """Part of both sides: the same in each, or what went and what came in its place."""

    same: bool
    before: slice
    after: slice


def text_hunks(before: str, after: str) -> list[Hunk]:
    """The whole of a field's value as one hunk, word by word."""
    return [] if before == after else [_joined(_word_pieces(before, after))]


def body_hunks(before: str, after: str) -> list[Hunk]:
    """One hunk for each place that changed, with a little of the text around it."""
    if before == after:
        return []
    pieces = _joined(_line_pieces(before, after))
    hunks: list[Hunk] = [[]]
    for index, piece in enumerate(pieces):
        if piece["op"] != "same":
            hunks[-1].append(piece)
            continue
        text = piece["text"]
        head = _context_after(text, pieces[index - 1]["text"]) if index else ""
        tail = _context_before(text) if index < len(pieces) - 1 else ""
        if len(head) + len(tail) >= len(text):
            hunks[-1].append(piece)
        else:
            hunks[-1] += [Piece(op="same", text=head)] if head else []
            hunks.append([Piece(op="same", text=tail)] if tail else [])
    return [hunk for hunk in hunks if hunk]


def stretches(before: Sequence[Hashable], after: Sequence[Hashable]) -> list[Stretch]:
    """Aligns two sequences. Same and changed stretches alternate."""
    if not (before and after):
        return [Stretch(False, slice(0, len(before)), slice(0, len(after)))]
    from rapidfuzz.distance import Indel, Levenshtein

    # The library compares hashes, which can collide; small numbers cannot.
    numbers: dict[Hashable, int] = {}
    old, new = ([numbers.setdefault(item, len(numbers)) for item in side] for side in (before, after))
    if len(old) * len(new) <= _EXACT_WORK:
        opcodes = Indel.opcodes(old, new)
    else:
        most = _BANDED_WORK // max(len(old), len(new))
        distance = Levenshtein.distance(old, new, score_cutoff=most, score_hint=64)
        if distance > most:
            return [Stretch(False, slice(0, len(old)), slice(0, len(new)))]
        opcodes = Levenshtein.opcodes(old, new, score_hint=distance)
    runs = (
        (same, list(run)) for same, run in groupby(opcodes.as_list(), lambda opcode: opcode[0] == "equal")
    )
    return [Stretch(same, slice(run[0][1], run[-1][2]), slice(run[0][3], run[-1][4])) for same, run in runs]


def _line_pieces(before: str, after: str) -> Iterator[tuple[Op, str]]:
    for same, old, new in _aligned(_LINE.findall(before), _LINE.findall(after)):
        if same:
            yield "same", old
        else:
            for pair in _in_step(old, new):
                yield from _word_pieces(*pair)


def _in_step(before: str, after: str) -> Iterable[tuple[str, str]]:
    """A long run in which every line changed, as after a rename, is compared a line at a time."""
    old, new = _LINE.findall(before), _LINE.findall(after)
    return zip(old, new, strict=True) if len(old) == len(new) > _LONG_RUN_LINES else [(before, after)]


def _word_pieces(before: str, after: str) -> Iterator[tuple[Op, str]]:
    for same, old, new in _aligned(_tokens(before), _tokens(after)):
        if same:
            yield "same", old
        else:
            yield "remove", old
            yield "add", new


def _tokens(text: str) -> list[str]:
    return _ASCII_TOKEN.findall(text) if text.isascii() else unicode_pattern(_TOKEN).findall(text)


def _aligned(before: list[str], after: list[str]) -> Iterator[tuple[bool, str, str]]:
    """A lone space or blank line between two changes joins them, so that a rewritten phrase reads as one."""
    found = stretches(before, after)
    parts = []
    for index, stretch in enumerate(found):
        old, new = "".join(before[stretch.before]), "".join(after[stretch.after])
        parts.append((stretch.same and not (old.isspace() and 0 < index < len(found) - 1), old, new))
    for same, run in groupby(parts, lambda part: part[0]):
        _, olds, news = zip(*run, strict=True)
        yield same, "".join(olds), "".join(news)


def _joined(pieces: Iterator[tuple[Op, str]]) -> Hunk:
    runs = groupby((piece for piece in pieces if piece[1]), lambda piece: piece[0])
    return [Piece(op=op, text="".join(text for _, text in run)) for op, run in runs]


def _context_after(text: str, change: str) -> str:
    lines = _LINE.findall(text[:CONTEXT_CHARS])
    near = "".join(lines[: CONTEXT_LINES + (not change.endswith(("\n", "\r")))])
    return "".join(_tokens(near)[:-1]) if len(near) == CONTEXT_CHARS < len(text) else near


def _context_before(text: str) -> str:
    lines = _LINE.findall(text[-CONTEXT_CHARS:])
    near = "".join(lines[-CONTEXT_LINES - (not text.endswith(("\n", "\r"))) :])
    return "".join(_tokens(near)[1:]) if len(near) == CONTEXT_CHARS < len(text) else near

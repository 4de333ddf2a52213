"""Fitting one document's difference into an answer, without ever hiding a part of what changed.

Thousands of small edits make hunks far larger than the text. So the whole texts go first, and if the hunks
alone are still too large, they are sent in parts.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple, TypeVar

from copydesk.changes.diff import Hunk, Piece
from copydesk.errors import NotFound
from copydesk.wire import MAX_ANSWER_BYTES, dumps
from copydesk.writes.differences import (
    BodyDifference,
    ContentDifference,
    DocumentDifference,
    FieldDifference,
    FieldHunks,
)

_SHORT_VALUE_BYTES = 4_000
_MAX_PIECE_CHARS = 100_000
# The rest of an answer is for the flags, which every part repeats.
_PART_BYTES = MAX_ANSWER_BYTES - 500_000
# The keys and brackets around a piece, were it the only one of its field.
_AROUND_A_PIECE = 70

AnyDifference = TypeVar("AnyDifference", bound=ContentDifference)


class _Placed(NamedTuple):
    """One piece of one hunk. `field` is None for the body."""

    in_draft: bool
    field: str | None
    hunk: int
    piece: Piece


def within(difference: DocumentDifference, room: int) -> DocumentDifference | None:
    """The whole difference in at most `room` bytes, or None if it cannot be made that small."""
    if difference.sent_bytes() <= room:
        return difference
    smaller = by_hunks_alone(difference)
    return smaller if smaller.sent_bytes() <= room else None


def by_hunks_alone(difference: DocumentDifference) -> DocumentDifference:
    """Without the whole texts of the body and of long values."""
    draft = _without_texts(difference.draft) if difference.draft else None
    return _without_texts(difference).model_copy(update={"draft": draft})


def part_of(difference: DocumentDifference, part: int) -> tuple[DocumentDifference, int | None]:
    """One part of a difference, and the number of the next if there is one."""
    parts = _in_parts(difference)
    if part >= len(parts):
        raise NotFound(f"This difference has no part {part}. Its last is {len(parts) - 1}.")
    is_last = part == len(parts) - 1
    return parts[part], None if is_last else part + 1


def _in_parts(difference: DocumentDifference) -> list[DocumentDifference]:
    """As few answers as hold it all: nearly always one."""
    whole = within(difference, MAX_ANSWER_BYTES)
    if whole:
        return [whole]
    parts: list[list[_Placed]] = [[]]
    room = _PART_BYTES
    for placed in _pieces(difference):
        size = _sent_bytes(placed)
        if size > room:
            parts.append([])
            room = _PART_BYTES
        parts[-1].append(placed)
        room -= size
    return [_part_of(difference, part) for part in parts]


def _without_texts(difference: AnyDifference) -> AnyDifference:
    fields: list[FieldDifference | FieldHunks] = []
    for field in difference.fields:
        is_short = field.sent_bytes() <= _SHORT_VALUE_BYTES
        fields.append(field if is_short else FieldHunks(name=field.name, hunks=field.hunks))
    body = BodyDifference(hunks=difference.body.hunks) if difference.body else None
    return difference.model_copy(update={"fields": fields, "body": body})


def _pieces(difference: DocumentDifference) -> Iterator[_Placed]:
    yield from _pieces_of_side(difference, in_draft=False)
    if difference.draft:
        yield from _pieces_of_side(difference.draft, in_draft=True)


def _pieces_of_side(side: ContentDifference, in_draft: bool) -> Iterator[_Placed]:
    hunks_by_field: dict[str | None, list[Hunk]] = {field.name: field.hunks for field in side.fields}
    if side.body:
        hunks_by_field[None] = side.body.hunks
    for field, hunks in hunks_by_field.items():
        for number, hunk in enumerate(hunks):
            for piece in _shortened(hunk):
                yield _Placed(in_draft, field, number, piece)


def _shortened(hunk: Hunk) -> Iterator[Piece]:
    for piece in hunk:
        text = piece["text"]
        for start in range(0, len(text), _MAX_PIECE_CHARS):
            yield Piece(op=piece["op"], text=text[start : start + _MAX_PIECE_CHARS])


def _sent_bytes(placed: _Placed) -> int:
    escaped_twice = dumps(dumps([placed.field, placed.piece["text"]]))
    return len(escaped_twice.encode()) + _AROUND_A_PIECE


def _part_of(difference: DocumentDifference, pieces: list[_Placed]) -> DocumentDifference:
    main = _assembled([each for each in pieces if not each.in_draft])
    in_draft = [each for each in pieces if each.in_draft]
    draft = _assembled(in_draft) if in_draft else None
    return difference.model_copy(
        update={"fields": main.fields, "body": main.body, "draft": draft, "cut": True}
    )


def _assembled(pieces: list[_Placed]) -> ContentDifference:
    fields: list[FieldDifference | FieldHunks] = []
    body = None
    for field, of_field in groupby(pieces, key=lambda each: each.field):
        hunks = []
        for _, of_hunk in groupby(of_field, key=lambda each: each.hunk):
            hunks.append([each.piece for each in of_hunk])
        if field is None:
            body = BodyDifference(hunks=hunks)
        else:
            fields.append(FieldHunks(name=field, hunks=hunks))
    return ContentDifference(fields=fields, body=body)

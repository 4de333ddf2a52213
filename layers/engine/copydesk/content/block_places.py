"""Finds where in a document a new block goes."""

from collections.abc import Sequence
from typing import NamedTuple

from copydesk.content.document import Document
from copydesk.content.fields import Field
from copydesk.content.values import Slot, slots
from copydesk.errors import Invalid
from copydesk.wire import Json


class BlockPlace(NamedTuple):
    """The path of a blocks field, and the position in it that a new block takes."""

    path: str
    position: int


def place_for_block(
    document: Document, fields: Sequence[Field], block_type: str, after: str | None
) -> BlockPlace:
    """The place after the block named `after`, or at the end, in an open field that takes `block_type`."""
    candidates = _slots_that_take(document, fields, block_type)
    holding_it = [slot for slot in candidates if after in _of_each_block(slot, "id")]
    slot = (holding_it or candidates)[0]
    if not isinstance(slot.value, list | None):
        raise Invalid(f"{slot.path} holds something other than blocks. A person must repair it first.")
    return BlockPlace(slot.path, _position_after(slot, after))


def _slots_that_take(document: Document, fields: Sequence[Field], block_type: str) -> list[Slot]:
    takers = []
    known_types: list[str] = []
    for slot in slots(fields, document.content.fields):
        if slot.field.blocks and slot.editable:
            known_types += slot.field.blocks
            if block_type in slot.field.blocks:
                takers.append(slot)
    if takers:
        return takers
    remedy = "It has no open blocks; give heading and content."
    if known_types:
        remedy = f"The types are {', '.join(dict.fromkeys(known_types))}."
    raise Invalid(f"{document.ref} cannot take a block of type {block_type}. {remedy}")


def _position_after(slot: Slot, after: str | None) -> int:
    """A block is named by its id, its index, or a type that only it has."""
    ids = _of_each_block(slot, "id")
    if not after:
        return len(ids)
    indexes = [str(index) for index in range(len(ids))]
    for names in (ids, indexes, _of_each_block(slot, "type")):
        if names.count(after) == 1:
            return names.index(after) + 1
    choices = ", ".join(map(str, ids)) or "it has none"
    raise Invalid(f"`after` must be the id of a block in {slot.path}: {choices}.")


def _of_each_block(slot: Slot, key: str) -> list[Json]:
    if not isinstance(slot.value, list):
        return []
    return [block.get(key) if isinstance(block, dict) else None for block in slot.value]

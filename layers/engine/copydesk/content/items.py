"""Matches each list item or block in new values to the old one that it continues, and gives blocks ids."""

import hashlib
import json
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import TypeAlias

from copydesk.content.fields import Field, field_named
from copydesk.content.values import copied, is_empty, joined_path, slots
from copydesk.wire import Json, JsonObject

# A removed item keeps its place until a write is over, so that every index in it means the same item.
REMOVED = object()
# The written paths of a save that sends all the fields.
EVERYTHING = ("",)


def aligned(fields: Sequence[Field], old: Json, new: Json, written: Collection[str], path: str = "") -> Json:
    """`old` with its open lists in the order of `new`, so that the two can be compared place by place.

    An item that was edited keeps its place. Only where a list or an item was written whole, as the paths in
    `written` say, is it a matter of evidence which old item a new one continues.
    """
    if not isinstance(old, dict):
        return old
    result = dict(old)
    for field in fields:
        if not field.editable or field.name not in old:
            continue
        place = joined_path(path, field.name)
        before = old[field.name]
        after = new.get(field.name) if isinstance(new, dict) else None
        written_inside = (place,) if path in written else written
        if field.type == "group":
            result[field.name] = aligned(field.fields or (), before, after, written_inside, place)
        elif field.repeats and isinstance(before, list) and isinstance(after, list):
            result[field.name] = list(_aligned_items(field, before, after, written_inside, place))
    return result


def _aligned_items(
    field: Field, old: list[Json], new: list[Json], written: Collection[str], path: str
) -> Iterator[Json]:
    def is_written_whole(index: int) -> bool:
        return path in written or f"{path}.{index}" in written

    def only_those_written_whole(items: list[Json]) -> list[Json]:
        return [swept(item) if is_written_whole(index) else None for index, item in enumerate(items)]

    matches = counterparts(field, only_those_written_whole(old), only_those_written_whole(new))
    for index, item in enumerate(new):
        if item is REMOVED:
            continue
        place = f"{path}.{index}"
        fields = field.item_fields(item) or ()
        if is_written_whole(index):
            yield aligned(fields, matches[index], item, (place,), place)
        elif index < len(old):
            yield aligned(fields, old[index], item, written, place)
        else:
            yield {}


def counterparts(field: Field, old: Json, new: list[Json]) -> list[JsonObject]:
    """For each new item, the old one that it continues, or {}. The surest evidence is used first."""
    unmatched_old = _objects_by_index(old)
    unmatched_new = _objects_by_index(new)
    found: list[JsonObject] = [{} for _ in new]
    for clue in _CLUES:
        waiting: dict[str | None, deque[int]] = defaultdict(deque)
        for index, item in unmatched_old.items():
            if mark := _mark(clue, field, index, item):
                waiting[mark].append(index)
        for index, item in list(unmatched_new.items()):
            if candidates := waiting[_mark(clue, field, index, item)]:
                found[index] = unmatched_old.pop(candidates.popleft())
                del unmatched_new[index]
    return found


def swept(value: Json) -> Json:
    """`value` without the items that are marked as removed."""
    if isinstance(value, dict):
        return {key: swept(child) for key, child in value.items()}
    if isinstance(value, list):
        return [swept(item) for item in value if item is not REMOVED]
    return value


def with_orphans_kept(fields: Sequence[Field], old: Json, new: Json) -> Json:
    """`new`, with the old values that the schema does not name.

    A form cannot send those, so each stays until it is set to null.
    """
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    kept = {}
    for key in new | old:
        field = field_named(fields, key)
        if field is None:
            value = new.get(key, old.get(key))
            if value is not None or key not in old:
                kept[key] = value
        elif key in new:
            kept[key] = _with_orphans_kept_inside(field, old.get(key), new[key])
    return kept


def _with_orphans_kept_inside(field: Field, old: Json, new: Json) -> Json:
    if field.type == "group":
        return with_orphans_kept(field.fields or (), old, new)
    if field.repeats and isinstance(new, list):
        pairs = zip(counterparts(field, old, new), new, strict=True)
        return [with_orphans_kept(field.item_fields(item) or (), before, item) for before, item in pairs]
    return new


def with_block_ids(fields: Sequence[Field], values: JsonObject, seed: str) -> JsonObject:
    """A copy in which each block has an id of its own.

    Ids come from `seed` and not from chance, since confirming must arrive at the bytes that were proposed.
    """
    result: JsonObject = copied(values)
    for slot in slots(fields, result):
        if slot.field.blocks:
            _give_ids(slot.value, f"{seed}/{slot.path}")
    return result


def _give_ids(blocks: Json, seed: str) -> None:
    taken: set[str] = set()
    for index, block in _objects_by_index(blocks).items():
        given = block.get("id")
        if not isinstance(given, str) or not given or given in taken:
            block["id"] = hashlib.sha256(f"{seed}/{index}".encode()).hexdigest()[:10]
        taken.add(block["id"])


def _objects_by_index(items: Json) -> dict[int, JsonObject]:
    if not isinstance(items, list):
        return {}
    return {index: item for index, item in enumerate(items) if isinstance(item, dict)}


# Two items match where a clue gives the same for both. An empty result is no evidence.
_Clue: TypeAlias = Callable[[Field, int, JsonObject], Json]


def _whole_item(field: Field, index: int, item: JsonObject) -> Json:
    return item


def _block_id(field: Field, index: int, item: JsonObject) -> Json:
    return item.get("id") if field.blocks else None


def _closed_values_in_place(field: Field, index: int, item: JsonObject) -> Json:
    closed = _closed_values(field, index, item)
    return [index, closed] if closed else None


def _open_values(field: Field, index: int, item: JsonObject) -> Json:
    return _leaves(field, item, editable=True)


def _closed_values(field: Field, index: int, item: JsonObject) -> Json:
    return _leaves(field, item, editable=False)


def _place(field: Field, index: int, item: JsonObject) -> Json:
    return [index]


_CLUES = (_whole_item, _block_id, _closed_values_in_place, _open_values, _closed_values, _place)


def _leaves(field: Field, item: JsonObject, *, editable: bool) -> JsonObject:
    leaves = {}
    for slot in slots(field.item_fields(item) or (), item):
        if slot.field.is_leaf and slot.editable == editable and not is_empty(slot.value):
            leaves[slot.path] = slot.value
    return leaves


def _mark(clue: _Clue, field: Field, index: int, item: JsonObject) -> str | None:
    """The clue's evidence as a key. It holds a block's type, so no block continues one of another type."""
    evidence = clue(field, index, item)
    if not evidence:
        return None
    block_type = item.get("type") if field.blocks else None
    return json.dumps([block_type, evidence], sort_keys=True)

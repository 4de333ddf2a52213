"""Walks and compares a document's values, with or without the field tree that describes them."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from copydesk.content.document import Content
from copydesk.content.fields import Field
from copydesk.wire import Json, JsonObject, same

# The path of a block's id or type, which is structure and not text.
BLOCK_KEY = re.compile(r"\.\d+\.(?:id|type)$")
_BLANK_HTML = re.compile(r"(?:\s|&nbsp;|</?(?:p|div|br)\s*/?>)*+")
_INDEX = re.compile(r"\.\d+(?=\.|$)")
# No list is this long, and Python refuses to read a very long number.
_MAX_INDEX_DIGITS = 8


class Slot(NamedTuple):
    """A field at one place in a document. `editable` takes its containers into account."""

    path: str
    field: Field
    value: Json
    editable: bool


class Difference(NamedTuple):
    """The value at one path, before and after a change. None means that there is no value."""

    path: str
    before: Json
    after: Json


def is_empty(value: Json) -> bool:
    """`false` and `0` are values. Blank text, an empty paragraph and a container of nothing are not."""
    if isinstance(value, str):
        return _BLANK_HTML.fullmatch(value) is not None
    if isinstance(value, dict):
        return all(map(is_empty, value.values()))
    return value is None or value == []


def slots(
    fields: Sequence[Field], values: JsonObject, prefix: str = "", editable: bool = True
) -> Iterator[Slot]:
    """Every field of the tree, set or not, with containers before their children."""
    for field in fields:
        slot = Slot(prefix + field.name, field, values.get(field.name), editable and field.editable)
        yield slot
        for path, item in _children(slot):
            yield from slots(field.item_fields(item) or (), item, f"{path}.", slot.editable)


def _children(slot: Slot) -> list[tuple[str, Json]]:
    if slot.field.repeats and isinstance(slot.value, list):
        return [(f"{slot.path}.{index}", item) for index, item in enumerate(slot.value)]
    if slot.field.type == "group":
        return [(slot.path, slot.value)]
    return []


def mapped(fields: Sequence[Field], values: JsonObject, convert: Callable[[Slot], Json]) -> JsonObject:
    """A copy in which each leaf that is set has gone through `convert`."""
    copy: JsonObject = copied(values)
    for slot in slots(fields, values):
        if slot.value is not None and slot.field.is_leaf:
            parent, _, name = slot.path.rpartition(".")
            value_at(copy, parent)[name] = convert(slot)
    return copy


def copied(value: Json, text: Callable[[str], str] = str) -> Json:
    """A deep copy, with `text` applied to each string value."""
    if isinstance(value, dict):
        return {key: copied(child, text) for key, child in value.items()}
    if isinstance(value, list):
        return [copied(child, text) for child in value]
    return text(value) if isinstance(value, str) else value


def joined_path(path: str, key: str | int) -> str:
    """The path of `key` inside `path`. The empty path is the whole of a document's fields."""
    return f"{path}.{key}" if path else str(key)


def value_at(values: Json, path: str) -> Json:
    """The value at a dotted path, or None where the path leads nowhere."""
    if not path:
        return values
    for key in path.split("."):
        values = _child(values, key)
    return values


def _child(parent: Json, key: str) -> Json:
    if isinstance(parent, dict):
        return parent.get(key)
    is_index = key.isdecimal() and len(key) <= _MAX_INDEX_DIGITS
    if isinstance(parent, list) and is_index and int(key) < len(parent):
        return parent[int(key)]
    return None


def leaves(value: Json, path: str = "") -> Iterator[tuple[str, Json]]:
    """Each value that is not an object or a list, with its path."""
    if isinstance(value, dict):
        for key, child in value.items():
            yield from leaves(child, joined_path(path, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from leaves(item, joined_path(path, index))
    else:
        yield path, value


def without_indexes(path: str) -> str:
    """A path that is the same wherever its item moves in a list."""
    return _INDEX.sub("", path)


def texts(value: Json) -> Iterator[str]:
    return (leaf for _, leaf in leaves(value) if isinstance(leaf, str))


def differences(before: Json, after: Json, path: str = "") -> Iterator[Difference]:
    """The smallest parts that differ. Items that moved, came or went make their list differ as a whole."""
    if same(before, after):
        return
    if _are_groups(before, after) and (before or after):
        old = before or {}
        new = after or {}
        for key in old | new:
            yield from differences(old.get(key), new.get(key), joined_path(path, key))
    elif _are_edited_in_place(before, after):
        for index, (old, new) in enumerate(zip_longest(before, after)):
            yield from differences(old, new, joined_path(path, index))
    else:
        yield Difference(path, before, after)


def content_differences(before: Content, after: Content) -> list[Difference]:
    """How the fields and the Schema.org properties differ. The body is compared as text, elsewhere."""
    old_properties = before.seo.get("properties") or {}
    new_properties = after.seo.get("properties") or {}
    return [
        *differences(before.fields, after.fields),
        *differences(before.seo.get("type"), after.seo.get("type"), "seo.type"),
        *differences(old_properties, new_properties, "seo"),
    ]


def changed_paths(before: Content, after: Content) -> tuple[str, ...]:
    paths = [difference.path for difference in content_differences(before, after)]
    if before.body != after.body:
        paths.append("body")
    return tuple(paths)


def _are_groups(before: Json, after: Json) -> bool:
    return isinstance(before, dict | None) and isinstance(after, dict | None)


def _are_edited_in_place(before: Json, after: Json) -> bool:
    """Whether both are lists of items, and each old item is still at its index. More may follow."""
    if not (isinstance(before, list) and isinstance(after, list)):
        return False
    if not 0 < len(before) <= len(after):
        return False
    if not all(isinstance(item, dict) for item in before + after):
        return False
    for old, new in zip(before, after, strict=False):
        if old.get("id") != new.get("id"):
            return False
        has_moved = old != new and (new in before or old in after)
        if has_moved:
            return False
    return True

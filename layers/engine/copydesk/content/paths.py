"""Writes values at dotted paths, such as `faq.2.question`."""

from collections.abc import Sequence
from typing import NamedTuple

from copydesk.content.fields import Field, field_named
from copydesk.content.items import REMOVED, aligned, swept
from copydesk.content.values import copied, value_at
from copydesk.errors import Fault
from copydesk.wire import Json, JsonObject, same


class PathsSet(NamedTuple):
    """The values after some writes.

    `before` is the old values, aligned with the new ones. `rejected` are the paths that lead nowhere.
    """

    values: JsonObject
    before: JsonObject
    rejected: list[Fault]


class _NoSuchPath(Exception):
    """A path leads nowhere. The message tells the model what it can write instead."""


def with_paths_set(fields: Sequence[Field], values: JsonObject, writes: JsonObject) -> PathsSet:
    """Each write is applied in turn, to a copy. None removes a value."""
    draft = copied(values)
    written = set()
    rejected = []
    for path, value in writes.items():
        try:
            draft = _set_in_group(fields, draft, path.split("."), copied(value))
            written.add(path)
        except _NoSuchPath as error:
            repeats_what_is_stored = value is not None and same(value_at(draft, path), value)
            if not repeats_what_is_stored:
                rejected.append(Fault(path, str(error)))
    return PathsSet(swept(draft), aligned(fields, values, draft, written), rejected)


def not_a_field(fields: Sequence[Field]) -> str:
    names = ", ".join(field.name for field in fields)
    return f"is not a field; leave it out. The fields here are: {names or 'none'}"


def _set_in_group(fields: Sequence[Field], group: Json, path: list[str], value: Json) -> JsonObject:
    name, *rest = path
    field = field_named(fields, name)
    if field is None:
        raise _NoSuchPath(not_a_field(fields))
    result = dict(group) if isinstance(group, dict) else {}
    child = value
    if rest:
        child = _set_inside(field, result.get(name), rest, value)
    # Removing a part of something that is not there must not create it.
    removes_nothing = value is None and name not in result
    if child is None or removes_nothing:
        result.pop(name, None)
    else:
        result[name] = child
    return result


def _set_inside(field: Field, current: Json, path: list[str], value: Json) -> Json:
    if field.type == "group":
        return _set_in_group(field.fields or (), current, path, value)
    if not field.repeats and field.type != "stringlist":
        raise _NoSuchPath(f"{field.name} is a {field.type} field and has no parts; write it whole")
    items = list(current) if isinstance(current, list) else []
    position, *rest = path
    # A value may also go one past the end, but there is nothing there to remove.
    places = len(items) if value is None else len(items) + 1
    if position not in map(str, range(places)):
        raise _NoSuchPath(f"the indexes of {field.name} start at 0, and the next one, {len(items)}, appends")
    index = int(position)
    if index == len(items):
        items.append(None)
    if rest:
        items[index] = _set_in_item(field, items[index], rest, value)
    else:
        items[index] = REMOVED if value is None else value
    return items


def _set_in_item(field: Field, item: Json, path: list[str], value: Json) -> JsonObject:
    if item is REMOVED:
        raise _NoSuchPath("is inside an item that this write removes")
    if field.blocks and item is None and path == ["type"]:
        return {"type": value}
    fields = field.item_fields(item or {})
    if fields is not None:
        return _set_in_group(fields, item, path, value)
    if field.blocks:
        raise _NoSuchPath(f"a new block needs its `type` first, one of: {', '.join(field.blocks)}")
    raise _NoSuchPath("has no parts")

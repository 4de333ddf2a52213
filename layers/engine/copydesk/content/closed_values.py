"""Undoes what the assistant wrote to closed and unknown fields, and says which paths those were."""

from collections.abc import Sequence

from copydesk.content.fields import BLOCK_KEYS, Field, field_named
from copydesk.content.paths import not_a_field
from copydesk.content.values import differences, is_empty, value_at
from copydesk.errors import Fault
from copydesk.wire import Json, JsonObject, same

_CLOSED = "is closed to the assistant and stays as it is; a person can change it in the editor"
# Stands for a new item of which everything was rejected.
_DROPPED = object()


def guarded(fields: Sequence[Field], old: JsonObject, new: JsonObject) -> tuple[JsonObject, list[Fault]]:
    """`new` without its changes to closed and unknown values, and the paths of those changes.

    `old` is aligned with `new`, so a closed value moves or goes with its list item or block.
    """
    restorer = _Restorer()
    allowed = restorer.group(fields, old, new, "")
    return allowed, restorer.rejected


class _Restorer:
    """Walks old and new values together. Each method returns what may be stored at its place."""

    def __init__(self) -> None:
        self.rejected: list[Fault] = []

    def group(self, fields: Sequence[Field], old: JsonObject, new: JsonObject, prefix: str) -> JsonObject:
        allowed = {}
        for key in new | old:
            value = old.get(key)
            if not same(value, new.get(key)):
                if field := field_named(fields, key):
                    value = self._value(field, value, new.get(key), prefix + key)
                elif key in new:
                    self.rejected.append(Fault(prefix + key, not_a_field(fields)))
            was_null = key in old and old[key] is None
            if value is not None or was_null:
                allowed[key] = value
        return allowed

    def _value(self, field: Field, old: Json, new: Json, path: str) -> Json:
        if not field.editable:
            self._reject_changes(old, new, path)
            return old
        if field.type == "group" and isinstance(new, dict | None):
            group = self.group(field.fields or (), _as_object(old), new or {}, f"{path}.")
            return group or None
        if field.repeats and isinstance(new, list):
            return self._items(field, old, new, path)
        # A leaf, or something of the wrong shape, for which validation refuses the whole write.
        return new

    def _reject_changes(self, old: Json, new: Json, path: str) -> None:
        for difference in differences(old, new, path):
            stays_empty = is_empty(difference.before) and is_empty(difference.after)
            if not stays_empty:
                self.rejected.append(Fault(difference.path, _CLOSED))

    def _items(self, field: Field, old: Json, new: list[Json], path: str) -> list[Json]:
        items = []
        for index, wanted in enumerate(new):
            before = _as_object(value_at(old, str(index)))
            item = self._item(field, before, wanted, f"{path}.{index}.")
            if item is not _DROPPED:
                items.append(item)
        return items

    def _item(self, field: Field, old: JsonObject, new: Json, prefix: str) -> Json:
        fields = field.item_fields(new)
        if fields is None:
            return new
        if field.blocks:
            values = self.group(fields, _without_block_keys(old), _without_block_keys(new), prefix)
            return _block_identity(old, new) | values
        item = self.group(fields, old, new, prefix)
        if new and not old and not item:
            return _DROPPED
        return item


def _block_identity(old: JsonObject, new: JsonObject) -> JsonObject:
    """A block keeps its type and id. A new one is given an id later."""
    identity = {key: old[key] for key in BLOCK_KEYS if key in old}
    return identity or {"type": new["type"]}


def _without_block_keys(block: JsonObject) -> JsonObject:
    return {key: value for key, value in block.items() if key not in BLOCK_KEYS}


def _as_object(value: Json) -> JsonObject:
    return value if isinstance(value, dict) else {}

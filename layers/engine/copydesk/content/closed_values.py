"""Closed by default: whatever the assistant wrote, each closed value ends up as it was."""

from collections.abc import Sequence

from copydesk.content.fields import BLOCK_KEYS, Field, field_named
from copydesk.content.paths import not_a_field
from copydesk.content.values import differences, is_empty, value_at
from copydesk.errors import Fault
from copydesk.wire import Json, JsonObject, same

_CLOSED = "is closed to the assistant and stays as it is; a person can change it in the editor"
# A new item of which everything was rejected.
_DROPPED = object()


def guarded(fields: Sequence[Field], old: JsonObject, new: JsonObject) -> tuple[JsonObject, list[Fault]]:
    """`new` without its changes to closed and unknown values, and the paths of those changes.

    `old` is aligned with `new`, so a closed value moves or goes with its list item or block.
    """
    guard = _Guard()
    return guard.group(fields, old, new, ""), guard.rejected


class _Guard:
    def __init__(self) -> None:
        self.rejected: list[Fault] = []

    def group(self, fields: Sequence[Field], old: JsonObject, new: JsonObject, prefix: str) -> JsonObject:
        allowed = {}
        for key in new | old:
            field, before, wanted = field_named(fields, key), old.get(key), new.get(key)
            if field and not same(before, wanted):
                value = self._value(field, before, wanted, prefix + key)
            else:
                value = before
                if key in new and not same(before, wanted):
                    self.rejected.append(Fault(prefix + key, not_a_field(fields)))
            if value is not None or (key in old and before is None):
                allowed[key] = value
        return allowed

    def _value(self, field: Field, old: Json, new: Json, path: str) -> Json:
        if not field.editable:
            changes = (
                each
                for each in differences(old, new, path)
                if not (is_empty(each.before) and is_empty(each.after))
            )
            self.rejected += (Fault(each.path, _CLOSED) for each in changes)
            return old
        if field.type == "group" and (new is None or isinstance(new, dict)):
            group = self.group(
                field.fields or (), old if isinstance(old, dict) else {}, new or {}, f"{path}."
            )
            return group or None
        if field.repeats and isinstance(new, list):
            items = (
                self._item(field, value_at(old, str(at)), item, f"{path}.{at}.")
                for at, item in enumerate(new)
            )
            return [item for item in items if item is not _DROPPED]
        # A leaf, or something of the wrong shape, for which validation refuses the whole write.
        return new

    def _item(self, field: Field, was: Json, new: Json, prefix: str) -> Json:
        fields = field.item_fields(new)
        if fields is None:
            return new
        old, own = was if isinstance(was, dict) else {}, BLOCK_KEYS if field.blocks else ()
        # A block keeps its id, and a new one is given an id later.
        identity = {key: old[key] for key in own if key in old} or {key: new[key] for key in own[:1]}
        before, wanted = ({key: side[key] for key in side if key not in own} for side in (old, new))
        item = identity | self.group(fields, before, wanted, prefix)
        return item if item or old or not new else _DROPPED

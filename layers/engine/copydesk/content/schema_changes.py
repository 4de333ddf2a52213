"""What a change to a collection's fields means for the values that its documents already hold."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from copydesk.content.conversion import converted
from copydesk.content.fields import Collection, Field, field_named
from copydesk.content.values import copied, is_empty
from copydesk.errors import Invalid
from copydesk.wire import JsonObject
from copydesk.wording import counted

FieldAction: TypeAlias = Literal["rename", "retype", "remove", "remove_block", "remove_option", "require"]


class Container(NamedTuple):
    """A group, a list or one type of block on the way to a nested field, as the old schema has it."""

    name: str
    repeats: bool
    block_type: str | None = None

    @property
    def prefix(self) -> str:
        if self.repeats:
            return f"{self.name}.{self.block_type or '*'}."
        return f"{self.name}."

    def objects_in(self, parent: JsonObject) -> list[JsonObject]:
        """The group's value or the items, as far as they have the right shape."""
        value = parent.get(self.name)
        if not self.repeats:
            return [value] if isinstance(value, dict) else []
        if not isinstance(value, list):
            return []
        items = [item for item in value if isinstance(item, dict)]
        if self.block_type is None:
            return items
        return [item for item in items if item.get("type") == self.block_type]


@dataclass(frozen=True)
class FieldChange:
    """One thing that a new schema does to one field. A field that is renamed and retyped has two.

    A removed field is its own `new`, and an added one its own `old`. `choice` is the removed block type or
    option.
    """

    action: FieldAction
    old: Field
    new: Field
    containers: tuple[Container, ...] = ()
    choice: str | None = None

    @property
    def path(self) -> str:
        """The field's path in the old schema, such as `faq.*.question`."""
        return _prefix(self.containers) + self.old.name

    def touches(self, values: JsonObject) -> bool:
        """Whether this affects the document that has these values, as stored under the old schema."""
        return any(self._touches_object(each) for each in _objects_at(self.containers, values))

    def sentence(self, documents: int) -> str:
        """Tells an admin what will become of the values in the documents that this touches."""
        where = f"in {counted(documents, 'document')}"
        mend = "before its document can be published again"
        match self.action:
            case "rename":
                return f"{self.path} is renamed to {self.new.name}. Its values {where} move to the new name."
            case "retype":
                return (
                    f"{self.path} changes from {_type_of(self.old)} to {_type_of(self.new)}, and has values "
                    f"{where}. Each is converted if it has to be and nothing is lost. "
                    f"One that does not fit stays as it is, and must be corrected {mend}."
                )
            case "remove":
                return (
                    f"{self.path} is removed. Its values {where} stay stored, "
                    "but cannot be edited unless the field is added again."
                )
            case "remove_block":
                return (
                    f"The block type {self.choice} is removed from {self.path}. Those blocks {where} stay "
                    "stored, but cannot be edited unless the type is added again."
                )
            case "remove_option":
                return (
                    f"The option “{self.choice}” is removed from {self.path}, and is chosen {where}. "
                    f"Each such value stays as it is, and must be changed {mend}."
                )
            case "require":
                return f"{self.path} becomes required, and is empty {where}. It must be filled in {mend}."

    def _touches_object(self, parent: JsonObject) -> bool:
        value = parent.get(self.old.name)
        match self.action:
            case "rename":
                return self.old.name in parent
            case "retype":
                return not is_empty(value) or converted(value, self.new) is not value
            case "remove":
                return not is_empty(value)
            case "remove_block":
                return bool(Container(self.old.name, True, self.choice).objects_in(parent))
            case "remove_option":
                return bool(value == self.choice)
            case "require":
                is_in_group = bool(self.containers) and not self.containers[-1].repeats
                # A group that is left wholly empty requires nothing.
                return is_empty(value) and not (is_in_group and is_empty(parent))


def field_changes(old: Collection, new: Collection, renames: Mapping[str, str]) -> list[FieldChange]:
    """Each change from `old` to `new` that may affect stored values.

    `renames` maps a field's old path to its new name. Without it, a rename looks like a removal.
    """
    unused = dict(renames)
    changes = list(_changes_among(old.fields, new.fields, (), unused))
    if unused:
        raise Invalid(f"{next(iter(unused))} cannot be renamed: it is not a field that {old.name} keeps.")
    return changes


def carried(values: JsonObject, changes: Sequence[FieldChange]) -> JsonObject:
    """A copy of `values` for the new schema, with renamed values moved and retyped ones converted."""
    result: JsonObject = copied(values)
    by_place: dict[tuple[Container, ...], list[FieldChange]] = defaultdict(list)
    for change in changes:
        by_place[change.containers].append(change)
    # The deepest go first, while the way to them still has its old names and shapes.
    for containers in sorted(by_place, key=len, reverse=True):
        for parent in _objects_at(containers, result):
            _convert_values(parent, by_place[containers])
            _move_values(parent, by_place[containers])
    return result


def _changes_among(
    old_fields: Sequence[Field],
    new_fields: Sequence[Field],
    containers: tuple[Container, ...],
    renames: dict[str, str],
) -> Iterator[FieldChange]:
    """The changes at one level of the tree and below it. Each rename that is used leaves `renames`."""
    renamed_from: dict[str, str] = {}
    continued = set()
    for old in old_fields:
        path = _prefix(containers) + old.name
        is_named = path in renames
        name = renames.pop(path, old.name)
        new = field_named(new_fields, name)
        if new is None:
            if is_named:
                raise Invalid(f"{path} cannot be renamed to {name}: the new schema has no such field there.")
            yield FieldChange("remove", old, old, containers)
            continue
        if name != old.name:
            if name in renamed_from:
                raise Invalid(f"{renamed_from[name]} and {path} cannot both be renamed to {name}.")
            renamed_from[name] = path
            yield FieldChange("rename", old, new, containers)
        continued.add(name)
        yield from _changes_of_field(old, new, containers)
        yield from _changes_inside(old, new, containers, renames)
    for new in new_fields:
        if new.required and new.name not in continued:
            yield FieldChange("require", new, new, containers)


def _changes_of_field(old: Field, new: Field, containers: tuple[Container, ...]) -> Iterator[FieldChange]:
    if _type_of(old) != _type_of(new):
        yield FieldChange("retype", old, new, containers)
    else:
        for option in old.options or ():
            if option not in (new.options or ()):
                yield FieldChange("remove_option", old, new, containers, option)
        for block_type in old.blocks or {}:
            if block_type not in (new.blocks or {}):
                yield FieldChange("remove_block", old, new, containers, block_type)
    if new.required and not old.required:
        yield FieldChange("require", old, new, containers)


def _changes_inside(
    old: Field, new: Field, containers: tuple[Container, ...], renames: dict[str, str]
) -> Iterator[FieldChange]:
    if old.fields and new.fields:
        inside = (*containers, Container(old.name, old.repeats))
        yield from _changes_among(old.fields, new.fields, inside, renames)
    for block_type, old_fields in (old.blocks or {}).items():
        if new.blocks and block_type in new.blocks:
            inside = (*containers, Container(old.name, True, block_type))
            yield from _changes_among(old_fields, new.blocks[block_type], inside, renames)


def _convert_values(parent: JsonObject, changes: Sequence[FieldChange]) -> None:
    for change in changes:
        if change.action == "retype" and change.old.name in parent:
            parent[change.old.name] = converted(parent[change.old.name], change.new)


def _move_values(parent: JsonObject, changes: Sequence[FieldChange]) -> None:
    """All at once, so that two fields can swap names."""
    renames = {change.old.name: change for change in changes if change.action == "rename"}
    new_names = {name: change.new.name for name, change in renames.items()}
    moved: JsonObject = {}
    for key, value in parent.items():
        name = new_names.get(key, key)
        if is_empty(moved.get(name)):
            moved[name] = value
        elif not is_empty(value):
            path = next(change.path for change in renames.values() if change.new.name == name)
            raise Invalid(
                f"{path} cannot be renamed to {name}, since a value is already stored under that name. "
                "Choose another name, or clear one of the two values first."
            )
    parent.clear()
    parent.update(moved)


def _objects_at(containers: Sequence[Container], values: JsonObject) -> list[JsonObject]:
    """Each object in a document that holds the fields inside these containers."""
    objects = [values]
    for container in containers:
        parents = objects
        objects = []
        for parent in parents:
            objects += container.objects_in(parent)
    return objects


def _prefix(containers: Sequence[Container]) -> str:
    return "".join(container.prefix for container in containers)


def _type_of(field: Field) -> str:
    return f"reference to {field.collection}" if field.collection else field.type

"""Checks a document's values against its collection's field tree, the same for people and the assistant."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from pydantic_core import PydanticCustomError, SchemaValidator, ValidationError
from pydantic_core import core_schema as core

from copydesk.content.document import Content, clean_slug
from copydesk.content.fields import Collection, Field, FieldType
from copydesk.content.values import Slot, is_empty, slots, value_at, without_indexes
from copydesk.errors import Fault, Invalid
from copydesk.wire import Json, JsonObject, dumps


class Problem(NamedTuple):
    """One value that is not valid.

    `kind` is pydantic's error type, or one of `format`, `unknown_block` and `required`.
    """

    fault: Fault
    kind: str
    value: Json

    @property
    def identity(self) -> tuple[str, str, str]:
        """What stays the same in a later version that still has this problem, even if its item moved."""
        return without_indexes(self.fault.path), self.kind, dumps(self.value)


def problems(collection: Collection, content: Content, *, publishing: bool) -> Iterator[Problem]:
    yield from _errors(_collection_validator(collection.model_dump_json()), content.fields)
    yield from _errors(_SEO_VALIDATOR, {"seo": content.seo})
    for slot in slots(collection.fields, content.fields):
        is_missing = slot.field.required and is_empty(slot.value)
        # A draft may lack what the assistant cannot write, or it could never start one.
        is_due = slot.editable or publishing
        if is_missing and is_due and not _is_in_unused_group(slot, content.fields):
            yield Problem(Fault(slot.path, "is required"), "required", None)


def is_valid_value(field: Field, value: Json) -> bool:
    """Whether `field` can hold `value`, leaving aside what is required."""
    return _field_validator(field.model_dump_json()).isinstance_python(value, strict=True)


def _is_in_unused_group(slot: Slot, values: JsonObject) -> bool:
    """A group that is left wholly empty requires nothing. An empty item of a list does."""
    parent = slot.path.rpartition(".")[0]
    is_in_item = parent.rpartition(".")[2].isdigit()
    if not parent or is_in_item:
        return False
    return is_empty(value_at(values, parent))


def _errors(validator: SchemaValidator, values: JsonObject) -> Iterator[Problem]:
    try:
        validator.validate_python(values, strict=True)
    except ValidationError as invalid:
        for error in invalid.errors():
            yield Problem(Fault.from_pydantic(error), error["type"], error["input"])


# These two are cached by JSON, since a field tree holds dictionaries and cannot be hashed.
@lru_cache(maxsize=256)
def _collection_validator(collection_json: str) -> SchemaValidator:
    collection = Collection.model_validate_json(collection_json)
    return SchemaValidator(_group_schema(collection.fields))


@lru_cache(maxsize=256)
def _field_validator(field_json: str) -> SchemaValidator:
    field = Field.model_validate_json(field_json)
    return SchemaValidator(core.nullable_schema(_field_schema(field)))


def _field_schema(field: Field) -> core.CoreSchema:
    match field.type:
        case "group":
            return _group_schema(field.fields or ())
        case "list":
            return core.list_schema(_group_schema(field.fields or ()))
        case "blocks":
            return core.list_schema(_block_schema(field))
        case "select":
            return core.literal_schema([*(field.options or ()), ""])
        case _:
            return _PLAIN_SCHEMAS[field.type]


def _group_schema(fields: Sequence[Field], **own_keys: core.CoreSchema) -> core.CoreSchema:
    described = {field.name: _field_schema(field) for field in fields}
    return _object_schema(described | own_keys)


def _object_schema(parts: dict[str, core.CoreSchema]) -> core.CoreSchema:
    """An object with these keys and no others. Each may be missing or null."""
    keys = {}
    for name, schema in parts.items():
        keys[name] = core.typed_dict_field(core.nullable_schema(schema), required=False)
    return core.typed_dict_schema(keys, extra_behavior="forbid")


def _block_schema(field: Field) -> core.CoreSchema:
    validators = {}
    for block_type, fields in (field.blocks or {}).items():
        schema = _group_schema(fields, type=core.str_schema(), id=core.str_schema(max_length=100))
        validators[block_type] = SchemaValidator(schema)

    def validate(block: Json) -> Json:
        if field.item_fields(block) is None:
            kinds = ", ".join(validators)
            raise PydanticCustomError("unknown_block", "needs a `type`, one of: {kinds}", {"kinds": kinds})
        return validators[block["type"]].validate_python(block, strict=True)

    return core.no_info_plain_validator_function(validate)


def _text_like(example: str, accepts: Callable[[str], object]) -> core.CoreSchema:
    """Text that is empty or that `accepts` takes. It refuses by raising, or by returning nothing."""

    def validate(text: str) -> str:
        try:
            is_accepted = not text or bool(accepts(text))
        except (ValueError, Invalid):
            is_accepted = False
        if not is_accepted:
            raise PydanticCustomError("format", "must be {example}", {"example": example})
        return text

    return core.no_info_after_validator_function(validate, core.str_schema())


_ADDRESS = re.compile(
    r"""
    (?: (?: https? | mailto | tel ) :  # a scheme that is safe to follow,
      | (?! [^/?\#]* : )               # or none at all
    )
    [^\x00-\x1f<>]*                    # browsers drop control characters, so one could hide a scheme
    """,
    re.IGNORECASE | re.VERBOSE,
)
_IMAGE = _text_like("an image's path or http(s) address", _ADDRESS.fullmatch)


def _is_email_address(text: str) -> bool:
    """Looser than `markdown.addresses.EMAIL` on purpose: a person may enter an address in any script."""
    sides = text.split("@")
    return len(sides) == 2 and all(sides) and not any(map(str.isspace, text))


# A row for each type that does not depend on its field's own parts.
_PLAIN_SCHEMAS: dict[FieldType, core.CoreSchema] = {
    "text": core.str_schema(),
    "textarea": core.str_schema(),
    "richtext": core.str_schema(),
    "markdown": core.str_schema(),
    "stringlist": core.list_schema(core.str_schema()),
    "image": _IMAGE,
    "toggle": core.bool_schema(),
    "number": core.float_schema(allow_inf_nan=False),
    "date": _text_like("a date, such as 2026-03-16 or 2026-03-16T09:00:00Z", datetime.fromisoformat),
    "url": _text_like("a path, or an http(s), mailto or tel address", _ADDRESS.fullmatch),
    "email": _text_like("an e-mail address", _is_email_address),
    "tel": core.str_schema(),
    "avatar": _IMAGE,
    "seoPreview": core.any_schema(),
    "reference": _text_like("a document's slug", clean_slug),
    "json": core.any_schema(),
}

_SEO_SCHEMA = _object_schema(
    {"type": core.str_schema(pattern=r"^[A-Za-z0-9]{0,100}$"), "properties": core.dict_schema()}
)
_SEO_VALIDATOR = SchemaValidator(_object_schema({"seo": _SEO_SCHEMA}))

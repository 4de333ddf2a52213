"""JSON as it travels and as it is stored: camelCase outside, snake_case inside."""

import json
import math
import re
from collections.abc import Iterable
from typing import Any, TypeAlias, TypeVar

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

# For JSON whose shape is a user's or a vendor's. It is checked where it enters.
Json: TypeAlias = Any
JsonObject: TypeAlias = dict[str, Any]

MAX_NESTING = 64
# Each wrong value costs a validation error, and 5 MB holds millions of them.
MAX_VALUES = 100_000
TOO_DEEP = f"is nested more than {MAX_NESTING} deep"

# Lambda sends 6 MB at most. The rest is room for the keys around the content, and for headers.
MAX_ANSWER_BYTES = 5_500_000

_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False)
_SURROGATE = re.compile("[\ud800-\udfff]")


class Shape(BaseModel):
    """An immutable value with a JSON form. Unknown keys are refused, so that a typo is never ignored."""

    # Building validators on first use keeps the ones that a function never needs out of its cold start.
    model_config = ConfigDict(
        alias_generator=to_camel, validate_by_name=True, extra="forbid", frozen=True, defer_build=True
    )

    def to_json(self) -> JsonObject:
        return self.model_dump(mode="json", by_alias=True, exclude_none=True)


class Record(Shape):
    """A value that is stored. Unknown keys are ignored, since a later release may have added them."""

    model_config = ConfigDict(extra="ignore")


class Payload(Shape):
    """An answer of the API, or a part of one. None is sent as null, unless the field is `absent()`."""

    # So that a client which is generated from the description accepts keys that are added later.
    model_config = ConfigDict(extra="ignore")

    def to_json(self) -> JsonObject:
        return self.model_dump(mode="json", by_alias=True)

    def sent_bytes(self) -> int:
        """Its size in Lambda's envelope, which escapes each quotation mark and backslash once more."""
        text = self.model_dump_json(by_alias=True).encode()
        return len(text) + text.count(b'"') + text.count(b"\\")


AnyPayload = TypeVar("AnyPayload", bound=Payload)


def absent() -> Any:
    """The default of a payload's field whose key is left out while it has no value."""
    return Field(default=None, exclude_if=lambda value: value is None)


def as_many_as_fit(payloads: Iterable[AnyPayload], room: int = MAX_ANSWER_BYTES) -> list[AnyPayload]:
    """The first payloads that take no more than `room` bytes together."""
    taken = []
    for payload in payloads:
        room -= payload.sent_bytes()
        if room < 0:
            break
        taken.append(payload)
    return taken


def dumps(value: Json) -> str:
    return _ENCODER.encode(value)


def same(one: Json, other: Json) -> bool:
    """Equality as JSON has it: Python alone takes `true` for `1`."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    if isinstance(one, bool) != isinstance(other, bool):
        return False
    return bool(one == other)


def unfit(value: Json) -> str | None:
    """Why JSON from outside cannot be taken in, if it cannot. What passes is safe to walk recursively."""
    level = [value]
    count = 0
    for _ in range(MAX_NESTING + 1):
        count += len(level)
        if count > MAX_VALUES:
            return f"holds more than {MAX_VALUES:,} keys and values"
        if any(isinstance(each, float) and not math.isfinite(each) for each in level):
            return "holds a number that is not finite"
        if any(isinstance(each, str) and _SURROGATE.search(each) for each in level):
            return "holds half of a surrogate pair"
        parents = [each for each in level if isinstance(each, dict | list)]
        if not parents:
            return None
        level = [child for parent in parents for child in _children(parent)]
    return TOO_DEEP


def _children(parent: JsonObject | list[Json]) -> list[Json]:
    if isinstance(parent, dict):
        return [*parent.keys(), *parent.values()]
    return parent

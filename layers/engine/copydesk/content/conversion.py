"""Converts a stored value for a field whose type has changed, where that loses nothing."""

import json
import re
from collections.abc import Iterator

from copydesk.content.fields import Field
from copydesk.content.validation import is_valid_value
from copydesk.wire import Json, dumps

# With more digits than these, a browser would round the number.
_NUMBER_OR_TOGGLE = re.compile(r"true|false|-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,15})?")


def converted(value: Json, field: Field) -> Json:
    """`value` in a form that `field` can hold. If it needs no other form, or has none, it stays as it is."""
    for form in _equal_forms(value):
        if _fits(form, field):
            return form
    return value


def _fits(value: Json, field: Field) -> bool:
    """A group or a list is judged by its shape alone: its values belong to the fields inside it."""
    if field.type == "group":
        return isinstance(value, dict | None)
    if field.type == "list" and isinstance(value, list):
        return all(isinstance(item, dict) for item in value)
    return is_valid_value(field, value)


def _equal_forms(value: Json) -> Iterator[Json]:
    """`value`, and then each other way to say the same."""
    yield value
    if value in ("", [], {}):
        yield None
    single = value
    if isinstance(value, list):
        if len(value) != 1:
            return
        single = value[0]
    for spelling in _spellings(single):
        yield spelling
        yield [spelling]


def _spellings(value: Json) -> Iterator[Json]:
    yield value
    if isinstance(value, bool | int | float):
        yield dumps(value)
    elif isinstance(value, str) and _NUMBER_OR_TOGGLE.fullmatch(value):
        parsed = json.loads(value)
        # "1.50" would come back as "1.5".
        if dumps(parsed) == value:
            yield parsed

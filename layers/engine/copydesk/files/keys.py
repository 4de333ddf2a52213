"""Turns front matter keys into field names, and values into the types of their fields."""

import re
from collections.abc import Collection, Iterable, Sequence

from copydesk.content.dates import iso_date
from copydesk.content.fields import Field, field_named
from copydesk.content.page import plain_name
from copydesk.files.scalars import number_or_text
from copydesk.wire import Json, JsonObject

# The types whose values are stored as strings, apart from dates.
STRING_TYPES = frozenset(
    {"text", "textarea", "markdown", "richtext", "image", "url", "email", "tel", "select"}
)

_MAX_NAME_CHARS = 90
_DECIMAL = re.compile(r"-?[0-9]{1,15}(\.[0-9]{1,9})?")
_TRUE_WORDS = ("true", "yes", "on", "1")
_FALSE_WORDS = ("false", "no", "off", "0")
# The value of each switch that keeps a page off its site.
_DRAFT_SWITCHES = {"draft": True, "isdraft": True, "published": False}


def field_names(keys: Iterable[str], known: Collection[str]) -> dict[str, str]:
    """The name for each key: `Title` is `title` and `og.type` is `og_type`, unless that one is taken."""
    usual = {key: key if key in known else _usual_name(key) for key in keys}
    taken = {key for key, name in usual.items() if name == key}
    names = {}
    for key, name in usual.items():
        while name != key and name in taken:
            name += "_"
        names[key] = name
        taken.add(name)
    return names


def named(values: JsonObject, known: Collection[str]) -> JsonObject:
    """The values by field name. Keys without a value are left out, and export still writes them back."""
    names = field_names(values, known)
    return {names[key]: value for key, value in values.items() if value is not None}


def fitted(fields: Sequence[Field], values: JsonObject) -> JsonObject:
    """Each value as its field takes it, if nothing is lost: `title: 1984`, `tags: one`, `draft: yes`."""
    result = {}
    for name, value in values.items():
        field = field_named(fields, name)
        if field:
            value = fit(field, value)
        if value is not None:
            result[name] = value
    return result


def fit(field: Field, value: Json) -> Json:
    """The value in the field's type, or as it is if it has no spelling in that type."""
    if field.type in STRING_TYPES:
        return _as_text(value)
    if value == "" and field.type != "json":
        return None
    if field.type == "stringlist":
        items = value if isinstance(value, list) else [value]
        return [_as_text(item) for item in items if item is not None]
    if field.type == "toggle":
        return _as_toggle(value)
    if field.type == "number":
        return _as_number(value)
    if field.type == "date":
        return _as_date(value)
    if field.type == "group" and isinstance(value, dict):
        return fitted(field.fields or (), value)
    return value


def draft_switches(values: JsonObject) -> dict[str, bool]:
    """The keys that mark a file as a draft, each with the value that would publish it."""
    switches = {}
    for key, value in values.items():
        draft_value = _DRAFT_SWITCHES.get(plain_name(key))
        if draft_value is not None and _as_toggle(value) is draft_value:
            switches[key] = not draft_value
    return switches


def _usual_name(key: str) -> str:
    letters = key.strip()[:_MAX_NAME_CHARS]
    name = "".join(letter if letter.isprintable() else "_" for letter in letters).replace(".", "_")
    if not name or name.isdigit():
        return f"_{name}"
    if name.isupper():
        return name.lower()
    if name[1:2].islower():
        return name[0].lower() + name[1:]
    return name


def _as_text(value: Json) -> Json:
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, int | float) else value


def _as_toggle(value: Json) -> Json:
    word = str(value).lower()
    if word in _TRUE_WORDS:
        return True
    if word in _FALSE_WORDS:
        return False
    return value


def _as_number(value: Json) -> Json:
    if not (isinstance(value, str) and _DECIMAL.fullmatch(value)):
        return value
    number = float(value) if "." in value else int(value)
    return number_or_text(str(number))


def _as_date(value: Json) -> Json:
    text = _as_text(value)
    if not isinstance(text, str):
        return value
    return iso_date(text) or text

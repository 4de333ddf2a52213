"""Reads TOML front matter with the standard library, and changes it with tomlkit, which keeps the layout."""

import re
import tomllib
from datetime import date, time
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import String

from copydesk.errors import Invalid, TooLarge
from copydesk.files.alignment import changed_runs
from copydesk.files.layout import LayoutCannotStay
from copydesk.files.scalars import Moment, number_or_text
from copydesk.files.yaml_reader import MAX_DEPTH, TOO_DEEP
from copydesk.wire import Json, JsonObject, dumps, same

_TABLE_HEADER = re.compile(r"^[ \t]*\[.*\n", re.MULTILINE)
_HEADER_AFTER_BLANK_LINE = re.compile(r"\n\n(?=(?P<header>[ \t]*\[.*\n))")
# Inside a string of several lines, either would close the front matter.
_FENCE = re.compile(r"\+\+\+|^---", re.MULTILINE)


def read_toml(text: str, first_line: int = 1) -> JsonObject:
    """An error counts lines from `first_line`."""
    padded = "\n" * (first_line - 1) + text
    try:
        return dict(_as_json(tomllib.loads(padded, parse_float=number_or_text)))
    except ValueError as error:
        raise Invalid(f"Its TOML front matter is broken: {error}.") from None
    except RecursionError:
        raise TooLarge(TOO_DEEP) from None


def edit_toml(text: str, wanted: JsonObject) -> str:
    """The text, edited to read as `wanted`. Raises LayoutCannotStay if no edit in place does."""
    values = _as_toml(wanted)
    try:
        document = tomlkit.parse(text)
        _edit_table(document, read_toml(text), values)
        edited = tomlkit.dumps(document)
        if edited and not edited.endswith("\n"):
            edited += "\n"
        edited = _spaced_like(text, edited)
        reads_as = read_toml(edited)
    except (TOMLKitError, Invalid) as error:
        raise LayoutCannotStay(f"Its TOML cannot be edited in place: {error}") from None
    if not same(reads_as, _as_json(values)):
        raise LayoutCannotStay("Edited in place, its TOML would read as other values.")
    return edited


def new_toml(values: JsonObject) -> str:
    return tomlkit.dumps(_as_toml(values))


def _spaced_like(old: str, edited: str) -> str:
    """Takes out the blank line that tomlkit puts between a new key and the table below it."""
    spaced = {found["header"] for found in _HEADER_AFTER_BLANK_LINE.finditer(old)}
    unspaced = set(_TABLE_HEADER.findall(old)) - spaced
    return _HEADER_AFTER_BLANK_LINE.sub(lambda found: "\n" if found["header"] in unspaced else "\n\n", edited)


def _edit_table(table: Any, old: JsonObject, wanted: JsonObject) -> None:
    for key in old.keys() - wanted.keys():
        del table[key]
    for key, value in wanted.items():
        if key in old:
            _edit_member(table, key, old[key], value)
        else:
            table[key] = value


def _edit_array(array: Any, old: list[Json], wanted: list[Json]) -> None:
    """From the end, so that the positions still to be edited stay as they are."""
    runs = changed_runs(list(map(dumps, old)), list(map(dumps, _as_json(wanted))))
    for went, came in reversed(runs):
        for index, position in zip(went, came, strict=False):
            _edit_member(array, index, old[index], wanted[position])
        for index in reversed(went[len(came) :]):
            del array[index]
        for offset, position in enumerate(came[len(went) :]):
            array.insert(went.stop + offset, wanted[position])


def _edit_member(parent: Any, key: str | int, old: Json, wanted: Json) -> None:
    if same(old, _as_json(wanted)):
        return
    if isinstance(old, dict) and isinstance(wanted, dict):
        _edit_table(parent[key], old, wanted)
    elif isinstance(old, list) and isinstance(wanted, list) and _kinds(old) == _kinds(wanted):
        _edit_array(parent[key], old, wanted)
    elif isinstance(parent[key], String) and isinstance(wanted, str | date):
        parent[key] = _quoted_like(parent[key], _as_json(wanted))
    else:
        parent[key] = wanted


def _kinds(items: list[Json]) -> set[bool]:
    """An array of tables is spelled in a way that holds nothing else."""
    return {isinstance(item, dict) for item in items}


def _quoted_like(old: String, text: str) -> String:
    """Keeps the old quotes, and the line break that may follow three of them, if they can hold the text."""
    quotes = old.type.value
    lead = "\n" if old.as_string().startswith(f"{quotes}\n") else ""
    if _FENCE.search(text) or not _spells(f"{quotes}{lead}{text}{quotes}", text):
        return tomlkit.string(text)
    return String(old.type, text, lead + text, old.trivia)


def _spells(spelling: str, text: str) -> bool:
    try:
        return tomllib.loads(f"value = {spelling}") == {"value": text}
    except tomllib.TOMLDecodeError:
        return False


def _as_json(value: Any, depth: int = 0) -> Json:
    if depth > MAX_DEPTH:
        raise TooLarge(TOO_DEEP)
    if isinstance(value, dict):
        return {key: _as_json(child, depth + 1) for key, child in value.items()}
    if isinstance(value, list):
        return [_as_json(child, depth + 1) for child in value]
    if isinstance(value, date | time):
        return value.isoformat()
    if type(value) is int:
        return number_or_text(str(value))
    return value


def _as_toml(value: Json) -> Any:
    """TOML has dates, and has no null."""
    if isinstance(value, dict):
        return {key: _as_toml(child) for key, child in value.items() if child is not None}
    if isinstance(value, list):
        return [_as_toml(child) for child in value if child is not None]
    if isinstance(value, Moment):
        return tomlkit.value(value)
    return value

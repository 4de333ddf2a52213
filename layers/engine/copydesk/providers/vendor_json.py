"""Reading a vendor's JSON, with each value checked as it is taken.

Only these checks blame the vendor. Any other error in an adapter is ours, and is logged as such.
"""

from typing import TypeVar

from pydantic_core import from_json

from copydesk.wire import Json, JsonObject

_Kind = TypeVar("_Kind")


class UnreadableAnswer(Exception):
    """What a vendor sent is not in its format."""


def parse(text: str | bytes) -> Json:
    """Parse JSON. Unlike `json.loads`, this refuses NaN, half a surrogate pair and endless nesting."""
    try:
        return from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise UnreadableAnswer(str(error)) from None


def breaks_off(text: str) -> bool:
    """Whether this is the start of some JSON, rather than all of it, or nothing, or nonsense."""
    if not text.strip():
        return False
    try:
        parse(text)
    except UnreadableAnswer as error:
        return str(error).startswith("EOF")
    return False


def call_arguments(given: Json) -> JsonObject | None:
    """A call's arguments, from JSON text or an object. None means that the model wrote something else."""
    if isinstance(given, str):
        try:
            given = parse(given.strip() or "{}")
        except UnreadableAnswer:
            return None
    if given is None:
        return {}
    return given if isinstance(given, dict) else None


class VendorObject:
    """One object in a vendor's answer. Vendors omit or null what is empty, so both read as empty."""

    def __init__(self, raw: Json) -> None:
        if not isinstance(raw, dict):
            raise UnreadableAnswer("An object was expected.")
        self.raw: JsonObject = raw

    def has(self, key: str) -> bool:
        return self.raw.get(key) is not None

    def text(self, key: str) -> str:
        return self._value(key, str) or ""

    def required_text(self, key: str) -> str:
        text = self._value(key, str)
        if text is None:
            raise UnreadableAnswer(f"{key} is missing.")
        return text

    def index(self, key: str) -> int | None:
        return self._value(key, int)

    def total(self, *keys: str) -> int:
        """The sum of these counts."""
        counts = [self.raw.get(key) or 0 for key in keys]
        if not all(isinstance(count, int | float) and 0 <= count < 2**53 for count in counts):
            raise UnreadableAnswer(f"One of {keys} is not a count.")
        return int(sum(counts))

    def child(self, key: str) -> "VendorObject":
        return VendorObject(self.raw.get(key) or {})

    def children(self, key: str) -> list["VendorObject"]:
        return [VendorObject(each) for each in self._value(key, list) or ()]

    def first(self, key: str) -> "VendorObject":
        """The first object of a list, or an empty one."""
        children = self.children(key)
        return children[0] if children else VendorObject({})

    def _value(self, key: str, kind: type[_Kind]) -> _Kind | None:
        value = self.raw.get(key)
        if value is None or isinstance(value, kind):
            return value
        raise UnreadableAnswer(f"{key} is not of type {kind.__name__}.")

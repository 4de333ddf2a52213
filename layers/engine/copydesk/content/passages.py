"""Every value of a document, with the syntax that it is written in."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from copydesk.content.document import Content
from copydesk.content.fields import Field, FieldType
from copydesk.content.values import BLOCK_KEY, leaves, slots
from copydesk.markdown.parsed import Parsed, Syntax, parse

_SYNTAXES: dict[FieldType | None, Syntax] = {"markdown": "markdown", "richtext": "html"}
_PLAIN_NAME = re.compile(r"[\w-]+")


class Passage(NamedTuple):
    """`type` is None for a Schema.org property and for a value that the field tree does not describe."""

    path: str
    text: str
    type: FieldType | None
    editable: bool
    part: str = "fields"

    @property
    def parsed(self) -> Parsed:
        return parse(self.text, _SYNTAXES.get(self.type, "text"))


def passages(content: Content, fields: Sequence[Field]) -> Iterator[Passage]:
    """Strings and numbers, in fields, body and Schema.org properties. A block's id and type are not text."""
    described = {
        path: slot
        for slot in slots(fields, content.fields)
        if slot.field.is_leaf
        for path, _ in leaves(slot.value, slot.path)
    }
    for path, value in _written(content.fields):
        slot = described.get(path)
        if slot:
            yield Passage(path, str(value), slot.field.type, slot.editable)
        elif not (BLOCK_KEY.search(path) and _PLAIN_NAME.fullmatch(str(value))):
            yield Passage(path, str(value), None, False)
    yield Passage("body", content.body, "markdown", True, "body")
    for path, value in _written({"type": content.seo.get("type")}, content.seo.get("properties")):
        yield Passage(f"seo.{path}", str(value), None, False, "seo")


def _written(*trees: object) -> Iterator[tuple[str, object]]:
    found = (leaf for tree in trees for leaf in leaves(tree))
    return ((path, value) for path, value in found if value is not None and not isinstance(value, bool))

"""Writes a document's content into the text of its file.

Stored values are compared with stored ones, and only a difference touches the file. So `date: May 1, 2024`
and `title: 1984` stay as they are spelled until someone edits them.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from copydesk.content.document import Content
from copydesk.content.fields import Field
from copydesk.files.keys import draft_switches, field_names
from copydesk.files.layout import LayoutCannotStay
from copydesk.files.markdown_file import MarkdownFile
from copydesk.files.scalars import as_moment
from copydesk.wire import Json, JsonObject, dumps, same

# For these an empty string is a value. For any other type a generator's schema would refuse it.
_FREE_TEXT_TYPES = frozenset({"text", "textarea", "markdown", "richtext"})


class RenderedFile(NamedTuple):
    """A file's new text."""

    text: str
    # What the file loses beyond the edit, and why.
    loss: str | None = None


def render(
    file: MarkdownFile, before: Content, after: Content, fields: Sequence[Field], *, undraft: bool
) -> RenderedFile:
    """`file`, which came in as `before`, with the differences between that and `after`.

    `undraft` is for a draft that was published here, whose file must stop calling itself one.
    """
    names = field_names(file.values, {*before.fields, *after.fields})
    keys = {name: key for key, name in names.items()}
    values = _carried_keys(
        {keys.get(field.name, field.name): field for field in fields},
        file.values,
        {keys.get(name, name): value for name, value in before.fields.items()},
        {keys.get(name, name): value for name, value in after.fields.items()},
    )
    if undraft:
        marks = draft_switches(file.values)
        values |= {key: publishing for key, publishing in draft_switches(values).items() if key in marks}
    body = file.body if after.body == before.body else after.body
    try:
        return RenderedFile(file.rewritten(values, body))
    except LayoutCannotStay as error:
        loss = f"Its front matter is written anew, without its comments and layout. {error.message}"
        return RenderedFile(file.written_anew(values, body), loss)


def _carried_over(field: Field | None, written: Json, before: Json, after: Json) -> Json:
    """`after`, with whatever did not change spelled as the file has it."""
    if same(before, after):
        return written
    if field and field.type == "date" and isinstance(after, str):
        return as_moment(after)
    if isinstance(after, dict):
        children = field.item_fields(after) if field else None
        by_key = {child.name: child for child in children or ()}
        if isinstance(written, dict) and isinstance(before, dict):
            return _carried_keys(by_key, written, before, after)
        return _carried_keys(by_key, {}, {}, after) if by_key else after
    if isinstance(after, list):
        return _carried_items(field, written, before, after)
    return after


def _carried_keys(
    fields: Mapping[str, Field], written: JsonObject, before: JsonObject, after: JsonObject
) -> JsonObject:
    values = dict(written)
    for key in before | after:
        field = fields.get(key)
        old = before.get(key)
        new = after.get(key)
        if same(old, new) or (_is_unset(field, old) and _is_unset(field, new)):
            continue
        value = _carried_over(field, written.get(key), old, new)
        if not _is_unset(field, value):
            values[key] = value
        elif old is not None and not same(value, written.get(key)):
            values.pop(key, None)
    return values


def _carried_items(field: Field | None, written: Json, before: Json, after: list[Json]) -> Json:
    """An item that moved keeps its spelling. In a list as long as it was, any other was edited in place."""
    if isinstance(written, str) and isinstance(before, list) and len(after) == 1:
        return after[0]  # `tags: one` came in as a list
    if not (isinstance(written, list) and isinstance(before, list) and len(written) == len(before)):
        return [_carried_over(field, None, None, item) for item in after]
    spellings = dict(zip(map(dumps, before), written, strict=True))
    items = []
    for index, item in enumerate(after):
        if dumps(item) in spellings:
            items.append(spellings[dumps(item)])
        elif len(after) == len(before):
            items.append(_carried_over(field, written[index], before[index], item))
        else:
            items.append(_carried_over(field, None, None, item))
    return items


def _is_unset(field: Field | None, value: Json) -> bool:
    """Whether the value is what a form sends for a field that was left blank or cleared."""
    if value is None:
        return True
    if field is None or field.type in _FREE_TEXT_TYPES:
        return False
    if field.type == "json":
        return bool(value == "")
    return value in ("", [], {})

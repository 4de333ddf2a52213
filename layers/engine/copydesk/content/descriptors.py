"""What a field's `ai` descriptor asks of the assistant, checked on the way back."""

import re
from collections.abc import Iterator, Sequence

from copydesk.content.fields import PROSE_TYPES, Field
from copydesk.content.measure import visible_length, visible_text
from copydesk.content.model_talk import model_talk
from copydesk.content.sanitise import sanitise
from copydesk.content.values import slots, texts, value_at
from copydesk.errors import Fault
from copydesk.wire import Json, JsonObject, same


def descriptor_faults(fields: Sequence[Field], old: JsonObject, new: JsonObject) -> Iterator[Fault]:
    """`old` is aligned with `new`. Only what changed is judged: a person's long title blocks nothing."""
    for slot in slots(fields, new):
        before = value_at(old, slot.path)
        if slot.editable and slot.field.is_leaf and not same(before, slot.value):
            yield from (Fault(slot.path, reason) for reason in _reasons(slot.field, before, slot.value))


def _reasons(field: Field, before: Json, after: Json) -> Iterator[str]:
    was, now, limit = set(texts(before)), list(texts(after)), field.descriptor.max_chars
    for text in (text for text in now if text not in was):
        if limit and (length := visible_length(text, field.type)) > limit:
            yield f"has {length} visible characters and the limit is {limit}; shorten it"
        if (reason := _chatter_in(field, text)) and not any(_chatter_in(field, each) for each in was):
            yield f"{reason}; send the value alone"
    for markup in field.descriptor.keep or ():
        if _holds(was, field, markup) and not _holds(now, field, markup):
            yield f"must keep {markup}"


def _holds(values: set[str] | list[str], field: Field, markup: str) -> bool:
    """Rich text is stored as the sanitiser spells it: `<br>` for `<br/>`, and double quotes."""
    spellings = [markup]
    if field.type == "richtext":
        spellings.append(sanitise(markup) if "</" in markup else re.sub(r"(</\w+>)+$", "", sanitise(markup)))
    return any(spelling in value for spelling in spellings if spelling for value in values)


def _chatter_in(field: Field, text: str) -> str | None:
    if field.type not in PROSE_TYPES:
        return None
    return model_talk(text) or (
        model_talk(visible_text(text, "richtext")) if field.type == "richtext" else None
    )

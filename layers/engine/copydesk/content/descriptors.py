"""Checks what the assistant wrote against each field's `ai` descriptor."""

import re
from collections.abc import Collection, Iterator, Sequence

from copydesk.content.fields import PROSE_TYPES, Field
from copydesk.content.measure import visible_length, visible_text
from copydesk.content.model_talk import model_talk
from copydesk.content.sanitise import sanitise
from copydesk.content.values import slots, texts, value_at
from copydesk.errors import Fault
from copydesk.wire import Json, JsonObject, same

_FINAL_END_TAGS = re.compile(r"(</\w+>)+$")


def descriptor_faults(fields: Sequence[Field], old: JsonObject, new: JsonObject) -> Iterator[Fault]:
    """`old` is aligned with `new`. Only what changed is judged, so a person's long title blocks nothing."""
    for slot in slots(fields, new):
        before = value_at(old, slot.path)
        if slot.editable and slot.field.is_leaf and not same(before, slot.value):
            for reason in _reasons(slot.field, before, slot.value):
                yield Fault(slot.path, reason)


def _reasons(field: Field, before: Json, after: Json) -> Iterator[str]:
    old_texts = set(texts(before))
    new_texts = list(texts(after))
    for text in new_texts:
        if text in old_texts:
            continue
        if limit := field.descriptor.max_chars:
            length = visible_length(text, field.type)
            if length > limit:
                yield f"has {length} visible characters and the limit is {limit}; shorten it"
        talk = _talk_in(field, text)
        if talk and not any(_talk_in(field, old_text) for old_text in old_texts):
            yield f"{talk}; send the value alone"
    for markup in field.descriptor.keep or ():
        if _holds(old_texts, field, markup) and not _holds(new_texts, field, markup):
            yield f"must keep {markup}"


def _holds(values: Collection[str], field: Field, markup: str) -> bool:
    stored = _as_stored(markup) if field.type == "richtext" else markup
    return _any_holds(values, markup) or _any_holds(values, stored)


def _any_holds(values: Collection[str], text: str) -> bool:
    return bool(text) and any(text in value for value in values)


def _as_stored(markup: str) -> str:
    """Rich text is stored as the sanitiser spells it: `<br>` for `<br/>`, and double quotes."""
    cleaned = sanitise(markup)
    if "</" in markup:
        return cleaned
    return _FINAL_END_TAGS.sub("", cleaned)


def _talk_in(field: Field, text: str) -> str | None:
    if field.type not in PROSE_TYPES:
        return None
    reason = model_talk(text)
    if reason is None and field.type == "richtext":
        return model_talk(visible_text(text, "richtext"))
    return reason

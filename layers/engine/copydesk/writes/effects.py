"""What a change does, read from before and after. The name of the tool that asked plays no part."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

from copydesk.content.document import LLMS_TXT, Content, Document
from copydesk.content.fields import Field, field_named
from copydesk.content.values import is_empty
from copydesk.markdown.sections import sections
from copydesk.wire import Json, JsonObject, same

# `first_section` both fills an empty value and adds a section. `replace` covers reordering and removing.
Effect: TypeAlias = Literal[
    "create",
    "fill",
    "first_section",
    "add_section",
    "replace",
    "seo",
    "llms_txt",
    "publish",
    "unpublish",
    "delete",
]

_DEFINITION = re.compile(r"(\[[^\[\]]++\]):")


def effects_of(fields: Sequence[Field], before: Document | None, after: Document) -> frozenset[Effect]:
    if after.deleted:
        return frozenset({"delete"})
    old = before.content if before else Content()
    found: set[Effect] = set(_content_effects(fields, old, after.content)) if before else {"create"}
    if not same(old.seo, after.content.seo):
        found.add("seo")
    if after.live_version != (before.live_version if before else None):
        found.add("unpublish" if after.live_version is None else "publish")
    if after.ref == LLMS_TXT:
        found.add("llms_txt")
    return frozenset(found)


def _content_effects(fields: Sequence[Field], old: Content, new: Content) -> Iterator[Effect]:
    yield from _group_effects(fields, old.fields, new.fields)
    if old.body != new.body:
        adds_section = _adds_one_section(old.body, new.body)
        if old.body.strip():
            yield "add_section" if adds_section else "replace"
        else:
            yield "first_section" if adds_section else "fill"


def _group_effects(fields: Sequence[Field], old: JsonObject, new: JsonObject) -> Iterator[Effect]:
    for key in old | new:
        if not same(old.get(key), new.get(key)):
            yield from _value_effects(field_named(fields, key), old.get(key), new.get(key))


def _value_effects(field: Field | None, old: Json, new: Json) -> Iterator[Effect]:
    if field and field.blocks and _gains_one_item(old or [], new):
        yield "add_section" if old else "first_section"
    elif field and field.type == "group" and isinstance(old, dict | None) and isinstance(new, dict):
        yield from _group_effects(field.fields or (), old or {}, new)
    elif is_empty(old):
        if not is_empty(new):
            yield "fill"
    elif field and field.repeats and _are_alike(field, old, new):
        for was, item in zip(old, new, strict=True):
            yield from _group_effects(field.item_fields(item) or (), was, item)
    else:
        yield "replace"


def _are_alike(field: Field, old: Json, new: Json) -> bool:
    both_lists = isinstance(old, list) and isinstance(new, list) and len(old) == len(new)
    return both_lists and all(field.item_fields(item) for item in old + new)


def _gains_one_item(old: Json, new: Json) -> bool:
    if not (isinstance(old, list) and isinstance(new, list) and len(new) == len(old) + 1):
        return False
    place = next((index for index, item in enumerate(old) if not same(item, new[index])), len(old))
    return same(old[place:], new[place + 1 :])


def _adds_one_section(old: str, new: str) -> bool:
    """Whether `new` is `old`, whole and in order, with one section put in between."""
    if new.count("#") <= old.count("#"):
        return False
    for section in sections(new):
        head, tail = new[: section.start].rstrip(), new[section.end :]
        fits = len(head) + len(tail) <= len(old) < len(new) - (section.end - section.start) + 10
        if (
            fits
            and old.startswith(head)
            and old.endswith(tail)
            and not old[len(head) : len(old) - len(tail)].strip()
        ):
            # A definition such as `[terms]: /other` would redirect the page's own link of that name.
            labels = _DEFINITION.findall(new[section.start : section.end].casefold())
            return not any(label in old.casefold() for label in labels)
    return False

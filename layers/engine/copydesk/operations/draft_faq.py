"""Turns questions and answers about a document into new drafts, one for each question."""

import re
import unicodedata
from collections.abc import Sequence, Set
from typing import NamedTuple

from copydesk.content.document import Ref
from copydesk.content.fields import Collection, Field
from copydesk.content.page import plain_name, text_named
from copydesk.content.plain_text import as_value_of
from copydesk.errors import Fault, Invalid
from copydesk.operations.site_view import DocumentRef, SiteView
from copydesk.operations.suggestions import TextToCopy
from copydesk.seo.descriptions import text_field
from copydesk.seo.llms_txt import one_line
from copydesk.writes.edit import Edit, Replace, SetFields
from copydesk.writes.request import Write

_LONGEST_SLUG = 60


class FaqEntry(NamedTuple):
    """One question and its answer, both as plain text."""

    question: str
    answer: str


def draft_faq(
    site: SiteView, address: DocumentRef, target_collection: str, entries: Sequence[FaqEntry]
) -> Write | TextToCopy:
    """The drafts have the locale of the document at `address`. No question is asked twice."""
    source = site.document(address)
    target = site.collection(target_collection)
    if obstacle := _obstacle(target):
        return TextToCopy("FAQ entries", entries, f"{target.name} {obstacle}.", [source])

    existing = site.documents(target.name, source.ref.locale)
    asked = {_question_key(text_named(each.content.fields, "question")): each.ref for each in existing}
    taken_slugs = {each.ref.slug for each in existing}
    edits = []
    left_out = []
    for entry in entries:
        key = _question_key(entry.question)
        if key in asked:
            left_out.append(Fault(str(asked[key]), f"asks this already: {entry.question}"))
            continue
        ref = Ref(target.name, _free_slug(entry.question, taken_slugs), source.ref.locale)
        asked[key] = ref
        taken_slugs.add(ref.slug)
        edits.append(Edit(ref=ref, based_on=0, steps=_steps(entry, target)))
    if not edits:
        raise Invalid.listing("Every entry was left out", left_out)
    return Write(edits, left_out=left_out, needs_confirm=True)


def _parts_by_field(target: Collection) -> dict[str, str]:
    """The name of each open text field that an entry fills, and whether as question, answer or title."""
    fields: dict[str, Field] = {field.name: field for field in target.fields}
    parts = {}
    for part in ("question", "answer", "title"):
        if place := text_field(fields, [part]):
            name, _ = place
            parts[name] = part
    return parts


def _obstacle(target: Collection) -> str | None:
    """Why the collection cannot take entries, if it cannot."""
    parts = _parts_by_field(target)
    if "question" not in parts.values():
        return "has no open text field named question"
    has_answer_field = any(plain_name(field.name) == "answer" for field in target.fields)
    if has_answer_field and "answer" not in parts.values():
        return "has an answer field that is closed, or is not text"
    unfilled = [field.name for field in target.fields if field.required and field.name not in parts]
    if unfilled:
        return f"requires {', '.join(unfilled)}, which the entries do not have"
    return None


def _steps(entry: FaqEntry, target: Collection) -> tuple[Replace, SetFields]:
    parts = _parts_by_field(target)
    values = {}
    for field in target.fields:
        if field.name in parts:
            text = entry.answer if parts[field.name] == "answer" else entry.question
            values[field.name] = as_value_of(field.type, text)
    body = None if "answer" in parts.values() else entry.answer
    return Replace(body=body), SetFields(values=values)


def _question_key(question: str) -> str:
    """The same for two spellings of one question."""
    return one_line(question).casefold().replace("’", "'").rstrip("?？ ")


def _free_slug(question: str, taken: Set[str]) -> str:
    stem = _slug_of(question)
    slug = stem
    number = 1
    while slug in taken:
        number += 1
        slug = f"{stem}-{number}"
    return slug


def _slug_of(question: str) -> str:
    """The question's first words, in any script, joined by hyphens."""
    text = unicodedata.normalize("NFKC", question).lower()
    text = re.sub("['’]", "", text)
    spaced = "".join(character if _is_part_of_a_word(character) else " " for character in text)
    slug = "-".join(spaced.split())
    if len(slug) > _LONGEST_SLUG:
        slug = slug[:_LONGEST_SLUG].rsplit("-", 1)[0]
    return slug or "question"


def _is_part_of_a_word(character: str) -> bool:
    """Letters, numbers, and the marks with which many scripts write their vowels."""
    return unicodedata.category(character).startswith(("L", "M", "N"))

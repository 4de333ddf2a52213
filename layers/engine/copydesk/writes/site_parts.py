"""How schemas, the style guide and llms.txt read in a review, where they differ from a page."""

from collections.abc import Sequence

from copydesk.content.document import LLMS_TXT, SCHEMAS, Content, Ref
from copydesk.content.values import texts
from copydesk.wire import JsonObject


def as_shown(ref: Ref, content: Content) -> Content:
    """The form in which a site part's difference is easiest to read."""
    if ref == LLMS_TXT:  # its `seo` only repeats the parts of the text that are kept
        return Content(body=content.body)
    if ref.collection == SCHEMAS:
        return Content(fields=_with_fields_by_name(content.fields))
    return content


def words_of_a_model(content: Content) -> Content:
    """What needs a close look: the wording that llms.txt keeps in `seo`. Code lists its pages."""
    return Content(body="\n\n".join(texts(content.seo)))


def _with_fields_by_name(definition: JsonObject) -> JsonObject:
    """So that a difference names a field, and not its place in a list."""
    shown = dict(definition)
    if "fields" in definition:
        shown["fields"] = _by_name(definition["fields"])
        shown["order"] = ", ".join(shown["fields"])
    if "blocks" in definition:
        shown["blocks"] = {
            kind: _with_fields_by_name({"fields": each}) for kind, each in shown["blocks"].items()
        }
    return shown


def _by_name(fields: Sequence[JsonObject]) -> JsonObject:
    named = {}
    for field in fields:
        rest = {key: value for key, value in field.items() if key != "name"}
        named[field["name"]] = _with_fields_by_name(rest)
    return named

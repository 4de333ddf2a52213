"""Puts a short summary of a document, written for answer engines, into its summary field."""

from copydesk.content.measure import word_count
from copydesk.content.plain_text import as_value_of
from copydesk.errors import Invalid
from copydesk.operations.site_view import DocumentRef, SiteView
from copydesk.operations.suggestions import TextToCopy
from copydesk.seo.descriptions import text_field
from copydesk.wording import counted
from copydesk.writes.edit import Edit, SetFields
from copydesk.writes.request import Write

# Wider than the 40 to 60 that is asked for: models miscount, and some scripts' words are only estimated.
_SUMMARY_WORDS = range(20, 91)
_FIELD_NAMES = ("answersummary", "tldr", "summary")


def summarise(site: SiteView, address: DocumentRef, summary: str, based_on: int) -> Write | TextToCopy:
    document = site.document(address)
    collection = site.collection(address.collection)
    words = word_count(summary)
    if words not in _SUMMARY_WORDS:
        raise Invalid(f"The summary has about {counted(words, 'word')}. Send one of 40 to 60.")

    place = text_field({field.name: field for field in collection.fields}, _FIELD_NAMES)
    if place is None:
        remedy = "Add one named answer-summary in the schema editor."
        reason = f"{collection.name} has no open summary field. {remedy}"
        return TextToCopy("Answer summary", [(str(document.ref), summary)], reason, [document])
    path, field = place
    step = SetFields(values={path: as_value_of(field.type, summary)})
    return Write([Edit(ref=document.ref, based_on=based_on, steps=(step,))])

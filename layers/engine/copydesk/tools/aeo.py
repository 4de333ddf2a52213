"""Content for answer engines: a summary, FAQ entries and llms.txt. The assistant's own model writes these."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Annotated, TypeAlias

from pydantic import AfterValidator, Field, StringConstraints

from copydesk.content.document import LLMS_TXT, Document, Ref
from copydesk.content.fields import Collection
from copydesk.content.measure import word_count
from copydesk.content.model_talk import model_talk
from copydesk.content.page import plain_name, text_named
from copydesk.errors import Fault, Invalid
from copydesk.operations.site_view import DocumentRef, SiteView
from copydesk.seo.descriptions import text_field
from copydesk.seo.llms_txt import LlmsIndex, Wording, one_line
from copydesk.tools.draft import Versioned
from copydesk.tools.placing import as_value_of, by_hand
from copydesk.tools.tool import Answer, ToolContext, tool
from copydesk.wire import Shape
from copydesk.wording import counted
from copydesk.writes.edit import Edit, Publish, Replace, SetFields
from copydesk.writes.request import Write

# Wider than the 40 to 60 that is asked for: models miscount, and some scripts' words are only estimated.
_SUMMARY_WORDS = range(20, 91)
_LONGEST_SLUG = 60
# Past this many pages the whole text would not fit in a document.
_REVIEWED_PAGES = 2_000


def _not_chatter(text: str) -> str:
    if reason := model_talk(text):
        raise ValueError(f"{reason}; send the value alone")
    return text


Words: TypeAlias = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=5_000),
    AfterValidator(_not_chatter),
]


class Summary(Versioned):
    summary: Words


class Entry(Shape):
    question: Words
    answer: Words


class Faq(DocumentRef):
    target_collection: str
    entries: Annotated[list[Entry], Field(min_length=1, max_length=50)]


class Described(DocumentRef):
    description: Words


class LlmsTxt(Shape):
    summary: Words
    descriptions: Annotated[list[Described] | None, Field(max_length=500)] = None


@tool("Writing an answer summary", role="editor")
def answer_summary(context: ToolContext, arguments: Summary) -> Write | Answer:
    """Save your summary of a document that you have read: 40 to 60 words in its language, which stand alone
    and answer its main question."""
    document, collection = context.site.document(arguments), context.site.collection(arguments.collection)
    if (words := word_count(arguments.summary)) not in _SUMMARY_WORDS:
        raise Invalid(f"The summary has about {counted(words, 'word')}. Send one of 40 to 60.")
    place = text_field(
        {field.name: field for field in collection.fields}, ("answersummary", "tldr", "summary")
    )
    if place is None:
        reason = (
            f"{collection.name} has no open summary field. Add one named answer-summary in the schema editor."
        )
        return by_hand("Answer summary", [(str(document.ref), arguments.summary)], reason, [document])
    step = SetFields(values={place[0]: as_value_of(place[1].type, arguments.summary)})
    return Write([Edit(ref=document.ref, based_on=arguments.based_on_version, steps=(step,))])


@tool("Drafting FAQ entries", role="editor")
def faq_from_document(context: ToolContext, arguments: Faq) -> Write | Answer:
    """Propose FAQ entries, taken from a document that you have read, as drafts in the collection that the
    user names. If they name none, ask."""
    site = context.site
    source, target = site.document(arguments), site.collection(arguments.target_collection)
    if obstacle := _obstacle(target):
        items = [(entry.question, entry.answer) for entry in arguments.entries]
        return by_hand("FAQ entries", items, f"{target.name} {obstacle}.", [source])
    others = site.documents(target.name, source.ref.locale)
    asked = {_question_key(text_named(each.content.fields, "question")): each.ref for each in others}
    taken, changes, left_out = {each.ref for each in others}, [], []
    for entry in arguments.entries:
        if earlier := asked.get(_question_key(entry.question)):
            left_out.append(Fault(str(earlier), f"asks this already: {entry.question}"))
            continue
        ref = next(ref for ref in _refs_for(entry, target, source) if ref not in taken)
        taken.add(asked.setdefault(_question_key(entry.question), ref))
        changes.append(Edit(ref=ref, based_on=0, steps=_entry_steps(entry, target)))
    if not changes:
        raise Invalid.listing("Every entry was left out", left_out)
    return Write(changes, left_out=left_out, needs_confirm=True)


@tool("Preparing llms.txt", role="admin")
def regenerate_llms_txt(context: ToolContext, arguments: LlmsTxt) -> Write:
    """Propose llms.txt with your summary of the site. Code lists the live pages: give descriptions only
    where a page's own is missing or poor."""
    site = context.site
    saved = site.find(LLMS_TXT)
    listing = LlmsIndex(site.settings, site.collections, site.live_pages(), Wording.of(saved))
    wording, left_out = _new_wording(site, listing, arguments)
    listing, note = replace(listing, wording=wording), "Its list of pages will follow publishing."
    if len(listing.live) > _REVIEWED_PAGES:
        listing = replace(listing, live=[page for page in listing.live if page.ref in wording.descriptions])
        note += " Pages that keep their own description are listed too, though not shown here."
    steps = (Replace(body=listing.text(), seo=wording.as_seo()), Publish())
    change = Edit(ref=LLMS_TXT, based_on=saved.version if saved else 0, steps=steps)
    return Write([change], note=note, left_out=left_out)


def _new_wording(site: SiteView, listing: LlmsIndex, arguments: LlmsTxt) -> tuple[Wording, list[Fault]]:
    """Earlier descriptions stay. None is kept that the text under review does not show."""
    own = {page.ref: one_line(page.description) for page in listing.pages()}
    given = {site.ref(each): one_line(each.description) for each in arguments.descriptions or ()}
    left_out = [Fault(str(ref), "is not a live, indexable page") for ref in given if ref not in own]
    described = {**listing.wording.descriptions, **given}
    kept = {ref: text for ref, text in described.items() if own.get(ref, text) != text}
    return Wording(one_line(arguments.summary), kept), left_out


def _entry_fields(target: Collection) -> dict[str, str | None]:
    """The field for each part of an entry. An answer without one goes in the body."""
    places = {field.name: field for field in target.fields}
    return {
        part: (place := text_field(places, [part])) and place[0] for part in ("question", "answer", "title")
    }


def _obstacle(target: Collection) -> str | None:
    names = _entry_fields(target)
    if not names["question"]:
        return "has no open text field named question"
    if not names["answer"] and any(plain_name(field.name) == "answer" for field in target.fields):
        return "has an answer field that is closed, or is not text"
    needed = [field.name for field in target.fields if field.required and field.name not in names.values()]
    return f"requires {', '.join(needed)}, which the entries do not have" if needed else None


def _entry_steps(entry: Entry, target: Collection) -> tuple[Replace, SetFields]:
    names = _entry_fields(target)
    texts = {names["title"]: entry.question, names["question"]: entry.question, names["answer"]: entry.answer}
    values = {
        each.name: as_value_of(each.type, texts[each.name]) for each in target.fields if each.name in texts
    }
    return Replace(body=None if names["answer"] else entry.answer), SetFields(values=values)


def _refs_for(entry: Entry, target: Collection, source: Document) -> Iterator[Ref]:
    slug = _words_of(entry.question)
    slug = (slug if len(slug) <= _LONGEST_SLUG else slug[:_LONGEST_SLUG].rsplit("-", 1)[0]) or "question"
    for number in count(1):
        yield Ref(target.name, slug if number == 1 else f"{slug}-{number}", source.ref.locale)


def _question_key(question: str) -> str:
    return one_line(question).casefold().replace("’", "'").rstrip("?？ ")


def _words_of(question: str) -> str:
    """In any script, joined by hyphens."""
    text = re.sub("['’]", "", unicodedata.normalize("NFKC", question).lower())
    spaced = (each if unicodedata.category(each)[0] in "LMN" else " " for each in text)
    return "-".join("".join(spaced).split())

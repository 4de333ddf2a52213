"""The checks that need no other page."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from copydesk.changes.banned_terms import banned_in
from copydesk.content.document import HOME_SLUG, Document
from copydesk.content.fields import PROSE_TYPES, Collection
from copydesk.content.measure import visible_text, word_count
from copydesk.content.page import (
    Page,
    description_of,
    is_indexable,
    opening_heading,
    plain_name,
    redirects,
    title_of,
)
from copydesk.content.passages import Passage, passages
from copydesk.content.style import StyleGuide
from copydesk.content.values import Slot, is_empty, slots
from copydesk.markdown.inline import Link
from copydesk.markdown.parsed import Parsed
from copydesk.seo.findings import Check, Finding, Severity, quoted
from copydesk.seo.lengths import DESCRIPTION, TITLE
from copydesk.seo.structured import Structured
from copydesk.seo.targets import arguments_of
from copydesk.settings import SiteSettings
from copydesk.wording import counted

THIN_WORDS = 50
_SURELY_NOT_THIN = 4_000
_HTML_HEADING = re.compile(r"<h([1-6])\b[^<>]*+>((?:(?!</h[1-6]).){0,200})", re.IGNORECASE | re.DOTALL)
_FIGURE = re.compile(r"\{\{[<%]\s*+figure\s")
_SAYS_ITS_ALT = re.compile(r"""\salt\b|\{\.\.\.|role=["']?(?:presentation|none)|aria-hidden""", re.IGNORECASE)
_MAY_DEFINE_REFERENCES = re.compile(r"\{(?:%-?|\{%)\s*+(?:for\s|include)")
_REFERENCE = re.compile(r"(?<![\w\]\\])\[([^\[\]]{1,300})\]\[(?![\d^])([^\[\]]{0,100})\](?![(\[])")


@dataclass(frozen=True)
class Rules:
    """`titles_by_heading` is false on a site whose generator wants a title in the front matter."""

    site: SiteSettings
    style: StyleGuide
    titles_by_heading: bool


class PageChecks:
    def __init__(self, document: Document, collection: Collection, rules: Rules) -> None:
        self._document, self._collection, self._rules = document, collection, rules
        self._content = document.content
        self.path = Page.of(document).path(collection, rules.site.default_locale)

    def findings(self) -> Iterator[Finding]:
        for check in (self._images, self._headings, self._references, self._banned_terms):
            yield from check()
        if self.path is None or redirects(self._content):
            return
        if self.is_stub and not (title_of(self._content) or description_of(self._content)):
            yield self._found("warning", "empty_page", "The page has no title and no text.")
            return
        yield from self._title()
        yield from self._structured_data()
        if is_indexable(self._content):
            yield from self._description()
            yield from self._length()

    @cached_property
    def views(self) -> list[Parsed]:
        """The texts that can hold links and headings."""
        return [passage.parsed for passage in self._prose if passage.type in ("markdown", "richtext")]

    @property
    def is_stub(self) -> bool:
        """Nothing but front matter, as a translation has until someone writes it."""
        return not (self.has_items or any(view.source.strip() for view in self.views))

    @property
    def has_items(self) -> bool:
        """Blocks or a list, which a template lays out."""
        return any(slot.field.repeats and slot.value for slot in self.slots)

    @cached_property
    def slots(self) -> list[Slot]:
        return list(slots(self._collection.fields, self._content.fields))

    @cached_property
    def _prose(self) -> list[Passage]:
        return [each for each in passages(self._content, self._collection.fields) if each.type in PROSE_TYPES]

    def _found(self, severity: Severity, check: Check, message: str) -> Finding:
        return Finding(self._document.ref, severity, check, message)

    def _title(self) -> Iterator[Finding]:
        by_heading = self._rules.titles_by_heading and self._document.origin
        title = title_of(self._content) or (opening_heading(self._content) if by_heading else "")
        if not title:
            yield self._found("error", "missing_title", "The page has no title.")
        elif excess := TITLE.excess(title):
            yield self._found("warning", "long_title", f"The title {excess}.")

    def _description(self) -> Iterator[Finding]:
        if not (description := description_of(self._content)):
            yield self._found("warning", "missing_description", "The page has no description.")
        elif excess := DESCRIPTION.excess(description):
            yield self._found("warning", "long_description", f"The description {excess}.")

    def _length(self) -> Iterator[Finding]:
        """A home page, or one that a template fills, is not judged by its own words."""
        body = self._content.body
        is_filled = self._document.ref.slug == HOME_SLUG or "{{" in body or "{%" in body
        if is_filled or sum(len(passage.text) for passage in self._prose) > _SURELY_NOT_THIN:
            return
        words = sum(word_count(visible_text(each.text, each.type or "text")) for each in self._prose)
        if words < THIN_WORDS:
            message = f"The page has about {counted(words, 'word')}, which gives a search little to match."
            yield self._found("info", "thin_content", message)

    def _structured_data(self) -> Iterator[Finding]:
        data = Structured.of(self._document, self._collection, self._rules.site)
        if data and (lacking := data.lacks()):
            message = f"A rich result for {data.type} needs {'; '.join(lacking[:10])}."
            yield self._found("error", "structured_data", message)

    def _images(self) -> Iterator[Finding]:
        for image in (
            *(each for view in self.views for each in _without_alt(view)),
            *self._bare_image_fields(),
        ):
            yield self._found("warning", "missing_alt", f"The image {quoted(image)} has no alt text.")

    def _bare_image_fields(self) -> Iterator[str]:
        """Where the schema has a place for the alt text beside the image."""
        beside = {plain_name(slot.path): slot.value for slot in self.slots}
        for slot in (slot for slot in self.slots if slot.field.type == "image" and slot.value):
            own, parent = plain_name(slot.path), plain_name(slot.path.removesuffix(slot.field.name))
            names = [name for stem in (own, parent) for name in (f"{stem}alt", f"{stem}alttext")]
            if (values := [beside[name] for name in names if name in beside]) and all(map(is_empty, values)):
                yield str(slot.value)

    def _headings(self) -> Iterator[Finding]:
        """The title is the body's level 1. A field's text stands under a heading that we cannot see."""
        for view in self.views:
            top = [(1, "")] if view is self.views[-1] else []
            for (above, _), (level, text) in pairwise([*top, *_outline(view)]):
                if level > above + 1:
                    message = f"The heading {quoted(text)} is level {level}, straight after level {above}."
                    yield self._found("warning", "skipped_heading", message)

    def _references(self) -> Iterator[Finding]:
        for written in (each for view in self.views for each in _undefined_references(view)):
            message = f"{quoted(written)} shows as text, because its reference is not defined."
            yield self._found("warning", "broken_link", message)

    def _banned_terms(self) -> Iterator[Finding]:
        if not self._rules.style.banned_terms:
            return
        for banned, count in banned_in(self._content, self._collection.fields, self._rules.style).items():
            instead = f" Write {quoted(banned.use)}." if banned.use else ""
            message = f"The style guide bans {quoted(banned.term)}, which is here {counted(count, 'time')}."
            yield self._found("warning", "banned_term", message + instead)


def _outline(view: Parsed) -> list[tuple[int, str]]:
    found = [(heading.start, heading.level, heading.text) for heading in view.headings]
    tags = (_HTML_HEADING.match(view.source, span.start) for span in view.spans if span.kind == "tag")
    found += [(tag.start(), int(tag[1]), re.sub("<[^<>]*+>", "", tag[2])) for tag in tags if tag]
    return [(level, text) for _, level, text in sorted(found)]


def _undefined_references(view: Parsed) -> Iterator[str]:
    if view.syntax != "markdown" or "][" not in view.source:
        return
    tags = (view.source[start:end] for kind, start, end in view.spans if kind == "template")
    if any(map(_MAY_DEFINE_REFERENCES.match, tags)):
        return
    taken = bytearray(len(view.source))
    for start, end in [(link.start, link.end) for link in view.links] + [span[1:] for span in view.spans]:
        taken[start:end] = b"\1" * (end - start)
    for found in _REFERENCE.finditer(view.source):
        if not (taken[found.start()] or taken[found.end() - 1]):
            yield found[0]


def _without_alt(view: Parsed) -> Iterator[str]:
    yield from (link.target for link in view.links if link.image and _lacks_alt(link, view.source))
    for kind, start, end in view.spans:
        if kind == "template" and _FIGURE.match(view.source, start):
            given = arguments_of(view.source[start : end - len(">}}")])
            if "alt" not in given and not given.get("caption"):  # Hugo falls back on the caption
                yield given.get("src", "")


def _lacks_alt(image: Link, source: str) -> bool:
    """In HTML an empty alt says that the image is decoration. In Markdown it is an omission."""
    if source[image.start] == "<":
        return not _SAYS_ITS_ALT.search(source, image.start, image.end)
    return not (image.text or "").strip()

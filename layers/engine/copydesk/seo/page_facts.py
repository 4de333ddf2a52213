"""One document, read once for all that the audit needs. Only this is kept, never its parsed text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from copydesk.content.document import Document, Ref
from copydesk.content.fields import Collection
from copydesk.content.page import description_of, is_indexable, plain_name, text_named, title_of
from copydesk.content.values import Slot, texts
from copydesk.seo.anchors import Anchors
from copydesk.seo.checks import PageChecks, Rules
from copydesk.seo.findings import Finding
from copydesk.seo.targets import Target, arguments_of, read_target

_ALIAS_NAMES = ("aliases", "alias", "redirectfrom")
# These say where the page is, and link to nothing.
_OWN_ADDRESS_NAMES = frozenset(
    {*_ALIAS_NAMES, "permalink", "url", "path", "slug", "canonical", "canonicalurl"}
)
_SHORTCODE_WITH_LINK = re.compile(r"\{\{[<%]\s*+\w[^{}]*\b(?:href|link)=")


@dataclass(frozen=True, eq=False)
class PageFacts:
    """`path` is None where no page is built. `findings` are those that need no other page."""

    document: Document
    rules: Rules
    collection: Collection
    path: str | None
    indexable: bool
    is_stub: bool
    targets: Sequence[Target]
    references: Sequence[tuple[str, str]]
    anchors: Anchors
    findings: Sequence[Finding]

    @classmethod
    def of(cls, document: Document, collection: Collection, rules: Rules) -> Self:
        checks = PageChecks(document, collection, rules)
        places = checks.slots
        written = dict.fromkeys([*_in_text(checks), *_in_fields(places)])
        ids = (slot.value for slot in places if plain_name(slot.field.name) in ("id", "anchor"))
        return cls(
            document,
            rules,
            collection,
            path=checks.path,
            indexable=is_indexable(document.content),
            is_stub=checks.is_stub,
            targets=list(filter(None, (read_target(each, rules.site.base_url) for each in written))),
            references=[(slot.field.collection, str(slot.value)) for slot in places if slot.field.collection],
            anchors=Anchors.of(checks.views, texts(list(ids)), has_items=checks.has_items),
            findings=list(dict.fromkeys(checks.findings())),
        )

    def is_of(self, document: Document, collection: Collection, rules: Rules) -> bool:
        return self.document is document and self.collection is collection and self.rules == rules

    @property
    def ref(self) -> Ref:
        return self.document.ref

    @property
    def work(self) -> tuple[str, str]:
        """What a page shares with its translations."""
        return self.ref.collection, self.ref.slug

    @property
    def is_live(self) -> bool:
        return self.document.live_version is not None

    @property
    def title(self) -> str:
        return title_of(self.document.content)

    @property
    def description(self) -> str:
        return description_of(self.document.content)

    @property
    def date(self) -> str:
        return text_named(self.document.content.fields, "date", "pubdate", "publishdate")

    @property
    def aliases(self) -> list[str]:
        fields = self.document.content.fields
        return list(texts([value for name, value in fields.items() if plain_name(name) in _ALIAS_NAMES]))


def _in_text(checks: PageChecks) -> Iterator[str]:
    for view in checks.views:
        yield from (link.target for link in view.links)
        for kind, start, end in view.spans:
            if kind == "template" and _SHORTCODE_WITH_LINK.match(view.source, start, end):
                given = arguments_of(view.source[start : end - len(">}}")])
                yield from (given[name] for name in ("href", "link") if given.get(name, "").startswith("/"))


def _in_fields(places: Sequence[Slot]) -> Iterator[str]:
    for slot in places:
        if slot.field.type == "url" and plain_name(slot.path) not in _OWN_ADDRESS_NAMES:
            yield from texts(slot.value)

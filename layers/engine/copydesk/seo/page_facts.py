"""What the audit keeps of a document once it has read it. The parsed text is not kept."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from copydesk.content.document import Document, Ref
from copydesk.content.fields import Collection
from copydesk.content.page import plain_name, text_named
from copydesk.content.values import texts
from copydesk.files.addresses import SiteAddresses
from copydesk.seo.anchors import Anchors
from copydesk.seo.checks import page_findings
from copydesk.seo.findings import AuditFinding
from copydesk.seo.markup import link_targets
from copydesk.seo.page_reading import PageReading, Rules
from copydesk.seo.targets import LinkTarget, read_target

_ALIAS_NAMES = ("aliases", "alias", "redirectfrom")
# These say where the page is, and link to nothing.
_OWN_ADDRESS_NAMES = frozenset(
    {*_ALIAS_NAMES, "permalink", "url", "path", "slug", "canonical", "canonicalurl"}
)


@dataclass(frozen=True, eq=False)
class PageFacts:
    """All that the checks across pages need of one document.

    `path` is None where no page is built. `references` holds the collection and slug in each reference field,
    and `findings` those that need no other page.
    """

    document: Document
    collection: Collection
    path: str | None
    title: str
    description: str
    indexable: bool
    is_stub: bool
    targets: Sequence[LinkTarget]
    references: Sequence[tuple[str, str]]
    anchors: Anchors
    findings: Sequence[AuditFinding]

    @classmethod
    def of(cls, document: Document, collection: Collection, rules: Rules) -> Self:
        page = PageReading(document, collection, rules)
        filled = [slot for slot in page.slots if slot.value]
        ids = [slot.value for slot in filled if plain_name(slot.field.name) in ("id", "anchor")]
        may_have_more_ids = page.has_items or page.refusal is not None
        return cls(
            document,
            collection,
            path=page.path,
            title=page.title,
            description=page.description,
            indexable=page.indexable,
            is_stub=page.is_stub,
            targets=_targets_on_site(page),
            references=[(slot.field.collection, str(slot.value)) for slot in filled if slot.field.collection],
            anchors=Anchors.of(
                page.texts, texts(ids), rules.conventions.heading_id, may_have_more=may_have_more_ids
            ),
            findings=page_findings(page),
        )

    def is_of(self, document: Document, collection: Collection, addresses: SiteAddresses) -> bool:
        """Whether reading these under the same rules would give the same facts again."""
        if self.document is not document or self.collection is not collection:
            return False
        # A translation that has no file yet takes its address from its original's.
        may_have_moved = document.origin is None and addresses.generator is not None
        return not may_have_moved or self.path == addresses.of(document)

    @property
    def ref(self) -> Ref:
        return self.document.ref

    @property
    def work(self) -> tuple[str, str]:
        """The collection and slug, which a page shares with its translations."""
        return self.ref.collection, self.ref.slug

    @property
    def is_live(self) -> bool:
        return self.document.live_version is not None

    @property
    def former_path(self) -> str | None:
        """The address that it was imported with, if it has another now."""
        origin = self.document.origin
        return origin.url if origin and origin.url and origin.url != self.path else None

    @property
    def layout(self) -> str:
        """The template that it asks for by name, if any."""
        return text_named(self.document.content.fields, "layout", "template")

    @property
    def date(self) -> str:
        return text_named(self.document.content.fields, "date", "pubdate", "publishdate")

    @property
    def aliases(self) -> list[str]:
        fields = self.document.content.fields
        values = [value for name, value in fields.items() if plain_name(name) in _ALIAS_NAMES]
        return list(texts(values))


def _targets_on_site(page: PageReading) -> list[LinkTarget]:
    distinct = dict.fromkeys(_written_targets(page))
    targets = (read_target(written, page.rules.site.base_url) for written in distinct)
    return [target for target in targets if target]


def _written_targets(page: PageReading) -> Iterator[str]:
    for text in page.texts:
        yield from link_targets(text)
    for slot in page.slots:
        if slot.field.type == "url" and plain_name(slot.path) not in _OWN_ADDRESS_NAMES:
            yield from texts(slot.value)

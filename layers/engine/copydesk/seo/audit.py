"""The audit of a whole site. It reads each document's latest version, and needs no model."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import ClassVar

from copydesk.content.document import HOME_SLUG, Document, Ref
from copydesk.content.fields import Collection
from copydesk.content.site_generator import SiteGenerator
from copydesk.content.style import StyleGuide
from copydesk.seo.conventions import conventions_of
from copydesk.seo.findings import AuditCheck, AuditFinding, AuditReport, Severity, quoted
from copydesk.seo.link_checks import LinkChecks
from copydesk.seo.links import Links
from copydesk.seo.page_facts import PageFacts
from copydesk.seo.page_index import PageIndex, address_key
from copydesk.seo.page_reading import Rules
from copydesk.settings import SiteSettings
from copydesk.store.schemas import collection_named
from copydesk.store.site import Site


def audit_site(
    site: Site,
    collection: str | None = None,
    locale: str | None = None,
    check: AuditCheck | None = None,
    *,
    allowed: Sequence[str] = (),
) -> AuditReport:
    """The filters narrow the report. Links and duplicates are always judged against the whole site."""
    collections = site.store.schemas.all()
    locale = site.locale(locale)
    if collection:
        collection = collection_named(collections, collection).name
    documents = site.store.mirror.documents()
    generator = site.store.live.generator()
    audit = Audit(
        documents, collections, site.settings.site, site.style_guide(), allowed, generator=generator
    )
    return audit.report(lambda ref: ref.is_in(collection, locale), check)


class Audit:
    """A site's pages and the links between them. `allowed` are patterns of paths served by other means."""

    # Kept so that a warm instance parses only the documents that changed since its last audit.
    _last_read: ClassVar[dict[Ref, PageFacts]] = {}

    def __init__(
        self,
        documents: Sequence[Document],
        collections: Mapping[str, Collection],
        site: SiteSettings,
        style: StyleGuide,
        allowed: Sequence[str] = (),
        *,
        generator: SiteGenerator | None = None,
    ) -> None:
        conventions = conventions_of(generator)
        rules = Rules(site, style, conventions.titles_by_heading)
        self.pages = [
            self._facts(document, collections[document.ref.collection], rules)
            for document in documents
            if document.ref.collection in collections
        ]
        Audit._last_read = {page.ref: page for page in self.pages}
        self._index = PageIndex(self.pages, site, conventions)
        self.links = Links(self._index)
        self._link_checks = LinkChecks(self._index, self.links, allowed)

    def report(self, is_wanted: Callable[[Ref], bool], check: AuditCheck | None = None) -> AuditReport:
        pages = [page for page in self.pages if is_wanted(page.ref)]
        findings = [finding for finding in self._duplicates() if is_wanted(finding.ref)]
        for page in pages:
            findings.extend(page.findings)
            findings.extend(self._link_checks.findings(page))
            findings.extend(self._orphan(page))
        if check:
            findings = [finding for finding in findings if finding.check == check]
        findings.sort(key=self._place_in_report)
        return AuditReport.of(len(pages), findings)

    def _place_in_report(self, finding: AuditFinding) -> tuple[tuple[int, int], bool, Ref]:
        is_a_translation = finding.locale != self._index.default_locale
        return finding.rank, is_a_translation, finding.ref

    def _facts(self, document: Document, collection: Collection, rules: Rules) -> PageFacts:
        last = self._last_read.get(document.ref)
        if last and last.is_of(document, collection, rules):
            return last
        return PageFacts.of(document, collection, rules)

    def _duplicates(self) -> Iterator[AuditFinding]:
        addresses = {page.ref: address_key(page.path) for page in self.pages if page.path}
        yield from _shared_values("duplicate_address", addresses)
        indexable = [page for page in self.pages if page.path and page.indexable]
        yield from _shared_values("duplicate_title", {page.ref: page.title for page in indexable})
        yield from _shared_values("duplicate_description", {page.ref: page.description for page in indexable})

    def _orphan(self, page: PageFacts) -> Iterator[AuditFinding]:
        if not (page.path and page.is_live and page.indexable) or (page.is_stub and not page.title):
            return
        if page.ref.slug == HOME_SLUG or page.path == "/" or page.document.content.fields.get("menu"):
            return
        if page.work not in self.links.linked:
            # On an imported site, templates that we cannot see list most pages.
            severity: Severity = "info" if self._index.is_imported else "warning"
            message = "No other live page links to this one, so only a menu or a list can lead here."
            yield AuditFinding.of(page.ref, severity, "orphan", message)


def _shared_values(check: AuditCheck, values: Mapping[Ref, str]) -> Iterator[AuditFinding]:
    """Within one locale, since a name may well be the same in two languages."""
    groups = defaultdict(list)
    for ref, value in values.items():
        if folded := " ".join(value.casefold().split()):
            groups[ref.locale, folded].append(ref)
    noun = check.removeprefix("duplicate_")
    for group in groups.values():
        if len(group) == 1:
            continue
        more = f" and {len(group) - 2:,} more" if len(group) > 2 else ""
        for ref in group:
            other = group[1] if ref == group[0] else group[0]
            message = f"The {noun} {quoted(values[ref])} is also that of {other}{more}."
            yield AuditFinding.of(ref, "warning", check, message)

"""The audit of a whole site. It reads each document's latest version, and needs no model."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import ClassVar

from copydesk.content.document import HOME_SLUG, Document, Ref
from copydesk.content.fields import Collection
from copydesk.content.style import StyleGuide
from copydesk.seo.checks import Rules
from copydesk.seo.findings import Check, Finding, Report, quoted
from copydesk.seo.links import Links
from copydesk.seo.page_facts import PageFacts
from copydesk.seo.page_index import PageIndex, address_key, has_sections
from copydesk.settings import SiteSettings
from copydesk.store.schemas import collection_named
from copydesk.store.site import Site


def audit_site(
    site: Site,
    collection: str | None = None,
    locale: str | None = None,
    check: Check | None = None,
    *,
    allowed: Sequence[str] = (),
) -> Report:
    """The filters narrow the report. Links and duplicates are always judged against the whole site."""
    collections, locale = site.store.schemas.all(), site.locale(locale)
    name = collection and collection_named(collections, collection).name
    audit = Audit(site.store.mirror.documents(), collections, site.settings.site, site.style_guide(), allowed)
    return audit.report(lambda ref: ref.is_in(name, locale), check)


class Audit:
    # The last audit's, so that a warm instance parses only the documents that changed since.
    _surveys: ClassVar[dict[Ref, PageFacts]] = {}

    def __init__(
        self,
        documents: Sequence[Document],
        collections: Mapping[str, Collection],
        site: SiteSettings,
        style: StyleGuide,
        allowed: Sequence[str] = (),
    ) -> None:
        rules = Rules(site, style, titles_by_heading=not has_sections(documents))
        known = (document for document in documents if document.ref.collection in collections)
        self._pages = [self._survey(each, collections[each.ref.collection], rules) for each in known]
        Audit._surveys = {page.ref: page for page in self._pages}
        self._atlas = PageIndex(self._pages, site)
        self._links = Links(self._atlas, allowed)

    def report(self, is_wanted: Callable[[Ref], bool], check: Check | None = None) -> Report:
        pages = [page for page in self._pages if is_wanted(page.ref)]
        found = [finding for finding in self._duplicates() if is_wanted(finding.ref)]
        for page in pages:
            found += [*page.findings, *self._links.findings(page), *self._orphaned(page)]
        default = self._atlas.default_locale
        found.sort(key=lambda finding: (finding.rank, finding.ref.locale != default, finding.ref))
        return Report(len(pages), [finding for finding in found if check in (None, finding.check)])

    def _survey(self, document: Document, collection: Collection, rules: Rules) -> PageFacts:
        last = self._surveys.get(document.ref)
        return (
            last
            if last and last.is_of(document, collection, rules)
            else PageFacts.of(document, collection, rules)
        )

    def _duplicates(self) -> Iterator[Finding]:
        pages = [page for page in self._pages if page.path]
        indexed = [page for page in pages if page.indexable]
        yield from _alike(pages, "duplicate_address", lambda page: address_key(page.path or ""))
        yield from _alike(indexed, "duplicate_title", lambda page: page.title)
        yield from _alike(indexed, "duplicate_description", lambda page: page.description)

    def _orphaned(self, page: PageFacts) -> Iterator[Finding]:
        """On an imported site, templates that we cannot see list most pages."""
        is_an_entrance = (
            page.ref.slug == HOME_SLUG or page.path == "/" or page.document.content.fields.get("menu")
        )
        is_for_readers = page.path and page.is_live and page.indexable and (page.title or not page.is_stub)
        if is_for_readers and not is_an_entrance and page.work not in self._links.linked:
            message = "No other live page links to this one, so only a menu or a list can lead here."
            yield Finding(page.ref, "info" if self._atlas.is_imported else "warning", "orphan", message)


def _alike(
    pages: Sequence[PageFacts], check: Check, value_of: Callable[[PageFacts], str]
) -> Iterator[Finding]:
    """Within one locale: a name may well be the same in two languages."""
    groups = defaultdict(list)
    for page in pages:
        if value := " ".join(value_of(page).casefold().split()):
            groups[page.ref.locale, value].append(page)
    for group in (group for group in groups.values() if len(group) > 1):
        more = f" and {len(group) - 2:,} more" if len(group) > 2 else ""
        for page in group:
            other, noun = group[page is group[0]], check.removeprefix("duplicate_")
            message = f"The {noun} {quoted(value_of(page))} is also that of {other.ref}{more}."
            yield Finding(page.ref, "warning", check, message)

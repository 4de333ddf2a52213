"""The site as a tool sees it: read-only, and with this request's waiting proposals already applied."""

import heapq
from collections.abc import Callable, Iterator, Mapping

from copydesk.content.document import Document, Ref, Status
from copydesk.content.fields import Collection
from copydesk.content.page import Page
from copydesk.content.site_generator import SiteGenerator
from copydesk.content.style import StyleGuide
from copydesk.errors import NotFound
from copydesk.operations.publish_change import publishing
from copydesk.operations.read_live import public_pages
from copydesk.search.ranking import Searchable
from copydesk.store.documents import Listed
from copydesk.store.schemas import collection_named
from copydesk.store.site import Site
from copydesk.wire import Shape
from copydesk.writes.request import Write


class DocumentRef(Shape):
    collection: str
    slug: str
    locale: str | None = None


class SiteView:
    def __init__(
        self,
        site: Site,
        collections: Mapping[str, Collection],
        staged: Callable[[], dict[Ref, Document]] = dict,
    ) -> None:
        self._site = site
        self._staged = staged
        self.collections = collections
        self.settings = site.settings.site

    def collection(self, name: str) -> Collection:
        return collection_named(self.collections, name)

    def ref(self, address: DocumentRef) -> Ref:
        return self._site.ref(self.collection(address.collection).name, address.slug, address.locale)

    def find(self, ref: Ref) -> Document | None:
        return self._staged().get(ref) or self._site.store.documents.current(ref)

    def document(self, address: DocumentRef) -> Document:
        if document := self.find(ref := self.ref(address)):
            return document
        raise NotFound(f"{ref} does not exist. Find its slug with search_documents or list_documents.")

    def documents(self, collection: str | None = None, locale: str | None = None) -> list[Document]:
        chosen = (entry.document for entry in self.searchable(collection, locale))
        return sorted(chosen, key=lambda document: document.ref)

    def searchable(self, collection: str | None = None, locale: str | None = None) -> list[Searchable]:
        staged, entries = self._staged(), self._site.store.mirror.searchable()
        if staged:
            entries = [each for each in entries if each.document.ref not in staged]
            entries += map(Searchable, staged.values())
        name, locale = collection and self.collection(collection).name, self._site.locale(locale)
        return (
            [each for each in entries if each.document.ref.is_in(name, locale)] if name or locale else entries
        )

    def listing(
        self, collection: str, status: Status | None, locale: str | None, page: int
    ) -> Iterator[Listed]:
        name, staged = self.collection(collection).name, self._staged()
        stored = self._site.store.documents.listing(
            name, status=status, locale=self._site.locale(locale), page=page
        )
        waiting = [Listed.of(each) for each in staged.values() if each.ref.is_in(name, locale)]
        return heapq.merge(
            (row for row in stored if row.ref not in staged),
            sorted((row for row in waiting if status in (None, row.status)), key=_list_order),
            key=_list_order,
        )

    def live(self, ref: Ref) -> Document | None:
        return self._site.store.live.get(ref)

    def live_pages(self) -> tuple[Page, ...]:
        return public_pages(self._site)

    def generator(self) -> SiteGenerator | None:
        return self._site.store.live.generator()

    def publishing(self, change_id: str) -> Write:
        return publishing(self._site.store, change_id)

    def style_guide(self) -> StyleGuide:
        return self._site.style_guide()


def _list_order(row: Listed) -> str:
    return f"{row.ref.locale}#{row.ref.slug}"

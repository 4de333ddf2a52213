"""Every current document, in memory, for the work that needs all text. Writes never trust it."""

from copydesk.content.document import Document, Ref
from copydesk.search.ranking import Searchable
from copydesk.store.documents import Documents
from copydesk.store.feed import Follower
from copydesk.store.schemas import Schemas
from copydesk.store.table import Table


class Mirror(Follower):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._entries: dict[Ref, Searchable] = {}
        # Deletions stay in here, so that a late feed row cannot bring a document back.
        self._versions: dict[Ref, int] = {}

    def documents(self) -> list[Document]:
        return sorted((entry.document for entry in self.searchable()), key=lambda document: document.ref)

    def searchable(self) -> list[Searchable]:
        with self._caught_up():
            return list(self._entries.values())

    def _load(self) -> None:
        documents = Documents(self._table)
        listed: dict[Ref, int] = {}
        for name in Schemas(self._table).all():
            listed |= {row.ref: row.version for row in documents.listing(name)}
        self._entries = {ref: entry for ref, entry in self._entries.items() if ref in listed}
        self._versions = {ref: entry.document.version for ref, entry in self._entries.items()}
        self._refresh(listed)

    def _refresh(self, versions: dict[Ref, int]) -> None:
        news = [(ref, number) for ref, number in versions.items() if number > self._versions.get(ref, 0)]
        for document in Documents(self._table).versions(news):
            self._versions[document.ref] = document.version
            if document.deleted or document.ref.is_site_part:
                self._entries.pop(document.ref, None)
            else:
                self._entries[document.ref] = Searchable(document)

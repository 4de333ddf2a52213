"""Every current document, kept by the instance for the work that needs all text. Writes never trust it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from copydesk.content.document import Document, Ref
from copydesk.store.derived import AT_REF, Arrival, Derived
from copydesk.store.documents import document_in, ref_of_version
from copydesk.store.items import unpacked_text
from copydesk.store.table import Item

# Told a document's content as JSON, it says whether that is worth decoding.
Sieve: TypeAlias = Callable[[str], bool]

# The attributes of a version's item, which are kept as they are. It has one of the last two.
_ATTRIBUTES = ("pk", "sk", "format", "data", "zlib", "bzip2")
_COLUMNS = ", ".join(_ATTRIBUTES)
_NEXT_ROWS = f"""
SELECT {_COLUMNS} FROM documents
WHERE (collection, slug, locale) > (?, ?, ?)
    AND collection = coalesce(?, collection) AND locale = coalesce(?, locale)
ORDER BY collection, slug, locale LIMIT 200
"""


class Mirror(Derived):
    name = "mirror"
    _TABLES = (
        f"CREATE TABLE documents (collection, slug, locale, {_COLUMNS}, UNIQUE (collection, slug, locale));"
    )

    def documents(self) -> list[Document]:
        """All of them at once, which on a large site takes much memory. `each` does not."""
        return list(self.each())

    def each(
        self, collection: str | None = None, locale: str | None = None, *, sieve: Sieve | None = None
    ) -> Iterator[Document]:
        """In the order of refs. They are read a few at a time, and others may use the mirror in between."""
        with self._current():
            rows = self._db.execute(_NEXT_ROWS, ("", "", "", collection, locale)).fetchall()
        while rows:
            for item in map(_item, rows):
                text = unpacked_text(item)
                if sieve is None or sieve(text):
                    yield document_in(item, text)
            last = ref_of_version(_item(rows[-1]))
            with self._as_it_stands():
                rows = self._db.execute(_NEXT_ROWS, (*last, collection, locale)).fetchall()

    def get_many(self, refs: Iterable[Ref]) -> list[Document]:
        """Those that exist, in the order given."""
        documents: list[Document] = []
        with self._current():
            for ref in refs:
                rows = self._db.execute(f"SELECT {_COLUMNS} FROM documents WHERE {AT_REF}", ref)
                documents += [document_in(_item(row)) for row in rows]
        return documents

    def _add(self, arrivals: Sequence[Arrival]) -> None:
        rows = [(*document.ref, *map(item.get, _ATTRIBUTES)) for document, item in arrivals]
        self._db.executemany("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def _remove(self, refs: Sequence[Ref]) -> None:
        self._db.executemany(f"DELETE FROM documents WHERE {AT_REF}", refs)


def _item(row: Sequence[Any]) -> Item:
    return {name: value for name, value in zip(_ATTRIBUTES, row, strict=True) if value is not None}

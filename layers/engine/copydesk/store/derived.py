"""What is derived from each current document, in an SQLite file that belongs to one instance.

The file starts as a snapshot if there is one, and is otherwise built from the table. Either way it follows
the feed, so a document that was just saved is in it. Writes never trust it.

A document's rows are kept under a hash of what they were derived from. A new version with the same hash,
such as the one that publishes an edit, takes them over.
"""

import hashlib
import json
import sqlite3
import tempfile
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import ClassVar, NamedTuple

from copydesk.batches import batched
from copydesk.content.document import Document, Ref
from copydesk.errors import Unavailable
from copydesk.store.documents import Documents, document_in, version_key
from copydesk.store.feed import Follower
from copydesk.store.schemas import Schemas
from copydesk.store.snapshots import Snapshots
from copydesk.store.table import Item, Table
from copydesk.wire import Json

# Nothing here has to survive a crash.
_PRAGMAS = "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA page_size = 16384;"
# Until the next load a deletion stays in here, with no hash, so that a late feed row cannot undo it.
_VERSIONS = """
CREATE TABLE versions (
    collection TEXT, slug TEXT, locale TEXT, version INTEGER, source_hash TEXT,
    PRIMARY KEY (collection, slug, locale)
) WITHOUT ROWID;
"""
AT_REF = "collection = ? AND slug = ? AND locale = ?"
_DOCUMENTS_AT_ONCE = 500


class Arrival(NamedTuple):
    """A version that is now a document's current one, and the table's item that it was read from."""

    document: Document
    item: Item


class _Held(NamedTuple):
    version: int
    source_hash: str | None


class Derived(Follower):
    """A subclass gives its snapshot's name and its tables, and reads those inside `_current`.

    `fingerprint` stands for all that the tables depend on besides the documents, the code included.
    """

    name: ClassVar[str]
    _TABLES: ClassVar[str]
    _db: sqlite3.Connection

    def __init__(self, table: Table, snapshots: Snapshots, fingerprint: str = "") -> None:
        super().__init__(table)
        self._snapshots = snapshots
        self._fingerprint = _hash_of([fingerprint, _VERSIONS, self._TABLES])
        self._is_open = False
        self._is_from_snapshot = False

    def renew_snapshot(self) -> None:
        """Does nothing if the last one will still do, or someone else is taking the next."""
        if not self._snapshots.is_due(self.name, self._fingerprint) or not self._snapshots.claim(self.name):
            return
        with self._current():
            if self._is_worn():
                self.close()
                self._open(may_use_snapshot=False)
            elif self._is_from_snapshot:
                # A load also finds what the feed missed, which would otherwise be handed on for ever.
                self._forget_the_feed()
        with self._current(), tempfile.TemporaryDirectory() as folder:
            file = Path(folder, self.name)
            self._db.execute("VACUUM INTO ?", [str(file)])
            self._snapshots.save(self.name, self._fingerprint, file, taken_at=self._read_at)

    def close(self) -> None:
        """Frees the file's space. The next use opens another."""
        with self._turn:
            if self._is_open:
                self._db.close()
            self._is_open = False

    @abstractmethod
    def _add(self, arrivals: Sequence[Arrival]) -> None:
        """None of these is in the tables. They come in the order of refs, within a transaction."""

    @abstractmethod
    def _remove(self, refs: Sequence[Ref]) -> None:
        """Not all of these need be in the tables."""

    def _source_of(self, document: Document) -> Json:
        """All in a document that its rows are derived from, besides its ref.

        By default no version shares its source with another. Override `_carry_over` along with this.
        """
        return document.version

    def _carry_over(self, documents: Sequence[Document]) -> None:
        """Each is a new version whose source is that of the one in the tables."""

    def _finish_building(self) -> None:
        """Called once every document has been added to empty tables."""

    def _is_worn(self) -> bool:
        """Whether so much has changed that the next snapshot is better built from nothing."""
        return False

    @contextmanager
    def _current(self) -> Iterator[None]:
        """Within this, the tables are up to date and no other thread uses them."""
        with self._turn:
            try:
                if not self._is_open:
                    self._open(may_use_snapshot=True)
                with self._caught_up():
                    yield
            except (OSError, sqlite3.OperationalError) as error:  # such as a full disk
                self.close()
                raise Unavailable(
                    f"The temporary file for the site's {self.name} failed: {error}."
                ) from error

    @contextmanager
    def _as_it_stands(self) -> Iterator[None]:
        """For the later steps of work that began inside `_current`. It does not read the feed again."""
        with self._turn, nullcontext() if self._is_open and self._is_loaded() else self._current():
            yield

    def _open(self, *, may_use_snapshot: bool) -> None:
        # The file loses its name once it is open, so a process that is killed later leaves nothing behind.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            file = Path(folder, self.name)
            taken_at = self._snapshots.fetch(self.name, self._fingerprint, file) if may_use_snapshot else None
            if taken_at is None:
                file.unlink(missing_ok=True)
            self._db = sqlite3.connect(file, check_same_thread=False)
            self._db.executescript(_PRAGMAS)
        self._forget_the_feed()
        if taken_at is None:
            self._db.executescript(_VERSIONS + self._TABLES)
        else:
            self._follow_from(taken_at)
        self._is_from_snapshot = taken_at is not None
        self._is_open = True

    def _load(self) -> None:
        documents = Documents(self._table)
        listed: dict[Ref, int] = {}
        for collection in Schemas(self._table).all():
            listed |= {row.ref: row.version for row in documents.listing(collection)}
        held = self._db.execute("SELECT collection, slug, locale FROM versions").fetchall()
        gone = [Ref(*row) for row in held if row not in listed]
        with self._db:
            self._remove(gone)
            self._db.executemany(f"DELETE FROM versions WHERE {AT_REF}", gone)
        self._refresh(listed)
        if not held:
            with self._db:
                self._finish_building()

    def _refresh(self, versions: dict[Ref, int]) -> None:
        refs = sorted(ref for ref in versions if not ref.is_site_part)
        news = [ref for ref in refs if versions[ref] > self._held(ref).version]
        for batch in batched(news, _DOCUMENTS_AT_ONCE):
            items = self._table.get_many([version_key(ref, versions[ref]) for ref in batch])
            arrivals = [Arrival(document_in(item), item) for item in items]
            self._take_in(sorted(arrivals, key=lambda arrival: arrival.document.ref))

    def _held(self, ref: Ref) -> _Held:
        row = self._db.execute(f"SELECT version, source_hash FROM versions WHERE {AT_REF}", ref).fetchone()
        return _Held(*row) if row else _Held(version=0, source_hash=None)

    def _take_in(self, arrivals: Sequence[Arrival]) -> None:
        changed: list[Arrival] = []
        unchanged: list[Document] = []
        rows = []
        for arrival in arrivals:
            document = arrival.document
            source_hash = None if document.deleted else _hash_of(self._source_of(document))
            if source_hash and source_hash == self._held(document.ref).source_hash:
                unchanged.append(document)
            else:
                changed.append(arrival)
            rows.append((*document.ref, document.version, source_hash))
        with self._db:
            self._carry_over(unchanged)
            self._remove([arrival.document.ref for arrival in changed])
            self._add([arrival for arrival in changed if not arrival.document.deleted])
            self._db.executemany("REPLACE INTO versions VALUES (?, ?, ?, ?, ?)", rows)


def _hash_of(value: Json) -> str:
    """The order of keys counts, since what is derived may follow it."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]

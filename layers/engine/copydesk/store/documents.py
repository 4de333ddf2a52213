"""Documents and their history. Versions are only ever added, and the newest one is the document."""

import heapq
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain, islice, takewhile
from operator import attrgetter, itemgetter
from typing import Self

from copydesk.batches import batched
from copydesk.content.document import STATUSES, Content, Document, Origin, Ref, Revision, Status
from copydesk.content.page import date_of, title_of
from copydesk.store.changes import Result
from copydesk.store.items import ItemKind, name_of, pack, ref_named, unpack
from copydesk.store.moves import MoveLog, Moves, Stay
from copydesk.store.table import Absent, Action, Item, Key, Put, Remove, Table
from copydesk.wire import JsonObject

# As many as DynamoDB's table reads side by side.
BODIES_IN_A_BATCH = 800

_VERSION = ItemKind(format=1)
_LIST_ROW = ItemKind(format=1)
_MAX_TITLE_CHARS = 300
_BODIES_AT_ONCE = 100


@dataclass(frozen=True)
class Listed:
    """A document as a list shows it, stored apart so that listing reads no bodies."""

    ref: Ref
    version: int
    live_version: int | None
    title: str
    updated_at: str | None
    has_unpublished_changes: bool
    # The date that the page gives itself. A row that an earlier release wrote lacks it: see `dated_listing`.
    date: str | None = None

    @classmethod
    def of(cls, document: Document) -> Self:
        return cls(
            ref=document.ref,
            version=document.version,
            live_version=document.live_version,
            title=title_of(document.content)[:_MAX_TITLE_CHARS],
            updated_at=document.revision.created_at if document.revision else None,
            has_unpublished_changes=document.has_unpublished_changes,
            date=date_of(document.content),
        )

    @property
    def status(self) -> Status:
        return "draft" if self.live_version is None else "published"


class Documents:
    """Reads versions and lists. Only the writer adds to them, with the functions below."""

    def __init__(self, table: Table) -> None:
        self._table = table

    def latest(self, ref: Ref) -> Document | None:
        """The newest version, even if it is a deletion."""
        item = next(self._newest_first(ref, page=1), None)
        return document_in(item) if item else None

    def current(self, ref: Ref) -> Document | None:
        document = self.latest(ref)
        if document is None or document.deleted:
            return None
        return document

    def current_many(self, refs: Sequence[Ref]) -> dict[Ref, Document]:
        """In a few requests. One that is published or unpublished at this very moment may be missing."""
        documents = self.versions((row.ref, row.version) for row in self.listed(refs))
        return {document.ref: document for document in documents}

    def moved_to(self, last: Document) -> Ref | None:
        """Where a page is now, if `last` is the version with which it left its slug."""
        if not (last.deleted and last.revision and "move" in last.revision.actions):
            return None
        return Moves(self._table).log().follow(last.ref, last.version - 1)

    def version(self, ref: Ref, number: int) -> Document | None:
        """What was saved under this very ref. `in_history` also has what came before a move."""
        item = self._table.get(version_key(ref, number))
        return document_in(item) if item else None

    def in_history(self, ref: Ref, number: int, moves: MoveLog | None = None) -> Document | None:
        """A version that `history` lists, with the ref that the page had then. `moves` spares a read."""
        if moves is None:
            moves = Moves(self._table).log()
        holder = moves.holder(ref, number)
        return self.version(holder, number) if holder else None

    def versions(self, wanted: Iterable[tuple[Ref, int]]) -> list[Document]:
        """Those that exist, in any order."""
        keys = [version_key(ref, number) for ref, number in wanted]
        return [document_in(item) for item in self._table.get_many(keys)]

    def around(self, results: Sequence[Result]) -> list[tuple[Document | None, Document]]:
        """Each document just before a change, if it existed then, and just after it, in the order of refs."""
        made = {each.ref: each.version for each in results if each.version}
        previous = {
            each.ref: each.moved_from or (each.ref, each.version - each.versions_added)
            for each in results
            if each.version
        }
        earlier = self.versions(previous.values())
        before = {(each.ref, each.version): each for each in earlier if not each.deleted}
        after = sorted(self.versions(made.items()), key=attrgetter("ref"))
        return [(before.get(previous[each.ref]), each) for each in after]

    def history(self, ref: Ref, *, offset: int, limit: int) -> list[tuple[int, Revision]]:
        """Version numbers with their revisions, newest first, under each slug that the page has had."""
        end = offset + limit
        stays = Moves(self._table).log().stays(ref)
        items = islice(chain.from_iterable(self._versions_in(stay, page=end) for stay in stays), offset, end)
        return [(int(item["sk"]), _revision(_VERSION.data_of(item))) for item in items]

    def listing(
        self,
        collection: str,
        *,
        status: Status | None = None,
        locale: str | None = None,
        page: int | None = None,
    ) -> Iterator[Listed]:
        """A collection's documents by locale, then slug."""
        for item in self._list_items(collection, status, locale, page):
            yield _listed(collection, item)

    def listed(self, refs: Iterable[Ref]) -> list[Listed]:
        """The rows of those that exist, in any order."""
        keys = [_row_key(ref, status) for ref in refs for status in STATUSES]
        return [_listed(item["pk"].split("#")[1], item) for item in self._table.get_many(keys)]

    def dated_listing(
        self, collection: str, *, status: Status | None, locale: str | None
    ) -> Iterator[Listed]:
        """As `listing`, but where a row was written without the page's date, its document is read for it."""
        items = self._list_items(collection, status, locale, page=None)
        for batch in batched(items, _BODIES_AT_ONCE):
            rows = [_listed(collection, item) for item in batch]
            lacking = [_listed(collection, item) for item in batch if "date" not in _LIST_ROW.data_of(item)]
            documents = self.versions((row.ref, row.version) for row in lacking)
            dates = {document.ref: date_of(document.content) for document in documents}
            for row in rows:
                yield replace(row, date=dates.get(row.ref, row.date))

    def batches_in(self, *collections: str) -> Iterator[list[Document]]:
        """Every current document of these, a few at a time, since all may not fit in memory."""
        rows = (row for name in collections for row in self.listing(name))
        for batch in batched(rows, BODIES_IN_A_BATCH):
            yield self.versions((row.ref, row.version) for row in batch)

    def all_in(self, *collections: str) -> Iterator[Document]:
        return chain.from_iterable(self.batches_in(*collections))

    def _list_items(
        self, collection: str, status: Status | None, locale: str | None, page: int | None
    ) -> Iterator[Item]:
        statuses = [status] if status else STATUSES
        prefix = f"{locale}#" if locale else ""
        partitions = [
            self._table.query(f"list#{collection}#{each}", prefix=prefix, page=page) for each in statuses
        ]
        yield from heapq.merge(*partitions, key=itemgetter("sk"))

    def _versions_in(self, stay: Stay, page: int) -> Iterator[Item]:
        """Newest first."""
        ref, first, last = stay
        for item in takewhile(lambda item: int(item["sk"]) >= first, self._newest_first(ref, page)):
            if last is None or int(item["sk"]) <= last:
                yield item

    def _newest_first(self, ref: Ref, page: int) -> Iterator[Item]:
        return self._table.query(version_key(ref, 0).pk, descending=True, page=page)


def version_key(ref: Ref, number: int) -> Key:
    return Key(f"version#{name_of(ref)}", f"{number:010}")


def add_version(document: Document) -> Put:
    """Whoever takes a version number first has it. That one condition rules out every lost update."""
    data = {
        "live_version": document.live_version,
        "live_digest": document.live_digest,
        "deleted": document.deleted,
        "origin": document.origin,
        "unconfirmed": document.unconfirmed,
        "revision": asdict(document.revision) if document.revision else None,
    }
    key = version_key(document.ref, document.version)
    return _VERSION.put(key, data, [Absent()], **pack(document.content.to_json()))


def update_list(before: Document | None, after: Document) -> Iterator[Action]:
    if before and (after.deleted or _list_key(before) != _list_key(after)):
        yield Remove(_list_key(before))
    if not after.deleted:
        row = asdict(Listed.of(after))
        del row["ref"]
        yield _LIST_ROW.put(_list_key(after), row)


def _list_key(document: Document) -> Key:
    return _row_key(document.ref, document.status)


def _row_key(ref: Ref, status: Status) -> Key:
    return Key(f"list#{ref.collection}#{status}", f"{ref.locale}#{ref.slug}")


def _listed(collection: str, item: Item) -> Listed:
    data = _LIST_ROW.data_of(item)
    is_past_live = data["live_version"] not in (None, data["version"])
    return Listed(
        ref=ref_named(f"{collection}#{item['sk']}"),
        version=data["version"],
        live_version=data["live_version"],
        title=data["title"],
        updated_at=data["updated_at"],
        has_unpublished_changes=data.get("has_unpublished_changes", is_past_live),
        date=data.get("date"),
    )


def ref_of_version(item: Item) -> Ref:
    return ref_named(item["pk"].removeprefix("version#"))


def document_in(item: Item, text: str | None = None) -> Document:
    """The document that a version's item holds. `text` spares unpacking its content again."""
    data = _VERSION.data_of(item)
    origin = data["origin"]
    return Document(
        ref=ref_of_version(item),
        version=int(item["sk"]),
        content=Content.from_json(json.loads(text) if text else unpack(item)),
        live_version=data["live_version"],
        live_digest=data.get("live_digest"),
        deleted=data["deleted"],
        origin=Origin(*origin[:3]) if origin else None,
        unconfirmed=tuple(data["unconfirmed"]),
        revision=_revision(data),
    )


def _revision(data: JsonObject) -> Revision:
    stored = data["revision"]
    return Revision(
        changed_by=stored["changed_by"],
        source=stored["source"],
        created_at=stored["created_at"],
        change_id=stored["change_id"],
        actions=tuple(stored["actions"]),
        changed=tuple(stored["changed"]),
        restores=stored["restores"],
    )

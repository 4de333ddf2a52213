"""The record of every change: who asked, what it did, and how far a large one has got."""

import secrets
import time
from collections.abc import Sequence
from itertools import islice
from typing import Literal

from copydesk.access import Role, Source
from copydesk.content.document import Ref, RevisionAction
from copydesk.store.items import data_of, put
from copydesk.store.table import Absent, Equals, Item, Key, Put, Table
from copydesk.wire import JsonObject, Shape

_SHOWN = 5


class Result(Shape):
    """What a change did to one document."""

    ref: Ref
    status: Literal["done", "failed", "skipped"]
    message: str
    version: int | None = None
    actions: tuple[RevisionAction, ...] = ()

    def described(self) -> JsonObject:
        return self.ref.to_json() | self.model_dump(mode="json", exclude={"ref"}, exclude_none=True)


class ChangeRecord(Shape):
    """`handled` of `total` documents are behind it. `skipped` holds positions in the proposal."""

    id: str
    # Its place in the list, from when it was applied. Its id dates from when it was proposed.
    place: str
    title: str
    changed_by: str
    source: Source
    created_at: str
    role: Role
    total: int
    skipped: tuple[int, ...] = ()
    handled: int = 0
    count: int = 0
    actions: tuple[RevisionAction, ...] = ()
    first: tuple[Result, ...] = ()

    @property
    def complete(self) -> bool:
        return self.handled == self.total

    def after(self, results: Sequence[Result]) -> "ChangeRecord":
        done = [result for result in results if result.status == "done"]
        progress = {
            "handled": self.handled + len(results),
            "count": self.count + len(done),
            "actions": tuple(sorted({*self.actions, *(action for each in done for action in each.actions)})),
            "first": (*self.first, *done)[:_SHOWN],
        }
        return self.model_copy(update=progress)


class Changes:
    def __init__(self, table: Table) -> None:
        self._table = table

    def get(self, change_id: str) -> ChangeRecord | None:
        well_formed = change_id.isascii() and change_id.isalnum() and len(change_id) < 100
        item = self._table.get(record_key(change_id)) if well_formed else None
        return _record(item) if item else None

    def newest(self, *, offset: int, limit: int) -> list[ChangeRecord]:
        items = self._table.query("changes", descending=True, page=offset + limit)
        return list(map(_record, islice(items, offset, offset + limit)))

    def results(self, change_id: str) -> list[Result]:
        steps = self._table.query(record_key(change_id).pk, prefix="step#")
        return [Result.model_validate(result) for step in steps for result in data_of(step)]


def new_change_id() -> str:
    """Sorts by time."""
    return f"{time.time_ns() // 1000:014x}{secrets.token_hex(6)}"


def record_key(change_id: str) -> Key:
    return Key(f"change#{change_id}", "record")


def record_step(record: ChangeRecord, results: Sequence[Result]) -> list[Put]:
    """The record moves only from where this writer found it, so no step is ever applied twice."""
    key, moved = record_key(record.id), record.after(results)
    unmoved = Equals("handled", record.handled) if record.handled else Absent()
    return [
        put(key, moved.to_json(), when=[unmoved], handled=moved.handled),
        put(Key("changes", record.place), moved.to_json()),
        put(key._replace(sk=f"step#{record.handled:08}"), [result.to_json() for result in results]),
    ]


def _record(item: Item) -> ChangeRecord:
    return ChangeRecord.model_validate(data_of(item))

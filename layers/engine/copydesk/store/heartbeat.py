"""When the publisher last ran, so that one that has stopped can be noticed."""

import time
from collections.abc import Sequence

from copydesk.store.items import ItemKind
from copydesk.store.table import Key, Table
from copydesk.wire import Record

_HEARTBEAT = ItemKind(format=1)
_KEY = Key("publisher", "heartbeat")


class Heartbeat(Record):
    """`at` is in epoch seconds, and `failed` names the duties that failed in that run."""

    at: float
    failed: tuple[str, ...] = ()


def record_run(table: Table, failed: Sequence[str]) -> None:
    heartbeat = Heartbeat(at=time.time(), failed=tuple(failed))
    table.transact([_HEARTBEAT.put(_KEY, heartbeat.to_json())])


def last_run(table: Table) -> Heartbeat | None:
    item = table.get(_KEY)
    return Heartbeat.model_validate(_HEARTBEAT.data_of(item)) if item else None

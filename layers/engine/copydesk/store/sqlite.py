"""The table in one SQLite file, with DynamoDB's limits, so that what works here works deployed."""

import base64
import json
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from copydesk.batches import batched
from copydesk.errors import Unavailable
from copydesk.store.table import (
    Absent,
    Action,
    Below,
    Condition,
    ConditionFailed,
    Equals,
    Item,
    Key,
    Put,
    Remove,
    check_limits,
)

_SET_UP = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS items (pk TEXT, sk TEXT, expires INTEGER, item TEXT, PRIMARY KEY (pk, sk));
CREATE INDEX IF NOT EXISTS expiring ON items (expires) WHERE expires IS NOT NULL;
"""
_KEYS_A_QUERY = 100
_PATIENCE_SEC = 30
_LAST_CHARACTER = "\U0010ffff"


class SqliteTable:
    """A `Table` that several threads and processes can share."""

    def __init__(self, file: Path) -> None:
        self._turn = threading.RLock()
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(
                file, timeout=_PATIENCE_SEC, isolation_level=None, check_same_thread=False
            )
            self._db.executescript(_SET_UP)
            self._db.execute("DELETE FROM items WHERE expires < ?", (int(time.time()),))
        except (OSError, sqlite3.Error) as error:
            raise Unavailable(f"The store at {file} cannot be opened: {error}.") from error

    def get(self, key: Key) -> Item | None:
        return next(iter(self._select("pk = ? AND sk = ?", key)), None)

    def get_many(self, keys: Sequence[Key]) -> list[Item]:
        distinct = list(dict.fromkeys(keys))
        items = []
        for batch in batched(distinct, _KEYS_A_QUERY):
            where = " OR ".join(["(pk = ? AND sk = ?)"] * len(batch))
            items += self._select(where, [part for key in batch for part in key])
        return items

    def query(
        self, pk: str, *, prefix: str = "", after: str = "", descending: bool = False, page: int | None = None
    ) -> Iterator[Item]:
        page = page or 500
        order = "DESC" if descending else "ASC"
        where = f"pk = ? AND sk >= ? AND sk > ? AND sk < ? ORDER BY sk {order} LIMIT ?"
        before = prefix + _LAST_CHARACTER * 2
        while items := self._select(where, (pk, prefix, after, before, page)):
            yield from items
            if descending:
                before = items[-1]["sk"]
            else:
                after = items[-1]["sk"]

    def transact(self, actions: Sequence[Action]) -> None:
        check_limits(actions)
        with self._writing():
            failed = [action.key for action in actions if not self._may_go_ahead(action)]
            if failed:
                raise ConditionFailed(failed)
            for action in actions:
                if isinstance(action, Put):
                    self._put(action.key, action.values)
                elif isinstance(action, Remove):
                    self._db.execute("DELETE FROM items WHERE pk = ? AND sk = ?", action.key)

    def add(self, key: Key, amount: int, values: Item) -> int:
        with self._writing():
            item = self.get(key) or {}
            total: int = item.get("total", 0) + amount
            self._put(key, {**item, **values, "total": total})
        return total

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._my_turn(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def _my_turn(self) -> Iterator[None]:
        try:
            with self._turn:
                yield
        except sqlite3.OperationalError as error:  # another process holds the file, or the disk is full
            raise Unavailable(f"The store cannot be used just now: {error}.") from error

    def _may_go_ahead(self, action: Action) -> bool:
        if not action.when:
            return True
        item = self.get(action.key)
        return any(_holds(condition, item) for condition in action.when)

    def _put(self, key: Key, values: Item) -> None:
        item = json.dumps({**values, **key._asdict()}, default=_encoded)
        self._db.execute("REPLACE INTO items VALUES (?, ?, ?, ?)", (*key, values.get("expires"), item))

    def _select(self, where: str, arguments: Sequence[str | int]) -> list[Item]:
        with self._my_turn():
            rows = self._db.execute(f"SELECT item FROM items WHERE {where}", arguments).fetchall()
        return [_decoded(row) for (row,) in rows]


def _encoded(data: bytes) -> list[str]:
    """JSON has no bytes, so they travel as a list of one base64 string."""
    return [base64.b64encode(data).decode()]


def _decoded(row: str) -> Item:
    values = json.loads(row).items()
    return {name: base64.b64decode(value[0]) if isinstance(value, list) else value for name, value in values}


def _holds(condition: Condition, item: Item | None) -> bool:
    match condition:
        case Absent():
            return item is None
        case Equals(name, value):
            return item is not None and item.get(name) == value
        case Below(name, value):
            return item is not None and item.get(name, value) < value

"""Saved copies of what is derived from the documents, so that a new instance need not derive it again.

The table names each one's file. So a table that is new, or restored from a backup, never takes up a file
that was made from other documents than its own.
"""

import hashlib
import secrets
import time
from contextlib import suppress
from pathlib import Path

from copydesk import telemetry
from copydesk.errors import Unavailable
from copydesk.store.feed import count_versions_since
from copydesk.store.items import ItemKind
from copydesk.store.shelf import Shelf
from copydesk.store.table import Absent, Below, Condition, ConditionFailed, Key, Remove, Table
from copydesk.wire import Record

_SNAPSHOT = ItemKind(format=1)
_CLAIM = ItemKind(format=1)
# A new instance reads every version that was committed after the snapshot, so a new one is due at this many.
_MOST_VERSIONS_BEHIND = 200
# Even on a site that nobody edits, since the feed forgets after a day.
_LONGEST_USED_SEC = 6 * 3600
# As long as the publisher function may run.
_CLAIM_SEC = 900


class Snapshot(Record):
    """`fingerprint` stands for all else that it was derived from. `taken_at` is in epoch seconds."""

    file: str
    sha256: str
    fingerprint: str
    taken_at: float
    # Left on the shelf for a turn, since an instance may be about to fetch it.
    previous_file: str | None = None


class Snapshots:
    """The newest snapshot of each name. Without a shelf there are none."""

    def __init__(self, table: Table, shelf: Shelf | None) -> None:
        self._table = table
        self._shelf = shelf
        self._unusable_files: set[str] = set()

    def fetch(self, name: str, fingerprint: str, into: Path) -> float | None:
        """Answers when it was taken, or None if there is none to use. `into` may then hold anything."""
        snapshot = self._newest(name)
        if self._shelf is None or snapshot is None or snapshot.fingerprint != fingerprint:
            return None
        try:
            self._shelf.fetch(snapshot.file, into)
            if _sha256(into) != snapshot.sha256:
                raise Unavailable(f"The snapshot {snapshot.file} is damaged.")
        except Unavailable as error:
            telemetry.report(error)  # the table has all that it held
            self._unusable_files.add(snapshot.file)
            return None
        return snapshot.taken_at

    def is_due(self, name: str, fingerprint: str) -> bool:
        if self._shelf is None:
            return False
        snapshot = self._newest(name)
        if snapshot is None or snapshot.fingerprint != fingerprint:
            return True
        if snapshot.file in self._unusable_files or not self._shelf.has(snapshot.file):
            return True
        if time.time() - snapshot.taken_at > _LONGEST_USED_SEC:
            return True
        behind = count_versions_since(self._table, snapshot.taken_at, enough=_MOST_VERSIONS_BEHIND)
        return behind >= _MOST_VERSIONS_BEHIND

    def claim(self, name: str) -> bool:
        """Whether the caller is the one to take the next. The claim ends with `save`, or else lapses."""
        now = int(time.time())
        is_free: list[Condition] = [Absent(), Below("until", now)]
        try:
            self._table.transact([_CLAIM.put(_claim_key(name), {}, is_free, until=now + _CLAIM_SEC)])
        except ConditionFailed:
            return False
        return True

    def save(self, name: str, fingerprint: str, file: Path, taken_at: float) -> None:
        if self._shelf is None:
            return
        last = self._newest(name)
        if last and last.previous_file:
            self._shelf.remove(last.previous_file)
        snapshot = Snapshot(
            file=f"{name}-{secrets.token_hex(8)}.sqlite3",
            sha256=_sha256(file),
            fingerprint=fingerprint,
            taken_at=taken_at,
            previous_file=last.file if last else None,
        )
        try:
            self._shelf.put(snapshot.file, file)
            self._table.transact([_SNAPSHOT.put(_key(name), snapshot.to_json()), Remove(_claim_key(name))])
        except BaseException:
            # Unless only the table's answer was lost, nothing names the file, and its disk may be full.
            with suppress(Unavailable):
                if self._newest(name) != snapshot:
                    self._shelf.remove(snapshot.file)
            raise

    def _newest(self, name: str) -> Snapshot | None:
        item = self._table.get(_key(name)) if self._shelf else None
        return Snapshot.model_validate(_SNAPSHOT.data_of(item)) if item else None


def _key(name: str) -> Key:
    return Key("snapshots", name)


def _claim_key(name: str) -> Key:
    return Key("snapshots", f"{name}#claim")


def _sha256(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()

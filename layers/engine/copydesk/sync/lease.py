"""Only one sync runs at a time, on however many machines they are started."""

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from copydesk.errors import Conflict, Unavailable
from copydesk.store.git import GitRecords

# Short, since the next sync waits this long after one was killed.
LEASE_SEC = 12
_RENEW_SEC = 3
_LOOK_AGAIN_SEC = 0.2


class SyncIsRunning(Conflict):
    """Another sync holds the lease."""


@contextmanager
def leased(records: GitRecords, patience_sec: float) -> Iterator[None]:
    holder = secrets.token_hex(8)
    give_up = time.monotonic() + patience_sec
    while not records.take_lease(holder, LEASE_SEC):
        if time.monotonic() >= give_up:
            raise SyncIsRunning("Another sync is running. Try again when it has finished.")
        time.sleep(_LOOK_AGAIN_SEC)
    finished = threading.Event()
    renewing = threading.Thread(target=_renew, args=(records, holder, finished), daemon=True)
    renewing.start()
    try:
        yield
    finally:
        finished.set()
        renewing.join()
        with suppress(Unavailable):  # it lapses by itself
            records.take_lease(holder, -LEASE_SEC)


def _renew(records: GitRecords, holder: str, finished: threading.Event) -> None:
    while not finished.wait(_RENEW_SEC):
        with suppress(Unavailable):  # there is time for a few more tries
            records.take_lease(holder, LEASE_SEC)

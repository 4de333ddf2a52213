"""The publisher's sync with the repository, which nobody is waiting for."""

import time
from collections.abc import Callable, Sequence
from typing import TypeAlias

from copydesk import telemetry
from copydesk.errors import CopydeskError
from copydesk.store.site import Site
from copydesk.sync.lease import SyncIsRunning

# Called before the first sync. It answers a sentence for each thing that it did to the store.
MakeRoom: TypeAlias = Callable[[], Sequence[str]]

# A sync that is running may have missed the work that woke this run, so this one waits its turn.
_PATIENCE_SEC = 30


def keep_in_sync(site: Site, deadline: float, make_room: MakeRoom | None = None) -> None:
    """Asks for another run at once while there is more to bring in, and this one got somewhere."""
    if site.git_connection() is None:
        return
    # Imported here because it loads dulwich, which a site without a repository does not need.
    from copydesk.operations.sync import sync

    patience = min(_PATIENCE_SEC, deadline - time.monotonic())
    try:
        report = sync(site, deadline=deadline, patience_sec=patience, make_room=make_room)
    except SyncIsRunning:
        return
    except CopydeskError as error:  # Studio shows its message, from the sync's state
        telemetry.count("SyncFailures")
        telemetry.warn("The sync with the repository failed", error=error.code)
        return
    has_progressed = bool(report.pulled or report.commits)
    if has_progressed and not site.store.git.state().settled:
        site.wake_publisher()

"""Finding out whether the publisher is running."""

import time
from typing import Literal

from copydesk.store.heartbeat import last_run
from copydesk.store.items import timestamp
from copydesk.store.site import Site
from copydesk.wire import Payload, absent

# How long past its time a run or a review may be before it counts as late.
_GRACE_SEC = 300


class PublisherHealth(Payload):
    """`failed` names the duties that failed in the last run, and `overdue` counts reviews that are late."""

    state: Literal["running", "stopped", "never_ran"]
    overdue: int
    failed: tuple[str, ...] = ()
    last_run_at: str | None = absent()


def check_publisher(site: Site) -> PublisherHealth:
    long_ago = time.time() - site.settings.publisher.tick_sec - _GRACE_SEC
    overdue = len(site.store.reviews.due(long_ago))
    run = last_run(site.store.table)
    if run is None:
        return PublisherHealth(state="never_ran", overdue=overdue)
    return PublisherHealth(
        state="stopped" if run.at < long_ago else "running",
        overdue=overdue,
        failed=run.failed,
        last_run_at=timestamp(run.at),
    )

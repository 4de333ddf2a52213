"""The work that no request asks for: publishing what is due, and sending the webhook's notices.

Lambda's schedule, `copydesk dev` and `copydesk publish-due` all call `tick`. Each duty finds its work in the
table and is safe to repeat, so a run may be missed, doubled or killed.
"""

import time
from collections.abc import Callable
from functools import partial

from copydesk import telemetry
from copydesk.operations.publish_due import publish_due
from copydesk.operations.send_webhooks import send_notices
from copydesk.store.heartbeat import record_run
from copydesk.store.site import Site

# What a run may take when the next one is a minute away.
USUAL_SEC = 50

# In order of importance. Each takes a deadline on the monotonic clock, and starts nothing new after it.
_DUTIES: dict[str, Callable[[Site, float], None]] = {
    "publishing": publish_due,
    "webhook": send_notices,
}


def tick(site: Site, seconds: float = USUAL_SEC) -> dict[str, Exception]:
    """Does what is due, and answers the error of each duty that failed. That does not stop the rest."""
    log = telemetry.RequestLog()
    deadline = time.monotonic() + seconds
    failures: dict[str, Exception] = {}

    def attempt(name: str, work: Callable[[], None]) -> None:
        try:
            work()
        except Exception as error:
            telemetry.report(error)
            telemetry.count("PublisherErrors")
            failures[name] = error

    for name, duty in _DUTIES.items():
        attempt(name, partial(duty, site, deadline))
    attempt("heartbeat", partial(record_run, site.store.table, list(failures)))

    log.facts["failed"] = list(failures)
    log.write("tick")
    return failures

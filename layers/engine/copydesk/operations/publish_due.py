"""Publishing the reviews whose time has come, and finishing those that were left half done.

An order names its change ahead of time, and a change's steps are each applied once. So a run that is missed,
doubled or killed does no harm: the next one does what is left.
"""

import math
import time

from copydesk import telemetry
from copydesk.errors import CopydeskError, Locked, Unavailable
from copydesk.reviews.publishing import carry_out
from copydesk.reviews.rules import without_order
from copydesk.reviews.submitting import goes_by_pull_request, submit
from copydesk.store.notices import put_notice
from copydesk.store.reviews import PublishOrder, Review
from copydesk.store.site import Site

_FAULT_OF_OURS = (
    "Something went wrong on the server. It is tried again each minute, and the log has the cause."
)


def publish_due(site: Site, deadline: float = math.inf) -> None:
    """One review's trouble does not hold up the others. `deadline` is on the monotonic clock."""
    for review_id in site.store.reviews.due(time.time()):
        if time.monotonic() > deadline:
            return
        review = site.store.reviews.require(review_id)
        if review.order and review.order.due <= time.time() and review.stage in ("open", "publishing"):
            _attempt(site, review, review.order, deadline)


def _attempt(site: Site, review: Review, order: PublishOrder, deadline: float) -> None:
    try:
        if goes_by_pull_request(site, review):
            submit(site, review.id, order)
        else:
            carry_out(site, review, order, deadline=deadline)
    except Unavailable:
        raise
    except Locked as error:
        _hold_back(
            site, review.id, order, f"It waits, and is tried again each minute. {error.message}", retry=True
        )
    except CopydeskError as error:
        _hold_back(site, review.id, order, f"It was not published. {error.message}", retry=False)
    except Exception as error:
        telemetry.report(error)
        telemetry.count("ServerErrors")
        _hold_back(site, review.id, order, _FAULT_OF_OURS, retry=True)


def _hold_back(site: Site, review_id: str, order: PublishOrder, problem: str, *, retry: bool) -> None:
    """Without `retry` the schedule ends, so that the review does not go out by surprise once it is mended."""

    def held(review: Review) -> Review:
        # Another run has begun it, or a person has cancelled or replaced the schedule.
        if review.stage != "open" or review.order != order:
            return review
        if not retry:
            review = without_order(review)
        return review.but(problem=problem)

    site.store.reviews.update(
        review_id, held, lambda review: [put_notice("review.failed", review, order.by.email)]
    )

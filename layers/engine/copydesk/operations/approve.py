"""Approving one revision of a review."""

import time

from copydesk.access import User
from copydesk.errors import Forbidden
from copydesk.reviews.rules import has_approved, has_written, require_open
from copydesk.store.items import timestamp
from copydesk.store.notices import put_notice
from copydesk.store.reviews import Approval, Person, Review
from copydesk.store.site import Site


def approve(site: Site, user: User, review_id: str, revision: int) -> Review:
    """Approving twice counts once."""
    user.require("editor")

    def approved(review: Review) -> Review:
        if has_written(review, user):
            raise Forbidden("You wrote this review or a part of it, so someone else has to approve it.")
        require_open(review, revision)
        if has_approved(review, user):
            return review
        approval = Approval(by=Person.of(user), at=timestamp(time.time()))
        return review.but(approvals=(*review.approvals, approval))

    return site.store.reviews.update(
        review_id, approved, lambda review: [put_notice("review.approved", review, user.email)]
    )

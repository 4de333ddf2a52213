"""Commenting on a review, or on one of its documents. Anyone who may read it may do so."""

import time

from copydesk.access import User
from copydesk.content.document import Ref
from copydesk.reviews.opening import positions_of
from copydesk.store.items import timestamp
from copydesk.store.reviews import Comment
from copydesk.store.site import Site


def comment(site: Site, user: User, review_id: str, text: str, ref: Ref | None = None) -> Comment:
    site.store.reviews.require(review_id)
    if ref:
        positions_of([edit.ref for edit in site.store.review_edits.all(review_id)], [ref])
    return site.store.reviews.add_comment(review_id, user, text, timestamp(time.time()), ref)

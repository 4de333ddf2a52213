"""News about reviews, waiting to be sent to the site's webhook.

A notice is written in the same transaction as what it tells of, so none is lost and none holds a publish up.
"""

import time
from typing import Literal, TypeAlias

from copydesk.store.changes import new_change_id
from copydesk.store.items import ItemKind, timestamp
from copydesk.store.reviews import Review
from copydesk.store.table import Key, Put
from copydesk.wire import Record

NoticeEvent: TypeAlias = Literal["review.requested", "review.approved", "review.published", "review.failed"]

_NOTICE = ItemKind(format=1)
_KEPT_SEC = 3 * 86_400


class Notice(Record):
    """`by` is the e-mail address of whoever did it."""

    id: str
    event: NoticeEvent
    created_at: str
    review_id: str
    title: str
    by: str
    documents: int
    problem: str | None = None


def put_notice(event: NoticeEvent, review: Review, by: str) -> Put:
    now = time.time()
    notice = Notice(
        id=new_change_id(),
        event=event,
        created_at=timestamp(now),
        review_id=review.id,
        title=review.title,
        by=by,
        documents=review.total - len(review.left_out),
        problem=review.problem,
    )
    return _NOTICE.put(Key("notices", notice.id), notice.to_json(), expires=int(now) + _KEPT_SEC)

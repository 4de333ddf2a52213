"""News about reviews, waiting to be sent to the site's webhook.

A notice is written in the same transaction as what it tells of, so none is lost and none holds a publish up.
On a site with no webhook, notices lapse unread.
"""

import time
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Literal, TypeAlias

from copydesk.store.changes import new_change_id
from copydesk.store.items import ItemKind, timestamp
from copydesk.store.reviews import Review
from copydesk.store.table import Condition, ConditionFailed, Equals, Key, Put, Remove, Table
from copydesk.wire import Record

NoticeEvent: TypeAlias = Literal["review.requested", "review.approved", "review.published", "review.failed"]

_NOTICE = ItemKind(format=1)
_PARTITION = "notices"
_KEPT_SEC = 3 * 86_400


class Notice(Record):
    """`by` is the e-mail address of whoever did it. `not_before` is in epoch seconds."""

    id: str
    event: NoticeEvent
    created_at: str
    review_id: str
    title: str
    by: str
    documents: int
    problem: str | None = None
    attempts: int = 0
    not_before: float = 0

    @property
    def created(self) -> float:
        return datetime.fromisoformat(self.created_at).timestamp()


class Notices:
    """The queue of notices. A sender claims one before each attempt, so that no other sends it meanwhile."""

    def __init__(self, table: Table) -> None:
        self._table = table

    def after(self, first_id: str) -> Iterator[Notice]:
        """Those made since that id was, oldest first."""
        for item in self._table.query(_PARTITION, after=first_id, page=25):
            yield Notice.model_validate(_NOTICE.data_of(item))

    def claim(self, notice: Notice, seconds: float) -> Notice | None:
        """Counts an attempt, and keeps other senders off for that long. None if one of them was quicker."""
        claimed = notice.model_copy(update={"attempts": notice.attempts + 1})
        if self._hold(claimed, seconds, Equals("attempts", notice.attempts)):
            return claimed
        return None

    def postpone(self, claimed: Notice, seconds: float) -> None:
        self._hold(claimed, seconds, Equals("attempts", claimed.attempts))

    def remove(self, notice: Notice) -> None:
        self._table.transact([Remove(Key(_PARTITION, notice.id))])

    def _hold(self, notice: Notice, seconds: float, when: Condition) -> bool:
        held = notice.model_copy(update={"not_before": time.time() + seconds})
        try:
            self._table.transact([_put(held, [when])])
        except ConditionFailed:
            return False
        return True


def put_notice(event: NoticeEvent, review: Review, by: str) -> Put:
    notice = Notice(
        id=new_change_id(),
        event=event,
        created_at=timestamp(time.time()),
        review_id=review.id,
        title=review.title,
        by=by,
        documents=review.total - len(review.left_out),
        problem=review.problem,
    )
    return _put(notice)


def _put(notice: Notice, when: Sequence[Condition] = ()) -> Put:
    key = Key(_PARTITION, notice.id)
    expires = int(notice.created) + _KEPT_SEC
    return _NOTICE.put(key, notice.to_json(), when, attempts=notice.attempts, expires=expires)

"""What a commit says: the change's title, the editor as its author, and those who approved it."""

import time
from datetime import datetime

from copydesk.access import email_in
from copydesk.files.git.snapshot import CommitMessage
from copydesk.store.changes import ChangeRecord
from copydesk.store.reviews import Review
from copydesk.store.site import Store

COPYDESK_EMAIL = "copydesk@localhost"


def message_for_change(store: Store, record: ChangeRecord | None) -> CommitMessage:
    if record is None:
        return CommitMessage(
            "Add what was published before the repository was connected", COPYDESK_EMAIL, [], time.time()
        )
    at = datetime.fromisoformat(record.created_at).timestamp()
    purpose = record.purpose
    if purpose.review_id:
        return message_for_review(store.reviews.require(purpose.review_id), record.id, at)
    # "Publish 166 documents" says less than the title of what it published.
    told = store.changes.require(purpose.publishes) if purpose.publishes else record
    return CommitMessage(told.title, email_in(told.changed_by), [("Copydesk-Change", record.id)], at)


def message_for_review(review: Review, change_id: str, at: float) -> CommitMessage:
    trailers = [("Approved-by", _named(approval.by.email)) for approval in review.approvals]
    trailers += [("Co-authored-by", _named(person.email)) for person in review.coauthors]
    return CommitMessage(review.title, review.author.email, [*trailers, ("Copydesk-Change", change_id)], at)


def _named(email: str) -> str:
    return f"{email.partition('@')[0]} <{email}>"

"""Publishing a review: its edits are merged into what is live now, as one change, by the one writer."""

import math
import time
from collections.abc import Callable, Sequence

from copydesk.access import Actor, User
from copydesk.errors import Conflict, Locked
from copydesk.reviews.rules import require_publishable, without_order
from copydesk.store.changes import ChangeRecord, Purpose
from copydesk.store.notices import put_notice
from copydesk.store.review_edits import ReviewEdit
from copydesk.store.reviews import MAX_REVIEW_ACTIONS, PublishOrder, Review, review_actions
from copydesk.store.site import Site
from copydesk.store.table import Action
from copydesk.wording import counted, first_few
from copydesk.writes.commit import commit_in_steps
from copydesk.writes.edit import ApplyReview, Edit
from copydesk.writes.plan import Plan, Refusal
from copydesk.writes.planner import Forecaster, Planner
from copydesk.writes.writer import Writer

# The publisher finishes a large review whose confirm has not come back for the rest by then.
_TAKEN_OVER_AFTER_SEC = 60


def as_edit(review: Review, edit: ReviewEdit, choices: dict[str, str] | None = None) -> Edit:
    step = ApplyReview(review_id=review.id, position=edit.position, choices=choices)
    return Edit(ref=edit.ref, based_on=None, steps=(step,))


def forecaster_for(site: Site, review: Review) -> Forecaster:
    """As its author, since a viewer may read a review but could plan no edit."""
    author = User(review.author.id, review.author.email, review.role)
    return Forecaster(site, Actor(author, review.source))


def edits_to_ship(site: Site, review: Review) -> list[Edit]:
    left_out = set(review.left_out)
    stored = site.store.review_edits.all(review.id)
    return [as_edit(review, edit) for edit in stored if edit.position not in left_out]


def purpose_of(review: Review) -> Purpose:
    return Purpose(review_id=review.id, undoes=() if review.left_out else review.undoes)


def all_ready(outcomes: Sequence[Plan | Refusal]) -> list[Plan]:
    """One page that cannot be published holds the whole review back. The error names each such page."""
    refusals = [each for each in outcomes if isinstance(each, Refusal)]
    if not refusals:
        return [each for each in outcomes if isinstance(each, Plan)]
    conflicts = [each for each in refusals if not isinstance(each.error, Locked)]
    details = [each.ref.to_json() | {"reason": each.error.message} for each in (conflicts or refusals)[:100]]
    if conflicts:
        names = first_few([each.ref for each in conflicts], 5)
        message = (
            f"{counted(len(conflicts), 'document')} cannot be merged: {names}. Resolve or leave out each."
        )
        raise Conflict(message, details=details)
    names = first_few([each.ref for each in refusals], 5)
    raise Locked(f"Someone is editing {names}. It can be published when they have finished.", details=details)


def carry_out(
    site: Site,
    review: Review,
    order: PublishOrder,
    *,
    as_seen: Callable[[], Sequence[Plan]] | None = None,
    deadline: float = math.inf,
) -> ChangeRecord:
    """Begins the order's change, or goes on with it. `as_seen` plans it as a person saw it just now."""
    actor = order.actor(review.source)
    planner = Planner(site, actor)
    edits = edits_to_ship(site, review)

    def outstanding(record: ChangeRecord) -> Sequence[Plan | Refusal]:
        if record.handled or order.merged:  # there is no way back now, so a page that conflicts fails alone
            return planner.plan_all(edits[record.handled :])
        return as_seen() if as_seen else all_ready(planner.plan_all(edits))

    record = site.store.changes.get(order.change_id)
    if record is None:
        if not order.merged:
            require_publishable(review, order.revision, site.settings.review.approvals)
        purpose = purpose_of(review)
        record = ChangeRecord.begin(
            order.change_id, review.title, actor, review.role, len(edits), purpose=purpose
        )
    writer = Writer(site, review=_Follower(site, review.id, order), from_repository=order.merged)
    return commit_in_steps(writer, record, outstanding(record), outstanding, deadline=deadline)


class _Follower:
    """Moves the review along in the change's own transactions, so that the two can never disagree."""

    max_actions = MAX_REVIEW_ACTIONS + 1

    def __init__(self, site: Site, review_id: str, order: PublishOrder) -> None:
        self._site = site
        self._review_id = review_id
        self._order = order

    def follow(self, before: ChangeRecord, after: ChangeRecord) -> list[Action]:
        if before.handled and not after.complete:
            return []
        review = self._site.store.reviews.require(self._review_id)
        if not before.handled:
            self._require_still_wanted(review)
        if not after.complete:
            order = self._order
            if not order.at:
                order = order.model_copy(update={"due": time.time() + _TAKEN_OVER_AFTER_SEC})
            return review_actions(review, without_order(review).but(stage="publishing", order=order))
        by = self._order.by.email
        if after.failed and not self._order.merged:  # after a merge, the pull brings the rest
            problem = f"All but {counted(after.failed, 'document')} went live. Publish it again for the rest."
            reopened = without_order(review.but(order=self._order)).but(stage="open", problem=problem)
            return [*review_actions(review, reopened), put_notice("review.failed", reopened, by)]
        published = review.but(stage="published", order=self._order, problem=None)
        return [*review_actions(review, published), put_notice("review.published", published, by)]

    def _require_still_wanted(self, review: Review) -> None:
        if self._order.merged:
            if review.stage != "submitted":
                raise Conflict("This review has stopped waiting for its pull request.")
            return
        require_publishable(review, self._order.revision, self._site.settings.review.approvals)
        if self._order.at and review.order != self._order:
            raise Conflict("This schedule has been cancelled.")

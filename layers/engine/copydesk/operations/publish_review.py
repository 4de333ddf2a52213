"""Proposing to publish a review, now or at a set time, and what confirming that proposal does."""

import time
from collections.abc import Collection
from datetime import datetime

from copydesk.access import Actor, User
from copydesk.content.document import Ref
from copydesk.errors import Conflict, Invalid
from copydesk.reviews.publishing import all_ready, carry_out, edits_to_ship, purpose_of
from copydesk.reviews.rules import require_publishable, without_order
from copydesk.reviews.submitting import submit, submit_plans
from copydesk.store.changes import ChangeRecord
from copydesk.store.reviews import PublishOrder, Review
from copydesk.store.site import Site
from copydesk.writes.activity import Activity
from copydesk.writes.gates import needs_pull_request
from copydesk.writes.offer import CardWording, Offer
from copydesk.writes.opened import OpenedProposal, all_or_none
from copydesk.writes.planner import Forecaster, Planner
from copydesk.writes.propose import propose

_NOW = CardWording("publish", "Publish", "Confirm and publish")
_LATER = CardWording("publish", "Schedule", "Confirm and schedule")
# Clocks differ a little, and a time is picked to the minute.
_STILL_NOW_SEC = 60


def propose_review(
    site: Site, user: User, review_id: str, revision: int, at: datetime | None = None
) -> Activity:
    review = site.store.reviews.require(review_id)
    user.require(review.role, "Publishing this review")
    require_publishable(review, revision, site.settings.review.approvals)
    _refuse_if_half_a_conflict(site, review)
    if at and at.timestamp() < time.time() - _STILL_NOW_SEC:
        raise Invalid(f"{at.isoformat()} has passed. Choose a later time, or publish it now.")
    actor = Actor(user, review.source)
    planner = Forecaster(site, actor) if at else Planner(site, actor)
    wording = _LATER if at else _NOW
    offer = Offer(
        plans=all_ready(planner.plan_all(edits_to_ship(site, review))),
        role=review.role,
        title=f"{wording.verb} “{review.title}”",
        note=f"It will go live at {at.isoformat()}." if at else "",
        rejected=(),
        purpose=purpose_of(review),
        revision=revision,
        publish_at=at.isoformat() if at else None,
    )
    return propose(site, offer, wording=wording)


def publish_as_confirmed(site: Site, opened: OpenedProposal, deadline: float) -> ChangeRecord:
    review = site.store.reviews.require(opened.proposal.purpose.review_id or "")
    return carry_out(
        site,
        review,
        _order(opened),
        as_seen=lambda: all_or_none(opened.planned_as_seen(opened.proposal.targets)),
        deadline=deadline,
    )


def schedule_as_confirmed(site: Site, opened: OpenedProposal) -> None:
    """A schedule is a confirm given ahead of time. It takes the place of an earlier one."""
    order = _order(opened)

    def scheduled(review: Review) -> Review:
        _refuse_if_spent(opened, review)
        require_publishable(review, order.revision, site.settings.review.approvals)
        return without_order(review).but(order=order, problem=None)

    site.store.reviews.update(opened.proposal.purpose.review_id or "", scheduled)


def submit_as_confirmed(site: Site, opened: OpenedProposal, skip: Collection[Ref]) -> Review | None:
    """In pull-request mode, a proposal that changes what is live is only submitted. None for any other."""
    if not site.uses_pull_requests() or opened.record():
        return None
    proposal = opened.proposal
    review = site.store.reviews.get(proposal.purpose.review_id or proposal.id)
    _refuse_if_spent(opened, review)
    targets = [target for target in proposal.targets if target.edit.ref not in skip]
    plans = all_or_none(opened.planned_as_seen(targets))
    if not needs_pull_request(site, plans):
        return None
    if proposal.purpose.review_id:
        return submit(site, proposal.purpose.review_id, _order(opened))
    if review and (skip or review.left_out or review.revision > 1 or review.stage != "open"):
        # It would be submitted in this proposal's place, and no longer says the same.
        message = f"This proposal was kept as the review “{review.title}”. Publish that, or ask again."
        raise Conflict(message, details={"reviewId": review.id})
    undoes = () if skip else proposal.purpose.undoes
    published = site.store.changes.get(proposal.purpose.publishes or "")
    title = published.title if published else proposal.title
    return submit_plans(site, opened.actor, plans, title, proposal.id, undoes)


def _refuse_if_half_a_conflict(site: Site, review: Review) -> None:
    """Until the developer's side has come in, a git conflict's review would end with nothing decided."""
    store = site.store
    if site.git_connection() is None or store.git.state().settled:
        return
    for conflict in store.git.conflicts():
        if conflict.review_id != review.id:
            continue
        live = store.live.get(conflict.ref)
        if conflict.published == (live.version if live else 0):
            raise Conflict(
                f"The repository's wording of {conflict.ref} has not come in yet. "
                "It does with the next sync, once nobody has that page open."
            )


def _refuse_if_spent(opened: OpenedProposal, review: Review | None) -> None:
    """A token that has scheduled or submitted a review has made no change yet, so the review remembers it."""
    change_id = opened.proposal.id
    if review and (change_id in review.past_orders or (review.order and review.order.change_id == change_id)):
        details = {"reviewId": review.id}
        raise Conflict("This proposal was confirmed already.", code="already_applied", details=details)
    opened.refuse_if_over(None)


def _order(opened: OpenedProposal) -> PublishOrder:
    proposal = opened.proposal
    return PublishOrder.given_by(opened.actor.user, proposal.id, proposal.revision, proposal.publish_at)

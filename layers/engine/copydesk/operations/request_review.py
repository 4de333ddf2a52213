"""Keeping a proposal, a change of drafts or a set of drafts as a review. No document changes."""

from collections.abc import Collection, Iterable

from copydesk.access import User, highest
from copydesk.content.document import Ref
from copydesk.errors import Fault, Invalid, NotFound
from copydesk.reviews.keeping import from_draft, from_plan, from_saved
from copydesk.reviews.opening import ReviewMaterial, open_review
from copydesk.store.reviews import Review
from copydesk.store.schemas import collection_named
from copydesk.store.site import Site
from copydesk.writes.gates import refuse_if_in_git_conflict
from copydesk.writes.offer import check_count
from copydesk.writes.opened import OpenedProposal
from copydesk.writes.plan import Plan, Refusal
from copydesk.writes.planner import Historian


def request_review(
    site: Site,
    user: User,
    title: str,
    *,
    token: str | None = None,
    change_id: str | None = None,
    documents: Collection[Ref] = (),
    skip: Collection[Ref] = (),
) -> Review:
    """Of the user's own proposal, or else of a change of drafts, or else of whole drafts."""
    if token:
        material = _of_proposal(site, user, token)
    elif change_id:
        material = _of_change(site, change_id)
    else:
        material = _of_drafts(site, documents)
    return open_review(site, user, title, material, skip)


def _of_proposal(site: Site, user: User, token: str) -> ReviewMaterial:
    """The user's own proposal, as it was when it was made, however long ago that is."""
    opened = OpenedProposal(site, user, token)
    opened.refuse_if_begun()
    proposal = opened.proposal
    if proposal.purpose.review_id or not proposal.targets:
        raise Invalid("This proposal has no edits of its own to keep as a review.")
    outcomes = Historian(site, opened.actor).plan_all([target.edit for target in proposal.targets])
    refused = [Fault(str(each.ref), each.error.message) for each in outcomes if isinstance(each, Refusal)]
    if refused:
        raise Invalid.listing("This proposal no longer fits the site", refused)
    plans = [each for each in outcomes if isinstance(each, Plan)]
    # An undo and a change of schema say exactly what they do to the live version.
    goes_live = not proposal.purpose.is_undo and not any(plan.ref.is_site_part for plan in plans)
    return ReviewMaterial(
        edits=[from_plan(site.store, plan, goes_live=goes_live) for plan in plans],
        source=proposal.source,
        role=highest("editor", *(plan.role for plan in plans)),
        undoes=proposal.purpose.undoes,
        id=proposal.id,
    )


def _of_change(site: Site, change_id: str) -> ReviewMaterial:
    """What a change did to drafts, and nothing that anyone did to them before or since."""
    store = site.store
    record = store.changes.require(change_id)
    results = [each for each in store.changes.done(change_id) if not each.ref.is_site_part]
    check_count(len(results))
    collections = store.schemas.all()
    edits = []
    for before, after in store.documents.around(results):
        if after.deleted or (before and before.content.equals(after.content)):
            continue
        edit = from_saved(store, collection_named(collections, after.ref.collection).fields, before, after)
        if edit:
            edits.append(edit)
    if not edits:
        raise Invalid(
            f"Nothing of “{record.title}” waits to go live. "
            "For a page that has never been published, ask for a review of the whole page."
        )
    return ReviewMaterial(edits, source="ai" if record.source == "ai" else "human")


def _of_drafts(site: Site, refs: Iterable[Ref]) -> ReviewMaterial:
    """All that these drafts have beyond what is live. One that has nothing more is passed over."""
    in_conflict = {each.ref for each in site.store.git.conflicts()} if site.git_connection() else set()
    edits = []
    for ref in refs:
        if ref in in_conflict:
            refuse_if_in_git_conflict(site, ref)
        document = site.store.documents.current(ref)
        if document is None:
            raise NotFound(f"{ref} does not exist.")
        if document.live_version is None or document.has_unpublished_changes:
            edits.append(from_draft(document))
    if not edits:
        raise Invalid("These documents have no unpublished changes.")
    return ReviewMaterial(edits)

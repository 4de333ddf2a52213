"""Keeping a proposal, a change of drafts or a set of drafts as a review. No document changes."""

import time
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from copydesk.access import Role, Source, User, highest
from copydesk.content.document import Ref
from copydesk.errors import BadRequest, Fault, Invalid, NotFound
from copydesk.reviews.keeping import from_draft, from_plan, from_saved
from copydesk.store.changes import new_change_id
from copydesk.store.items import timestamp
from copydesk.store.notices import put_notice
from copydesk.store.review_edits import NewEdit
from copydesk.store.reviews import Person, Review
from copydesk.store.schemas import collection_named
from copydesk.store.site import Site
from copydesk.writes.offer import check_count
from copydesk.writes.opened import OpenedProposal
from copydesk.writes.plan import Plan, Refusal
from copydesk.writes.planner import Historian


@dataclass(frozen=True)
class ReviewMaterial:
    """The edits that a review is to hold, and what it inherits from where they came from."""

    edits: Sequence[NewEdit]
    source: Source = "human"
    role: Role = "editor"
    undoes: tuple[str, ...] = ()
    # Set where asking twice should give one review, as with a double click.
    id: str | None = None


def request_review(
    site: Site, user: User, title: str, material: ReviewMaterial, skip: Collection[Ref] = ()
) -> Review:
    user.require("editor")
    check_count(len(material.edits))
    earlier = site.store.reviews.get(material.id) if material.id else None
    if earlier and earlier.stage != "closed":
        return earlier
    edits = _numbered(material.edits)
    review = Review(
        id=material.id if material.id and not earlier else new_change_id(),
        title=title,
        author=Person.of(user),
        source=material.source,
        role=material.role,
        created_at=timestamp(time.time()),
        total=len(edits),
        left_out=positions_of([each.edit.ref for each in edits], skip),
        undoes=material.undoes,
    )
    site.store.review_edits.add_all(review.id, edits)
    return site.store.reviews.add(review, [put_notice("review.requested", review, user.email)])


def material_of_proposal(site: Site, user: User, token: str) -> ReviewMaterial:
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


def material_of_change(site: Site, change_id: str) -> ReviewMaterial:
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


def material_of_drafts(site: Site, refs: Iterable[Ref]) -> ReviewMaterial:
    """All that these drafts have beyond what is live. One that has nothing more is passed over."""
    edits = []
    for ref in refs:
        document = site.store.documents.current(ref)
        if document is None:
            raise NotFound(f"{ref} does not exist.")
        if document.live_version is None or document.has_unpublished_changes:
            edits.append(from_draft(document))
    if not edits:
        raise Invalid("These documents have no unpublished changes.")
    return ReviewMaterial(edits)


def positions_of(refs: Sequence[Ref], wanted: Collection[Ref]) -> tuple[int, ...]:
    strangers = set(wanted) - set(refs)
    if strangers:
        raise BadRequest(f"{min(strangers)} is not in this review.")
    return tuple(position for position, ref in enumerate(refs) if ref in wanted)


def _numbered(edits: Iterable[NewEdit]) -> list[NewEdit]:
    """A schema comes first, so that it is in force before the documents that follow it."""
    ordered = sorted(edits, key=lambda each: (not each.edit.ref.is_site_part, each.edit.ref))
    return [
        NewEdit(edit.model_copy(update={"position": position}), contents)
        for position, (edit, contents) in enumerate(ordered)
    ]

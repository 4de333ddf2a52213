"""Proposals that a person starts without the assistant: replace, undo, and publishing a whole change."""

from copydesk.access import Actor, Role, User
from copydesk.store.site import Site
from copydesk.writes.activity import Activity
from copydesk.writes.edit import Delete
from copydesk.writes.plan import Planner
from copydesk.writes.propose import Offer, check_count, propose
from copydesk.writes.request import Write
from copydesk.writes.review import Reviewer


def propose_write(
    site: Site, user: User, write: Write, *, role: Role = "editor", undo: bool = False, typed: str = ""
) -> Activity:
    user.require(role, "Undoing this change" if undo else "This")
    if any(change.has(Delete) for change in write.changes):
        user.require("admin", "Undoing this would delete a document, which")
    check_count(len(write.changes))
    offer = Offer.of(write, Planner(site, Actor(user)).plan_all(write.changes), role)
    return propose(site, offer, Reviewer(site, typed), undo=undo) if offer.plans else offer.as_nothing()

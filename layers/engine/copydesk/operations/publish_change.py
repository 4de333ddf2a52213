"""Proposing to publish every document that a change saved."""

from copydesk.access import User
from copydesk.errors import Invalid
from copydesk.store.changes import Changes
from copydesk.store.site import Site
from copydesk.writes.activity import Activity
from copydesk.writes.edit import Edit, Publish
from copydesk.writes.propose import propose_write
from copydesk.writes.request import Write


def propose_publishing(site: Site, user: User, change_id: str) -> Activity:
    return propose_write(site, user, publishing(site.store.changes, change_id))


def publishing(changes: Changes, change_id: str) -> Write:
    """Each document as it is now. The card shows any edit that was made since."""
    record = changes.require(change_id)
    steps = (Publish(),)
    edits = []
    for result in changes.done(change_id):
        if "delete" not in result.actions and not result.ref.is_site_part:
            edits.append(Edit(ref=result.ref, based_on=None, steps=steps))
    if not edits:
        raise Invalid(f"“{record.title}” left no document to publish.")
    return Write(edits)

"""Proposing to unpublish or delete documents, so that it can be kept as a review and approved."""

from collections.abc import Iterable

from copydesk.access import User
from copydesk.content.document import Ref
from copydesk.errors import Fault
from copydesk.store.site import Site
from copydesk.writes.activity import Activity
from copydesk.writes.edit import Delete, Edit, Unpublish
from copydesk.writes.propose import propose_write
from copydesk.writes.request import Write


def propose_deleting(site: Site, user: User, refs: Iterable[Ref]) -> Activity:
    steps = (Delete(),)
    edits = [Edit(ref=ref, based_on=None, steps=steps) for ref in sorted(refs)]
    return propose_write(site, user, Write(edits), role="admin")


def propose_unpublishing(site: Site, user: User, refs: Iterable[Ref]) -> Activity:
    wanted = set(refs)
    live = {document.ref for document in site.store.live.get_many(wanted)}
    steps = (Unpublish(),)
    edits = [Edit(ref=ref, based_on=None, steps=steps) for ref in sorted(live)]
    left_out = [Fault(str(ref), "is not live") for ref in sorted(wanted - live)]
    return propose_write(site, user, Write(edits, left_out=left_out))

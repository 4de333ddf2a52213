"""Deleting one document: its draft and its live version. The history stays, so it can be undone."""

from copydesk.access import Actor
from copydesk.content.document import Ref
from copydesk.operations.write_one import Written, write_one
from copydesk.store.site import Site
from copydesk.writes.edit import Delete, Edit
from copydesk.writes.planner import Planner


def delete(site: Site, actor: Actor, ref: Ref, based_on: int | None) -> Written:
    plan = Planner(site, actor).plan(Edit(ref=ref, based_on=based_on, steps=(Delete(),)))
    return write_one(site, plan, "Delete")

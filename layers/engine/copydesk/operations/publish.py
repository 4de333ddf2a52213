"""Publishing one document's draft, and taking its live version down."""

from copydesk.access import Actor
from copydesk.content.document import Ref
from copydesk.errors import NotFound
from copydesk.operations.save import refuse_if_cleaning_removes
from copydesk.operations.write_one import Written, write_one
from copydesk.store.site import Site
from copydesk.writes.edit import Edit, Publish, Unpublish
from copydesk.writes.planner import Planner


def publish(site: Site, actor: Actor, ref: Ref, based_on: int, *, refuse_loss: bool = False) -> Written:
    plan = Planner(site, actor).plan(Edit(ref=ref, based_on=based_on, steps=(Publish(),)))
    if refuse_loss:
        refuse_if_cleaning_removes(plan)
    return write_one(site, plan, "Publish")


def unpublish(site: Site, actor: Actor, ref: Ref, based_on: int | None) -> Written:
    """The draft stays."""
    if site.store.live.get(ref) is None:
        raise NotFound(f"{ref} is not live.")
    plan = Planner(site, actor).plan(Edit(ref=ref, based_on=based_on, steps=(Unpublish(),)))
    return write_one(site, plan, "Unpublish")

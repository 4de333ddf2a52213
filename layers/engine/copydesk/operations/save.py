"""Saving a draft, as the form and the API do."""

from copydesk.access import Actor
from copydesk.content.document import Ref
from copydesk.errors import Invalid
from copydesk.store.site import Site
from copydesk.wire import JsonObject
from copydesk.writes.commit import commit_plan
from copydesk.writes.edit import Edit, Replace
from copydesk.writes.plan import Plan
from copydesk.writes.planner import Planner


def save(
    site: Site,
    actor: Actor,
    ref: Ref,
    based_on: int,
    *,
    fields: JsonObject | None = None,
    body: str | None = None,
    seo: JsonObject | None = None,
    refuse_loss: bool = False,
) -> Plan:
    """`based_on` 0 creates the document. A part that is not given is kept."""
    edit = Edit(ref=ref, based_on=based_on, steps=(Replace(fields=fields, body=body, seo=seo),))
    plan = Planner(site, actor).plan(edit)
    if refuse_loss:
        refuse_if_cleaning_removes(plan)
    commit_plan(site, plan)
    return plan


def refuse_if_cleaning_removes(plan: Plan) -> None:
    """So that a person is told first what cleaning their rich text would take out."""
    if plan.removed:
        error = Invalid.listing("Rich text cannot hold all of this. Going on would remove", plan.removed)
        error.code = "would_remove"
        raise error

"""Previewing a proposal: all of its differences, a page at a time."""

from copydesk.access import User
from copydesk.store.site import Site
from copydesk.wire import Payload, absent, as_many_as_fit
from copydesk.writes.differences import DocumentDifference, plan_difference
from copydesk.writes.edit import Delete
from copydesk.writes.fitting import part_of
from copydesk.writes.flagging import Flagger
from copydesk.writes.opened import OpenedProposal, all_or_none
from copydesk.writes.plan import Plan

_PAGE_DOCUMENTS = 50
_PAGE_BYTES = 2_000_000


class Preview(Payload):
    """With `nextPart`, the one document here goes on: ask for that part at the same offset."""

    changes: list[DocumentDifference]
    has_more: bool
    next_part: int | None = absent()


def preview(site: Site, user: User, token: str, offset: int = 0, part: int = 0) -> Preview:
    opened = OpenedProposal(site, user, token)
    opened.refuse_if_over(opened.record())
    plans = _page_of_plans(opened, offset)
    if not plans:
        return Preview(changes=[], has_more=False)
    differences = map(plan_difference, plans, Flagger(site).flags_of_each(plans))
    first, next_part = part_of(next(differences), part)
    changes = [first, *as_many_as_fit(differences, 0 if first.cut else _PAGE_BYTES - first.sent_bytes())]
    has_more = offset + len(changes) < len(opened.proposal.targets)
    return Preview(changes=changes, has_more=has_more, next_part=next_part)


def _page_of_plans(opened: OpenedProposal, offset: int) -> list[Plan]:
    """A page is planned together with what it depends on: a changed schema, and other deletions."""
    targets = opened.proposal.targets
    page = {target.edit.ref for target in targets[offset : offset + _PAGE_DOCUMENTS]}
    needed = [
        target
        for target in targets
        if target.edit.ref in page or target.edit.ref.is_site_part or target.edit.has(Delete)
    ]
    return [plan for plan in all_or_none(opened.planned_as_seen(needed)) if plan.ref in page]

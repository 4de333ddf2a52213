"""With `review.approvals` set, what is live changes only through an approved review.

The writer asks before every transaction that is not a review's, so no route, tool or token can get round it.
"""

from collections.abc import Sequence

from copydesk.errors import Forbidden
from copydesk.store.site import Site
from copydesk.writes.plan import Plan


def needs_approval(site: Site, plans: Sequence[Plan]) -> bool:
    """An operator's import is exempt."""
    if not site.settings.review.approvals:
        return False
    return any(plan.changes_live and plan.actor.source != "import" for plan in plans)


def refuse_if_unapproved(site: Site, plans: Sequence[Plan]) -> None:
    if needs_approval(site, plans):
        raise Forbidden(
            "On this site, someone else must approve whatever changes what is live. Ask for a review.",
            code="approval_required",
        )

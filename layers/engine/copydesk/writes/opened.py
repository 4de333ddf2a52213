"""A proposal that has come back: its token checked, and its edits planned again."""

import time
from collections.abc import Sequence

from copydesk.access import Actor, User
from copydesk.errors import Conflict, CopydeskError, Expired, Forbidden, Locked, Stale
from copydesk.store.changes import ChangeRecord
from copydesk.store.site import Site
from copydesk.wording import first_few
from copydesk.writes.plan import Plan, Refusal
from copydesk.writes.planner import Forecaster, Planner
from copydesk.writes.proposal import Proposal, SeenEdit


class OpenedProposal:
    """Opening refuses a token that this site did not sign, that is another user's, or that needs a role."""

    def __init__(self, site: Site, user: User, token: str) -> None:
        self.proposal = Proposal.verified(token, site.keyring.accepted_proposal_keys())
        if self.proposal.user_id != user.id:
            raise Forbidden("This proposal was made for another user. Ask for your own.")
        user.require(self.proposal.role, "Confirming this")
        self.actor = Actor(user, self.proposal.source)
        self._changes = site.store.changes
        # A schedule is carried out later, so who has a page open now does not matter to it.
        planner = Forecaster if self.proposal.publish_at else Planner
        self._planner = planner(site, self.actor)

    def record(self) -> ChangeRecord | None:
        """The record of its change, once a confirm has begun to apply it."""
        return self._changes.get(self.proposal.id)

    def refuse_if_begun(self) -> None:
        """For making something new of it, which is fine after its expiry and never after a confirm."""
        record = self.record()
        if record:
            raise _already_applied(record)

    def refuse_if_over(self, record: ChangeRecord | None) -> None:
        """A change that has begun may be finished even after its token's expiry."""
        if record and record.complete:
            raise _already_applied(record)
        if record is None and time.time() >= self.proposal.expires:
            raise Expired("This proposal has expired. Ask again for a new one.")

    def planned_as_seen(self, targets: Sequence[SeenEdit]) -> list[Plan | Refusal]:
        """A plan for each edit that would still do exactly what the user saw, and a refusal for any other."""
        outcomes = self._planner.plan_all([target.edit for target in targets])
        return [_as_seen(outcome, target) for outcome, target in zip(outcomes, targets, strict=True)]


def all_or_none(outcomes: Sequence[Plan | Refusal]) -> list[Plan]:
    """Raises if any is refused, with each refused document in the error's details."""
    refusals = [each for each in outcomes if isinstance(each, Refusal)]
    if not refusals:
        return [each for each in outcomes if isinstance(each, Plan)]
    error: CopydeskError = refusals[0].error
    if not isinstance(error, Locked | Forbidden):
        others = (
            f" Also affected: {first_few([each.ref for each in refusals[1:]], 5)}." if refusals[1:] else ""
        )
        message = f"Changed since the proposal. {error.message}{others} Nothing was written; ask again."
        error = Conflict(message, code="changed")
    error.details = [each.ref.to_json() | {"reason": each.error.message} for each in refusals[:100]]
    raise error


def _already_applied(record: ChangeRecord) -> Conflict:
    message = "This proposal was already applied, so nothing was written again."
    return Conflict(message, code="already_applied", details={"changeId": record.id})


def _as_seen(outcome: Plan | Refusal, target: SeenEdit) -> Plan | Refusal:
    if isinstance(outcome, Plan):
        has_changed = outcome.digest != target.digest
    else:
        has_changed = isinstance(outcome.error, Stale)
    if has_changed:
        return Refusal(outcome.ref, Stale(f"{outcome.ref} is no longer as it was."))
    return outcome

"""The writes of one chat request: what it has saved, and what waits for a confirm."""

from collections.abc import Sequence
from dataclasses import dataclass

from copydesk.access import Actor, Role, User, highest
from copydesk.content.document import Content, Document, Ref
from copydesk.errors import Conflict, Fault, Invalid
from copydesk.store.site import Site
from copydesk.writes.activity import Activity, linked, listed
from copydesk.writes.edit import Delete, Edit, FindReplace
from copydesk.writes.plan import Plan, Planner, Refusal
from copydesk.writes.policy import Standing, saves_at_once
from copydesk.writes.propose import Offer, check_count, propose
from copydesk.writes.request import Write
from copydesk.writes.review import Reviewer
from copydesk.writes.writer import Writer, outcome_words


@dataclass(frozen=True, eq=False)
class _Waiting:
    """A proposal of this request. `call_ids` are its own activity's and those that it absorbed."""

    call_ids: tuple[str, ...]
    offer: Offer


class Staging:
    def __init__(self, site: Site, user: User, typed: str) -> None:
        self._site = site
        self._planner = Planner(site, Actor(user, "ai"))
        self._reviewer = Reviewer(site, typed)
        self._waiting: dict[Ref, _Waiting] = {}
        self._plans: dict[Ref, Plan] = {}
        self._saved: set[Ref] = set()
        # The last version of each document that holds nothing but this request's own work.
        self._created: dict[Ref, int] = {}

    def staged(self) -> dict[Ref, Document]:
        """Documents as they will be once confirmed, under the version that further changes are based on."""
        return {ref: _as_read(plan) for ref, plan in self._plans.items() if not plan.after.deleted}

    def submit(self, write: Write, call_id: str, role: Role) -> Activity:
        """Save it, or propose it together with whatever already waits for the same documents."""
        changes = list({change.ref: change for change in write.changes}.values())
        check_count(len(changes))
        outcomes = [self._checked(each) for each in self._planner.plan_all(list(map(self._folded, changes)))]
        offer = Offer.of(write, outcomes, highest(role, self._site.settings.assistant.role))
        if not offer.plans:
            return _nothing_left(offer, outcomes)
        if len(changes) == 1 and not write.needs_confirm and self._saves_at_once(offer.plans[0]):
            return self._save(offer)
        return self._propose(offer, call_id)

    def _folded(self, change: Edit) -> Edit:
        earlier = self._plans.get(change.ref)
        if earlier is None:
            return change
        if change.has(Delete) != earlier.change.has(Delete):
            raise Conflict(
                f"{change.ref} cannot be both changed and deleted in one reply. "
                "The user must first confirm or cancel the proposal that is waiting."
            )
        if change.has(FindReplace) and earlier.change.has(FindReplace):
            raise Conflict(
                f"A find and replace that is waiting also covers {change.ref}. "
                "The user must confirm or cancel that one first."
            )
        if change.based_on not in (None, earlier.change.based_on or 1, earlier.after.version):
            if change.based_on == 0:
                raise Conflict(f"{change.ref} exists, or is about to. Change it with update_draft.")
            raise Conflict(f"{change.ref} is at version {_as_read(earlier).version}. Read it again.")
        return earlier.change.then(change)

    def _checked(self, outcome: Plan | Refusal) -> Plan | Refusal:
        """A write that would change nothing is refused, so that the model learns why."""
        if isinstance(outcome, Refusal):
            return outcome
        earlier = self._plans.get(outcome.ref)
        is_repeat = (
            earlier and earlier.digest == outcome.digest and not outcome.effects <= {"publish", "delete"}
        )
        if outcome.effects and not is_repeat:
            return outcome
        if rejected := self._newly_rejected(outcome):
            return Refusal(outcome.ref, Invalid.listing(f"Nothing in {outcome.ref} was changed", rejected))
        if earlier and not outcome.effects:
            return Refusal(
                outcome.ref, Invalid("That would take back the waiting proposal. The user can cancel it.")
            )
        return Refusal(
            outcome.ref,
            Invalid(f"{outcome.ref} already reads like that once it is cleaned up, so nothing was changed."),
        )

    def _newly_rejected(self, plan: Plan) -> Sequence[Fault]:
        earlier = self._plans.get(plan.ref)
        return plan.rejected[len(earlier.rejected) if earlier else 0 :]

    def _saves_at_once(self, plan: Plan) -> bool:
        if plan.ref in self._plans:
            return False
        before = plan.before.content if plan.before else Content()
        reaches_out = bool(self._reviewer.reach(plan.collection.fields, before, plan.after.content))
        policy = self._site.settings.assistant.write_policy
        return saves_at_once(policy, self._standing(plan), plan.effects, reaches_out=reaches_out)

    def _standing(self, plan: Plan) -> Standing:
        if plan.before and self._created.get(plan.ref) == plan.before.version:
            return "created"
        return "the_one" if self._saved <= {plan.ref} else "another"

    def _save(self, offer: Offer) -> Activity:
        [plan] = offer.plans
        flags = self._reviewer.flags(plan)
        change = self._reviewer.change(plan, flags)
        is_ours = plan.before is None or self._standing(plan) == "created"
        self._saved.add(plan.ref)  # first: a commit whose outcome is unknown still uses up the one document
        saved = Writer(self._site.store, reviewed=False).save(plan)
        if is_ours:
            self._created[plan.ref] = saved.version
        summary = (
            f"{outcome_words(plan).capitalize()} {plan.ref} as a draft, version {saved.version}. {offer.note}"
        )
        return Activity(
            summary=summary.strip(),
            documents=linked([saved]),
            changes=[change],
            rejected=listed(offer.rejected),
            flags=change.get("flags"),
        )

    def _propose(self, offer: Offer, call_id: str) -> Activity:
        absorbed = dict.fromkeys(self._waiting[plan.ref] for plan in offer.plans if plan.ref in self._waiting)
        for earlier in reversed(absorbed):
            offer = offer.absorbing(earlier.offer)
        replaces = [each for earlier in absorbed for each in earlier.call_ids]
        activity, waiting = propose(self._site, offer, self._reviewer), _Waiting((*replaces, call_id), offer)
        for plan in offer.plans:
            self._plans[plan.ref], self._waiting[plan.ref] = plan, waiting
        return activity.model_copy(update={"replaces": replaces or None})


def _as_read(plan: Plan) -> Document:
    stored = plan.before or Document(plan.ref, plan.after.version, Content())
    return Document(plan.ref, stored.version, plan.after.content, stored.live_version, origin=stored.origin)


def _nothing_left(offer: Offer, outcomes: Sequence[Plan | Refusal]) -> Activity:
    if len(outcomes) == 1 and isinstance(outcomes[0], Refusal):
        raise outcomes[0].error
    if outcomes:
        raise Invalid.listing("Every document was left out", offer.rejected)
    return offer.as_nothing()

"""From plans to the card that a person confirms."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from copydesk import telemetry
from copydesk.access import Role, highest
from copydesk.changes.flags import Flag
from copydesk.content.document import LLMS_TXT
from copydesk.errors import Fault, TooLarge
from copydesk.store.changes import new_change_id
from copydesk.store.items import timestamp
from copydesk.store.site import Site
from copydesk.wire import JsonObject
from copydesk.wording import counted, first_few
from copydesk.writes.activity import Activity, Pending, linked, listed
from copydesk.writes.plan import Plan, Refusal
from copydesk.writes.proposal import MAX_DOCUMENTS, Proposal, ProposalKind, Target
from copydesk.writes.request import Write
from copydesk.writes.review import Reviewer, within_bytes

_WHOLE_TEXT_DOCUMENTS = 10
_SHOWN_DOCUMENTS = 200
_SHOWN_BYTES = 1_500_000
_SHOWN_FLAGS = 60
_FIRST_FLAGS = ("goes_live", "new_destination", "new_code", "closed_value", "unconfirmed")


class _Wording(NamedTuple):
    kind: ProposalKind
    verb: str
    button: str


@dataclass(frozen=True)
class Offer:
    """What a proposal will hold. Its `title` can say more than the effects do; kind and button never can."""

    plans: Sequence[Plan]
    role: Role
    title: str | None
    note: str
    rejected: Sequence[Fault]

    @classmethod
    def of(cls, write: Write, outcomes: Sequence[Plan | Refusal], role: Role) -> Self:
        plans = [each for each in outcomes if isinstance(each, Plan)]
        refused = [Fault(str(each.ref), each.error.message) for each in outcomes if isinstance(each, Refusal)]
        rejected = [*refused, *write.left_out, *(fault for plan in plans for fault in plan.rejected)]
        return cls(plans, role, write.title, write.note_for([plan.ref for plan in plans]), rejected)

    def absorbing(self, earlier: "Offer") -> "Offer":
        """Its card takes the place of the earlier one, so it has to say all that that one did."""
        return Offer(
            list({plan.ref: plan for plan in (*earlier.plans, *self.plans)}.values()),
            highest(earlier.role, self.role),
            None,
            " ".join(dict.fromkeys((earlier.note, self.note))).strip(),
            list(dict.fromkeys([*earlier.rejected, *self.rejected])),
        )

    def as_nothing(self) -> Activity:
        return Activity(summary=f"Nothing to change. {self.note}".strip(), rejected=listed(self.rejected))


def propose(site: Site, offer: Offer, reviewer: Reviewer, *, undo: bool = False) -> Activity:
    plans = offer.plans
    wording = _Wording("undo", "Undo", "Confirm and undo") if undo else _wording(plans)
    title = offer.title or _title(wording, plans)
    proposal = _proposal(site, plans, title, offer.role)
    telemetry.count("Proposals")
    flags = [reviewer.flags(plan) for plan in plans]
    whole = len(plans) <= _WHOLE_TEXT_DOCUMENTS
    shown = zip(plans[:_SHOWN_DOCUMENTS], flags, strict=False)
    changes = within_bytes((reviewer.change(*each, whole=whole) for each in shown), _SHOWN_BYTES)
    return Activity(
        status="pending",
        summary=f"Waiting for confirmation: {title}. {offer.note}".strip(),
        documents=linked(plan.before for plan in plans if plan.before)
        + [plan.ref.to_json() for plan in plans if not plan.before and plan.ref != LLMS_TXT],
        changes=changes,
        omitted=len(plans) - len(changes) or None,
        pending=Pending(
            token=proposal.signed(site.keyring.proposal_keys()[0]),
            kind=wording.kind,
            title=title,
            confirm_label=wording.button,
            destructive=any(plan.effects & {"delete", "unpublish"} for plan in plans),
            expires_at=timestamp(proposal.expires),
        ),
        rejected=listed(offer.rejected),
        flags=_gathered(plans, flags) or None,
    )


def check_count(documents: int) -> None:
    if documents > MAX_DOCUMENTS:
        raise TooLarge(
            f"This would change {documents:,} documents, and one proposal holds {MAX_DOCUMENTS:,}. "
            "Take one collection or locale at a time."
        )


def _proposal(site: Site, plans: Sequence[Plan], title: str, role: Role) -> Proposal:
    check_count(len(plans))
    actor = plans[0].actor
    return Proposal(
        id=new_change_id(),
        user_id=actor.user.id,
        source=actor.source,
        role=highest(role, *(plan.role for plan in plans)),
        title=title,
        expires=round(time.time()) + site.settings.assistant.confirm_ttl_sec,
        targets=tuple(Target(change=plan.change, digest=plan.digest) for plan in plans),
    )


def _wording(plans: Sequence[Plan]) -> _Wording:
    effects = {effect for plan in plans for effect in plan.effects}
    if "delete" in effects:
        return _Wording("delete", "Delete", "Confirm and delete")
    if "llms_txt" in effects:
        return _Wording("save_llms_txt", "Save", "Confirm and publish")
    if "publish" in effects:
        verb = "Publish" if effects == {"publish"} else "Save and publish"
        return _Wording("publish", verb, "Confirm and publish")
    if "seo" in effects:
        verb = (
            "Save Schema.org properties of"
            if effects == {"seo"}
            else "Save text and Schema.org properties of"
        )
        return _Wording("save_seo_properties", verb, "Confirm and save")
    verb = "Create" if effects == {"create"} else "Save changes to"
    return _Wording("save_documents", verb, "Confirm and save")


def _title(wording: _Wording, plans: Sequence[Plan]) -> str:
    published = sum("publish" in plan.effects for plan in plans)
    if 0 < published < len(plans):
        return f"Save changes to {counted(len(plans), 'document')}, and publish {published:,} of them"
    if len(plans) > 1:
        return f"{wording.verb} {counted(len(plans), 'document')}"
    return f"{wording.verb} {'llms.txt' if plans[0].ref == LLMS_TXT else plans[0].ref}"


def _first_publishes(plans: Sequence[Plan]) -> list[Flag]:
    """Among many updates to live pages, a draft that would go live too is easy to miss."""
    drafts = [str(plan.ref) for plan in plans if plan.live_after and not plan.live_before]
    if len(drafts) in (0, len(plans)):
        return []
    names = first_few(drafts, 10)
    return [Flag("goes_live", f"Not live now, and would be published with the rest: {names}.")]


def _gathered(plans: Sequence[Plan], flags: Sequence[Sequence[Flag]]) -> list[JsonObject]:
    """The gravest first. Each document's own are also in its entry of `changes`."""
    found = _first_publishes(plans) + [
        Flag(flag.kind, f"{plan.ref}: {flag.message}" if len(plans) > 1 else flag.message)
        for plan, own in zip(plans, flags, strict=True)
        for flag in own
    ]
    found.sort(key=lambda flag: flag.kind not in _FIRST_FLAGS)
    if len(found) > _SHOWN_FLAGS:
        found[_SHOWN_FLAGS:] = [
            Flag("more", f"{len(found) - _SHOWN_FLAGS:,} more are shown with their documents.")
        ]
    return [flag._asdict() for flag in found]

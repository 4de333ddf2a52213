"""The one commit loop. Every change, of one document or of thousands, is stored by `commit_in_steps`."""

import math
import time
from collections.abc import Callable, Mapping, Sequence

from copydesk.access import Actor, highest
from copydesk.content.document import Ref
from copydesk.errors import Locked, Stale
from copydesk.store.changes import ChangeRecord, new_change_id
from copydesk.store.site import Site
from copydesk.store.source_files import SourceFile
from copydesk.writes.edit import Edit
from copydesk.writes.plan import Plan, Refusal
from copydesk.writes.planner import Planner
from copydesk.writes.writer import Work, Writer, outcome_words

_MAX_SETBACKS_IN_A_ROW = 5


def commit_in_steps(
    writer: Writer,
    record: ChangeRecord,
    work: Sequence[Work],
    plan_again: Callable[[ChangeRecord], Sequence[Work]],
    *,
    deadline: float = math.inf,
    on_step: Callable[[Sequence[Work]], None] | None = None,
) -> ChangeRecord:
    """Stores `work` a transaction at a time, until it is done or the monotonic `deadline` has passed.

    There is one way to recover. When someone else saves or locks a document first, `plan_again` is asked for
    all that the record has not handled. It may answer a refusal for that document, or raise to give up.
    """
    setbacks = 0
    while work:
        try:
            moved = writer.step(record, work)
        except (Stale, Locked):
            setbacks += 1
            if setbacks > _MAX_SETBACKS_IN_A_ROW:
                raise
            work = plan_again(record)
            continue
        setbacks = 0
        taken = moved.handled - record.handled
        if on_step:
            on_step(work[:taken])
        work = work[taken:]
        record = moved
        if time.monotonic() > deadline:
            break
    return record


def commit_plan(site: Site, plan: Plan, *, reviewed: bool = True) -> ChangeRecord:
    """Stores exactly this plan, as a change of its own, or raises why it no longer holds."""

    def plan_again(_: ChangeRecord) -> list[Plan]:
        if Planner(site, plan.actor).plan(plan.edit).digest != plan.digest:
            raise Stale(f"{plan.ref} was changed by someone else just now. Read it again.")
        return [plan]

    title = f"{outcome_words(plan)} {plan.ref}"
    record = ChangeRecord.begin(new_change_id(), title, plan.actor, plan.role, total=1)
    return commit_in_steps(Writer(site, reviewed=reviewed), record, [plan], plan_again)


def commit_edits(
    site: Site,
    actor: Actor,
    edits: Sequence[Edit],
    title: str,
    *,
    sources: Mapping[Ref, SourceFile] | None = None,
    on_progress: Callable[[int, int], None] | None = None,
    from_repository: bool = False,
) -> list[Plan | Refusal]:
    """Makes the edits as one change, and answers what became of each. One that is refused fails alone."""
    planner = Planner(site, actor)
    outcomes = {outcome.ref: outcome for outcome in planner.plan_all(edits)}
    plans = [outcome for outcome in outcomes.values() if isinstance(outcome, Plan)]
    if not plans:
        return list(outcomes.values())
    planned = [edit for edit in edits if isinstance(outcomes[edit.ref], Plan)]
    handled = len(edits) - len(plans)

    def plan_again(record: ChangeRecord) -> list[Plan | Refusal]:
        rest = planner.plan_all(planned[record.handled :])
        outcomes.update((outcome.ref, outcome) for outcome in rest)
        return rest

    def on_step(done: Sequence[Work]) -> None:
        nonlocal handled
        handled += len(done)
        if on_progress:
            on_progress(handled, len(edits))

    role = highest(*(plan.role for plan in plans))
    record = ChangeRecord.begin(new_change_id(), title, actor, role, total=len(plans))
    writer = Writer(site, sources=sources, from_repository=from_repository)
    commit_in_steps(writer, record, plans, plan_again, on_step=on_step)
    return list(outcomes.values())

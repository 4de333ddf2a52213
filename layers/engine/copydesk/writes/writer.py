"""The only code that commits content. Each transaction is conditional on version and lock."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from copydesk.access import Actor, Role, highest
from copydesk.content.document import Content, Document, Ref, Revision
from copydesk.content.values import changed_paths
from copydesk.errors import Conflict, Stale, Unavailable
from copydesk.store.changes import ChangeRecord, Result, new_change_id, record_key, record_step
from copydesk.store.documents import add_version
from copydesk.store.feed import announce, repeat_if_late
from copydesk.store.items import timestamp
from copydesk.store.live import set_live
from copydesk.store.locks import check_unlocked, lock_key, locked
from copydesk.store.site import Store
from copydesk.store.source_files import SourceFile, keep_source
from copydesk.store.table import (
    MAX_TRANSACTION_ACTIONS,
    MAX_TRANSACTION_BYTES,
    Action,
    ConditionFailed,
    Put,
    size_of,
)
from copydesk.writes.edit import Restore
from copydesk.writes.plan import Plan, Refusal

# Every transaction also holds the change's record, its row in the list, its results and a feed row.
_ROOM_ACTIONS = MAX_TRANSACTION_ACTIONS - 4
_ROOM_BYTES = MAX_TRANSACTION_BYTES - 400_000
_MAX_RESULTS = 200
_PAST_TENSE = {
    "create": "created",
    "save": "saved",
    "publish": "published",
    "unpublish": "unpublished",
    "delete": "deleted",
}

# A plan is committed. The other two are only recorded.
Work: TypeAlias = Plan | Refusal | Result


class Overtaken(Conflict):
    """Another request has applied this step of the same change."""


class Writer:
    """`reviewed` says that a person has seen the change. `sources` are stored with their documents."""

    def __init__(
        self, store: Store, *, reviewed: bool = True, sources: Mapping[Ref, SourceFile] | None = None
    ) -> None:
        self._store = store
        self._reviewed = reviewed
        self._sources = sources or {}

    def save(self, plan: Plan) -> Document:
        """One document as a change of its own."""
        title = f"{outcome_words(plan).capitalize()} {plan.ref}"
        self.save_all([plan], title)
        return plan.after

    def save_all(self, plans: Sequence[Plan], title: str) -> ChangeRecord:
        """One change, in as many transactions as it needs."""
        role = highest(*(plan.role for plan in plans))
        record = new_record(new_change_id(), title, plans[0].actor, role, len(plans))
        while not record.complete:
            record = self.step(record, plans[record.handled :])
        return record

    def step(self, record: ChangeRecord, work: Sequence[Work]) -> ChangeRecord:
        """Commit as much from the start of `work` as one transaction holds."""
        actions: list[Action] = []
        results: list[Result] = []
        for each in work[:_MAX_RESULTS]:
            more = list(self._actions(each, record.id)) if isinstance(each, Plan) else []
            if len(actions + more) > _ROOM_ACTIONS or sum(map(size_of, actions + more)) > _ROOM_BYTES:
                break
            actions += more
            results.append(_result(each))
        plans = [each for each in work[: len(results)] if isinstance(each, Plan)]
        self._commit(record, plans, [*actions, *record_step(record, results)])
        return record.after(results)

    def _actions(self, plan: Plan, change_id: str) -> Iterator[Action]:
        yield check_unlocked(plan.ref, plan.actor.user)
        yield from add_version(plan.before, self._stamped(plan, change_id))
        if plan.changes_live:
            yield from set_live(plan.ref, plan.live_after)
        if source := self._sources.get(plan.ref):
            yield keep_source(replace(source, version=plan.after.version))

    def _stamped(self, plan: Plan, change_id: str) -> Document:
        before, after, actor = plan.before, plan.after, plan.actor
        changed = (
            () if after.deleted else changed_paths(before.content if before else Content(), after.content)
        )
        unconfirmed = (*after.unconfirmed, *(() if self._reviewed else changed))
        seen = after.deleted or after.live_version == after.version
        restores = next((step.version for step in plan.change.steps if isinstance(step, Restore)), None)
        made = (actor.signature, actor.source, timestamp(time.time()), change_id)
        revision = Revision(*made, plan.actions, _few(changed), restores)
        return replace(after, revision=revision, unconfirmed=() if seen else _few(unconfirmed))

    def _commit(self, record: ChangeRecord, plans: Sequence[Plan], actions: list[Action]) -> None:
        receipt = announce(plan.after for plan in plans)
        try:
            self._store.table.transact([*actions, receipt])
        except (ConditionFailed, Unavailable) as failure:
            # The commit may have landed and only its answer been lost. Its own feed row tells.
            if not self._landed(receipt):
                if isinstance(failure, Unavailable):
                    raise
                raise _conflict(failure, record, plans) from None
        repeat_if_late(self._store.table, receipt)

    def _landed(self, receipt: Put) -> bool:
        try:
            return self._store.table.get(receipt.key) is not None
        except Unavailable as error:
            message = (
                "The store stopped answering, so this may or may not be saved. Look at Changes, or try again."
            )
            raise Unavailable(message) from error


def new_record(change_id: str, title: str, actor: Actor, role: Role, total: int) -> ChangeRecord:
    return ChangeRecord(
        id=change_id,
        place=new_change_id(),
        title=title[:1000],
        changed_by=actor.signature,
        source=actor.source,
        created_at=timestamp(time.time()),
        role=role,
        total=total,
    )


def outcome_words(plan: Plan) -> str:
    return " and ".join(_PAST_TENSE[action] for action in plan.actions)


def _result(work: Work) -> Result:
    if isinstance(work, Result):
        return work
    if isinstance(work, Refusal):
        return Result(ref=work.ref, status="failed", message=work.error.message[:500])
    version = work.after.version
    message = f"{outcome_words(work).capitalize()} as version {version}."
    return Result(ref=work.ref, status="done", message=message, version=version, actions=work.actions)


def _few(paths: Sequence[str]) -> tuple[str, ...]:
    """These share an item with the content. Past a few dozen, the top-level names say enough."""
    if sum(map(len, paths)) > 2000:
        paths = [path.partition(".")[0] for path in paths]
    return tuple(dict.fromkeys(paths))[:40]


def _conflict(failure: ConditionFailed, record: ChangeRecord, plans: Sequence[Plan]) -> Exception:
    if record_key(record.id) in failure.keys:
        return Overtaken("Another request is applying this change.")
    for plan in plans:
        if lock_key(plan.ref) in failure.keys:
            return locked(plan.ref)
    subject = plans[0].ref if len(plans) == 1 else "One of the documents"
    return Stale(f"{subject} was changed by someone else just now. Read it again, then repeat the change.")

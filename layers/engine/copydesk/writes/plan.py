"""The one step that every write takes: role, lock, version, apply, sanitise, validate."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

from copydesk.access import Actor, Role
from copydesk.content.document import LLMS_TXT, Document, Ref, RevisionAction
from copydesk.content.fields import Collection
from copydesk.errors import CopydeskError, Fault, Invalid, NotFound, Stale, Unavailable
from copydesk.store.locks import locked
from copydesk.store.schemas import collection_named
from copydesk.store.site import Site
from copydesk.wire import dumps
from copydesk.writes.draft import Draft
from copydesk.writes.edit import Delete, Edit, Replace, Restore
from copydesk.writes.effects import Effect, effects_of
from copydesk.writes.references import still_referenced


@dataclass(frozen=True)
class Plan:
    """What a change would do. `before` is None for a new document; `live_…` are set only if they change."""

    change: Edit
    actor: Actor
    collection: Collection
    before: Document | None
    after: Document
    live_before: Document | None
    live_after: Document | None
    rejected: tuple[Fault, ...]

    @property
    def ref(self) -> Ref:
        return self.change.ref

    @cached_property
    def effects(self) -> frozenset[Effect]:
        return effects_of(self.collection.fields, self.before, self.after)

    @property
    def changes_live(self) -> bool:
        return self.after.live_version != (self.before.live_version if self.before else None)

    @property
    def role(self) -> Role:
        return "admin" if self.after.deleted or self.ref == LLMS_TXT else "editor"

    @property
    def actions(self) -> tuple[RevisionAction, ...]:
        if self.after.deleted:
            return ("delete",)
        live: tuple[RevisionAction, ...] = (
            ("publish" if self.live_after else "unpublish",) if self.changes_live else ()
        )
        if self.before is None:
            return ("create", *live)
        return live if live and self.before.content.equals(self.after.content) else ("save", *live)

    @property
    def digest(self) -> str:
        """Covers all that a reviewer is shown: both versions, the draft and what is live."""
        sides = (self.before, self.after, self.live_before, self.live_after)
        state = [side and [side.version, side.live_version, side.content.to_json()] for side in sides]
        return hashlib.sha256(dumps(state).encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Refusal:
    ref: Ref
    error: CopydeskError


class Planner:
    """Plans for one actor, against the content model as it stood when first needed."""

    def __init__(self, site: Site, actor: Actor) -> None:
        self._site = site
        self._store = site.store
        self._actor = actor

    @cached_property
    def _collections(self) -> dict[str, Collection]:
        return self._store.schemas.all()

    def plan(self, change: Edit) -> Plan:
        [outcome] = self.plan_all([change])
        if isinstance(outcome, Refusal):
            raise outcome.error
        return outcome

    def plan_all(self, changes: Sequence[Edit]) -> list[Plan | Refusal]:
        """One outcome for each change. Documents that are deleted together may refer to each other."""
        if len(changes) > 4 and self._site.settings.table and self._collections:
            with ThreadPoolExecutor(8) as pool:  # the time goes on waiting for DynamoDB
                outcomes = list(pool.map(self._attempt, changes))
        else:
            outcomes = list(map(self._attempt, changes))
        doomed = {each.ref for each in outcomes if isinstance(each, Plan) and each.after.deleted}
        held = still_referenced(self._site, self._collections, doomed) if doomed else {}
        return [Refusal(each.ref, held[each.ref]) if each.ref in held else each for each in outcomes]

    def _attempt(self, change: Edit) -> Plan | Refusal:
        try:
            return self._plan(change)
        except Unavailable:
            raise
        except CopydeskError as error:
            return Refusal(change.ref, error)

    def _plan(self, change: Edit) -> Plan:
        ref, user = change.ref, self._actor.user
        user.require("admin" if change.has(Delete) or ref == LLMS_TXT else "editor")
        collection = Collection(name=ref.collection) if ref == LLMS_TXT else self._collection(ref)
        if (lock := self._store.locks.get(ref)) and lock.user_id != user.id:
            raise locked(ref)
        latest = self._store.documents.latest(ref)
        before = None if latest is None or latest.deleted else latest
        self._check_version(change, before)
        if latest is None and ref != LLMS_TXT:
            self._check_locale(ref)
        number = latest.version + 1 if latest else 1
        draft = Draft(ref, number, before, collection, self._actor.source, self._store.documents)
        for step in change.steps:
            step.apply(draft)
        after = draft.finished()
        pinned = change.model_copy(update={"based_on": before.version if before else 0})
        live = self._live(before, after)
        return Plan(pinned, self._actor, collection, before, after, *live, tuple(draft.rejected))

    def _collection(self, ref: Ref) -> Collection:
        return collection_named(self._collections, ref.collection)

    def _check_version(self, change: Edit, before: Document | None) -> None:
        ref, based_on = change.ref, change.based_on
        if before and based_on == 0 and change.has(Replace):
            raise Stale(
                f"{ref} exists already, at version {before.version}. Change it, or choose another slug."
            )
        if before and based_on not in (None, before.version):
            raise Stale(
                f"{ref} is at version {before.version}, not {based_on}. "
                f"Read it again, then send the change with basedOnVersion {before.version}."
            )
        if before is None and based_on != 0 and change.has(Replace):
            raise Stale(f"{ref} does not exist, or has been deleted. To create it, send basedOnVersion 0.")
        if before is None and not change.has(Replace, Restore):
            raise NotFound(f"{ref} does not exist.")

    def _check_locale(self, ref: Ref) -> None:
        """A site that lists no locales takes any."""
        if self._site.settings.site.locales and ref.locale not in (locales := self._site.locales()):
            raise Invalid(f"This site has no locale {ref.locale}. It has {', '.join(locales)}.")

    def _live(self, before: Document | None, after: Document) -> tuple[Document | None, Document | None]:
        was = before.live_version if before else None
        if was == after.live_version:
            return None, None
        at_hand = {document.version: document for document in (before, after) if document}
        old, new = (
            at_hand.get(number) or self._store.documents.version(after.ref, number) if number else None
            for number in (was, after.live_version)
        )
        return old, new

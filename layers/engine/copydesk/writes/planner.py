"""The one step that every write takes: role, lock, version, apply, sanitise, validate."""

import math
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, islice

from copydesk.access import Actor
from copydesk.batches import batched
from copydesk.content.document import SCHEMAS, Document, Ref
from copydesk.content.fields import Collection
from copydesk.content.page import Page
from copydesk.errors import Conflict, CopydeskError, Invalid, NotFound, Stale, Unavailable
from copydesk.store.locks import locked
from copydesk.store.moves import MoveLog
from copydesk.store.schemas import collection_named, first_version
from copydesk.store.site import Site
from copydesk.writes.edit import ApplyReview, Define, Delete, Edit, Move, Publish, Replace, Restore, TakeFile
from copydesk.writes.gates import refuse_if_in_git_conflict
from copydesk.writes.moves import under_new_slug
from copydesk.writes.plan import Plan, Refusal
from copydesk.writes.reading import Reading
from copydesk.writes.references import still_in_use
from copydesk.writes.working_copy import Outset, WorkingCopy

_THREADS = 8
_BATCHES_FROM = 5
# An edit usually needs three keys, and one request reads a hundred.
_MAX_BATCH = 33
# How many of a collection's documents are asked whether a new file of it will be MDX.
_NEIGHBOURS = 5


class Planner:
    """Plans for one actor, against the content model as it stood when first needed. It writes nothing."""

    def __init__(self, site: Site, actor: Actor) -> None:
        self._site = site
        self._store = site.store
        self._actor = actor
        self._mdx_collections: dict[str, bool] = {}
        self._asking_neighbours = threading.Lock()

    def plan(self, edit: Edit) -> Plan:
        [outcome] = self.plan_all([edit])
        if isinstance(outcome, Refusal):
            raise outcome.error
        return outcome

    def plan_all(self, edits: Sequence[Edit]) -> list[Plan | Refusal]:
        """One outcome for each edit. They are judged together, as the one change that they will be."""
        collections = self._collections_after(edits)
        if len(edits) >= _BATCHES_FROM:
            outcomes = self._attempt_in_batches(edits, collections)
        else:
            outcomes = [self._attempt(edit, collections, Reading(self._store.table)) for edit in edits]
        doomed = {each.ref for each in outcomes if isinstance(each, Plan) and each.after.deleted}
        errors = {**still_in_use(self._site, self._collections, doomed), **self._occupied(outcomes)}
        return [Refusal(each.ref, errors[each.ref]) if each.ref in errors else each for each in outcomes]

    def is_mdx(self, ref: Ref, document: Document | None) -> bool:
        """Whether its file is MDX. A document that has no file yet will get one like its neighbours'."""
        if document and document.origin:
            return document.has_mdx_file
        with self._asking_neighbours:
            if ref.collection not in self._mdx_collections:
                rows = islice(self._store.documents.listing(ref.collection, page=_NEIGHBOURS), _NEIGHBOURS)
                neighbours = self._store.documents.versions((row.ref, row.version) for row in rows)
                self._mdx_collections[ref.collection] = any(each.has_mdx_file for each in neighbours)
        return self._mdx_collections[ref.collection]

    @cached_property
    def _collections(self) -> dict[str, Collection]:
        return self._store.schemas.all()

    @cached_property
    def _moves(self) -> MoveLog:
        return self._store.moves.log()

    def _occupied(self, outcomes: Sequence[Plan | Refusal]) -> dict[Ref, Conflict]:
        """The moves to an address or a file that another page has."""
        moved = {
            each.ref: Page.of(each.after) for each in outcomes if isinstance(each, Plan) and each.new_place
        }
        if not moved:
            return {}
        # Imported late, for the cold start's sake.
        from copydesk.files.addresses import site_addresses
        from copydesk.moving.occupancy import drafts_and_live_pages, occupied

        pages = drafts_and_live_pages(self._store)
        return occupied(moved, pages, site_addresses(self._site, self._collections))

    def _collections_after(self, edits: Sequence[Edit]) -> dict[str, Collection]:
        """Documents that are edited together with their schema answer to the new one."""
        collections = dict(self._collections)
        for edit in edits:
            if edit.ref.collection != SCHEMAS:
                continue
            outcome = self._attempt(edit, collections, Reading(self._store.table))
            if isinstance(outcome, Plan) and not outcome.after.deleted:
                definition = outcome.after.content.fields
                collections[edit.ref.slug] = Collection.model_validate(definition, extra="ignore")
        return collections

    def _attempt_in_batches(
        self, edits: Sequence[Edit], collections: Mapping[str, Collection]
    ) -> list[Plan | Refusal]:
        moves = self._store.moves.log()

        def attempt(batch: Sequence[Edit]) -> list[Plan | Refusal]:
            reading = Reading(self._store.table)
            reading.read_ahead(batch, moves)
            return [self._attempt(edit, collections, reading) for edit in batch]

        size = min(_MAX_BATCH, math.ceil(len(edits) / _THREADS))
        batches = batched(edits, size)
        if not self._site.settings.table:
            return list(chain.from_iterable(map(attempt, batches)))
        with ThreadPoolExecutor(_THREADS) as pool:  # one batch is planned while others wait for DynamoDB
            return list(chain.from_iterable(pool.map(attempt, batches)))

    def _attempt(self, edit: Edit, collections: Mapping[str, Collection], reading: Reading) -> Plan | Refusal:
        try:
            return self._plan(edit, collections, reading)
        except Unavailable:
            raise
        except CopydeskError as error:
            return Refusal(edit.ref, error)

    def _plan(self, edit: Edit, collections: Mapping[str, Collection], reading: Reading) -> Plan:
        outset = self._outset(edit, collections, reading)
        copy = WorkingCopy(outset)
        for step in edit.steps:
            step.apply(copy)
        new_versions = copy.finished()
        if outset.before and copy.new_place:
            new_versions = under_new_slug(self._store, outset.before, new_versions, copy.new_place.slug)
        live_before, live_after = copy.live_change(new_versions)
        new_versions[-1] = _remembering_live(new_versions[-1], live_after or outset.before)
        return Plan(
            edit=edit.model_copy(update={"based_on": outset.before.version if outset.before else 0}),
            actor=self._actor,
            collection=outset.collection,
            before=outset.before,
            new_versions=tuple(new_versions),
            live_before=live_before,
            live_after=live_after,
            rejected=tuple(copy.rejected),
            removed=tuple(copy.removed),
            is_mdx=outset.is_mdx,
            new_place=copy.new_place,
            carries_only_a_move=copy.carries_only_a_move,
        )

    def _outset(self, edit: Edit, collections: Mapping[str, Collection], reading: Reading) -> Outset:
        """Reads the document, and refuses an edit that this actor may not make to it now."""
        ref = edit.ref
        user = self._actor.user
        user.require("admin" if edit.has(Delete) or ref.is_site_part else "editor")
        if ref.is_site_part:
            collection = Collection(name=ref.collection)
        else:
            collection = collection_named(collections, ref.collection)
        self._check_lock(ref, reading)
        latest = self._latest(edit, reading) or first_version(self._store.table, ref)
        before = latest if latest and not latest.deleted else None
        if latest and latest.deleted and edit.based_on != 0:
            self._refuse_if_moved(latest)
        _check_version(edit, before)
        if before is None and self._actor.source == "ai" and not ref.is_site_part:
            from copydesk.changes.guard.slugs import check_model_slug  # late, for the cold start's sake

            check_model_slug(ref.slug)
        ships_the_draft = before and edit.has(Publish, Move) and self._actor.source != "import"
        if ships_the_draft and self._is_connected and ref in reading.in_git_conflict:
            refuse_if_in_git_conflict(self._site, ref)
        if latest is None and not ref.is_site_part:
            self._check_locale(ref)
        return Outset(
            ref=ref,
            version=latest.version + 1 if latest else 1,
            before=before,
            collection=collection,
            source=self._actor.source,
            store=reading,
            is_mdx=partial(self.is_mdx, ref, before),
            moves=lambda: self._moves,
        )

    def _refuse_if_moved(self, last: Document) -> None:
        target = self._store.documents.moved_to(last)
        if target:
            raise Stale(
                f"{last.ref} has moved to {target}. Read it there.", details={"movedTo": target.to_json()}
            )

    def _check_lock(self, ref: Ref, reading: Reading) -> None:
        lock = reading.locks.get(ref)
        if lock and lock.user_id != self._actor.user.id:
            raise locked(ref)

    def _latest(self, edit: Edit, reading: Reading) -> Document | None:
        return reading.latest(edit.ref)

    @cached_property
    def _is_connected(self) -> bool:
        return self._site.git_connection() is not None

    def _check_locale(self, ref: Ref) -> None:
        if not self._site.settings.site.locales:  # a site that lists no locales takes any
            return
        locales = self._site.locales()
        if ref.locale not in locales:
            raise Invalid(f"This site has no locale {ref.locale}. It has {', '.join(locales)}.")


class Forecaster(Planner):
    """Plans to be read and not stored, so it does not matter who has a document open just now."""

    def _check_lock(self, ref: Ref, reading: Reading) -> None:
        pass


class Historian(Forecaster):
    """Plans each edit against the version that it was based on, as it was when it was proposed."""

    def _latest(self, edit: Edit, reading: Reading) -> Document | None:
        if edit.based_on:
            return reading.documents.version(edit.ref, edit.based_on)
        latest = reading.latest(edit.ref)
        return latest if latest and latest.deleted else None


def _check_version(edit: Edit, before: Document | None) -> None:
    ref = edit.ref
    current = before.version if before else 0
    if edit.has(Define):
        if edit.based_on not in (None, current):
            raise Stale(f"Someone else has saved {ref} since you read it. Read it again, then save.")
    elif before is None:
        if edit.based_on != 0 and edit.has(Replace):
            raise Stale(f"{ref} does not exist, or has been deleted. To create it, send basedOnVersion 0.")
        if not edit.has(Replace, Restore, ApplyReview, TakeFile):
            raise NotFound(f"{ref} does not exist.")
    elif edit.based_on == 0 and edit.has(Replace):
        raise Stale(f"{ref} exists already, at version {current}. Change it, or choose another slug.")
    elif edit.based_on not in (None, current):
        raise Stale(
            f"{ref} is at version {current}, not {edit.based_on}. "
            f"Read it again, then send the change with basedOnVersion {current}."
        )


def _remembering_live(document: Document, known: Document | None) -> Document:
    """Notes the live content's digest, where `known` is the live version or a draft that has noted it."""
    if known is None or document.live_version in (None, document.version):
        return document if document.live_digest is None else replace(document, live_digest=None)
    if known.version == document.live_version:
        return replace(document, live_digest=known.content.digest())
    return replace(document, live_digest=known.live_digest)

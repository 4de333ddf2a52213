"""Taking a change back. It is a change like any other, so it is proposed, confirmed and recorded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from copydesk.access import User, highest
from copydesk.content.document import Content, Document
from copydesk.errors import Fault
from copydesk.store.changes import ChangeRecord, Result
from copydesk.store.documents import Documents
from copydesk.store.site import Site
from copydesk.wording import counted
from copydesk.writes.activity import Activity
from copydesk.writes.edit import Delete, Edit, Restore, RestoreLive, Step, Unpublish
from copydesk.writes.offer import UNDO
from copydesk.writes.propose import propose_write
from copydesk.writes.request import Write


def propose_undo(site: Site, user: User, change_id: str) -> Activity:
    record = site.store.changes.require(change_id)
    role = highest("editor", record.role)
    user.require(role, "Undoing this change")
    write = undoing(site.store.documents, record, site.store.changes.done(change_id))
    if any(edit.has(Delete) for edit in write.edits):
        user.require("admin", "Undoing this would delete a document, which")
    return propose_write(site, user, write, role=role, wording=UNDO)


def undoing(documents: Documents, record: ChangeRecord, results: Sequence[Result]) -> Write:
    made = {result.ref: result.version for result in results if result.version}
    after = documents.versions(made.items())
    earlier = [(each.ref, made[each.ref] - each.versions_added) for each in results]
    before = {each.ref: each for each in documents.versions(earlier)}
    changes, left_out, still_live = [], [], 0
    for document in sorted(after, key=lambda each: each.ref):
        trail = _Trail(
            documents, before.get(document.ref), document, documents.latest(document.ref) or document
        )
        if steps := tuple(trail.steps_back()):
            based_on = 0 if trail.now.deleted else trail.now.version
            changes.append(Edit(ref=document.ref, based_on=based_on, steps=steps))
            still_live += trail.stays_live
        else:
            left_out.append(Fault(str(document.ref), trail.why_not()))
    note = f"This is live in {counted(still_live, 'document')}, and stays so until you undo its publish too."
    return Write(changes, f"Undo: {record.title}", note if still_live else "", left_out)


@dataclass(frozen=True)
class _Trail:
    """One document before the change, just after it, and now. Draft and live version go back separately."""

    documents: Documents
    before: Document | None
    after: Document
    now: Document

    def steps_back(self) -> Iterator[Step]:
        if self._is_edited_since:
            return
        if self.before is None or self.before.deleted:
            yield Delete()
            return
        if self._changed_draft:
            yield Restore(version=self.before.version)
        if self._changed_live and self._has_live_of(self.after):
            live = self.before.live_version
            yield RestoreLive(version=live) if live else Unpublish()

    def why_not(self) -> str:
        if not self._is_edited_since:
            return "has been published or unpublished since, so it is left alone"
        if _same(_draft(self.before), _draft(self.now)) and self._changed_draft:
            return "is already as it was"
        return f"has been {'deleted' if self.now.deleted else 'edited'} since, so it is left alone"

    @property
    def stays_live(self) -> bool:
        published_since = (self.now.live_version or 0) > self.after.version
        return (
            published_since and self._changed_draft and not self._changed_live and bool(_draft(self.before))
        )

    @property
    def _changed_draft(self) -> bool:
        return not _same(_draft(self.before), _draft(self.after))

    @property
    def _changed_live(self) -> bool:
        return self.after.live_version != (self.before.live_version if self.before else None)

    @property
    def _is_edited_since(self) -> bool:
        if _same(_draft(self.after), _draft(self.now)):
            return False
        if self._changed_draft or self.now.deleted:
            return True
        # Undoing an edit first must not stand in the way of undoing its publish.
        since = self.documents.history(self.now.ref, offset=0, limit=self.now.version - self.after.version)
        return any("save" in each.actions and each.restores is None for _, each in since)

    def _has_live_of(self, other: Document) -> bool:
        numbers = (self.now.live_version, other.live_version)
        versions = (self.documents.version(other.ref, number) if number else None for number in numbers)
        return numbers[0] == numbers[1] or _same(*map(_draft, versions))


def _draft(document: Document | None) -> Content | None:
    return None if document is None or document.deleted else document.content


def _same(one: Content | None, other: Content | None) -> bool:
    return one.equals(other) if one and other else one is other

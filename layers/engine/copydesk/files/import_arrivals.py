"""Decides what one file of an import means for its document: nothing, a new version, or a conflict."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

from copydesk.content.document import Content, Document, Origin, Ref
from copydesk.content.fields import Collection
from copydesk.content.schedule import date_of_file
from copydesk.content.validation import problems
from copydesk.errors import Invalid
from copydesk.files.addresses import SiteAddresses
from copydesk.files.file_merge import FileMerge
from copydesk.files.folder_memory import FolderMemory, base_of_source, text_digest
from copydesk.files.import_conflicts import clash_with, missing_edit, page_name
from copydesk.files.keys import fitted
from copydesk.files.ledger import FileLedger
from copydesk.files.reading import FolderContents, PageFile
from copydesk.store.folder_bases import FileBase
from copydesk.store.source_files import SourceFile

StatusChange: TypeAlias = Literal["publish", "unpublish"] | None


class MergedVersions(NamedTuple):
    """What a document becomes where it is to say more than its file. With no `live`, it is not published."""

    draft: Content
    live: Content | None
    # Whether the file's own content needs a version before these, to be the base of the next merge.
    keeps_own: bool


@dataclass(frozen=True)
class Arrival:
    """A file that becomes the version after `based_on`, by itself or as `merged` has it."""

    # Its path in this folder. The source has another if the file was renamed elsewhere.
    file: str
    source: SourceFile
    based_on: int
    content: Content
    origin: Origin
    then: StatusChange
    merged: MergedVersions | None = None


class NothingNew(NamedTuple):
    """The store has what the file says. `source` is set if the file's text or name is still to be stored."""

    base: FileBase
    source: SourceFile | None = None


class FileConflict(NamedTuple):
    """Why the file cannot be taken."""

    reason: str


Verdict: TypeAlias = Arrival | NothingNew | FileConflict


@dataclass
class ArrivalJudge:
    """Gives a verdict on each file. It raises Invalid or TooLarge for one that cannot be merged."""

    ledger: FileLedger
    memory: FolderMemory
    contents: FolderContents
    collections: Mapping[str, Collection]
    addresses: SiteAddresses
    drafts: bool
    overwrite: bool

    def verdict(self, ref: Ref, file: PageFile) -> Verdict:
        latest = self.ledger.site.store.documents.latest(ref)
        if latest is None:
            return self._arrival(ref, file, None, None)
        text = file.markdown.text
        base = self.memory.base_for(ref, text) or self._base_in_history(ref, file)
        if base is None:
            return self._without_base(file, latest)
        arrival = self._arrival(ref, file, latest, base)
        if self._is_released(arrival, latest):
            return arrival
        is_as_it_was = base.digest == text_digest(text) and base.file == file.file
        if is_as_it_was and not self._has_moved(latest, arrival):
            return self._unchanged(file, arrival.source, replace(base, merged=False))
        if latest.deleted:
            return self._for_deleted(file, arrival, base)
        return self._merged(file, arrival, base, latest)

    def _base_in_history(self, ref: Ref, file: PageFile) -> FileBase | None:
        """For a folder with no base: the last import, or a later version, if the file is just that."""
        text = file.markdown.text
        source = self.ledger.sources.get(ref)
        if source and source.version and source.text == text:
            return base_of_source(source)
        own = self._content(ref, file)
        for version in self.ledger.history(ref, since=source.version if source else 1):
            is_same = not version.deleted and version.content.equals(replace(own, seo=version.content.seo))
            if is_same or self.ledger.is_export_of(version, text):
                is_draft = self._is_held_back(ref, file, version)
                path = source.file if source else file.file
                return FileBase(path, text_digest(text), version.version, version.version, is_draft)
        return None

    def _without_base(self, file: PageFile, latest: Document) -> Verdict:
        ref = latest.ref
        source = self.ledger.sources.get(ref)
        if source is None or not source.version:
            if latest.deleted or self.overwrite:
                return self._arrival(ref, file, latest, None)
            return FileConflict(f"{page_name(ref)} was made in Copydesk, and differs from this file.")
        base = base_of_source(source)
        arrival = self._arrival(ref, file, latest, base)
        if latest.deleted:
            return self._for_deleted(file, arrival, base)
        reason = missing_edit(self.ledger, self.collections[ref.collection], file.markdown, source)
        if reason and not self.overwrite:
            return FileConflict(reason)
        return self._merged(file, arrival, base, latest)

    def _unchanged(self, file: PageFile, source: SourceFile, base: FileBase) -> NothingNew:
        """The stored file follows this one, unless a newer one has come in from another folder."""
        old = self.ledger.sources.get(source.ref)
        if old and old.text == source.text and old.file == source.file:
            return NothingNew(base)
        is_known_folder = source.ref in self.memory.bases
        if old and is_known_folder and base.version <= old.version and text_digest(old.text) != base.digest:
            return NothingNew(base)
        return self._held_by(file, source, self.ledger.version(source.ref, base.version), base)

    def _for_deleted(self, file: PageFile, arrival: Arrival, base: FileBase) -> Verdict:
        ref = arrival.source.ref
        if base.is_removed:
            return arrival
        at_base = self.ledger.version(ref, base.version)
        if self._merge(ref, file, base).is_same_as(at_base):
            return self._held_by(file, arrival.source, at_base, base)
        if self.overwrite:
            return arrival
        return FileConflict(f"This file changed, and {page_name(ref)} was deleted in Copydesk.")

    def _merged(self, file: PageFile, arrival: Arrival, base: FileBase, latest: Document) -> Verdict:
        merge = self._merge(latest.ref, file, base)
        live = self.ledger.live_of(latest)
        reason = clash_with(merge, None if self.drafts else live, latest)
        if reason and not self.overwrite:
            return FileConflict(reason)

        own = replace(arrival.content, seo=latest.content.seo)
        draft = merge.into_version(latest).content
        new_live = self._new_live(merge, arrival, own, live)
        is_live_kept = _same(new_live, live.content if live else None)
        if is_live_kept and draft.equals(latest.content) and not self._has_moved(latest, arrival):
            holder = next(filter(merge.is_same_as, self.ledger.history(latest.ref)), None)
            if holder:
                return self._held_by(file, arrival.source, holder, base)

        if draft.equals(own) and (new_live is None or self.drafts):
            return arrival
        if draft.equals(own) and _same(new_live, own):
            return replace(arrival, then="publish")
        self._check_values(latest, own)
        keeps_own = is_live_kept or not _same(new_live, own)
        return replace(arrival, content=own, merged=MergedVersions(draft, new_live, keeps_own))

    def _new_live(
        self, merge: FileMerge, arrival: Arrival, own: Content, live: Document | None
    ) -> Content | None:
        if live is None:
            return own if arrival.then == "publish" else None
        if self.drafts:
            return live.content
        if arrival.then == "unpublish":
            return None
        return merge.into_version(live).content

    def _arrival(self, ref: Ref, file: PageFile, latest: Document | None, base: FileBase | None) -> Arrival:
        current = latest if latest and not latest.deleted else None
        version = current.version if current else 0
        content = self._content(ref, file)
        origin = self.addresses.origin_of(ref, content, file.file)
        path = file.file
        old = self.ledger.sources.get(ref)
        if old and base and base.file == path != old.file and not base.is_removed:
            # It was renamed in another folder, and this one has yet to follow.
            path = old.file
            origin = current.origin if current and current.origin else origin
        is_draft = self.drafts or self.contents.is_draft(file)
        return Arrival(
            file=file.file,
            source=SourceFile(ref, path, file.markdown.text, version + 1, is_draft),
            based_on=version,
            content=content,
            origin=origin,
            then=self._status_change(file, current, base),
        )

    def _status_change(self, file: PageFile, current: Document | None, base: FileBase | None) -> StatusChange:
        """A file changes its document's status only by changing its own."""
        if self.drafts:
            return None
        file_was_live = base is not None and not base.draft and current is not None
        is_live = current is not None and current.live_version is not None
        if self.contents.is_draft(file):
            return "unpublish" if file_was_live and is_live else None
        was_taken_down_here = file_was_live and not is_live
        return None if was_taken_down_here else "publish"

    def _is_released(self, arrival: Arrival, latest: Document) -> bool:
        """Whether it is a draft that nobody has touched here, and its file has stopped being one."""
        old = self.ledger.sources.get(latest.ref)
        is_untouched_draft = old is not None and old.draft and old.version == latest.version
        return is_untouched_draft and latest.live_version is None and arrival.then == "publish"

    def _has_moved(self, latest: Document, arrival: Arrival) -> bool:
        """A page's address and date can follow the file that its version names."""
        if latest.origin is None or latest.origin.file == arrival.origin.file:
            return False
        is_redated = date_of_file(latest.origin.file) != date_of_file(arrival.origin.file)
        return is_redated or (self.addresses.of(latest) or "") != arrival.origin.url

    def _held_by(self, file: PageFile, source: SourceFile, holder: Document, base: FileBase) -> NothingNew:
        is_draft = self._is_held_back(source.ref, file, holder)
        seen = max(base.seen, holder.version)
        new_base = FileBase(file.file, text_digest(source.text), holder.version, seen, is_draft)
        return NothingNew(new_base, replace(source, version=holder.version, draft=is_draft))

    def _is_held_back(self, ref: Ref, file: PageFile, holder: Document) -> bool:
        """On a live page, a draft mark that came from an edit here is a value like any other."""
        old = self.ledger.sources.get(ref)
        was_draft = old is not None and old.draft
        is_marked = self.contents.is_draft(file)
        if holder.live_version:
            return was_draft and is_marked
        return was_draft or is_marked

    def _check_values(self, latest: Document, own: Content) -> None:
        """The planner accepts whatever a merge gives it, so the file's own values are checked here."""
        collection = self.collections[latest.ref.collection]
        inherited = {each.identity for each in problems(collection, latest.content, publishing=False)}
        faults = []
        for problem in problems(collection, own, publishing=False):
            if problem.kind != "format" and problem.identity not in inherited:
                faults.append(problem.fault)
        if faults:
            raise Invalid.listing(f"{latest.ref} cannot be saved", faults)

    def _merge(self, ref: Ref, file: PageFile, base: FileBase) -> FileMerge:
        at_base = self.ledger.version(ref, base.version)
        collection = self.collections[ref.collection]
        return FileMerge(self.ledger, collection, file.markdown, at_base, was_draft=base.draft)

    def _content(self, ref: Ref, file: PageFile) -> Content:
        return Content(fitted(self.collections[ref.collection].fields, file.page.fields), file.markdown.body)


def _same(one: Content | None, other: Content | None) -> bool:
    if one is None or other is None:
        return one is other
    return one.equals(other)

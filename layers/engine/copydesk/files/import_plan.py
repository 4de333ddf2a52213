"""Decides, file by file, what an import is to write. Nothing is written here."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from copydesk.content.dates import iso_date
from copydesk.content.document import Content, Document, Origin, Ref
from copydesk.content.fields import Collection
from copydesk.content.schedule import date_of_file
from copydesk.content.site_generator import SiteGenerator
from copydesk.files.address_rules import ImportedAddresses
from copydesk.files.addresses import SiteAddresses
from copydesk.files.collections import collections_for
from copydesk.files.export_paths import paths_of
from copydesk.files.import_conflicts import conflict_with
from copydesk.files.keys import fitted
from copydesk.files.ledger import FileLedger
from copydesk.files.pairing import FilePairing
from copydesk.files.reading import FolderContents, PageFile, read_folder
from copydesk.files.rebasing import way_down_to
from copydesk.files.reports import ImportReport
from copydesk.files.tree import FileRemark, FileTree
from copydesk.store.site import Site
from copydesk.store.source_files import SourceFile

StatusChange: TypeAlias = Literal["publish", "unpublish"] | None


@dataclass(frozen=True)
class Arrival:
    """A file that becomes the version after `based_on`."""

    source: SourceFile
    based_on: int
    content: Content
    origin: Origin
    then: StatusChange


@dataclass
class ImportPlan:
    """Everything that an import is to write, and what it says about the files that need no write."""

    report: ImportReport
    generator: SiteGenerator
    # Those that are new, or that gain fields.
    collections: dict[str, Collection]
    arrivals: list[Arrival] = field(default_factory=list)
    # Files whose text is new, and whose content the store has already.
    refreshed: list[SourceFile] = field(default_factory=list)


def plan_import(site: Site, tree: FileTree, *, drafts: bool, overwrite: bool) -> ImportPlan:
    ledger = FileLedger(site)
    listing = tree.markdown()
    # A folder inside an earlier import is read from that import's top, so that its files keep their paths.
    way = way_down_to(tree.root, listing.files, ledger.files)
    tree = tree.above(way.count("/"))
    present = [way + file for file in listing.files]
    contents = read_folder(tree, present, ledger)
    pairing = FilePairing(contents, ledger, paths_of(ledger, tree, present), present)

    generator = contents.generator
    report = ImportReport(failed=contents.failed, skipped=listing.skipped, notes=pairing.notes)
    report.missing = sorted(_unpaired_files(ledger, pairing, way).difference(present))
    imported = ImportedAddresses(site, contents, _files_elsewhere(ledger, pairing))
    plan = ImportPlan(report, imported.record, _changed_collections(pairing.files, imported, ledger))
    addresses = imported.site(ledger.collections | plan.collections)
    planner = _ImportPlanner(plan, contents, ledger, addresses, drafts, overwrite)
    for ref, file in sorted(pairing.files.items(), key=lambda pair: pair[1].file):
        planner.decide(ref, file)
    report.preface.append(contents.explanation)
    if generator.project:
        report.preface += generator.project.problems
    return plan


def _unpaired_files(ledger: FileLedger, pairing: FilePairing, way: str) -> set[str]:
    """The files, under `way`, of current documents that this import has no file for."""
    files = set()
    for ref, source in ledger.sources.items():
        if ref in ledger.current and ref not in pairing.files and source.file.startswith(way):
            files.add(source.file)
    return files


def _files_elsewhere(ledger: FileLedger, pairing: FilePairing) -> list[SourceFile]:
    unpaired = ledger.current.keys() - pairing.files.keys()
    return [source for ref, source in ledger.sources.items() if ref in unpaired]


def _changed_collections(
    files: Mapping[Ref, PageFile], imported: ImportedAddresses, ledger: FileLedger
) -> dict[str, Collection]:
    changed = {}
    for ref, file in files.items():
        source = ledger.sources.get(ref)
        if source is None or source.text != file.markdown.text:
            changed[ref] = file
    return collections_for(changed, imported, ledger.collections)


@dataclass
class _ImportPlanner:
    """Adds each file to the plan: as a new version, as unchanged, or as a conflict."""

    plan: ImportPlan
    contents: FolderContents
    ledger: FileLedger
    addresses: SiteAddresses
    drafts: bool
    overwrite: bool

    def decide(self, ref: Ref, file: PageFile) -> None:
        old = self.ledger.sources.get(ref)
        history = list(self.ledger.history(ref, since=old.version if old else 1))
        latest = history[0] if history else None
        arrival = self._arrival(ref, file, latest)
        if latest is None or _is_released(old, arrival, latest):
            self._write(arrival)
        elif old and old.file == file.file and old.text == file.markdown.text:
            self.plan.report.unchanged.append(file.file)
        else:
            self._decide_changed(file, arrival, history)

    def _decide_changed(self, file: PageFile, arrival: Arrival, history: list[Document]) -> None:
        latest = history[0]
        known = next((version for version in history if self._holds(version, arrival)), None)
        if known is latest and (_is_redated(latest, file) or self._is_moved(latest, arrival)):
            self._write(arrival)
        elif known:
            self._refresh(file, arrival.source, known)
        else:
            conflict = None if self.overwrite else conflict_with(latest, arrival.content, self.ledger)
            if conflict:
                self.plan.report.conflicts.append(FileRemark(file.file, conflict))
            else:
                self._write(arrival)

    def _arrival(self, ref: Ref, file: PageFile, latest: Document | None) -> Arrival:
        current = latest if latest and not latest.deleted else None
        version = current.version if current else 0
        is_draft = self.drafts or self.contents.is_draft(file)
        content = Content(fitted(self._collection(ref).fields, file.page.fields), file.markdown.body)
        return Arrival(
            source=SourceFile(ref, file.file, file.markdown.text, version + 1, is_draft),
            based_on=version,
            content=content,
            origin=self.addresses.origin_of(ref, content, file.file),
            then=self._status_change(ref, file, current),
        )

    def _status_change(self, ref: Ref, file: PageFile, current: Document | None) -> StatusChange:
        """A file changes its document's status only by changing its own."""
        if self.drafts:
            return None
        old = self.ledger.sources.get(ref)
        file_was_live = old is not None and not old.draft and current is not None
        is_live = current is not None and current.live_version is not None
        if self.contents.is_draft(file):
            return "unpublish" if file_was_live and is_live else None
        was_taken_down_here = file_was_live and not is_live
        return None if was_taken_down_here else "publish"

    def _is_moved(self, latest: Document, arrival: Arrival) -> bool:
        """An address follows the file that a version names, so a file's new name can need a new version."""
        return latest.origin is not None and (self.addresses.of(latest) or "") != arrival.origin.url

    def _collection(self, ref: Ref) -> Collection:
        return self.plan.collections.get(ref.collection) or self.ledger.collections[ref.collection]

    def _holds(self, version: Document, arrival: Arrival) -> bool:
        """Whether that version says all that the file does."""
        is_same = version.content.equals(replace(arrival.content, seo=version.content.seo))
        if is_same and not version.deleted and arrival.then != "unpublish":
            return True
        return self.ledger.is_export_of(version, arrival.source.text)

    def _refresh(self, file: PageFile, source: SourceFile, known: Document) -> None:
        old = self.ledger.sources.get(source.ref)
        was_draft = old is not None and old.draft
        is_marked = self.contents.is_draft(file)
        # On a live page, a mark that came from an edit here is a value like any other.
        is_draft = (was_draft and is_marked) if known.live_version else (was_draft or is_marked)
        self.plan.refreshed.append(replace(source, version=known.version, draft=is_draft))
        self.plan.report.unchanged.append(file.file)

    def _write(self, arrival: Arrival) -> None:
        self.plan.arrivals.append(arrival)
        for each in self._collection(arrival.source.ref).fields:
            value = arrival.content.fields.get(each.name)
            if each.type == "date" and isinstance(value, str) and not iso_date(value):
                message = f"`{each.name}: {value[:60]}` is not clearly one date, so it is kept as written."
                self.plan.report.notes.append(
                    FileRemark(arrival.source.file, f"{message} Use year-month-day.")
                )


def _is_released(old: SourceFile | None, arrival: Arrival, latest: Document) -> bool:
    """Whether it is a draft that nobody has touched here, and its file has stopped being one."""
    is_untouched_draft = old is not None and old.draft and old.version == latest.version
    return is_untouched_draft and latest.live_version is None and arrival.then == "publish"


def _is_redated(latest: Document, file: PageFile) -> bool:
    """The date in a file's name can decide when its page is public, so another one needs a new version."""
    if latest.origin is None:
        return False
    return date_of_file(latest.origin.file) != date_of_file(file.file)

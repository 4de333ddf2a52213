"""Decides, file by file, what an export is to write and remove. Nothing is written here.

A file is replaced or removed only if the store holds what it says.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from copydesk.content.document import Ref
from copydesk.content.schedule import ROOT_COLLECTION
from copydesk.errors import Invalid, TooLarge
from copydesk.files.export_paths import folded, paths_of, split_number
from copydesk.files.keys import draft_switches
from copydesk.files.ledger import FileLedger
from copydesk.files.markdown_file import MarkdownFile
from copydesk.files.reading import PageFile, read_folder
from copydesk.files.rebasing import way_down_from, way_down_to
from copydesk.files.rendering import RenderedFile
from copydesk.files.reports import ExportReport
from copydesk.files.tree import FileRemark, FileTree
from copydesk.store.site import Site


@dataclass
class ExportPlan:
    """What to remove, and then what to write. Paths are keys of the mapping that the export was given."""

    removals: list[str] = field(default_factory=list)
    writes: dict[str, bytes] = field(default_factory=dict)
    # The writes that replace no file.
    new: set[str] = field(default_factory=set)
    report: ExportReport = field(default_factory=ExportReport)


def plan_export(site: Site, tree: FileTree, *, current: bool, overwrite: bool) -> ExportPlan:
    ledger = FileLedger(site)
    present = tree.markdown().files
    _refuse_another_level(tree, present, ledger.files)
    paths = paths_of(ledger, tree, present)
    leftovers = _leftovers(ledger, tree, present, set(paths.values()))
    staying = [file for file in present if file not in leftovers]
    if leftovers:  # their names come free
        paths = paths_of(ledger, tree, staying)
    freed = set(map(folded, leftovers)) - set(map(folded, staying))
    planner = _ExportPlanner(ledger, tree, paths, freed, current, overwrite)
    for ref, file in sorted(paths.items(), key=lambda pair: pair[1]):
        with planner.noting_failure(file):
            planner.decide(ref, file)
    for file, ref in leftovers.items():
        planner.remove(file, planner.why_gone(ref, file))
    return planner.plan


def _refuse_another_level(tree: FileTree, present: list[str], imported: set[str]) -> None:
    """Too high or too low in the site's own tree, an export would put a second copy beside the first."""
    way_down = way_down_from(present, imported)
    levels_up = way_down_to(tree.root, present, imported).count("/")
    if way_down or levels_up:
        meant = tree.root / way_down if way_down else tree.above(levels_up).root
        raise Invalid(
            f"Nothing was written: the imported files are in {meant}. Name that folder, or a new one."
        )


def _leftovers(ledger: FileLedger, tree: FileTree, present: list[str], in_use: set[str]) -> dict[str, Ref]:
    """Earlier exports of documents that were made here, and have since been deleted or changed path."""
    if in_use.issuperset(present):
        return {}
    contents = read_folder(tree, present, ledger)
    leftovers = {}
    for file in contents.pages:
        if file.file in in_use:
            continue
        for ref in _possible_authors(file, contents.first_wish(file)):
            if ref not in ledger.sources and ledger.holds(ref, file.markdown.text.encode()):
                leftovers[file.file] = ref
                break
    return leftovers


def _possible_authors(file: PageFile, named: Ref) -> list[Ref]:
    """The documents that an export could have written to this file: docs/a-2.md may be pages/docs/a."""
    refs = [named]
    if file.parts.folder:
        refs.append(Ref(ROOT_COLLECTION, f"{file.parts.folder}/{named.slug}", named.locale))
    _, number = split_number(file.file)
    if number:
        refs += [ref._replace(slug=ref.slug.removesuffix(number)) for ref in refs]
    return refs


@dataclass
class _ExportPlanner:
    """Adds each document's file to the plan."""

    ledger: FileLedger
    tree: FileTree
    paths: dict[Ref, str]
    # The folded names of the leftovers. A disk that ignores case would give their bytes for a new name.
    freed: set[str]
    current: bool
    overwrite: bool
    plan: ExportPlan = field(default_factory=ExportPlan)

    def decide(self, ref: Ref, file: str) -> None:
        if file.startswith("/") or ".." in file.split("/"):
            raise Invalid("It would be outside the folder.")
        rendered = self._rendered(ref, file)
        found = None if folded(file) in self.freed else self.tree.read(file)
        if rendered is None:
            self._withdraw(ref, file, found)
        elif found == rendered.text.encode():
            self.plan.report.unchanged.append(file)
        elif found is None or self.overwrite or self.ledger.holds(ref, found):
            self._write(file, rendered, is_new=found is None)
        else:
            self.plan.report.conflicts.append(
                FileRemark(file, "It has changes that Copydesk has not imported.")
            )

    def remove(self, file: str, reason: str) -> None:
        self.plan.removals.append(self.tree.key(file))
        self.plan.report.removed.append(FileRemark(file, reason))

    def why_gone(self, ref: Ref, file: str) -> str:
        if self.paths.get(ref, file) != file:
            return f"Its document is now at {self.paths[ref]}."
        if ref in self.ledger.current:
            return "Its document is not published."
        return "Its document is deleted."

    @contextmanager
    def noting_failure(self, file: str) -> Iterator[None]:
        try:
            yield
        except (Invalid, TooLarge) as error:
            self.plan.report.failed.append(FileRemark(file, error.message))

    def _rendered(self, ref: Ref, file: str) -> RenderedFile | None:
        """None if the document is to have no file."""
        latest = self.ledger.current.get(ref)
        if latest is None:
            return None
        shows_latest = self.current or latest.live_version == latest.version
        shown = latest if shows_latest else self.ledger.site.store.live.get(ref)
        leaving = shown.content if shown else self.ledger.as_imported(ref)
        if latest.content != leaving:
            self.plan.report.unpublished.append(ref)
        if shown is None:
            return self._imported_draft(ref)
        if shown.live_version and "_drafts" in file.split("/"):
            self._note(file, "It is published. Move it to _posts for Jekyll to show it.")
        return self.ledger.rendered(shown)

    def _imported_draft(self, ref: Ref) -> RenderedFile | None:
        """A draft as it came in, unless that would bring back a page that was published and taken down."""
        source = self.ledger.sources.get(ref)
        if not (source and source.draft):
            return None
        if "_drafts" in source.file.split("/") or draft_switches(MarkdownFile.parse(source.text).values):
            return RenderedFile(source.text)
        if any(version.live_version for version in self.ledger.history(ref, since=source.version)):
            return None
        return RenderedFile(source.text)

    def _write(self, file: str, rendered: RenderedFile, *, is_new: bool) -> None:
        key = self.tree.key(file)
        self.plan.writes[key] = rendered.text.encode()
        if is_new:
            self.plan.new.add(key)
        self.plan.report.written.append(file)
        if rendered.loss:
            self._note(file, rendered.loss)

    def _withdraw(self, ref: Ref, file: str, found: bytes | None) -> None:
        reason = self.why_gone(ref, file)
        if found is None:
            if ref in self.ledger.sources:
                self.plan.report.left_out.append(FileRemark(file, reason))
        elif self.ledger.holds(ref, found):
            self.remove(file, reason)
        else:
            self._note(file, f"{reason} The file has changes of its own, so it stays.")

    def _note(self, file: str, message: str) -> None:
        self.plan.report.notes.append(FileRemark(file, message))

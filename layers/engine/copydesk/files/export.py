"""The store as a folder. A file is replaced or removed only if the store holds what it says."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from copydesk.content.document import Ref
from copydesk.errors import CopydeskError, Invalid, Unavailable
from copydesk.files.folder import Remark, list_markdown, path_inside, write_text
from copydesk.files.keys import draft_switches
from copydesk.files.ledger import Ledger
from copydesk.files.markdown_file import MarkdownFile
from copydesk.files.reading import read_folder
from copydesk.files.rebasing import way_down_from, way_down_to
from copydesk.store.site import Site


@dataclass
class ExportReport:
    written: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    removed: list[Remark] = field(default_factory=list)
    conflicts: list[Remark] = field(default_factory=list)
    failed: list[Remark] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)
    # Imported files that were not written, as their documents are deleted or unpublished.
    left_out: list[Remark] = field(default_factory=list)
    # Documents whose latest version stayed behind.
    unpublished: list[Ref] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not (self.conflicts or self.failed)


def export_folder(
    site: Site, folder: Path, *, current: bool = False, overwrite: bool = False
) -> ExportReport:
    """Live versions, and imported drafts as they came in. With `current`, every latest version."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Invalid(f"{folder} cannot be used as a folder: {error.strerror}.") from None
    exporter, files = _Exporter(Ledger(site), folder, current, overwrite), list_markdown(folder).files
    _refuse_another_level(folder, files, exporter.ledger.files)
    for ref, file in sorted(exporter.ledger.homes.items(), key=lambda pair: pair[1]):
        with exporter.noting_failure(file):
            exporter.settle(ref, file, exporter.text_for(ref, file))
    for ref, file in list(exporter.leftovers(files)):
        with exporter.noting_failure(file):
            exporter.settle(ref, file, None)
    return exporter.report


def _refuse_another_level(folder: Path, files: list[str], imported: set[str]) -> None:
    """Too high or too low in the site's own tree, an export would put a second copy beside the first."""
    way = way_down_from(files, imported) or "../" * way_down_to(folder, files, imported).count("/")
    if way:
        meant = (folder / way).resolve()
        raise Invalid(
            f"Nothing was written: the imported files are in {meant}. Name that folder, or a new one."
        )


@dataclass
class _Exporter:
    ledger: Ledger
    root: Path
    current: bool
    overwrite: bool
    report: ExportReport = field(default_factory=ExportReport)

    def text_for(self, ref: Ref, file: str) -> str | None:
        if not (latest := self.ledger.current.get(ref)):
            return None
        is_shown = self.current or latest.live_version == latest.version
        shown = latest if is_shown else self.ledger.site.store.live.get(ref)
        if latest.content != (shown.content if shown else self.ledger.as_imported(ref)):
            self.report.unpublished.append(ref)
        if shown and shown.live_version and "_drafts" in file.split("/"):
            self.report.notes.append(
                Remark(file, "It is published. Move it to _posts for Jekyll to show it.")
            )
        return self.ledger.text_of(shown) if shown else self._imported_draft(ref)

    def settle(self, ref: Ref, file: str, text: str | None) -> None:
        """Make the file hold `text`, or not exist."""
        path = path_inside(self.root, file)
        if path.exists() and not path.is_file():
            raise Invalid("Something other than a file has its name.")
        found = path.read_bytes() if path.exists() else None
        if text is None:
            self._withdraw(ref, file, path, found)
        elif found == text.encode():
            self.report.unchanged.append(file)
        elif found is None or self.overwrite or self._is_in_history(ref, found):
            write_text(path, text)
            self.report.written.append(file)
        else:
            self.report.conflicts.append(Remark(file, "It has changes that Copydesk has not imported."))

    @contextmanager
    def noting_failure(self, file: str) -> Iterator[None]:
        try:
            yield
        except Unavailable:
            raise
        except CopydeskError as error:
            self.report.failed.append(Remark(file, error.message))
        except OSError as error:
            self.report.failed.append(Remark(file, f"It cannot be written: {error.strerror}."))

    def leftovers(self, files: list[str]) -> Iterator[tuple[Ref, str]]:
        """Earlier exports of documents that were made here, and have since been deleted or changed path."""
        homes = set(self.ledger.homes.values())
        if homes.issuperset(files):
            return
        reading = read_folder(self.root, files, self.ledger)
        for entry in reading.entries.values():
            ref = next(reading.wishes(entry))
            is_stray = entry.file not in homes and ref not in self.ledger.sources
            if is_stray and self._is_in_history(ref, entry.markdown.text.encode()):
                yield ref, entry.file

    def _imported_draft(self, ref: Ref) -> str | None:
        """Not a file that would bring back a page which was published here and then taken down."""
        source = self.ledger.sources.get(ref)
        if not (source and source.draft):
            return None
        is_marked = "_drafts" in source.file.split("/") or draft_switches(
            MarkdownFile.parse(source.text).values
        )
        history = self.ledger.history(ref, since=source.version)
        return source.text if is_marked or not any(version.live_version for version in history) else None

    def _withdraw(self, ref: Ref, file: str, path: Path, found: bytes | None) -> None:
        reason = (
            "Its document is deleted." if ref not in self.ledger.current else "Its document is not published."
        )
        if self.ledger.homes.get(ref, file) != file:
            reason = f"Its document is now at {self.ledger.homes[ref]}."
        if found is None:
            self.report.left_out += [Remark(file, reason)] if ref in self.ledger.sources else []
        elif self._is_in_history(ref, found):
            path.unlink()
            self.report.removed.append(Remark(file, reason))
        else:
            self.report.notes.append(Remark(file, f"{reason} The file has changes of its own, so it stays."))

    def _is_in_history(self, ref: Ref, found: bytes) -> bool:
        text, source = found.decode(errors="surrogateescape"), self.ledger.sources.get(ref)
        if source and source.text == text:
            return True
        return any(self.ledger.has_exported(version, text) for version in self.ledger.history(ref))

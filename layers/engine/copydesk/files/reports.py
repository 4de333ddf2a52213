"""What an import and an export say about each file. Paths start at the content folder."""

from dataclasses import dataclass, field

from copydesk.content.document import Document, Ref
from copydesk.files.tree import FileRemark


@dataclass
class ImportReport:
    """Every Markdown file is in exactly one of the first six lists, or inside a folder that is."""

    created: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    conflicts: list[FileRemark] = field(default_factory=list)
    failed: list[FileRemark] = field(default_factory=list)
    skipped: list[FileRemark] = field(default_factory=list)
    notes: list[FileRemark] = field(default_factory=list)
    # Sentences on the import as a whole.
    preface: list[str] = field(default_factory=list)
    # Files that this folder had and has no more, with what became of each one's document.
    removed: list[FileRemark] = field(default_factory=list)
    # Other files of an earlier import that this folder lacks. Their documents stay.
    missing: list[str] = field(default_factory=list)
    # What was written, by file.
    documents: dict[str, Document] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        return not (self.conflicts or self.failed)


@dataclass
class ExportReport:
    """What becomes of each file once the export's writes and removals are made."""

    written: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    removed: list[FileRemark] = field(default_factory=list)
    conflicts: list[FileRemark] = field(default_factory=list)
    failed: list[FileRemark] = field(default_factory=list)
    notes: list[FileRemark] = field(default_factory=list)
    # Imported files that are not written, as their documents are deleted or unpublished.
    left_out: list[FileRemark] = field(default_factory=list)
    # Documents whose latest version stays behind.
    unpublished: list[Ref] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not (self.conflicts or self.failed)

    def mark_failed(self, failure: FileRemark) -> None:
        """For a write or a removal that could not be made after all."""
        self.written = [file for file in self.written if file != failure.file]
        self.removed = [remark for remark in self.removed if remark.file != failure.file]
        self.failed.append(failure)

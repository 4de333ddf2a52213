"""Tells why a changed file cannot be taken without losing something that was done in Copydesk."""

from itertools import pairwise

from copydesk.content.document import Document, Ref
from copydesk.content.fields import Collection
from copydesk.files.file_merge import FileMerge
from copydesk.files.ledger import FileLedger
from copydesk.files.markdown_file import MarkdownFile
from copydesk.store.source_files import SourceFile


def page_name(ref: Ref) -> str:
    return f"{ref.collection}/{ref.slug}"


def clash_with(merge: FileMerge, live: Document | None, draft: Document) -> str | None:
    """Names the places where the file clashes with the live version, or else with the draft."""
    sides = {"the published page": live} if live else {}
    if live is None or draft.has_unpublished_changes:
        sides["the draft"] = draft
    for side, version in sides.items():
        clashes = merge.into_version(version).clashes
        if clashes:
            both = f"Both this file and {page_name(draft.ref)} changed since the last import or export."
            return f"{both} {merge.places(clashes, side)}"
    return None


def missing_edit(
    ledger: FileLedger, collection: Collection, file: MarkdownFile, source: SourceFile
) -> str | None:
    """For a folder with no base: a file that lacks an editor's last imported edit may just be out of date."""
    history = [each for each in ledger.history(source.ref) if each.version <= source.version]
    published = [each for each in history if each.live_version == each.version]
    edits = [(after, before) for after, before in pairwise(published) if _is_by_an_editor(after)]
    if not edits:
        return None
    after, before = edits[0]

    def is_lacking_in(markdown: MarkdownFile) -> bool:
        return FileMerge(ledger, collection, markdown, before, was_draft=False).lacks_edit(after)

    if not is_lacking_in(file) or is_lacking_in(MarkdownFile.parse(source.text)):
        return None
    return (
        f"It lacks what was published as version {after.version} of {page_name(source.ref)}. "
        "Copydesk has not seen this folder before, so it cannot tell a revert from an old copy."
    )


def _is_by_an_editor(version: Document) -> bool:
    return version.revision is not None and version.revision.source != "import"

"""What becomes of a document whose file a developer has removed."""

from typing import Literal, TypeAlias

from copydesk.content.document import Document
from copydesk.store.source_files import SourceFile

Fate: TypeAlias = Literal["delete", "unpublish", "keep"]


def fate_of(document: Document, source: SourceFile | None, *, is_needed: bool) -> Fate:
    """It is deleted, unless it `is_needed` elsewhere or its draft holds work that was never in the file."""
    if document.live_version is None:
        is_untouched_draft = source is not None and source.draft and source.version == document.version
        return "delete" if is_untouched_draft and not is_needed else "keep"
    return "unpublish" if document.has_unpublished_changes or is_needed else "delete"

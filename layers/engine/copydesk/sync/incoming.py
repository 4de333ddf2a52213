"""What one file that changed or went in the repository means for its document."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from copydesk.changes.merge import merge_content
from copydesk.content.document import Content, Document, Origin, Ref
from copydesk.content.fields import Collection
from copydesk.files.markdown_file import MarkdownFile
from copydesk.files.removals import fate_of
from copydesk.files.texts import content_of, says
from copydesk.store.git import GitConflict
from copydesk.store.site import Store
from copydesk.store.source_files import SourceFile
from copydesk.wire import JsonObject
from copydesk.writes.edit import Delete, Edit, TakeFile, Unpublish


@dataclass(frozen=True)
class IncomingFile:
    """A file as the branch has it, with the document that it is."""

    ref: Ref
    markdown: MarkdownFile
    origin: Origin
    is_draft: bool
    collection: Collection


class DraftClash(NamedTuple):
    """The repository's edit, which the draft could not take whole. `base` is a version, or 0."""

    base: int
    result: Content


class Decision(NamedTuple):
    """With no `edit`, the document says what the file does already, and only its text is stored."""

    source: SourceFile
    edit: Edit | None = None
    clash: DraftClash | None = None


def decide(
    store: Store, file: IncomingFile, document: Document | None, set_aside: Mapping[Ref, GitConflict]
) -> Decision:
    source = SourceFile(file.ref, file.origin.file, file.markdown.text, 0, file.is_draft)
    if document is None:
        content = content_of(file.markdown, file.collection, _seo_before_deletion(store, file.ref))
        return Decision(source, _taking(file, 0, draft=content, live=content))

    live = _live(store, document)
    old = store.source_files.get(file.ref)
    known_as = document.origin or old
    is_in_place = known_as is None or known_as.file == file.origin.file
    if is_in_place and live and not file.is_draft and says(file.markdown, live.content, file.collection):
        return Decision(replace(source, version=live.version))
    if old and file.is_draft and not live and replace(old, version=0) == source:
        return Decision(old)

    content = content_of(file.markdown, file.collection, (live or document).content.seo)
    conflict = set_aside.get(file.ref)
    if live and conflict and conflict.published == live.version:
        # The editor's wording leaves the live page, so the draft keeps it while its review waits.
        base = store.documents.version(file.ref, conflict.base)
        draft, _ = merge_content(
            base.content if base else Content(), content, document.content, file.collection.fields
        )
        return Decision(source, _taking(file, document.version, draft=draft, live=content))

    base_version, base_content = _last_in_common(live, old, file.collection, content)
    draft, clashes = merge_content(base_content, content, document.content, file.collection.fields)
    clash = DraftClash(base_version, content) if clashes else None
    return Decision(source, _taking(file, document.version, draft=draft, live=content), clash)


def removal(store: Store, document: Document, set_aside: Mapping[Ref, GitConflict]) -> Edit | None:
    """The edit for a page whose file is gone, if it needs one."""
    fate = fate_of(document, store.source_files.get(document.ref), is_needed=document.ref in set_aside)
    if fate == "keep":
        return None
    step = Delete() if fate == "delete" else Unpublish()
    return Edit(ref=document.ref, based_on=document.version, steps=(step,))


def _seo_before_deletion(store: Store, ref: Ref) -> JsonObject | None:
    """No file holds Schema.org properties, so a page whose removal is reverted gets its own back."""
    deletion = store.documents.latest(ref)
    last = store.documents.version(ref, deletion.version - 1) if deletion else None
    return last.content.seo if last else None


def _live(store: Store, document: Document) -> Document | None:
    if document.live_version is None:
        return None
    if document.live_version == document.version:
        return document
    return store.documents.version(document.ref, document.live_version)


def _last_in_common(
    live: Document | None, old: SourceFile | None, collection: Collection, content: Content
) -> tuple[int, Content]:
    """What both the draft and the file have started from."""
    if live:
        return live.version, live.content
    if old:
        return old.version, content_of(MarkdownFile.parse(old.text), collection, content.seo)
    return 0, Content(seo=content.seo)


def _taking(file: IncomingFile, based_on: int, *, draft: Content, live: Content) -> Edit:
    step = TakeFile(draft=draft, live=None if file.is_draft else live, origin=file.origin)
    return Edit(ref=file.ref, based_on=based_on, steps=(step,))

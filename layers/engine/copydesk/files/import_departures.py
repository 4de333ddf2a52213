"""Finds the documents whose files a developer has removed from the folder that is being imported."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from copydesk.content.document import Document, Ref
from copydesk.files.folder_memory import FolderMemory
from copydesk.files.import_conflicts import page_name
from copydesk.files.ledger import FileLedger
from copydesk.files.tree import FileRemark
from copydesk.store.folder_bases import FileBase
from copydesk.store.source_files import SourceFile


class Departure(NamedTuple):
    """A file that the folder had and has no more, with its document."""

    base: FileBase
    document: Document
    source: SourceFile | None


def gone_files(
    memory: FolderMemory, present: Collection[str], way: str, unlisted: Collection[str]
) -> dict[Ref, str]:
    """Only under `way`, and not where the listing left something out, such as a link or a closed folder."""
    passed_over = tuple(f"{way}{path}/" for path in unlisted)
    gone = {}
    for ref, file in memory.gone(present).items():
        if file.startswith(way) and not f"{file}/".startswith(passed_over):
            gone[ref] = file
    return gone


def departures(
    ledger: FileLedger, memory: FolderMemory, gone: Mapping[Ref, str], *, overwrite: bool
) -> tuple[list[Departure], list[FileRemark]]:
    """Also gives the conflicts: removals that would take a published edit away before any export had it."""
    if len(gone) == len(memory.files()):  # the folder was emptied, and has been put to another use
        memory.forget(gone)
        return [], []
    leaving = []
    conflicts = []
    for ref, file in sorted(gone.items(), key=lambda pair: pair[1]):
        base = memory.bases[ref]
        source = ledger.sources.get(ref)
        latest = next(ledger.history(ref))
        if latest.deleted:
            memory.note_removal(ref, base, seen=latest.version)
        elif source and source.file != file:  # it has come in from somewhere else since
            memory.forget([ref])
        elif _is_edited_since(ledger, latest, base) and not overwrite:
            reason = f"This file was removed, and an edit of {page_name(ref)} was published in Copydesk."
            conflicts.append(FileRemark(file, reason))
        else:
            leaving.append(Departure(base, latest, source))
    return leaving, conflicts


def _is_edited_since(ledger: FileLedger, latest: Document, base: FileBase) -> bool:
    live = ledger.live_of(latest)
    if live is None or live.version <= base.seen:
        return False
    at_base = ledger.version(latest.ref, base.version).content
    return not at_base.equals(replace(live.content, seo=at_base.seo))

"""`copydesk import`: reads a folder of Markdown into the store, and says what became of each file."""

from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

import typer

from copydesk.access import LOCAL_ADMIN, Actor
from copydesk.cli.context import Stack, open_site
from copydesk.cli.file_reports import progress_bar, say_remarks, tally
from copydesk.cli.output import say
from copydesk.demo.sample.removal import remove_sample
from copydesk.files.disk import DiskFolder
from copydesk.files.reports import ImportReport
from copydesk.operations import import_site as operation
from copydesk.store.site import Site


def import_site(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder that holds the Markdown files.")],
    drafts: Annotated[bool, typer.Option("--drafts", help="Publish nothing.")] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Where edits clash take the file's. History keeps the other.")
    ] = False,
    stack: Stack = None,
) -> None:
    """Read a folder of Markdown. Files that are not marked as drafts go live."""
    with progress_bar("Importing") as on_progress:
        report = import_folder(open_site(stack), folder, drafts, overwrite=overwrite, on_progress=on_progress)
    _print(report)
    if not report.ok:
        raise typer.Exit(1)


def import_folder(
    site: Site,
    folder: Path,
    drafts: bool = False,
    *,
    overwrite: bool = False,
    on_progress: Callable[[int, int], None] | None = None,
) -> ImportReport:
    """Imports a folder on this machine. A first import takes the place of the sample site."""
    disk = DiskFolder(folder)
    report = operation.import_site(
        site,
        Actor(LOCAL_ADMIN, "import"),
        disk,
        disk.path,
        drafts=drafts,
        overwrite=overwrite,
        unlisted=[remark.file for remark in disk.links + disk.unreadable],
        make_room=lambda: remove_sample(site),
        on_progress=on_progress,
    )
    report.skipped = sorted(report.skipped + disk.links)
    report.failed += disk.unreadable
    return report


def _print(report: ImportReport) -> None:
    for sentence in report.preface:
        say(sentence)
    documents = report.documents.values()
    _say_counts("Collections", [document.ref.collection for document in documents])
    _say_counts("Locales", [document.ref.locale for document in documents])
    _say_counts("Status", [document.status for document in documents])
    for file in report.updated:
        say(f"Updated  {file}")
    say_remarks(Removed=report.removed)
    say_remarks(Note=report.notes, Skipped=report.skipped, Conflict=report.conflicts, Failed=report.failed)
    missing = report.missing
    if missing:
        say(f"Imported before and not here: {len(missing):,}, such as {missing[0]}. Their documents stay.")
    if report.conflicts:
        say("Settle a conflict with import --overwrite (the file wins) or export --overwrite (it loses).")
    always = {"created": report.created, "updated": report.updated, "unchanged": report.unchanged}
    if_any = {
        "removed": report.removed,
        "in conflict": report.conflicts,
        "failed": report.failed,
        "skipped": report.skipped,
    }
    say(tally(always, if_any))


def _say_counts(label: str, names: Iterable[str]) -> None:
    counts = [f"{name} {count:,}" for name, count in sorted(Counter(names).items())]
    if counts:
        say(f"{label}: {', '.join(counts)}")

"""`copydesk export`: writes the store into a folder as Markdown, and says what became of each file."""

from pathlib import Path
from typing import Annotated

import typer

from copydesk.access import LOCAL_ADMIN, Actor
from copydesk.cli.context import Stack, open_site
from copydesk.cli.file_reports import say_remarks, tally
from copydesk.cli.output import say
from copydesk.files.disk import DiskFolder
from copydesk.files.reports import ExportReport
from copydesk.operations import export_site as operation
from copydesk.store.site import Site


def export_site(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to write into.")],
    current: Annotated[
        bool, typer.Option("--current", help="Write every latest version, published or not.")
    ] = False,
    overwrite: Annotated[
        bool,
        typer.Option("--overwrite", help="In a conflict take Copydesk's side. The file's is lost."),
    ] = False,
    stack: Stack = None,
) -> None:
    """Write live versions as Markdown, and imported drafts as they came in."""
    report = export_folder(open_site(stack), folder, current=current, overwrite=overwrite)
    _print(report)
    if not report.ok:
        raise typer.Exit(1)


def export_folder(
    site: Site, folder: Path, *, current: bool = False, overwrite: bool = False
) -> ExportReport:
    """Exports into a folder on this machine, which is made if it is not there."""
    disk = DiskFolder.created(folder)
    actor = Actor(LOCAL_ADMIN)
    plan = operation.export_site(site, actor, disk, disk.path, current=current, overwrite=overwrite)
    operation.carry_out(plan, disk.apply)
    return plan.report


def _print(report: ExportReport) -> None:
    say_remarks(Note=report.notes, Omitted=report.left_out, Removed=report.removed)
    say_remarks(Conflict=report.conflicts, Failed=report.failed)
    held = report.unpublished
    if held:
        say(
            f"Unpublished edits stayed behind in {len(held):,}, such as {held[0]}. --current writes them too."
        )
    if report.conflicts:
        say("A file in conflict is left as it is. Import it first, or replace it with --overwrite.")
    always = {"written": report.written, "unchanged": report.unchanged}
    if_any = {"removed": report.removed, "in conflict": report.conflicts, "failed": report.failed}
    say(tally(always, if_any))

"""Exports the site as Markdown: answers what to write and what to remove, and changes nothing itself."""

from collections.abc import Mapping

from copydesk.access import Actor
from copydesk.errors import Unavailable
from copydesk.files.export_files import ExportPlan
from copydesk.files.export_plan import plan_export
from copydesk.files.tree import FileRemark, FileTree
from copydesk.store.site import Site


def export_site(
    site: Site,
    actor: Actor,
    files: Mapping[str, bytes],
    folder: str = "",
    *,
    current: bool = False,
    overwrite: bool = False,
) -> ExportPlan:
    """What would make `folder` of `files` hold the live versions, and imported drafts as they came in.

    With `current` it is every latest version. With `overwrite`, the file's side of a conflict is lost.
    Whoever makes the writes and removals then calls `finish_export`.
    """
    actor.user.require("viewer", "An export")
    return plan_export(site, FileTree(files, folder), current=current, overwrite=overwrite)


def finish_export(plan: ExportPlan) -> None:
    """Stores what the folder has come to hold. A build may only be allowed to read, so this may fail."""
    try:
        plan.memory.save()
    except Unavailable as error:
        message = f"This export could not be recorded, so a revert of it would go unnoticed. {error.message}"
        plan.report.notes.append(FileRemark(".", message))

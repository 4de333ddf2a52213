"""Exports the site as Markdown: answers what to write and what to remove, and records it once done."""

from collections.abc import Callable, Iterable, Mapping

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
    """
    actor.user.require("viewer", "An export")
    return plan_export(site, FileTree(files, folder), current=current, overwrite=overwrite)


def carry_out(plan: ExportPlan, apply: Callable[[ExportPlan], Iterable[FileRemark]]) -> None:
    """Stores the folder's new bases. `apply` makes the removals and writes, and answers those that fail."""
    is_recording = _record(plan, plan.memory.save_forgotten)
    for failure in apply(plan):
        plan.mark_failed(failure)
    if is_recording:
        _record(plan, plan.memory.save)


def _record(plan: ExportPlan, save: Callable[[], None]) -> bool:
    """A build may only be allowed to read the store, and still needs its files."""
    try:
        save()
    except Unavailable as error:
        message = f"This export could not be recorded, so a revert of it would go unnoticed. {error.message}"
        plan.report.notes.append(FileRemark(".", message))
        return False
    return True

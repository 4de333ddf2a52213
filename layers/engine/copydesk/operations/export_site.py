"""Exports the site as Markdown: answers what to write and what to remove, and changes nothing itself."""

from collections.abc import Mapping

from copydesk.access import Actor
from copydesk.files.export_plan import ExportPlan, plan_export
from copydesk.files.tree import FileTree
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

    With `current` it is every latest version. With `overwrite`, changes that were never imported are lost.
    """
    actor.user.require("viewer", "An export")
    return plan_export(site, FileTree(files, folder), current=current, overwrite=overwrite)

"""Imports a site's Markdown files as documents, from a mapping of paths to bytes."""

from collections.abc import Callable, Mapping, Sequence

from copydesk.access import Actor
from copydesk.errors import Invalid, TooLarge
from copydesk.files.import_plan import Arrival, ImportPlan, plan_import
from copydesk.files.reports import ImportReport
from copydesk.files.tree import FileRemark, FileTree
from copydesk.store.site import Site
from copydesk.store.source_files import check_storable
from copydesk.writes.commit import commit_edits
from copydesk.writes.edit import Edit, Publish, Replace, Step, Unpublish
from copydesk.writes.plan import Refusal
from copydesk.writes.rules import save_schemas


def import_site(
    site: Site,
    actor: Actor,
    files: Mapping[str, bytes],
    folder: str = "",
    *,
    drafts: bool = False,
    overwrite: bool = False,
    make_room: Callable[[], Sequence[str]] | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> ImportReport:
    """Imports the Markdown under `folder` as one change. If that is cut short, importing again does the rest.

    `files` should hold the generator's configuration too, in `folder` or above it. `make_room` is called once
    there is something to import. It answers a sentence for each thing that it did to the store, if any.
    """
    actor.user.require("admin", "An import")
    tree = FileTree(files, folder)
    plan = plan_import(site, tree, drafts=drafts, overwrite=overwrite)
    has_news = bool(plan.arrivals or plan.report.conflicts)
    if not (has_news or plan.report.unchanged or plan.report.failed):
        raise Invalid(f"{tree.root} holds no .md, .markdown or .mdx file that can be imported.")
    sentences = make_room() if make_room and has_news else ()
    if sentences:
        plan = plan_import(site, tree, drafts=drafts, overwrite=overwrite)
        plan.report.preface[:0] = sentences
    name = tree.root.name or "the site"
    save_schemas(site, actor, plan.collections.values(), f"Schemas for the import of {name}")
    _prepare_site(site, plan)
    _commit_arrivals(site, actor, plan, f"Import {name}", on_progress)
    return plan.report


def _prepare_site(site: Site, plan: ImportPlan) -> None:
    """The generator is recorded before any page is live, since its rules may hold some pages back."""
    if plan.arrivals or plan.report.unchanged:
        earlier = site.store.live.generator()
        site.store.live.record_generator(plan.generator.after(earlier) if earlier else plan.generator)
    locales = {arrival.source.ref.locale for arrival in plan.arrivals}
    new_locales = locales.difference(site.locales())
    if new_locales:
        site.add_locales(new_locales)
    for source in plan.refreshed:
        site.store.source_files.put(source)


def _commit_arrivals(
    site: Site, actor: Actor, plan: ImportPlan, title: str, on_progress: Callable[[int, int], None] | None
) -> None:
    report = plan.report
    sources = {}
    edits = []
    for arrival in plan.arrivals:
        try:
            check_storable(arrival.source.text)
        except TooLarge as error:
            report.failed.append(FileRemark(arrival.source.file, error.message))
            continue
        sources[arrival.source.ref] = arrival.source
        edits.append(_edit(arrival))
    for outcome in commit_edits(site, actor, edits, title, sources=sources, on_progress=on_progress):
        file = sources[outcome.ref].file
        if isinstance(outcome, Refusal):
            report.failed.append(FileRemark(file, outcome.error.message))
            continue
        report.documents[file] = outcome.after
        if outcome.before:
            report.updated.append(file)
        else:
            report.created.append(file)


def _edit(arrival: Arrival) -> Edit:
    content = arrival.content
    steps: list[Step] = [Replace(fields=content.fields, body=content.body, origin=arrival.origin)]
    if arrival.then == "publish":
        steps.append(Publish())
    elif arrival.then == "unpublish":
        steps.append(Unpublish())
    return Edit(ref=arrival.source.ref, based_on=arrival.based_on, steps=tuple(steps))

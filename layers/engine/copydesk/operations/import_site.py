"""Imports a site's Markdown files as documents, from a mapping of paths to bytes."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import replace

from copydesk.access import Actor
from copydesk.content.document import Document, Ref
from copydesk.errors import Invalid, TooLarge
from copydesk.files.folder_memory import base_of_source
from copydesk.files.import_arrivals import Arrival
from copydesk.files.import_conflicts import page_name
from copydesk.files.import_departures import Departure
from copydesk.files.import_plan import ImportPlan, plan_import
from copydesk.files.removals import Fate, fate_of
from copydesk.files.reports import ImportReport
from copydesk.files.tree import FileRemark, FileTree
from copydesk.store.site import Site
from copydesk.store.source_files import check_storable
from copydesk.writes.commit import commit_edits
from copydesk.writes.edit import Delete, Edit, Publish, Replace, Step, TakeFile, Unpublish
from copydesk.writes.plan import Plan, Refusal
from copydesk.writes.references import still_in_use
from copydesk.writes.rules import save_schemas


def import_site(
    site: Site,
    actor: Actor,
    files: Mapping[str, bytes],
    folder: str = "",
    *,
    drafts: bool = False,
    overwrite: bool = False,
    unlisted: Sequence[str] = (),
    make_room: Callable[[], Sequence[str]] | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> ImportReport:
    """Imports the Markdown under `folder` as one change. If that is cut short, importing again does the rest.

    `files` should hold the generator's configuration too, in `folder` or above it. `make_room` is called once
    there is something to import. It answers a sentence for each thing that it did to the store, if any.
    `unlisted` are the paths in `folder` that `files` leaves out. What is in them has not been removed.
    """
    actor.user.require("admin", "An import")
    tree = FileTree(files, folder)
    plan = plan_import(site, tree, drafts=drafts, overwrite=overwrite, unlisted=unlisted)
    has_news = bool(plan.arrivals or plan.report.conflicts)
    if not (has_news or plan.report.unchanged or plan.report.failed):
        raise Invalid(f"{tree.root} holds no .md, .markdown or .mdx file that can be imported.")
    sentences = make_room() if make_room and has_news else ()
    if sentences:
        plan = plan_import(site, tree, drafts=drafts, overwrite=overwrite, unlisted=unlisted)
        plan.report.preface[:0] = sentences
    name = tree.root.name or "the site"
    save_schemas(site, actor, plan.collections.values(), f"Schemas for the import of {name}")
    _prepare_site(site, plan)
    _commit(site, actor, plan, f"Import {name}", on_progress)
    plan.memory.save()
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


def _commit(
    site: Site, actor: Actor, plan: ImportPlan, title: str, on_progress: Callable[[int, int], None] | None
) -> None:
    """Arrivals and removals are one change, so that one undo takes all of it back."""
    arrivals = _storable(plan)
    departures = {each.document.ref: each for each in plan.departures}
    edits = [_edit(arrival) for arrival in arrivals.values()]
    for ref, fate in _fates(site, plan.departures).items():
        document = departures[ref].document
        if fate == "keep":
            _note_departure(plan, departures[ref], document)
        else:
            step = Delete() if fate == "delete" else Unpublish()
            edits.append(Edit(ref=ref, based_on=document.version, steps=(step,)))

    sources = {ref: arrival.source for ref, arrival in arrivals.items()}
    for outcome in commit_edits(site, actor, edits, title, sources=sources, on_progress=on_progress):
        arrival = arrivals.get(outcome.ref)
        if isinstance(outcome, Refusal):
            file = arrival.file if arrival else departures[outcome.ref].base.file
            plan.report.failed.append(FileRemark(file, outcome.error.message))
        elif arrival:
            _note_arrival(plan, arrival, outcome)
        else:
            _note_departure(plan, departures[outcome.ref], outcome.after)


def _storable(plan: ImportPlan) -> dict[Ref, Arrival]:
    arrivals = {}
    for arrival in plan.arrivals:
        try:
            check_storable(arrival.source.text)
        except TooLarge as error:
            plan.report.failed.append(FileRemark(arrival.file, error.message))
        else:
            arrivals[arrival.source.ref] = arrival
    return arrivals


def _fates(site: Site, departures: Sequence[Departure]) -> dict[Ref, Fate]:
    """What other pages refer to cannot be deleted, so it is only taken down."""

    def fates(needed: Container[Ref]) -> dict[Ref, Fate]:
        return {
            document.ref: fate_of(document, source, is_needed=document.ref in needed)
            for _, document, source in departures
        }

    doomed = {ref for ref, fate in fates(needed=()).items() if fate == "delete"}
    return fates(needed=still_in_use(site, site.store.schemas.all(), doomed))


def _edit(arrival: Arrival) -> Edit:
    content = arrival.content
    merged = arrival.merged
    steps: list[Step]
    if merged:
        own = content if merged.keeps_own else None
        steps = [TakeFile(draft=merged.draft, live=merged.live, origin=arrival.origin, own=own)]
    else:
        steps = [Replace(fields=content.fields, body=content.body, origin=arrival.origin)]
        if arrival.then == "publish":
            steps.append(Publish())
        elif arrival.then == "unpublish":
            steps.append(Unpublish())
    return Edit(ref=arrival.source.ref, based_on=arrival.based_on, steps=tuple(steps))


def _note_arrival(plan: ImportPlan, arrival: Arrival, written: Plan) -> None:
    in_folder = replace(arrival.source, file=arrival.file, version=written.new_versions[0].version)
    plan.memory.note(written.ref, base_of_source(in_folder))
    plan.report.documents[arrival.file] = written.after
    if written.before:
        plan.report.updated.append(arrival.file)
    else:
        plan.report.created.append(arrival.file)


def _note_departure(plan: ImportPlan, departure: Departure, after: Document) -> None:
    plan.memory.note_removal(after.ref, departure.base, seen=after.version)
    name = page_name(after.ref)
    if after.deleted:
        outcome = f"{name} is deleted. Undo in Changes brings it back."
    else:
        outcome = f"{name} stays as a draft, since it has unpublished work or another page refers to it."
    plan.report.removed.append(FileRemark(departure.base.file, outcome))

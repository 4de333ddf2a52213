"""`copydesk import`: a folder of Markdown into the store, through the one write path."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from copydesk.access import LOCAL_ADMIN, Actor
from copydesk.cli.context import Stack, open_site
from copydesk.cli.file_reports import progress_bar, say, say_remarks, tally
from copydesk.content.document import Ref
from copydesk.demo.sample.removal import Removal, remove_sample
from copydesk.errors import Invalid, Locked, Stale, TooLarge
from copydesk.files.folder import Remark
from copydesk.files.import_plan import Arrival, ImportPlan, Report, plan_import
from copydesk.store.changes import new_change_id
from copydesk.store.items import MAX_PACKED_BYTES, pack
from copydesk.store.site import Site
from copydesk.wording import first_few
from copydesk.writes.edit import Edit, Publish, Replace, Unpublish
from copydesk.writes.plan import Plan, Planner, Refusal
from copydesk.writes.writer import Writer, new_record

_ACTOR = Actor(LOCAL_ADMIN, "import")
_LAST_STEP = {"publish": (Publish(),), "unpublish": (Unpublish(),), None: ()}


def import_site(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder that holds the Markdown files.")],
    drafts: Annotated[bool, typer.Option("--drafts", help="Publish nothing.")] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="In a conflict take the file. History keeps the other side.")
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
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> Report:
    """One change for the whole folder. If it is cut short, importing again brings in the rest."""
    plan = plan_import(site, folder, drafts=drafts, overwrite=overwrite)
    if not (plan.arrivals or plan.report.unchanged or plan.report.conflicts or plan.report.failed):
        raise Invalid(f"{folder} holds no .md, .markdown or .mdx file that can be imported.")
    if (plan.arrivals or plan.report.conflicts) and (removal := remove_sample(site)):
        plan = plan_import(site, folder, drafts=drafts, overwrite=overwrite)
        plan.report.preface[:0] = _about_the_sample(removal)
    report = plan.report
    _prepare(site, plan)
    arrivals = {arrival.source.ref: arrival for arrival in plan.arrivals}
    for done, outcome in enumerate(_write(site, arrivals, f"Import {folder.resolve().name}"), 1):
        file = arrivals[outcome.ref].source.file
        if isinstance(outcome, Refusal):
            report.failed.append(Remark(file, outcome.error.message))
        else:
            (report.updated if outcome.before else report.created).append(file)
            report.documents[file] = outcome.after
        on_progress(done, len(arrivals))
    return report


def _about_the_sample(removal: Removal) -> Iterator[str]:
    yield f"Removed the sample site ({removal.removed} pages). If copydesk dev is running, start it again."
    if removal.kept:
        yield f"Kept what a person wrote or edited: {first_few(removal.kept, 10)}."
        yield "An export writes those too, unless they are deleted in Studio."


def _prepare(site: Site, plan: ImportPlan) -> None:
    for collection in plan.collections.values():
        site.store.schemas.put(collection)
    if locales := {arrival.source.ref.locale for arrival in plan.arrivals} - set(site.locales()):
        site.add_locales(locales)
    for source in plan.refreshed:
        site.store.source_files.put(source)


def _write(site: Site, arrivals: dict[Ref, Arrival], title: str) -> Iterator[Plan | Refusal]:
    planner = Planner(site, _ACTOR)
    outcomes = [
        _if_storable(each, arrivals) for each in planner.plan_all(list(map(_change, arrivals.values())))
    ]
    yield from (each for each in outcomes if isinstance(each, Refusal))
    pending: list[Plan | Refusal] = [each for each in outcomes if isinstance(each, Plan)]
    writer = Writer(site.store, sources={ref: arrival.source for ref, arrival in arrivals.items()})
    record = new_record(new_change_id(), title, _ACTOR, "editor", len(pending))
    while not record.complete:
        start = record.handled
        try:
            record = writer.step(record, pending[start:])
        except (Stale, Locked):  # someone edited a page meanwhile: that file fails, and the rest go on
            pending[start:] = planner.plan_all([_change(arrivals[each.ref]) for each in pending[start:]])
            if all(isinstance(each, Plan) for each in pending[start:]):
                raise
        yield from pending[start : record.handled]


def _change(arrival: Arrival) -> Edit:
    content = arrival.content
    replace = Replace(fields=content.fields, body=content.body, origin=arrival.origin)
    return Edit(ref=arrival.source.ref, based_on=arrival.based_on, steps=(replace, *_LAST_STEP[arrival.then]))


def _if_storable(outcome: Plan | Refusal, arrivals: dict[Ref, Arrival]) -> Plan | Refusal:
    """A file's text is stored beside its content, and can be the larger of the two."""
    text = arrivals[outcome.ref].source.text
    try:
        if len(text.encode()) > MAX_PACKED_BYTES:
            pack(text)
    except TooLarge as error:
        return Refusal(outcome.ref, error)
    return outcome


def _print(report: Report) -> None:
    for line in report.preface:
        say(line)
    documents = report.documents.values()
    for label, counts in (
        ("Collections", Counter(document.ref.collection for document in documents)),
        ("Locales", Counter(document.ref.locale for document in documents)),
        ("Status", Counter(document.status for document in documents)),
    ):
        if counts:
            say(f"{label}: {', '.join(f'{name} {count:,}' for name, count in sorted(counts.items()))}")
    for file in report.updated:
        say(f"Updated  {file}")
    say_remarks(Note=report.notes, Skipped=report.skipped, Conflict=report.conflicts, Failed=report.failed)
    if missing := report.missing:
        say(f"Imported before and not here: {len(missing):,}, such as {missing[0]}. Their documents stay.")
    if report.conflicts:
        say("Settle a conflict with import --overwrite (the file wins) or export --overwrite (it loses).")
    counted = {"created": report.created, "updated": report.updated, "unchanged": report.unchanged}
    say(tally(counted, {"in conflict": report.conflicts, "failed": report.failed, "skipped": report.skipped}))

"""What an import is to write, decided file by file. Nothing is written here."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path
from typing import Literal

from copydesk.content.document import Content, Document, Origin, Ref
from copydesk.content.fields import Collection
from copydesk.content.page import patterned_path
from copydesk.content.values import differences, value_at
from copydesk.files.dates import iso_date
from copydesk.files.folder import Remark, list_markdown
from copydesk.files.inference import widened, with_page_basics
from copydesk.files.keys import fitted
from copydesk.files.ledger import Ledger
from copydesk.files.reading import Entry, Reading, read_folder
from copydesk.files.rebasing import way_down_to
from copydesk.store.site import Site
from copydesk.store.source_files import SourceFile
from copydesk.wire import same


@dataclass
class Report:
    """Every Markdown file is in exactly one of the first six lists, or inside a folder that is."""

    created: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    conflicts: list[Remark] = field(default_factory=list)
    failed: list[Remark] = field(default_factory=list)
    skipped: list[Remark] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)
    # Sentences on the import as a whole.
    preface: list[str] = field(default_factory=list)
    # Files of an earlier import that this folder lacks. Their documents stay.
    missing: list[str] = field(default_factory=list)
    # What was written, by file.
    documents: dict[str, Document] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        return not (self.conflicts or self.failed)


@dataclass(frozen=True)
class Arrival:
    """A file that becomes the version after `based_on`."""

    source: SourceFile
    based_on: int
    content: Content
    origin: Origin
    then: Literal["publish", "unpublish"] | None


@dataclass
class ImportPlan:
    """`refreshed` are files whose text is new, and whose content the store has already."""

    report: Report
    collections: dict[str, Collection] = field(default_factory=dict)
    arrivals: list[Arrival] = field(default_factory=list)
    refreshed: list[SourceFile] = field(default_factory=list)


def plan_import(site: Site, folder: Path, *, drafts: bool, overwrite: bool) -> ImportPlan:
    listing, ledger = list_markdown(folder), Ledger(site)
    way = way_down_to(folder, listing.files, ledger.files)
    files = [way + file for file in listing.files]
    reading = read_folder(folder.resolve().joinpath(*[".."] * way.count("/")), files, ledger)
    report = Report(failed=listing.unreadable + reading.failed, skipped=listing.skipped, notes=reading.notes)
    report.preface = reading.preface
    absent = (source for ref, source in ledger.sources.items() if ref not in reading.entries)
    lacking = {each.file for each in absent if each.ref in ledger.current and each.file.startswith(way)}
    report.missing = sorted(lacking.difference(files))
    planner = _Planner(ImportPlan(report, _collections(reading, ledger)), reading, ledger, drafts, overwrite)
    for ref, entry in sorted(reading.entries.items(), key=lambda pair: pair[1].file):
        planner.decide(ref, entry)
    return planner.plan


def _collections(reading: Reading, ledger: Ledger) -> dict[str, Collection]:
    """Those that are new, or that need more fields for the files that are."""
    news: defaultdict[str, list[Entry]] = defaultdict(list)
    for ref, entry in reading.entries.items():
        if ref not in ledger.sources or ledger.sources[ref].text != entry.markdown.text:
            news[ref.collection].append(entry)
    collections = {}
    for name, entries in news.items():
        old = ledger.collections.get(name)
        fields = widened(old.fields if old else (), (entry.fields for entry in entries))
        if old is None:
            label, path = name.replace("-", " ").capitalize(), reading.addresses.pattern(entries[0].place)
            collections[name] = Collection(name=name, label=label, path=path, fields=with_page_basics(fields))
        elif fields != old.fields:
            collections[name] = old.model_copy(update={"fields": fields})
    return collections


@dataclass
class _Planner:
    plan: ImportPlan
    reading: Reading
    ledger: Ledger
    drafts: bool
    overwrite: bool

    def decide(self, ref: Ref, entry: Entry) -> None:
        old = self.ledger.sources.get(ref)
        history = list(self.ledger.history(ref, since=old.version if old else 1))
        latest = history[0] if history else None
        arrival = self._arrival(ref, entry, latest)
        if latest is None or _is_released(old, arrival, latest):
            self._write(arrival)
        elif old and (old.file, old.text) == (entry.file, entry.markdown.text):
            self.plan.report.unchanged.append(entry.file)
        elif known := next((each for each in history if self._holds(each, arrival)), None):
            self._refresh(entry, arrival.source, known)
        elif self.overwrite or not (conflict := self._conflict(latest, arrival.content)):
            self._write(arrival)
        else:
            self.plan.report.conflicts.append(Remark(entry.file, conflict))

    def _arrival(self, ref: Ref, entry: Entry, latest: Document | None) -> Arrival:
        version = latest.version if latest and not latest.deleted else 0
        content = Content(fitted(self._collection(ref).fields, entry.fields), entry.markdown.body)
        is_draft = self.drafts or self.reading.is_draft(entry)
        source = SourceFile(ref, entry.file, entry.markdown.text, version + 1, is_draft)
        return Arrival(source, version, content, self._origin(ref, entry), self._then(ref, entry, latest))

    def _then(
        self, ref: Ref, entry: Entry, latest: Document | None
    ) -> Literal["publish", "unpublish"] | None:
        """A file changes its document's status only by changing its own."""
        old = self.ledger.sources.get(ref)
        was_live_file = old is not None and not old.draft and latest is not None and not latest.deleted
        is_live = latest is not None and latest.live_version is not None
        if self.reading.is_draft(entry):
            return "unpublish" if was_live_file and is_live and not self.drafts else None
        return None if self.drafts or (was_live_file and not is_live) else "publish"

    def _origin(self, ref: Ref, entry: Entry) -> Origin:
        collection, default = self._collection(ref), self.ledger.site.settings.site.default_locale
        addresses = self.reading.addresses
        url = addresses.url(entry.place, entry.source)
        # A pattern that an admin wrote knows more about the site than a generator's rules do.
        is_inferred = collection.path is None or (ref.collection, collection.path) in self._patterns
        is_own = is_inferred or not url or addresses.generator.stated_url(entry.source)
        return Origin(entry.file, url if is_own and url != patterned_path(collection, ref, default) else None)

    @cached_property
    def _patterns(self) -> set[tuple[str, str | bool]]:
        """One collection may draw on several folders, such as _posts and _drafts."""
        places = {
            (each.place.wrapper, each.place.folder): each.place for each in self.reading.entries.values()
        }
        return {(place.collection, self.reading.addresses.pattern(place)) for place in places.values()}

    def _collection(self, ref: Ref) -> Collection:
        return self.plan.collections.get(ref.collection) or self.ledger.collections[ref.collection]

    def _holds(self, version: Document, arrival: Arrival) -> bool:
        is_same = version.content.equals(replace(arrival.content, seo=version.content.seo))
        if is_same and not version.deleted and arrival.then != "unpublish":
            return True
        return self.ledger.has_exported(version, arrival.source.text)

    def _conflict(self, latest: Document, content: Content) -> str | None:
        name = f"{latest.ref.collection}/{latest.ref.slug}"
        if latest.ref not in self.ledger.sources:
            return None if latest.deleted else f"{name} was made in Copydesk, and differs from this file."
        if latest.deleted:
            return f"This file changed, and {name} was deleted in Copydesk."
        if _has_every_edit(content, self.ledger.as_imported(latest.ref), latest.content):
            return None
        return f"Both this file and {name} changed since the last import."

    def _refresh(self, entry: Entry, source: SourceFile, known: Document) -> None:
        """A mark that came from an edit here, on a live page, is a value like any other."""
        old, is_marked = self.ledger.sources.get(source.ref), self.reading.is_draft(entry)
        was_draft = old is not None and old.draft
        is_draft = (was_draft and is_marked) if known.live_version else (was_draft or is_marked)
        self.plan.refreshed.append(replace(source, version=known.version, draft=is_draft))
        self.plan.report.unchanged.append(entry.file)

    def _write(self, arrival: Arrival) -> None:
        self.plan.arrivals.append(arrival)
        for each in self._collection(arrival.source.ref).fields:
            value = arrival.content.fields.get(each.name)
            if each.type == "date" and isinstance(value, str) and not iso_date(value):
                message = f"`{each.name}: {value[:60]}` is not clearly one date, so it is kept as written."
                self.plan.report.notes.append(Remark(arrival.source.file, f"{message} Use year-month-day."))


def _is_released(old: SourceFile | None, arrival: Arrival, latest: Document) -> bool:
    """A draft that nobody has touched here, whose file is a draft no longer."""
    is_untouched_draft = old is not None and old.draft and old.version == latest.version
    return is_untouched_draft and latest.live_version is None and arrival.then == "publish"


def _has_every_edit(theirs: Content, base: Content, ours: Content) -> bool:
    """Whether taking the file loses nothing, as when it was exported and then edited further."""
    edits = differences(base.fields, ours.fields)
    return all(same(value_at(theirs.fields, edit.path), edit.after) for edit in edits) and (
        base.body == ours.body or _line_edits(base.body, ours.body) <= _line_edits(base.body, theirs.body)
    )


def _line_edits(before: str, after: str) -> set[tuple[int, int, tuple[str, ...]]]:
    old, new = before.splitlines(), after.splitlines()
    opcodes = SequenceMatcher(None, old, new).get_opcodes()
    return {(a, b, tuple(new[c:d])) for tag, a, b, c, d in opcodes if tag != "equal"}

"""A folder as documents: each file read, and given an address that no other file has."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from copydesk.content.document import Ref
from copydesk.errors import CopydeskError
from copydesk.files.addresses import Addresses, way_in
from copydesk.files.folder import Remark, read_text
from copydesk.files.generators.base import Generator, Source
from copydesk.files.generators.project import detect
from copydesk.files.keys import draft_switches, named
from copydesk.files.ledger import Ledger
from copydesk.files.locales import is_language_tag, is_unmistakable, site_spelling
from copydesk.files.markdown_file import MarkdownFile
from copydesk.files.path_parts import Place, places_of
from copydesk.files.rebasing import way_down_from
from copydesk.store.source_files import SourceFile
from copydesk.wire import JsonObject


@dataclass(frozen=True)
class Entry:
    """A file that could be read. `fields` have their names, and not yet their types."""

    place: Place
    markdown: MarkdownFile
    source: Source

    @property
    def file(self) -> str:
        return self.place.file

    @property
    def fields(self) -> JsonObject:
        return self.source.fields

    @property
    def locale(self) -> str:
        return self.source.locale


@dataclass
class Reading:
    addresses: Addresses
    entries: dict[Ref, Entry] = field(default_factory=dict)
    failed: list[Remark] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)
    preface: list[str] = field(default_factory=list)

    def wishes(self, entry: Entry) -> Iterator[Ref]:
        """The addresses that a file may have, best first."""
        slugs = self.addresses.generator.slugs(entry.place, entry.fields)
        return (Ref(entry.place.collection, slug, entry.locale) for slug in slugs)

    def is_draft(self, entry: Entry) -> bool:
        is_marked = entry.place.is_in_drafts or bool(draft_switches(entry.markdown.values))
        return is_marked or self.addresses.generator.is_in_draft_section(entry.source)


def read_folder(root: Path, files: Sequence[str], ledger: Ledger) -> Reading:
    root, locales = root.resolve(), ledger.site.locales()
    pages, failed = [], []
    for place in places_of(files, locales):
        collection = ledger.collections.get(place.collection)
        try:
            markdown = MarkdownFile.parse(read_text(root, place.file))
        except CopydeskError as error:
            failed.append(Remark(place.file, error.message))
            continue
        known = [each.name for each in collection.fields] if collection else ()
        pages.append((place, markdown, named(markdown.values, known)))
    generator, basis = detect(root, [(place, fields) for place, _, fields in pages])
    own, way = _locale_of_folder(root, locales), way_in(root, generator)
    main = _main_locale(generator, locales, {own, *(place.locale for place, _, _ in pages)})
    addresses = Addresses(generator, way[:-1] if own else way, main)
    entries = [
        Entry(place, markdown, addresses.source(place, fields, place.locale or own or main))
        for place, markdown, fields in pages
    ]
    generator.sources = [entry.source for entry in entries]
    reading = Reading(addresses, failed=failed, preface=[basis])
    _Registrar(reading, ledger, set(files)).register(entries)
    return reading


def _main_locale(generator: Generator, known: Sequence[str], found: set[str | None]) -> str:
    """The site's default, unless files name that one as a translation: `a.md` beside `a.en.md`."""
    stated, default = str(generator.language()), known[0]
    is_another = is_language_tag(stated) and not site_spelling(stated.partition("-")[0], [default])
    return (site_spelling(stated, known) or stated) if is_another and default in found else default


def _locale_of_folder(root: Path, known: Sequence[str]) -> str | None:
    """Importing content/fr after content/en must not replace the English pages."""
    beside_another = is_language_tag(root.name) and any((root.parent / name).is_dir() for name in known)
    return site_spelling(root.name, known) or (
        root.name if is_unmistakable(root.name) or beside_another else None
    )


@dataclass
class _Registrar:
    reading: Reading
    ledger: Ledger
    present: set[str]

    def register(self, entries: list[Entry]) -> None:
        """A file keeps the document that it has. Of the rest, one whose own name is the slug goes first."""
        newcomers = self._without_a_document(entries)
        newcomers.sort(key=lambda entry: next(self.reading.wishes(entry)).slug != "/".join(entry.place.names))
        losers = [entry for entry in newcomers if not self._claim(next(self.reading.wishes(entry)), entry)]
        for entry in losers:
            wanted = next(self.reading.wishes(entry))
            ref = next(ref for ref in self.reading.wishes(entry) if self._claim(ref, entry))
            holder = self.reading.entries.get(wanted) or self.ledger.sources[wanted]
            message = f"{holder.file} has the slug {wanted.slug}, so this one is {ref.collection}/{ref.slug}."
            self.reading.notes.append(Remark(entry.file, message))

    def _without_a_document(self, entries: list[Entry]) -> list[Entry]:
        way = way_down_from(self.present, self.ledger.files)
        by_file = {way + file: ref for ref, file in self.ledger.homes.items()}
        by_locale = {(way + source.file, ref.locale): ref for ref, source in self.ledger.sources.items()}
        newcomers = []
        for entry in entries:
            ref = by_locale.get((entry.file, entry.locale)) or by_file.get(entry.file)
            if ref and ref not in self.reading.entries and (entry.place.locale or ref.locale == entry.locale):
                self.reading.entries[ref] = entry
            else:
                newcomers.append(entry)
        return newcomers

    def _claim(self, ref: Ref, entry: Entry) -> bool:
        source = self.ledger.sources.get(ref)
        is_free = ref not in self.reading.entries and (source is None or self._has_moved(source, entry))
        if is_free:
            self.reading.entries[ref] = entry
        return is_free

    def _has_moved(self, source: SourceFile, entry: Entry) -> bool:
        """The same page under another path, or seen from another folder, as opposed to another site's."""
        shorter, longer = sorted((source.file, entry.file), key=len)
        old, new = MarkdownFile.parse(source.text), entry.markdown
        is_alike = old.body == new.body and bool(old.body or old.values == new.values)
        return source.file not in self.present and (is_alike or longer.endswith(f"/{shorter}"))

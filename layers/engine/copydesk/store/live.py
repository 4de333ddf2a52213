"""Stores what is published. Every key starts with `live#`, so that IAM can keep the chat function out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, fields

from copydesk.batches import batched
from copydesk.content.document import Content, Document, Origin, Ref
from copydesk.content.page import Page
from copydesk.content.schedule import DateRules, Timetable
from copydesk.content.site_generator import SiteGenerator
from copydesk.store.feed import Follower
from copydesk.store.items import ItemKind, name_of, pack, ref_named, unpack
from copydesk.store.schemas import Schemas
from copydesk.store.table import Action, Item, Key, Remove, Table

_LIVE_COPY = ItemKind(format=1)
_INDEX_ROW = ItemKind(format=1)
_GENERATOR = ItemKind(format=1)

_INDEX = "live#index"
_GENERATOR_KEY = Key("live#generator", "generator")
_PAGE_FACTS = tuple(field.name for field in fields(Page) if field.name != "ref")
_COPIES_AT_ONCE = 100


class Live(Follower):
    """The published version of each document. `operations.read_live` says which of them are public yet."""

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._pages: dict[Ref, Page] = {}
        self._sorted: tuple[Page, ...] = ()
        self._timetable = Timetable((), DateRules())

    def get(self, ref: Ref) -> Document | None:
        item = self._table.get(_copy_key(ref))
        return _document(item) if item else None

    def get_many(self, refs: Iterable[Ref]) -> list[Document]:
        items = self._table.get_many([_copy_key(ref) for ref in refs])
        return [_document(item) for item in items]

    def each(self, refs: Sequence[Ref]) -> Iterator[Document]:
        """Those that are live, in any order, and without holding them all in memory."""
        for batch in batched(refs, _COPIES_AT_ONCE):
            yield from self.get_many(batch)

    def pages(self) -> tuple[Page, ...]:
        """Every live document, by ref. It is the same object until one of them changes."""
        with self._caught_up():
            return self._sorted

    def pages_at(self, refs: Sequence[Ref]) -> list[Page]:
        """Those of these that are live, in the order given. It reads no other row."""
        pages = self._pages_in(self._table.get_many([_index_key(ref) for ref in refs]))
        return [pages[ref] for ref in refs if ref in pages]

    def timetable(self) -> Timetable:
        """Every live document, with the time in which it is public."""
        pages = self.pages()
        generator = self.recorded_generator() or self._guessed_generator(pages)
        rules = generator.dates if generator else DateRules()
        timetable = self._timetable
        if timetable.pages is not pages or timetable.rules != rules:
            timetable = Timetable(pages, rules)
            self._timetable = timetable
        return timetable

    def generator(self) -> SiteGenerator | None:
        """The generator that builds the site, or None if the site was never imported."""
        return self.recorded_generator() or self._guessed_generator(self.pages())

    def recorded_generator(self) -> SiteGenerator | None:
        item = self._table.get(_GENERATOR_KEY)
        return SiteGenerator.model_validate(_GENERATOR.data_of(item)) if item else None

    def record_generator(self, generator: SiteGenerator) -> None:
        self._table.transact([_GENERATOR.put(_GENERATOR_KEY, generator.model_dump(mode="json"))])

    def _guessed_generator(self, pages: Iterable[Page]) -> SiteGenerator | None:
        """Release 0.1 imported files and recorded no generator."""
        imported = [page for page in pages if page.file]
        if not imported:
            return None
        keys: set[str] = set()
        for collection in Schemas(self._table).all().values():
            keys.update(field.name for field in collection.fields)
        return SiteGenerator.guessed_from(imported, keys)

    def _load(self) -> None:
        self._keep(self._pages_in(self._table.query(_INDEX)))

    def _refresh(self, versions: dict[Ref, int]) -> None:
        others = {ref: page for ref, page in self._pages.items() if ref not in versions}
        rows = self._table.get_many([_index_key(ref) for ref in versions])
        self._keep(others | self._pages_in(rows))

    def _pages_in(self, rows: Iterable[Item]) -> dict[Ref, Page]:
        """The rows of release 0.1 lack a page's file and values, which then come from its live copy."""
        pages = {}
        incomplete = []
        for row in rows:
            ref = ref_named(row["sk"])
            data = _INDEX_ROW.data_of(row)
            if "values" in data:
                pages[ref] = Page(ref, **{name: data[name] for name in _PAGE_FACTS})
            else:
                incomplete.append(ref)
        for document in self.each(incomplete):
            pages[document.ref] = Page.of(document)
        return pages

    def _keep(self, pages: dict[Ref, Page]) -> None:
        if pages != self._pages:
            self._pages = pages
            self._sorted = tuple(pages[ref] for ref in sorted(pages))


def set_live(ref: Ref, document: Document | None) -> Iterator[Action]:
    """The actions that make a version the live one or, for None, take the document down."""
    if document is None:
        yield Remove(_copy_key(ref))
        yield Remove(_index_key(ref))
        return
    data = {"version": document.version, "origin": document.origin}
    yield _LIVE_COPY.put(_copy_key(ref), data, when=(), **pack(document.content.to_json()))
    if not ref.is_site_part:
        facts = asdict(Page.of(document))
        del facts["ref"]
        yield _INDEX_ROW.put(_index_key(ref), facts)


def _copy_key(ref: Ref) -> Key:
    return Key(f"live#{name_of(ref)}", "live")


def _index_key(ref: Ref) -> Key:
    return Key(_INDEX, name_of(ref))


def _document(item: Item) -> Document:
    data = _LIVE_COPY.data_of(item)
    origin = data["origin"]
    return Document(
        ref=ref_named(item["pk"].removeprefix("live#")),
        version=data["version"],
        content=Content.from_json(unpack(item)),
        live_version=data["version"],
        origin=Origin(*origin[:3]) if origin else None,
    )

"""What the store knows about files: which document each one is, and which version it holds."""

from collections.abc import Iterator
from functools import cached_property

from copydesk.content.document import Content, Document, Ref
from copydesk.files.dates import iso_date
from copydesk.files.export_paths import homes_of
from copydesk.files.markdown_file import MarkdownFile, with_lf
from copydesk.files.rendering import render
from copydesk.store.site import Site

# How far back a file is looked for in a document's history. An older one counts as changed by hand.
MAX_VERSIONS = 200


class Ledger:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.collections = site.store.schemas.all()
        self.sources = {source.ref: source for source in site.store.source_files.all()}
        self.files = {source.file for source in self.sources.values()}
        self.current = {document.ref: document for document in site.store.mirror.documents()}

    @cached_property
    def homes(self) -> dict[Ref, str]:
        imported = {ref: source.file for ref, source in self.sources.items()}
        new = [ref for ref in self.current if ref not in imported]
        return homes_of(imported, new, self.site.locales(), self._date_of)

    def history(self, ref: Ref, *, since: int = 1) -> Iterator[Document]:
        """Newest first, deletions included."""
        documents = self.site.store.documents
        if latest := documents.latest(ref):
            yield latest
            numbers = range(latest.version - 1, max(since - 1, latest.version - MAX_VERSIONS), -1)
            yield from filter(None, (documents.version(ref, number) for number in numbers))

    def as_imported(self, ref: Ref) -> Content:
        source = self.sources.get(ref)
        document = source and self.site.store.documents.version(ref, source.version)
        return document.content if document else Content()

    def text_of(self, document: Document) -> str:
        source, collection = self.sources.get(document.ref), self.collections.get(document.ref.collection)
        if source and source.version == document.version and not source.draft:
            return source.text
        file = MarkdownFile.parse(source.text if source else self._blank_file(document.ref))
        before, fields = self.as_imported(document.ref), collection.fields if collection else ()
        was_published = bool(source and source.draft and document.live_version)
        return render(file, before, document.content, fields, undraft=was_published)

    def has_exported(self, document: Document, text: str) -> bool:
        """Whether export gives this text for that version. Git may have changed the line endings since."""
        return not document.deleted and with_lf(self.text_of(document)) == with_lf(text)

    def _blank_file(self, ref: Ref) -> str:
        """With the kind of front matter that the collection has, or else the site."""
        kin = (source for source in self.sources.values() if source.ref.collection == ref.collection)
        model = next(kin, None) or next(iter(self.sources.values()), None)
        fence = "+++" if model and MarkdownFile.parse(model.text).language == "toml" else "---"
        return f"{fence}\n{fence}\n\n"

    def _date_of(self, ref: Ref) -> str:
        first = self.site.store.documents.version(ref, 1)
        created = first.revision.created_at if first and first.revision else ""
        return (iso_date(str(self.current[ref].content.fields.get("date"))) or created)[:10]

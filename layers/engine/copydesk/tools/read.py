"""Tools that find and read."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import Annotated

from pydantic import Field

from copydesk.content import fields
from copydesk.content.document import Document, Status
from copydesk.content.outline import names_only, outline
from copydesk.content.page import title_of
from copydesk.content.passages import passages
from copydesk.content.values import leaves, slots, value_at
from copydesk.errors import Invalid
from copydesk.markdown.sections import section_text, sections
from copydesk.operations.site_view import DocumentRef
from copydesk.search.ranking import search
from copydesk.tools.tool import Answer, NoArguments, Plain, ToolContext, tool
from copydesk.wire import Json, JsonObject, Shape, dumps
from copydesk.wording import counted

Offset = Annotated[int, Field(ge=0, le=10_000_000)]

# Past this many values, a frame around each would crowd out the text.
_SEPARATELY_FRAMED = 40
_FRAME_CHARS = 70


class InCollection(Shape):
    collection: str


class SchemaOf(InCollection):
    offset: Offset | None = Field(None, description="Where to read on after a cut")


class Listing(InCollection):
    status: Status | None = None
    locale: str | None = None
    limit: Annotated[int, Field(ge=1, le=50)] | None = None
    offset: Offset | None = None


class Search(Shape):
    query: str
    locale: str | None = None
    limit: Annotated[int, Field(ge=1, le=20)] | None = None
    offset: Offset | None = None


class Read(DocumentRef):
    section: str | None = Field(None, description="A heading: read that section alone")
    field: str | None = Field(None, description="A field's path: read that field alone")
    offset: Offset | None = Field(None, description="Where to read on after a cut")


class Images(Shape):
    query: str | None = Field(None, description="Part of an image's address or alt text")
    offset: Offset | None = None


@tool("Listing collections")
def list_collections(context: ToolContext, arguments: NoArguments) -> Answer:
    """List the collections and their field names."""
    lines = list(map(names_only, context.site.collections.values()))
    return Answer(f"Listed {counted(len(lines), 'collection')}.", {"collections": "\n".join(lines)})


@tool("Reading a collection's fields")
def get_schema(context: ToolContext, arguments: SchemaOf) -> Answer:
    """Read a collection's fields: their types, purposes and rules, and which are closed to you."""
    collection = context.site.collection(arguments.collection)
    excerpt = context.reading.excerpt(outline(collection), arguments.offset or 0)
    return Answer(f"Read the fields of {collection.name}.", {"schema": excerpt})


@tool("Listing documents")
def list_documents(context: ToolContext, arguments: Listing) -> Answer:
    """List a page of a collection's documents. While hasMore is true, there are more at nextOffset."""
    start, limit = arguments.offset or 0, arguments.limit or 50
    listing = context.site.listing(
        arguments.collection, arguments.status, arguments.locale, start + limit + 1
    )
    rows = [
        f"slug: {row.ref.slug} | locale: {row.ref.locale} | version: {row.version} | "
        f"{_standing(row.version, row.live_version)} | title: {row.title}"
        for row in islice(listing, start, start + limit + 1)
    ]
    summary = f"Listed {counted(min(len(rows), limit), 'document')} in {arguments.collection}."
    return Answer(summary, _page(context, "documents", rows, start, limit))


@tool("Searching")
def search_documents(context: ToolContext, arguments: Search) -> Answer:
    """Search all collections for documents that hold every word of the query. Titles rank first."""
    start, limit = arguments.offset or 0, arguments.limit or 10
    hits = search(
        context.site.searchable(locale=arguments.locale), arguments.query, offset=start, limit=limit + 1
    )
    rows = [
        f"collection: {found.ref.collection} | slug: {found.ref.slug} | locale: {found.ref.locale} | "
        f"title: {title_of(found.content)} | snippet: {snippet}"
        for found, snippet in hits
    ]
    found = f"More than {limit} documents" if len(hits) > limit else counted(len(hits), "document")
    summary = f"Searched for “{arguments.query}”. {found} found."
    return Answer(
        summary, _page(context, "results", rows, start, limit), [hit.document for hit in hits[:limit]]
    )


@tool("Reading a document")
def get_document(context: ToolContext, arguments: Read) -> Answer:
    """Read a document: its version, fields, section headings and Markdown body."""
    document, offset = context.site.document(arguments), arguments.offset or 0
    name, text = _part_to_read(document, arguments)
    if offset > len(text):
        raise Invalid(f"The {name} has {len(text)} characters, so offset {offset} is past its end.")
    data: JsonObject = {
        "version": document.version,
        "status": Plain(_standing(document.version, document.live_version)),
    }
    if name == "body" and not offset:
        data |= _overview(context, document)
    part = f" ({arguments.section or arguments.field})" if name != "body" else ""
    summary = f"Read {'on in ' if offset else ''}{document.ref}{part}."
    return Answer(
        summary,
        data | {name: context.reading.excerpt(text, offset, document.ref if name == "body" else None)},
        [document],
    )


@tool("Listing images")
def list_images(context: ToolContext, arguments: Images) -> Answer:
    """List the images that the site already uses, most used first. Choose one of these; never invent one."""
    uses: Counter[str] = Counter()
    about: dict[str, str] = {}
    for document in context.site.documents():
        for address, alt in _images(context, document):
            uses[address] += 1
            if alt or address not in about:
                about[address] = f"{address} | alt: {alt} | in: {document.ref}"
    start, wanted = arguments.offset or 0, (arguments.query or "").casefold()
    rows = [about[address] for address, _ in uses.most_common() if wanted in about[address].casefold()]
    return Answer(f"Found {counted(len(rows), 'image')}.", _page(context, "images", rows[start:], start, 50))


def _page(context: ToolContext, name: str, rows: list[str], start: int, limit: int) -> JsonObject:
    """Fewer whole rows are of more use than many that are cut, and the rest are on the next page."""
    sizes = accumulate(len(dumps(row)) + _FRAME_CHARS for row in rows[:limit])
    shown = max(1, sum(size + _FRAME_CHARS <= context.reading.room for size in sizes))
    more = len(rows) > shown
    return {"hasMore": more} | ({"nextOffset": start + shown} if more else {}) | {name: rows[:shown]}


def _standing(version: int, live_version: int | None) -> str:
    if live_version is None:
        return "draft"
    return "published" if live_version == version else "published, with changes that are not live yet"


def _part_to_read(document: Document, arguments: Read) -> tuple[str, str]:
    if arguments.section and arguments.field:
        raise Invalid("Give `section` or `field`, not both.")
    if arguments.section:
        return "section", section_text(document.content.body, arguments.section)
    if arguments.field:
        value = value_at(document.content.fields, arguments.field)
        if value is None:
            raise Invalid(f"{document.ref} has no value at {arguments.field}.")
        return "field", value if isinstance(value, str) else _as_lines(value, arguments.field)
    return "body", document.content.body


def _overview(context: ToolContext, document: Document) -> JsonObject:
    content, collection = document.content, context.site.collection(document.ref.collection)
    is_small = len(list(leaves(content.fields))) <= _SEPARATELY_FRAMED
    # A key that the schema does not name is the document's own text, so it belongs inside a frame too.
    as_json = is_small and _is_described(collection.fields, content.fields)
    overview = {
        "fields": content.fields if as_json else _as_lines(content.fields),
        "seo": dumps(content.seo) if content.seo else "",
        "headings": "\n".join(section.heading for section in sections(content.body)),
    }
    return {name: part for name, part in overview.items() if part != ""}


def _is_described(described: Sequence[fields.Field], value: Json) -> bool:
    if isinstance(value, list):
        return all(_is_described(described, item) for item in value)
    inside: dict[str, list[fields.Field]] = {key: [] for key in fields.BLOCK_KEYS}
    inside |= {each.name: [child for _, some in each.branches() for child in some] for each in described}
    return not isinstance(value, dict) or all(
        key in inside and _is_described(inside[key], value[key]) for key in value
    )


def _as_lines(value: Json, path: str = "") -> str:
    return "\n".join(f"{place}: {dumps(leaf)}" for place, leaf in leaves(value, path))


def _images(context: ToolContext, document: Document) -> Iterator[tuple[str, str]]:
    described = context.site.collection(document.ref.collection).fields
    for slot in slots(described, document.content.fields):
        if slot.field.type == "image" and isinstance(slot.value, str) and slot.value:
            yield slot.value, ""
    for passage in passages(document.content, described):
        if "![" in passage.text or "<img" in passage.text:
            yield from (
                (link.target, link.text or "") for link in passage.parsed.links if link.image and link.target
            )

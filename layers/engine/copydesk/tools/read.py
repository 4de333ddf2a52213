"""Tools that read the content model, or one document."""

from collections.abc import Sequence

from pydantic import Field

from copydesk.content import fields
from copydesk.content.document import Document
from copydesk.content.outline import names_only, outline
from copydesk.content.values import leaves, value_at
from copydesk.errors import Invalid
from copydesk.markdown.sections import section_text, sections
from copydesk.operations.site_view import DocumentRef
from copydesk.tools.arguments import Offset
from copydesk.tools.tool import Answer, NoArguments, Plain, ToolContext, tool
from copydesk.wire import Json, JsonObject, Shape, dumps
from copydesk.wording import counted

# Past this many values, a frame around each would crowd out the text.
_SEPARATELY_FRAMED = 40


class SchemaArguments(Shape):
    collection: str
    offset: Offset | None = Field(None, description="Where to read on after a cut")


class ReadArguments(DocumentRef):
    section: str | None = Field(None, description="A heading: read that section alone")
    field: str | None = Field(None, description="A field's path: read that field alone")
    offset: Offset | None = Field(None, description="Where to read on after a cut")


@tool("Listing collections")
def list_collections(context: ToolContext, arguments: NoArguments) -> Answer:
    """List the collections and their field names."""
    lines = [names_only(collection) for collection in context.site.collections.values()]
    return Answer(f"Listed {counted(len(lines), 'collection')}.", {"collections": "\n".join(lines)})


@tool("Reading a collection's fields")
def get_schema(context: ToolContext, arguments: SchemaArguments) -> Answer:
    """Read a collection's fields: their types, purposes and rules, and which are closed to you."""
    collection = context.site.collection(arguments.collection)
    excerpt = context.reading.excerpt(outline(collection), arguments.offset or 0)
    return Answer(f"Read the fields of {collection.name}.", {"schema": excerpt})


@tool("Reading a document")
def get_document(context: ToolContext, arguments: ReadArguments) -> Answer:
    """Read a document: its version, fields, section headings and Markdown body."""
    document = context.site.document(arguments)
    offset = arguments.offset or 0
    part, text = _part_to_read(document, arguments)
    if offset > len(text):
        raise Invalid(f"The {part} has {len(text)} characters, so offset {offset} is past its end.")

    data: JsonObject = {
        "version": document.version,
        "status": Plain(standing(document.version, document.live_version)),
    }
    if part == "body" and not offset:
        data |= _overview(document, context.site.collection(document.ref.collection))
    body_of = document.ref if part == "body" else None
    data[part] = context.reading.excerpt(text, offset, body_of)
    return Answer(_summary(document, arguments), data, [document])


def standing(version: int, live_version: int | None) -> str:
    """A document's status, in words that also tell the model whether there is anything to publish."""
    if live_version is None:
        return "draft"
    if live_version == version:
        return "published"
    return "published, with changes that are not live yet"


def _part_to_read(document: Document, arguments: ReadArguments) -> tuple[str, str]:
    """Which kind of part is asked for, and its text."""
    if arguments.section and arguments.field:
        raise Invalid("Give `section` or `field`, not both.")
    if arguments.section:
        return "section", section_text(document.content.body, arguments.section)
    if not arguments.field:
        return "body", document.content.body
    value = value_at(document.content.fields, arguments.field)
    if value is None:
        raise Invalid(f"{document.ref} has no value at {arguments.field}.")
    if isinstance(value, str):
        return "field", value
    return "field", _as_lines(value, arguments.field)


def _summary(document: Document, arguments: ReadArguments) -> str:
    verb = "Read on in" if arguments.offset else "Read"
    if part := arguments.section or arguments.field:
        return f"{verb} {document.ref} ({part})."
    return f"{verb} {document.ref}."


def _overview(document: Document, collection: fields.Collection) -> JsonObject:
    content = document.content
    overview: JsonObject = {}
    is_small = len(list(leaves(content.fields))) <= _SEPARATELY_FRAMED
    # A key that the schema does not name is the document's own text, so it belongs inside a frame too.
    if is_small and _has_only_known_keys(content.fields, collection.fields):
        overview["fields"] = content.fields
    elif lines := _as_lines(content.fields):
        overview["fields"] = lines
    if content.seo:
        overview["seo"] = dumps(content.seo)
    if headings := "\n".join(section.heading for section in sections(content.body)):
        overview["headings"] = headings
    return overview


def _has_only_known_keys(value: Json, known: Sequence[fields.Field]) -> bool:
    if isinstance(value, list):
        return all(_has_only_known_keys(item, known) for item in value)
    if not isinstance(value, dict):
        return True
    for key, child in value.items():
        field = fields.field_named(known, key)
        if field is None and key not in fields.BLOCK_KEYS:
            return False
        known_inside: list[fields.Field] = []
        if field:
            for _, children in field.branches():
                known_inside += children
        if not _has_only_known_keys(child, known_inside):
            return False
    return True


def _as_lines(value: Json, path: str = "") -> str:
    return "\n".join(f"{place}: {dumps(leaf)}" for place, leaf in leaves(value, path))

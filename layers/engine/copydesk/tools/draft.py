"""Tools that ask for a draft to be made or changed."""

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import Field, model_validator

from copydesk.content.document import Document
from copydesk.content.values import Slot, slots, value_at
from copydesk.errors import Invalid
from copydesk.markdown.sections import section_text
from copydesk.operations.site_view import DocumentRef
from copydesk.tools.tool import ToolContext, tool
from copydesk.wire import JsonObject, Shape
from copydesk.writes.edit import (
    Edit,
    EditBody,
    InsertBlock,
    InsertSection,
    Replace,
    ReplaceSections,
    SetFields,
    Step,
)
from copydesk.writes.request import Write


class Versioned(DocumentRef):
    based_on_version: Annotated[int, Field(ge=1, description="The version that get_document gave")]


class Create(DocumentRef):
    fields: JsonObject
    body: str | None = Field(None, description="Markdown")


class SectionText(Shape):
    heading: str
    content: str


class TextEdit(Shape):
    find: str
    replace: str


class Update(Versioned):
    fields: JsonObject | None = Field(
        None,
        description="Dotted path to new value, as in faq.2.question. null removes; the next index appends",
    )
    edits: list[TextEdit] | None = Field(
        None, max_length=200, description="Each `find` must match the body once"
    )
    sections: list[SectionText] | None = Field(
        None, max_length=200, description="New text under these headings"
    )
    body: str | None = Field(None, description="The whole new body")

    @model_validator(mode="after")
    def _changes_the_body_one_way(self) -> Self:
        ways = [self.body is not None, bool(self.sections), bool(self.edits)]
        if sum(ways) > 1:
            raise ValueError("give only one of body, sections and edits")
        if not (self.fields or any(ways)):
            raise ValueError("give fields, or one of body, sections and edits")
        return self


class AddSection(Versioned):
    after: str | None = Field(
        None,
        coerce_numbers_to_str=True,
        description="The heading or block id that it follows; else it goes last",
    )
    heading: str | None = None
    content: str | None = None
    type: str | None = None
    fields: JsonObject | None = None

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        as_markdown = self.heading and self.content is not None and not (self.type or self.fields)
        if not (as_markdown or (self.type and not (self.heading or self.content))):
            raise ValueError("give heading with content, or a block's type with its fields")
        return self


@tool("Creating a draft", role="editor")
def create_draft(context: ToolContext, arguments: Create) -> Write:
    """Create a new document as a draft."""
    steps = (Replace(body=arguments.body), SetFields(values=arguments.fields))
    return Write([Edit(ref=context.site.ref(arguments), based_on=0, steps=steps)])


@tool("Changing a draft", role="editor")
def update_draft(context: ToolContext, arguments: Update) -> Write:
    """Change a document's fields, and its body by one of: edits (best for small changes), sections, body.
    Whatever you leave out stays as it is."""
    document = context.site.document(arguments)
    steps = tuple(_steps(context, document, arguments))
    change = Edit(ref=document.ref, based_on=arguments.based_on_version, steps=steps)
    unread = ", ".join(_overwritten_unread(context, document, arguments))
    return Write([change], note=unread and f"The assistant has not read all of {unread}: check what goes.")


@tool("Adding a section", role="editor")
def add_section(context: ToolContext, arguments: AddSection) -> Write:
    """Add one section: to the Markdown body (heading and content), or as a block (type and fields)."""
    document = context.site.document(arguments)
    step: Step
    if arguments.type:
        slot = _place_for_block(context, document, arguments.type, arguments.after)
        block = (arguments.fields or {}) | {"type": arguments.type}
        step = InsertBlock(path=slot.path, index=_index_after(slot, arguments.after), block=block)
    else:
        step = InsertSection(
            heading=arguments.heading or "", content=arguments.content or "", after=arguments.after or None
        )
    return Write([Edit(ref=document.ref, based_on=arguments.based_on_version, steps=(step,))])


def _steps(context: ToolContext, document: Document, arguments: Update) -> Iterator[Step]:
    body, is_current = document.content.body, arguments.based_on_version >= document.version
    if arguments.fields:
        yield SetFields(values=arguments.fields)
    if arguments.edits:
        yield EditBody(edits=tuple((edit.find, edit.replace) for edit in arguments.edits))
    if arguments.sections:
        for section in arguments.sections if is_current else ():
            if context.reading.saw_part_of(section_text(body, section.heading)):
                raise _seen_in_part(f"the section {section.heading}", "edits")
        yield ReplaceSections(sections=tuple((each.heading, each.content) for each in arguments.sections))
    if arguments.body is not None:
        if is_current and context.reading.has_not_seen_body(document.ref, body):
            raise _seen_in_part("this body", "edits or sections")
        yield Replace(body=arguments.body)


def _overwritten_unread(context: ToolContext, document: Document, arguments: Update) -> Iterator[str]:
    """A long field or section may be replaced without reading it to its end, but the reviewer is told."""
    for path in arguments.fields or ():
        old = value_at(document.content.fields, path)
        if isinstance(old, str) and context.reading.has_not_seen_all_of(old):
            yield path
    body, is_current = document.content.body, arguments.based_on_version >= document.version
    if arguments.sections and is_current and context.reading.has_not_seen_body(document.ref, body):
        names = (each.heading for each in arguments.sections)
        yield from (name for name in names if context.reading.has_not_seen_all_of(section_text(body, name)))


def _seen_in_part(what: str, ways: str) -> Invalid:
    return Invalid(
        f"Only part of {what} has been read, so it cannot be replaced whole. "
        f"Change it with {ways}, or read to its end with get_document's offset."
    )


def _place_for_block(context: ToolContext, document: Document, block_type: str, after: str | None) -> Slot:
    fields = context.site.collection(document.ref.collection).fields
    lists = [slot for slot in slots(fields, document.content.fields) if slot.field.blocks and slot.editable]
    places = [slot for slot in lists if block_type in (slot.field.blocks or {})]
    if not places:
        kinds = ", ".join(dict.fromkeys(kind for slot in lists for kind in slot.field.blocks or {}))
        remedy = f"The types are {kinds}." if kinds else "It has no open blocks; give heading and content."
        raise Invalid(f"{document.ref} cannot take a block of type {block_type}. {remedy}")
    if not isinstance(
        (chosen := next((slot for slot in places if after in _ids(slot)), places[0])).value, list | None
    ):
        raise Invalid(f"{chosen.path} holds something other than blocks. A person must repair it first.")
    return chosen


def _index_after(slot: Slot, after: str | None) -> int:
    """A block is named by its id, its index, or a type that only it has."""
    ids = _ids(slot)
    if not after:
        return len(ids)
    types = [block.get("type") if isinstance(block, dict) else None for block in slot.value or ()]
    for names in (ids, list(map(str, range(len(ids)))), types):
        if names.count(after) == 1:
            return names.index(after) + 1
    raise Invalid(
        f"`after` must be the id of a block in {slot.path}: {', '.join(map(str, ids)) or 'it has none'}."
    )


def _ids(slot: Slot) -> list[str | None]:
    blocks = slot.value if isinstance(slot.value, list) else ()
    return [block.get("id") if isinstance(block, dict) else None for block in blocks]

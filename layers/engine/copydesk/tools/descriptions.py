"""Missing meta descriptions, written by the enrichment model and checked by code."""

from dataclasses import dataclass, field
from typing import Annotated

import anyio
from pydantic import Field

from copydesk.content.document import Document
from copydesk.content.page import title_of
from copydesk.errors import CopydeskError, Fault, Invalid
from copydesk.operations.site_view import DocumentRef, SiteView
from copydesk.seo.descriptions import description_field, fault_in, is_described, unwrapped
from copydesk.seo.evidence import new_numbers, page_text
from copydesk.seo.lengths import DESCRIPTION
from copydesk.tools.placing import as_value_of, by_hand
from copydesk.tools.tool import Answer, ToolContext, tool
from copydesk.wire import Shape
from copydesk.writes.edit import Edit, SetFields
from copydesk.writes.request import Write

MAX_DOCUMENTS = 50
_TRIES = 3
# The start of a page says what it is about, and fifty of them fit in one request's tokens.
_MATERIAL_CHARS = 4_000
_INSTRUCTIONS = (
    "Write the meta description of this web page: one or two plain sentences, of at most {room} characters, "
    "that tell a searcher what it offers. Write in the language of the page's text, which its locale, "
    "{locale}, may help to tell. State only what the page states. Answer with the description alone: "
    "no preamble, quotation marks, markup or notes."
)
_NO_FIELD = "has no open description field; add one named description in the schema editor"


class Documents(Shape):
    documents: Annotated[list[DocumentRef], Field(min_length=1, max_length=MAX_DOCUMENTS)]


@tool("Writing meta descriptions", role="admin")
async def seo_fill_meta_description(context: ToolContext, arguments: Documents) -> Write | Answer:
    """Generate the missing meta description of each document. Only when the user asks.
    It never replaces one: rewrite with update_draft."""
    batch = _Batch(context)
    pages = await anyio.to_thread.run_sync(batch.read, arguments.documents)
    for document, page in pages:
        await batch.describe(document, page)
    return batch.result(several=len(pages) > 1)


@dataclass
class _Batch:
    """One document's trouble leaves that document out, and the rest go on."""

    context: ToolContext
    changes: list[Edit] = field(default_factory=list)
    unplaced: list[tuple[Document, str]] = field(default_factory=list)
    left_out: list[Fault] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    failure: CopydeskError | None = None

    def read(self, addresses: list[DocumentRef]) -> list[tuple[Document, str]]:
        pages = {}
        for address in addresses:
            name = f"{address.collection}/{address.slug}"
            try:
                name = str(self.context.site.ref(address))
                pages[name] = _undescribed(self.context.site, address)
            except CopydeskError as error:
                self.left_out.append(Fault(name, error.message))
        return list(pages.values())

    async def describe(self, document: Document, page: str) -> None:
        place = description_field(self.context.site.collection(document.ref.collection))
        try:
            text = await self._ask(document, page, place[1].descriptor.max_chars if place else None)
        except CopydeskError as error:
            self.left_out.append(Fault(str(document.ref), error.message))
            return
        if place is None:
            self.unplaced.append((document, text))
            return
        step = SetFields(values={place[0]: as_value_of(place[1].type, text)})
        self.changes.append(Edit(ref=document.ref, based_on=document.version, steps=(step,)))
        if numbers := new_numbers(text, page):
            self.doubts.append(f"{document.ref} does not state {', '.join(numbers)}: check its description.")

    def result(self, *, several: bool) -> Write | Answer:
        if self.changes:
            unplaced = [
                Fault(str(each.ref), f"{_NO_FIELD}. To use by hand: {text}") for each, text in self.unplaced
            ]
            note, left_out = " ".join(self.doubts), [*self.left_out, *unplaced]
            return Write(
                self.changes, note=note, left_out=left_out, needs_confirm=several or bool(self.doubts)
            )
        if not self.unplaced:
            raise Invalid.listing("No description was written", self.left_out)
        reason = f"{self.unplaced[0][0].ref.collection} {_NO_FIELD}."
        reason += "".join(f" Left out {fault}" for fault in self.left_out)
        items = [(str(document.ref), text) for document, text in self.unplaced]
        return by_hand("Meta description", items, reason, [document for document, _ in self.unplaced])

    async def _ask(self, document: Document, page: str, limit: int | None) -> str:
        room = min(DESCRIPTION.for_text(page), limit or DESCRIPTION.narrow)
        instructions = _INSTRUCTIONS.format(room=room, locale=document.ref.locale)
        fault = None
        for _ in range(_TRIES):
            again = f" Your last answer was refused: {fault}." if fault else ""
            text = unwrapped(await self._enrich(instructions + again, page))
            if not (fault := fault_in(text, page, limit)):
                return text
        raise Invalid(f"The enrichment model's answer was refused {_TRIES} times, at last because {fault}.")

    async def _enrich(self, instructions: str, page: str) -> str:
        """A model that is down or over its limit is not asked again for each further page."""
        if self.failure:
            raise self.failure
        try:
            return await self.context.enrich(instructions, {"page": page[:_MATERIAL_CHARS]})
        except CopydeskError as error:
            self.failure = error
            raise


def _undescribed(site: SiteView, address: DocumentRef) -> tuple[Document, str]:
    document, collection = site.document(address), site.collection(address.collection)
    if is_described(document.content, collection):
        raise Invalid("It has a description already. To rewrite that, use update_draft.")
    if not (title_of(document.content) or document.content.body.strip()):
        raise Invalid("It has no title and no text to describe.")
    return document, page_text(document.content, collection)

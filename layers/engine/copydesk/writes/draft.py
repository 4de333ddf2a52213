"""A document while a change's steps work on it."""

from collections.abc import Iterator
from dataclasses import replace

from copydesk.access import Source
from copydesk.content.closed_values import guarded
from copydesk.content.descriptors import descriptor_faults
from copydesk.content.document import Content, Document, Ref
from copydesk.content.fields import Collection
from copydesk.content.items import with_block_ids
from copydesk.content.model_talk import model_talk
from copydesk.content.sanitise import sanitise
from copydesk.content.validation import problems
from copydesk.content.values import Slot, mapped
from copydesk.errors import Fault, Invalid, TooLarge
from copydesk.store.documents import Documents
from copydesk.store.items import MAX_PACKED_BYTES, pack
from copydesk.wire import Json, JsonObject, dumps

MAX_DOCUMENT_BYTES = 2_000_000
# What stays valid once stored, even for a publish: a value that the schema no longer names, an odd date.
_TOLERATED = ("extra_forbidden", "unknown_block", "format")


class Draft:
    """Steps change content only through these methods, so nothing gets round the sanitiser or the guard."""

    def __init__(
        self,
        ref: Ref,
        version: int,
        before: Document | None,
        collection: Collection,
        source: Source,
        documents: Documents,
    ) -> None:
        self.fields = collection.fields
        self.rejected: list[Fault] = []
        self._collection, self._source, self._documents = collection, source, documents
        self._document = (
            replace(before, version=version, revision=None) if before else Document(ref, version, Content())
        )
        # Stored content, whose faults are not this change's.
        self._inherited = before.content if before else None
        self._faults: list[Fault] = []
        self._answers_for_all = False
        self._writes = 0

    @property
    def content(self) -> Content:
        return self._document.content

    def set_fields(self, values: JsonObject, before: JsonObject, *, whole_form: bool = False) -> None:
        """`before` is the present values, with their items in the order of the new ones."""
        values = mapped(self.fields, values, _sanitised)
        if self._source == "ai":
            self._faults += descriptor_faults(self.fields, before, values)
            values, rejected = guarded(self.fields, before, values)
            self.rejected += rejected
        self._answers_for_all |= whole_form
        self._writes += 1
        seed = f"{self._document.ref}/{self._document.version}/{self._writes}"
        self._set(fields=with_block_ids(self.fields, values, seed))

    def set_body(self, body: str) -> None:
        if self._source == "ai" and (reason := model_talk(body)) and not model_talk(self.content.body):
            self._faults.append(Fault("body", f"{reason}; send the page's text alone"))
        self._set(body=body)

    def set_seo(self, seo: JsonObject) -> None:
        self._set(seo=seo)

    def restore(self, version: int) -> None:
        earlier = self._documents.version(self._document.ref, version)
        if earlier is None or earlier.deleted:
            raise Invalid(f"{self._document.ref} has no version {version} to restore.")
        if self._source == "ai":
            raise Invalid("Only a person can restore a version.")
        self._inherited = earlier.content
        self.update(content=earlier.content, origin=earlier.origin, unconfirmed=earlier.unconfirmed)

    def publish(self) -> None:
        # A field may have become rich text since it was last written.
        self._set(fields=mapped(self.fields, self.content.fields, _sanitised))
        self.update(live_version=self._document.version)

    def delete(self) -> None:
        self.update(deleted=True, content=Content(), live_version=None)

    def update(self, **state: Json) -> None:
        self._document = replace(self._document, **state)

    def finished(self) -> Document:
        document = self._document
        if document.deleted:
            return document
        _check_size(document.content)
        publishing = document.live_version == document.version
        if faults := list(self._validation_faults(publishing)) or self._faults:
            lead = f"{document.ref} cannot be {'published' if publishing else 'saved'}"
            raise Invalid.listing(lead, faults + self.rejected)
        return document

    def _set(self, **parts: Json) -> None:
        self.update(content=replace(self.content, **parts))

    def _validation_faults(self, publishing: bool) -> Iterator[Fault]:
        """A fault that the document already had, as after a change of schema, blocks no unrelated edit.

        Publishing, and a save of the whole form, still answer for every field in the schema.
        """
        found = list(problems(self._collection, self.content, publishing=publishing))
        stored = (
            problems(self._collection, self._inherited, publishing=False) if found and self._inherited else ()
        )
        known, strict = {problem.identity for problem in stored}, publishing or self._answers_for_all
        for problem in found:
            inherited = problem.identity in known and (problem.kind in _TOLERATED or not strict)
            as_its_site_has_it = problem.kind == "format" and self._source == "import"
            if not (inherited or as_its_site_has_it):
                yield problem.fault


def _sanitised(slot: Slot) -> Json:
    is_html = slot.field.type == "richtext" and isinstance(slot.value, str)
    return sanitise(slot.value) if is_html else slot.value


def _check_size(content: Content) -> None:
    try:
        size = len(dumps(content.to_json()).encode())
    except ValueError:
        raise Invalid("The document holds a number or a character that JSON cannot carry.") from None
    if size > MAX_DOCUMENT_BYTES:
        raise TooLarge(f"The document is {size:,} bytes, and the limit is {MAX_DOCUMENT_BYTES:,}. Split it.")
    if size > MAX_PACKED_BYTES:
        pack(content.to_json())  # refuses now what the writer would refuse after a confirm

"""A change as data. Tools return one, a token carries it, and only `plan` applies it."""

from typing import Annotated, Literal, TypeAlias

import pydantic

from copydesk.changes.replace import Recipe, replace_in
from copydesk.content.document import Origin, Ref
from copydesk.content.items import EVERYTHING, aligned, with_orphans_kept
from copydesk.content.paths import with_paths_set
from copydesk.content.values import copied, value_at
from copydesk.markdown.edits import apply_edits
from copydesk.markdown.sections import insert_section, replace_sections
from copydesk.wire import JsonObject, Shape
from copydesk.writes.draft import Draft


class Replace(Shape):
    """Whole parts, as a form or a file gives them. An omitted part is kept."""

    op: Literal["replace"] = "replace"
    fields: JsonObject | None = None
    body: str | None = None
    seo: JsonObject | None = None
    origin: Origin | None = None

    def apply(self, draft: Draft) -> None:
        old = draft.content.fields
        if self.fields is not None:
            new = with_orphans_kept(draft.fields, old, self.fields)
            draft.set_fields(new, aligned(draft.fields, old, new, EVERYTHING), whole_form=True)
        if self.body is not None:
            draft.set_body(self.body)
        if self.seo is not None:
            draft.set_seo(self.seo)
        if self.origin:
            draft.update(origin=self.origin)


class SetFields(Shape):
    """Values by dotted path; None removes one."""

    op: Literal["set_fields"] = "set_fields"
    values: JsonObject

    def apply(self, draft: Draft) -> None:
        values, before, rejected = with_paths_set(draft.fields, draft.content.fields, self.values)
        draft.rejected += rejected
        draft.set_fields(values, before)


class InsertBlock(Shape):
    op: Literal["insert_block"] = "insert_block"
    path: str
    index: int
    block: JsonObject

    def apply(self, draft: Draft) -> None:
        blocks = copied(value_at(draft.content.fields, self.path) or [])
        blocks.insert(self.index, self.block)
        SetFields(values={self.path: blocks}).apply(draft)


class SetSeoProperties(Shape):
    op: Literal["set_seo_properties"] = "set_seo_properties"
    properties: JsonObject

    def apply(self, draft: Draft) -> None:
        seo = draft.content.seo
        draft.set_seo(seo | {"properties": (seo.get("properties") or {}) | self.properties})


class EditBody(Shape):
    op: Literal["edit_body"] = "edit_body"
    edits: tuple[tuple[str, str], ...]

    def apply(self, draft: Draft) -> None:
        draft.set_body(apply_edits(draft.content.body, self.edits))


class ReplaceSections(Shape):
    op: Literal["replace_sections"] = "replace_sections"
    sections: tuple[tuple[str, str], ...]

    def apply(self, draft: Draft) -> None:
        draft.set_body(replace_sections(draft.content.body, self.sections))


class InsertSection(Shape):
    op: Literal["insert_section"] = "insert_section"
    heading: str
    content: str
    after: str | None = None

    def apply(self, draft: Draft) -> None:
        draft.set_body(insert_section(draft.content.body, self.heading, self.content, self.after))


class FindReplace(Shape):
    op: Literal["find_replace"] = "find_replace"
    recipe: Recipe

    def apply(self, draft: Draft) -> None:
        content = replace_in(draft.content, draft.fields, self.recipe).content
        draft.set_fields(content.fields, draft.content.fields)
        draft.set_body(content.body)


class Restore(Shape):
    """The content of an earlier version."""

    op: Literal["restore"] = "restore"
    version: int

    def apply(self, draft: Draft) -> None:
        draft.restore(self.version)


class RestoreLive(Shape):
    """Make an earlier version the live one, and leave the draft as it is."""

    op: Literal["restore_live"] = "restore_live"
    version: int

    def apply(self, draft: Draft) -> None:
        draft.update(live_version=self.version)


class Publish(Shape):
    """What goes live is the content after every step, later ones included."""

    op: Literal["publish"] = "publish"

    def apply(self, draft: Draft) -> None:
        draft.publish()


class Unpublish(Shape):
    op: Literal["unpublish"] = "unpublish"

    def apply(self, draft: Draft) -> None:
        draft.update(live_version=None)


class Delete(Shape):
    op: Literal["delete"] = "delete"

    def apply(self, draft: Draft) -> None:
        draft.delete()


Step: TypeAlias = Annotated[
    Replace
    | SetFields
    | InsertBlock
    | SetSeoProperties
    | EditBody
    | ReplaceSections
    | InsertSection
    | FindReplace
    | Restore
    | RestoreLive
    | Publish
    | Unpublish
    | Delete,
    pydantic.Field(discriminator="op"),
]


class Edit(Shape):
    """`based_on` is the version that its author saw: 0 creates, and None takes whichever is current."""

    ref: Ref
    based_on: int | None
    steps: tuple[Step, ...]

    def has(self, *kinds: type[Shape]) -> bool:
        return any(isinstance(step, kinds) for step in self.steps)

    def then(self, later: "Edit") -> "Edit":
        return self.model_copy(update={"steps": self.steps + later.steps})

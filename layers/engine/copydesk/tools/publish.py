"""Tools that ask to change what visitors see. These are always proposed."""

from typing import Self

from pydantic import Field, model_validator

from copydesk.operations.site_view import DocumentRef
from copydesk.tools.tool import ToolContext, tool
from copydesk.wire import Shape
from copydesk.writes.edit import Delete, Edit, Publish, Step
from copydesk.writes.request import Write


class ToDelete(Shape):
    documents: list[DocumentRef] = Field(min_length=1)


class ToPublish(Shape):
    documents: list[DocumentRef] | None = None
    change_id: str | None = Field(
        None, description="Instead of documents: all those of a change, confirmed or waiting"
    )

    @model_validator(mode="after")
    def _names_them_one_way(self) -> Self:
        if bool(self.documents) == bool(self.change_id):
            raise ValueError("give either documents or changeId")
        return self


@tool("Proposing to publish", role="editor")
def publish_documents(context: ToolContext, arguments: ToPublish) -> Write:
    """Propose publishing the latest versions of documents, with your changes to them that still wait.
    Call it whenever the user asks to publish: a published document can have changes that are not live."""
    if arguments.change_id:
        return context.site.publishing(arguments.change_id)
    return _each(context, arguments.documents or [], Publish())


@tool("Proposing to delete", role="admin")
def delete_documents(context: ToolContext, arguments: ToDelete) -> Write:
    """Propose deleting documents. One that others reference is left out and reported."""
    return _each(context, arguments.documents, Delete())


def _each(context: ToolContext, documents: list[DocumentRef], step: Step) -> Write:
    refs = [context.site.ref(each) for each in documents]
    return Write([Edit(ref=ref, based_on=None, steps=(step,)) for ref in refs])

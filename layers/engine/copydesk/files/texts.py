"""Between the text of a file and a document's content."""

from copydesk.content.document import Content
from copydesk.content.fields import Collection
from copydesk.files.keys import fitted, named
from copydesk.files.markdown_file import MarkdownFile
from copydesk.files.rendering import render
from copydesk.wire import JsonObject


def content_of(file: MarkdownFile, collection: Collection, seo: JsonObject | None = None) -> Content:
    """No file holds Schema.org properties, so those are the document's own."""
    values = named(file.values, {field.name for field in collection.fields})
    return Content(fitted(collection.fields, values), file.body, seo or {})


def says(file: MarkdownFile, content: Content, collection: Collection) -> bool:
    """Whether writing that content would leave the file as it is. A blank value, for one, has no key."""
    own = content_of(file, collection, content.seo)
    if own.equals(content):
        return True
    if own.body.strip() != content.body.replace("\r\n", "\n").strip():
        return False
    return render(file, own, content, collection.fields, undraft=False).text == file.text

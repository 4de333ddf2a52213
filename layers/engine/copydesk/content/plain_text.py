"""Turns plain text, as a model writes it, into the value of a field."""

import html
import re

from copydesk.content.fields import FieldType

_BLANK_LINE = re.compile(r"\n\s*\n")


def as_value_of(field_type: FieldType, text: str) -> str:
    """Rich text gets a `<p>` for each paragraph, unless the model has written those itself."""
    if field_type != "richtext" or text.startswith("<p>"):
        return text
    paragraphs = _BLANK_LINE.split(text)
    return "".join(f"<p>{html.escape(paragraph, quote=False)}</p>" for paragraph in paragraphs)

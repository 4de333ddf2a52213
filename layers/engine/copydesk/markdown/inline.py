"""Names that other modules import from here, each of which has its home elsewhere in this folder."""

from copydesk.markdown.addresses import is_email
from copydesk.markdown.definitions import label_key
from copydesk.markdown.escapes import ENTITY, unescaped
from copydesk.markdown.spans import CODE_KINDS, Link, Span, SpanKind

__all__ = ["CODE_KINDS", "ENTITY", "Link", "Span", "SpanKind", "is_email", "label_key", "unescaped"]

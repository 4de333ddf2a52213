"""Work on the whole site, where code loops over the documents and the model does not."""

from copydesk.operations.replace import Replacement, replacing
from copydesk.tools.tool import ToolContext, tool
from copydesk.writes.request import Write


@tool("Finding and replacing", role="editor")
def find_and_replace(context: ToolContext, arguments: Replacement) -> Write:
    """Replace literal text in every document at once, as one proposal. Use it for any rename across pages.
    It leaves code, shortcodes and closed fields alone, and link targets too unless includeLinks is set."""
    return replacing(context.site, arguments, by_person=False)

"""Work on the whole site, where code loops over the documents and the model does not."""

from copydesk.changes.replace import Recipe
from copydesk.operations.site_view import SiteView
from copydesk.tools.tool import ToolContext, tool
from copydesk.writes.request import Write, replacing


class Replacement(Recipe):
    collection: str | None = None
    locale: str | None = None

    def write(self, site: SiteView) -> Write:
        recipe = Recipe.model_validate(self.model_dump(exclude={"collection", "locale"}))
        return replacing(recipe, site.documents(self.collection, self.locale), site.collections)


@tool("Finding and replacing", role="editor")
def find_and_replace(context: ToolContext, arguments: Replacement) -> Write:
    """Replace literal text in every document at once, as one proposal. Use it for any rename across pages.
    It leaves code, shortcodes and closed fields alone, and link targets too unless includeLinks is set."""
    return arguments.write(context.site)

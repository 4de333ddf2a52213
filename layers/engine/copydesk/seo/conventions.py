"""How a site's generator treats titles, links and anchors, as far as the audit needs to know."""

from collections.abc import Sequence
from dataclasses import dataclass

from copydesk.content.document import Document


@dataclass(frozen=True)
class Conventions:
    """The defaults are those of most generators, and of a site that was never imported."""

    # An opening `#` heading serves as the title of a page that states none.
    titles_by_heading: bool = True
    # A link that is written as an address may find a page by its file.
    has_link_hook: bool = False
    # A heading's id is spelled in ASCII, whatever its script.
    transliterates_ids: bool = False


_BY_GENERATOR = {
    "hugo": Conventions(titles_by_heading=False, has_link_hook=True),
    "zola": Conventions(titles_by_heading=False, has_link_hook=True, transliterates_ids=True),
}
_ZOLA_KEYS = frozenset({"extra", "taxonomies", "sort_by", "paginate_by", "page_template"})


def conventions_of(documents: Sequence[Document]) -> Conventions:
    sections = [each for each in documents if each.origin and "/_index." in f"/{each.origin.file}"]
    if any(not _ZOLA_KEYS.isdisjoint(each.content.fields) for each in sections):
        return _BY_GENERATOR["zola"]
    if any("](@/" in each.content.body for each in documents):
        return _BY_GENERATOR["zola"]
    return _BY_GENERATOR["hugo"] if sections else Conventions()

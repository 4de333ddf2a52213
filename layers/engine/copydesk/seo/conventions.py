"""How a site's generator treats titles, links and anchors, as far as the audit needs to know."""

from dataclasses import dataclass

from copydesk.content.site_generator import SiteGenerator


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


def conventions_of(generator: SiteGenerator | None) -> Conventions:
    if generator and generator.name in _BY_GENERATOR:
        return _BY_GENERATOR[generator.name]
    return Conventions()

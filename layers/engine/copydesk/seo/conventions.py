"""How a site's generator treats titles, links and anchors, as far as the audit needs to know."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from copydesk.content.site_generator import UNKNOWN_GENERATOR, LinkHook, SiteGenerator
from copydesk.markdown.heading_ids import mkdocs_slug, vitepress_slug


@dataclass(frozen=True)
class Conventions:
    """The defaults are those of most generators, and of a site that was never imported."""

    # The first `#` heading serves as the title of a page that states none.
    titles_by_heading: bool = True
    # A page with neither is titled by the menu or by its file's name.
    titles_by_name: bool = False
    link_hook: LinkHook = "off"
    # A heading's id is spelled in ASCII, whatever its script.
    transliterates_ids: bool = False
    # The generator's own way to make a heading's id, where that is none of the usual ones.
    heading_id: Callable[[str], str] | None = None
    # The configuration was read, so each page's address is known and not guessed.
    knows_addresses: bool = False
    # Nothing says whether `a.md` is at `a/` or `a.html`, and so what a link in it is relative to.
    is_unknown: bool = False
    # The addresses under which the site has pages that are not among its Markdown files.
    unseen: tuple[str, ...] = ()


_BY_GENERATOR = {
    "hugo": Conventions(titles_by_heading=False, link_hook="unknown"),
    "zola": Conventions(titles_by_heading=False, link_hook="unknown", transliterates_ids=True),
    "vitepress": Conventions(heading_id=vitepress_slug),
    "mkdocs": Conventions(titles_by_name=True, heading_id=mkdocs_slug),
    UNKNOWN_GENERATOR: Conventions(is_unknown=True),
}


def conventions_of(generator: SiteGenerator | None) -> Conventions:
    if generator is None:
        return Conventions()
    usual = _BY_GENERATOR.get(generator.name, Conventions())
    rules = generator.addresses
    if rules is None or not generator.is_configured:
        return usual
    link_hook = rules.link_hook if usual.link_hook == "unknown" else usual.link_hook
    return replace(usual, link_hook=link_hook, knows_addresses=True, unseen=rules.unseen)

"""Lists the generators, and gives the rules that an import recorded for a site."""

from copydesk.content.site_generator import SiteGenerator
from copydesk.files.generators import astro, docusaurus, eleventy, hugo, jekyll, mkdocs, vitepress, zola
from copydesk.files.generators.base import Generator

# The first that knows a folder's configuration has it. Zola comes before Hugo, whose file name it shares.
GENERATORS: tuple[type[Generator], ...] = (
    astro.Astro,
    docusaurus.Docusaurus,
    eleventy.Eleventy,
    vitepress.VitePress,
    mkdocs.MkDocs,
    jekyll.Jekyll,
    zola.Zola,
    hugo.Hugo,
)

_BY_NAME = {kind.name: kind for kind in GENERATORS}


def generator_named(name: str) -> type[Generator]:
    return _BY_NAME.get(name, Generator)


def recorded_rules(record: SiteGenerator) -> Generator:
    """They work without the site's files."""
    settings = record.addresses.settings if record.addresses else {}
    return generator_named(record.name)(settings=settings, is_configured=record.is_configured)

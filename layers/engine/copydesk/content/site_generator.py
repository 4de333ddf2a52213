"""Names the program that builds a site, and guesses it from the files where no configuration tells."""

from collections.abc import Collection, Iterable, Sequence
from typing import Literal, Self, TypeAlias

from pydantic import Field

from copydesk.content.document import Ref
from copydesk.content.page import Page
from copydesk.content.schedule import FILE_NAME, DateRules
from copydesk.wire import JsonObject, Record

UNKNOWN_GENERATOR = "unknown"

# Whether a link that is written as an address may find a page by its file, as Hugo's render hook lets it.
LinkHook: TypeAlias = Literal["on", "off", "unknown"]

# Hugo's own order. Without a date of its own a page takes `lastmod`, and that too can hold it back.
HUGO_DATES = DateRules(
    starts=("publishdate", "pubdate", "published", "date", "lastmod", "modified"),
    ends=("expirydate", "unpublishdate"),
    cascades=True,
)
JEKYLL_DATES = DateRules(starts=("date", FILE_NAME))
# These keys say what they are for. A plain `date` may be that of an event.
UNKNOWN_DATES = DateRules(starts=("publishdate",), ends=HUGO_DATES.ends)

_ZOLA_KEYS = frozenset({"extra", "taxonomies", "sort_by", "paginate_by", "page_template"})
_TELLING_KEYS = {
    "docusaurus": {"sidebar_position", "sidebar_label", "sidebar_class_name", "custom_edit_url"},
    "astro": {"pubDate", "pubDatetime", "heroImage"},
    "eleventy": {"eleventyNavigation", "eleventyExcludeFromCollections", "templateEngineOverride"},
    "hugo": {"expiryDate", "cascade", "headless", "linkTitle"},
}


class AddressRules(Record):
    """What an import learnt of a site's configuration and files, as far as addresses and links need it."""

    # The part of the configuration that addresses depend on, in the shape that its generator's class reads.
    settings: JsonObject = Field(default_factory=dict)
    # The way from the project to the imported folder.
    folder: str = ""
    # The locale whose addresses have no prefix.
    main_locale: str = "en"
    # A few imported files, with their documents. They show where a new file would go.
    examples: tuple[tuple[Ref, str], ...] = ()
    # Whether a folder's own page is named `_index`.
    has_sections: bool = False
    # The `path` that the import gave each collection. Any other is an admin's.
    patterns: dict[str, str | bool | None] = Field(default_factory=dict)
    # The addresses under which the site has pages that are not among its Markdown files.
    unseen: tuple[str, ...] = ()
    link_hook: LinkHook = "unknown"


class SiteGenerator(Record):
    """The generator of an imported site."""

    # hugo, jekyll, zola, astro, docusaurus, eleventy, vitepress, mkdocs or unknown.
    name: str
    # Whether its configuration was found. If not, the name is a guess and the rules are its defaults.
    is_configured: bool = False
    dates: DateRules = DateRules()
    # None in a store whose only imports were by release 0.1. Its pages keep the addresses that those gave.
    addresses: AddressRules | None = None

    @classmethod
    def guessed_from(cls, imported: Sequence[Page], keys: Collection[str]) -> Self:
        """For a store whose import recorded no generator. `keys` are the names of the pages' fields."""
        name = guess_generator([page.file or "" for page in imported], keys)
        if name == "jekyll":
            dated = {page.ref.collection for page in imported if is_in_jekyll_collection(page.file or "")}
            return cls(name=name, dates=JEKYLL_DATES.model_copy(update={"collections": tuple(sorted(dated))}))
        defaults = {"hugo": HUGO_DATES, UNKNOWN_GENERATOR: UNKNOWN_DATES}
        return cls(name=name, dates=defaults.get(name, DateRules()))

    def after(self, earlier: "SiteGenerator") -> "SiteGenerator":
        """What to record when a later import finds this. That import may have seen only part of the site."""
        if not self.is_configured and (earlier.is_configured or self.name == UNKNOWN_GENERATOR):
            return earlier.model_copy(update={"addresses": self._addresses_after(earlier)})
        if self.dates.collections is None or earlier.dates.collections is None:
            return self
        collections = tuple(sorted({*self.dates.collections, *earlier.dates.collections}))
        return self.model_copy(update={"dates": self.dates.model_copy(update={"collections": collections})})

    def _addresses_after(self, earlier: "SiteGenerator") -> AddressRules | None:
        """The rules that were found before, with the files as they are now."""
        if earlier.name == UNKNOWN_GENERATOR or earlier.addresses is None or self.addresses is None:
            return self.addresses
        of_the_files = {
            name: getattr(self.addresses, name) for name in ("examples", "has_sections", "patterns")
        }
        return earlier.addresses.model_copy(update=of_the_files)


def guess_generator(files: Iterable[str], keys: Collection[str], *, has_toml: bool = False) -> str:
    """The name of the generator that these paths and this front matter suggest."""
    paths = [f"/{file}" for file in files]
    if any("/_posts/" in path for path in paths):
        return "jekyll"
    if has_toml or any("/_index." in path for path in paths):
        return "hugo" if _ZOLA_KEYS.isdisjoint(keys) else "zola"
    for name, telling in _TELLING_KEYS.items():
        if not telling.isdisjoint(keys):
            return name
    if any("/src/content/" in path for path in paths):
        return "astro"
    return UNKNOWN_GENERATOR


def is_in_jekyll_collection(file: str) -> bool:
    """By custom `_pages` is no collection, but a folder of plain pages, whose dates Jekyll ignores."""
    folder, slash, _ = file.partition("/")
    return bool(slash) and folder.startswith("_") and folder != "_pages"

"""Names the program that builds a site, and guesses it from the files where no configuration tells."""

from collections.abc import Collection, Iterable, Sequence
from typing import Self

from copydesk.content.page import Page
from copydesk.content.schedule import FILE_NAME, DateRules
from copydesk.wire import Record

UNKNOWN_GENERATOR = "unknown"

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


class SiteGenerator(Record):
    """The generator of an imported site."""

    # hugo, jekyll, zola, astro, docusaurus, eleventy or unknown.
    name: str
    # Whether its configuration was found. If not, the name is a guess and the rules are its defaults.
    is_configured: bool = False
    dates: DateRules = DateRules()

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
            return earlier
        if self.dates.collections is None or earlier.dates.collections is None:
            return self
        collections = tuple(sorted({*self.dates.collections, *earlier.dates.collections}))
        return self.model_copy(update={"dates": self.dates.model_copy(update={"collections": collections})})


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

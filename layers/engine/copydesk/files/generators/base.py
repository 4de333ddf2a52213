"""What every generator must answer, with the answers for a site whose generator is unknown."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import count
from typing import ClassVar, Self

from copydesk.content.dates import DATED_NAME, date_in_name, iso_date
from copydesk.content.schedule import ROOT_COLLECTION, DateRules
from copydesk.content.site_generator import UNKNOWN_DATES, UNKNOWN_GENERATOR
from copydesk.files.generators.project import Project
from copydesk.files.generators.spelling import as_slug, path_slug
from copydesk.files.path_parts import INDEX_NAMES, PathParts
from copydesk.wire import JsonObject

NO_PAGE = ""

_MAX_URL_CHARS = 2000
# Not another site's address, and not a rule with tokens.
_OWN_PATH = re.compile(r"(?!//|www\.)[^:{]+")


@dataclass(frozen=True)
class PageInput:
    """A file as its generator sees it."""

    # From the generator's content folder, with no locale or extension.
    path: tuple[str, ...]
    fields: JsonObject
    locale: str
    collection: str

    @property
    def names(self) -> tuple[str, ...]:
        """The names of its page. An index file stands for its folder."""
        return self.path[:-1] if self.path[-1].lower() in INDEX_NAMES else self.path

    @property
    def section(self) -> str:
        """The top folder, or empty for a file that is in none."""
        return self.path[0] if len(self.path) > 1 else ""

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        return str(value).strip() if type(value) in (str, int, float) else ""

    def day(self) -> date | None:
        """Its `date`, or else the one that its name starts with."""
        stated = iso_date(self.text("date"))
        if stated is None and DATED_NAME.fullmatch(self.path[-1]):
            stated = date_in_name(self.path[-1])
        return date.fromisoformat(stated[:10]) if stated else None


@dataclass
class Generator:
    """The rules of a program that builds a site. Without a project it follows that program's defaults."""

    project: Project | None = None
    settings: JsonObject = field(default_factory=dict)
    # The text of a configuration that is a program.
    script: str = ""
    # Every page of the import, for rules that look at a page's sections.
    pages: Sequence[PageInput] = ()

    name: ClassVar[str] = UNKNOWN_GENERATOR
    # A project that has this folder builds no page from the files beside it, such as its README.
    content_folder: ClassVar[str] = ""
    slug_keys: ClassVar[tuple[str, ...]] = ("slug",)

    @classmethod
    def configured_in(cls, project: Project) -> Self | None:
        """The generator with this project's configuration, or None if the project is not one of its own."""
        return None

    def path(self, page: PageInput) -> str:
        """The page's address within its locale, or NO_PAGE. Doubled slashes do no harm."""
        names = list(page.names[1:] if page.section == ROOT_COLLECTION else page.names)
        slug = page.text("slug")
        if slug.strip(".") and ".." not in slug:
            kept = names[:1] if "/" in slug else names[:-1]
            names = [*kept, slug]
        return "/".join(names) + "/"

    def url(self, page: PageInput, prefix: str) -> str:
        """The page's whole address, or NO_PAGE. `prefix` is the usual one for its locale."""
        stated = self.stated_url(page)
        if stated:
            return stated
        path = unicodedata.normalize("NFC", self.path(page)[:_MAX_URL_CHARS])
        if path == NO_PAGE:
            return NO_PAGE
        url = re.sub("/+", "/", f"{prefix}/{path}")
        return url.replace("?", "%3F").replace("#", "%23")

    def stated_url(self, page: PageInput) -> str | None:
        """The address that the page's own front matter gives it."""
        for key in ("permalink", "url"):
            stated = page.text(key)
            if _OWN_PATH.fullmatch(stated):
                return "/" + stated.removeprefix("/").removesuffix("index.html")
        return None

    def date_rules(self) -> DateRules:
        """Which dates keep a page off the site. Most generators build a page whatever its dates."""
        return UNKNOWN_DATES if self.name == UNKNOWN_GENERATOR else DateRules()

    def language(self) -> str | None:
        """The language of the files whose paths name none, if the configuration says."""
        return None

    def is_in_draft_section(self, page: PageInput) -> bool:
        return False

    def is_outside_content(self, file: str) -> bool:
        """`file` is a path from the imported folder."""
        if self.project is None or self.project.way_in or "/" in file:
            return False
        return self.project.has_folder(self.content_folder)

    def slugs(self, parts: PathParts, page: PageInput) -> Iterator[str]:
        """The slug that a file wants, and then without end those that it can have instead."""
        wanted = self._stated_slug(parts, page) or as_slug(self.slug_names(parts))
        yield wanted
        yield as_slug(parts.page_names)
        for number in count(2):
            yield f"{wanted}-{number}"

    def slug_names(self, parts: PathParts) -> list[str]:
        """The names that a file's slug is made of, if it states none."""
        names = list(parts.page_names)
        dated = DATED_NAME.fullmatch(names[-1]) if names else None
        if dated:
            names[-1] = dated["rest"]
        return names

    def indexes_above(self, page: PageInput, name: str) -> list[PageInput]:
        """The files of that name in the page's own folder and in those above, outermost first."""
        indexes = []
        for depth in range(len(page.path)):
            index = self._by_path.get(((*page.path[:depth], name), page.locale))
            if index:
                indexes.append(index)
        return indexes

    @cached_property
    def _by_path(self) -> dict[tuple[tuple[str, ...], str], PageInput]:
        return {(page.path, page.locale): page for page in self.pages}

    def _stated_slug(self, parts: PathParts, page: PageInput) -> str | None:
        """A slug with a slash stands for the whole path in its collection, any other for the last name."""
        stated = [text for text in map(page.text, self.slug_keys) if text]
        if not stated:
            return None
        text = stated[0]
        if "/" in text:
            return path_slug(text)
        names = self.slug_names(parts)
        if names and text.strip("."):
            return as_slug([*names[:-1], text])
        return None

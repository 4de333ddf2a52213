"""What every generator must answer, with the answers for a site whose generator is unknown."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from itertools import count
from typing import ClassVar, Self

from copydesk.content.dates import DATED_NAME, date_in_name, iso_date
from copydesk.content.schedule import ROOT_COLLECTION, DateRules
from copydesk.content.site_generator import UNKNOWN_DATES, UNKNOWN_GENERATOR, LinkHook
from copydesk.files.generators.project import Project
from copydesk.files.generators.spelling import as_slug, path_slug
from copydesk.files.locales import LocaleMark
from copydesk.files.path_parts import INDEX_NAMES, PathParts, without_wrapper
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
    # From the project, as it is spelled there.
    file: str
    # Its locale, as the file's path spells it, if it does.
    mark: str | None = None
    # The title in its fields, or else its first heading.
    title: str = ""

    @property
    def names(self) -> tuple[str, ...]:
        """The names of its page. An index file stands for its folder."""
        return self.path[:-1] if self.path[-1].lower() in INDEX_NAMES else self.path

    @property
    def section(self) -> str:
        """The top folder, or empty for a file that is in none."""
        return self.path[0] if len(self.path) > 1 else ""

    def at(self, path: Sequence[str]) -> "PageInput":
        """The same page, as if it had this path."""
        extension = posixpath.splitext(self.file)[1]
        return replace(self, path=tuple(path), file="/".join(path) + extension)

    def below(self, folder: str) -> "PageInput | None":
        """The page as seen from a folder of the project, or None if it is not in there."""
        prefix = f"{folder}/" if folder else ""
        if not self.file.startswith(prefix):
            return None
        file = self.file.removeprefix(prefix)
        *folders, name = posixpath.splitext(file)[0].split("/")
        if name.endswith(f".{self.mark}"):
            name = posixpath.splitext(name)[0]
        elif self.mark in folders:
            folders.remove(self.mark)
        return replace(self, path=(*folders, name), file=file)

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        return str(value).strip() if type(value) in (str, int, float) else ""

    def day(self) -> date | None:
        """Its `date`, or else the one that its name starts with."""
        value = self.fields.get("date")
        stated = iso_date(str(value.get("created")) if isinstance(value, dict) else self.text("date"))
        if stated is None and DATED_NAME.fullmatch(self.path[-1]):
            stated = date_in_name(self.path[-1])
        return date.fromisoformat(stated[:10]) if stated else None


@dataclass
class Generator:
    """The rules of a program that builds a site. Without a configuration it follows that program's defaults.

    Only an import has the `project` and the `pages`. So `path` and `url` go by `settings` alone, and by no
    more of them than `address_settings` gives for the record.
    """

    settings: JsonObject = field(default_factory=dict)
    is_configured: bool = False
    project: Project | None = None
    # The site's files, for rules that look at a page's sections.
    pages: Sequence[PageInput] = ()

    name: ClassVar[str] = UNKNOWN_GENERATOR
    # A project that has this folder builds no page from the files beside it, such as its README.
    content_folder: ClassVar[str] = ""
    slug_keys: ClassVar[tuple[str, ...]] = ("slug",)
    # The keys with which a page states its whole address.
    url_keys: ClassVar[tuple[str, ...]] = ()
    # The settings that addresses depend on. The others are not stored, and may be secret.
    recorded_keys: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def configured_in(cls, project: Project) -> Self | None:
        """The generator with this project's configuration, or None if the project is not one of its own."""
        return None

    @classmethod
    def of_project(cls, project: Project, settings: JsonObject) -> Self:
        return cls(settings, is_configured=True, project=project)

    def address_settings(self) -> JsonObject:
        """All that `path` and `url` need to know of the project and its files."""
        settings = {key: self.settings[key] for key in self.recorded_keys if key in self.settings}
        if self.project and self.project.has_folder(self.content_folder):
            settings["hasContentFolder"] = True
        return settings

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
        if self.is_outside_content(page):
            return NO_PAGE
        stated = self.stated_url(page)
        if stated:
            return stated
        path = unicodedata.normalize("NFC", self.path(page)[:_MAX_URL_CHARS])
        if path == NO_PAGE:
            return NO_PAGE
        url = re.sub("/+", "/", f"{prefix}/{path}")
        return url.replace("?", "%3F").replace("#", "%23")

    def stated_url(self, page: PageInput) -> str | None:
        """The address that the page's own front matter gives it. A guessed generator takes any usual key."""
        for key in self.url_keys if self.is_configured else ("permalink", "url"):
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

    def is_outside_content(self, page: PageInput) -> bool:
        return "hasContentFolder" in self.settings and not page.file.startswith(f"{self.content_folder}/")

    def unseen_folders(self) -> list[str]:
        """The addresses under which the site has pages that are not among its Markdown files."""
        return []

    def link_hook(self) -> LinkHook:
        """Whether a link that is written as an address may find a page by its file."""
        return "unknown"

    def locale_mark(self, locale: str, way_in: Sequence[str]) -> LocaleMark:
        """How a path names this locale, on a site that has no translation to go by."""
        return LocaleMark("suffix", locale)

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


def locale_folder_in(folder: str, locale: str, way_in: Sequence[str]) -> LocaleMark:
    """For a generator that keeps each locale in a folder of its own, inside this folder of the project."""
    imported = "".join(f"{name}/" for name in way_in)
    holder = f"{folder}/" if folder else ""
    is_at_the_top = without_wrapper(imported) == without_wrapper(holder)
    return LocaleMark("outer" if is_at_the_top else "inner", locale)

"""Hugo, whose sections are folders with an `_index` file."""

import posixpath
import re
from typing import Self

import regex

from copydesk.content.page import cascaded_values
from copydesk.content.schedule import DateRules
from copydesk.files.generators.base import NO_PAGE, Generator, PageInput
from copydesk.files.generators.project import Project, table
from copydesk.files.generators.spelling import date_tokens, filled
from copydesk.files.keys import draft_switches
from copydesk.wire import Json, JsonObject

_ENDINGS = ("toml", "yaml", "yml", "json")
_WHOLE_CONFIGURATIONS = ("config", "hugo")
# In config/_default, any other file holds the table of its name. These are the tables that matter here.
_TABLES = ("languages", "permalinks", "frontmatter", "params")
_UNRENDERED = ("never", "link", False)

# The keys that Hugo looks in for each of a page's dates, unless the `frontmatter` table lists others.
_DEFAULT_DATE_KEYS = {
    "date": ("date", "publishdate", "lastmod"),
    "publishdate": ("publishdate", "date"),
    "expirydate": ("expirydate",),
}
_ALIASES = {
    "publishdate": ("pubdate", "published"),
    "lastmod": ("modified",),
    "expirydate": ("unpublishdate",),
}


class Hugo(Generator):
    name = "hugo"
    content_folder = "content"

    @classmethod
    def configured_in(cls, project: Project) -> Self | None:
        files = _configuration_files(project) if project.leads_into("content") else []
        if not files:
            return None
        settings: JsonObject = {}
        for file in files:
            stem = posixpath.basename(file).partition(".")[0]
            values = _with_lower_keys(project.settings(file))
            settings |= values if stem in _WHOLE_CONFIGURATIONS else {stem: values}
        return cls(project, settings)

    def url(self, page: PageInput, prefix: str) -> str:
        if self.settings.get("defaultcontentlanguageinsubdir"):
            prefix = f"/{page.locale}"
        prefix = prefix.lower()
        url = super().url(page, prefix)
        stated = page.text("url")
        if not (stated and self.stated_url(page)):
            return url
        if not stated.startswith("/"):
            url = prefix + url
        names_a_file = "." in posixpath.basename(url)
        return url if names_a_file else url.rstrip("/") + "/"

    def path(self, page: PageInput) -> str:
        if self._is_bundled_resource(page) or _is_unbuilt(page):
            return NO_PAGE
        if not page.names:
            return "/"
        slug = "" if _is_section(page) else page.text("slug")
        path = self._by_permalinks(page, slug) or "/".join([*page.names[:-1], slug or page.names[-1]])
        path = regex.sub(r"[^\w\s./#+~@-]", "", path)
        path = re.sub(r"-?\s+-?", "-", path).rstrip("/")
        if not self.settings.get("disablepathtolower"):
            path = path.lower()
        if self.settings.get("uglyurls") is True and not _is_section(page):
            return f"{path}.html"
        return f"{path}/"

    def date_rules(self) -> DateRules:
        return DateRules(
            starts=() if self._is_on("buildfuture") else self._date_keys("publishdate"),
            ends=() if self._is_on("buildexpired") else self._date_keys("expirydate"),
            time_zone=self.project.time_zone(self.settings.get("timezone")) if self.project else "UTC",
            cascades=True,
        )

    def language(self) -> str | None:
        return self.settings.get("defaultcontentlanguage")

    def is_in_draft_section(self, page: PageInput) -> bool:
        """The nearest `draft` decides: the page's own, or else one that a section above cascades."""
        cascades = [cascaded_values(section.fields) for section in self.indexes_above(page, "_index")]
        for values in [page.fields, *reversed(cascades)]:
            if "draft" in values:
                return bool(draft_switches(values))
        return False

    def _is_on(self, setting: str) -> bool:
        return str(self.settings.get(setting)).lower() in ("true", "1")

    def _date_keys(self, date: str) -> tuple[str, ...]:
        """The front matter keys that give a page this date, in the order that Hugo tries them."""
        stated = table(self.settings, "frontmatter").get(date, ":default")
        keys: list[str] = []
        for entry in stated if isinstance(stated, list) else [stated]:
            names = _DEFAULT_DATE_KEYS[date] if entry == ":default" else [str(entry).lower()]
            for name in names:
                keys += [name, *_ALIASES.get(name, ())]
                if name == "date" and date != "date":  # by then Hugo has filled in a missing `date`
                    keys += self._date_keys("date")
        return tuple(dict.fromkeys(keys))

    def _is_bundled_resource(self, page: PageInput) -> bool:
        """Beside an `index` file, other Markdown belongs to that page."""
        bundles = [index for index in self.indexes_above(page, "index") if index.names and index is not page]
        return self.project is not None and bool(bundles)

    def _by_permalinks(self, page: PageInput, slug: str) -> str | None:
        is_in_section = _is_section(page) or len(page.names) > 1
        section = page.path[0].lower() if is_in_section else "/"
        of_its_language = table(self.settings, "languages", page.locale.lower(), "permalinks")
        permalinks = of_its_language or table(self.settings, "permalinks")
        rules = table(permalinks, "section") if _is_section(page) else permalinks | table(permalinks, "page")
        if section not in rules:
            return None
        return filled(rules[section], self._tokens(page, slug))

    def _tokens(self, page: PageInput, slug: str) -> dict[str, str]:
        name = page.names[-1]
        title = page.text("title")
        folders = page.path if _is_section(page) else page.names[:-1]
        top = folders[:1]
        with_an_index = [index.names for index in self.indexes_above(page, "_index") if index.names]
        sections = with_an_index[-1] if with_an_index else top
        return {
            **date_tokens(page.day(), monthname="%B", weekdayname="%A"),
            "filename": name,
            "contentbasename": name,
            "slugorfilename": slug or name,
            "slugorcontentbasename": slug or name,
            "title": title,
            "slug": slug or title,
            "section": "".join(top),
            "sections": "/".join(sections),
            "sections[1:]": "/".join(sections[1:]),
            "sections[last]": "".join(sections[-1:]),
        }


def _configuration_files(project: Project) -> list[str]:
    """The later one wins."""
    stems = [f"config/_default/{name}" for name in (*_WHOLE_CONFIGURATIONS, *_TABLES)]
    if project.has_folder("content"):  # any program may have a file named config
        stems.append("config")
    stems.append("hugo")
    return project.existing(f"{stem}.{ending}" for stem in stems for ending in _ENDINGS)


def _with_lower_keys(value: Json) -> Json:
    """Hugo ignores the case of a key."""
    if not isinstance(value, dict):
        return value
    return {key.lower(): _with_lower_keys(child) for key, child in value.items()}


def _is_section(page: PageInput) -> bool:
    return page.path[-1] == "_index"


def _is_unbuilt(page: PageInput) -> bool:
    if page.fields.get("headless") is True:
        return True
    return any(table(page.fields, key).get("render") in _UNRENDERED for key in ("build", "_build"))

"""Docusaurus, with its plugins for docs, a blog and plain pages."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import Self

from copydesk.files.generators.base import NO_PAGE, Generator, PageInput
from copydesk.files.generators.project import Project, table, texts_in
from copydesk.files.generators.script import Script
from copydesk.files.generators.spelling import matches_any, plain_folder
from copydesk.files.locales import LocaleMark
from copydesk.files.path_parts import PathParts
from copydesk.wire import Json, JsonObject

_NUMBER_PREFIX = re.compile(
    r"""
    ^(?!\d+[-_.]\d)     # not a version or a date
    \d+\s*[-_.]+\s*
    (?=[^-_.\s])        # a name follows
    """,
    re.VERBOSE,
)
_BLOG_DATE = re.compile(
    r"""
    (?P<before>.*)
    (?P<year>\d{4}) [-/] (?P<month>\d\d?) [-/] (?P<day>\d\d?) [-/]?
    (?P<after>.*)
    """,
    re.VERBOSE,
)
_BLOG_PATH = r"\g<year>/\g<month>/\g<day>/\g<before>\g<after>"
_PLUGIN = re.compile(r"(?:@docusaurus/)?(?:plugin-)?content-(?P<kind>docs|blog|pages)")
_PRESET = re.compile(r"(?:@docusaurus/)?(?:preset-)?classic")
# For each plugin, its folder and its route unless its options name others.
_DEFAULTS = {"docs": ("docs", "docs"), "blog": ("blog", "blog"), "pages": ("src/pages", "/")}
_PARTIALS = ("**/_*", "**/_*/**", "**/__tests__/**")


class Docusaurus(Generator):
    """Its settings list `sources`: each folder that a plugin builds, and the route that it is served at."""

    name = "docusaurus"
    slug_keys = ("slug", "id")
    recorded_keys = ("sources", "trailingSlash")

    @classmethod
    def configured_in(cls, project: Project) -> Self | None:
        script = project.script("docusaurus.config")
        if script is None:
            return None
        sources: list[JsonObject] = []
        for kind, options in _plugins(script):
            sources += _sources(project, kind, options)
        settings = {
            "sources": sources,
            "trailingSlash": script.option("trailingSlash"),
            "defaultLocale": script.text_option("defaultLocale"),
        }
        return cls.of_project(project, settings)

    def url(self, page: PageInput, prefix: str) -> str:
        url = super().url(page, prefix)
        has_slash = self.settings.get("trailingSlash")
        if has_slash is None or url in (NO_PAGE, "/", f"{prefix}/"):
            return url
        return url.rstrip("/") + ("/" if has_slash else "")

    def path(self, page: PageInput) -> str:
        for source in self.settings["sources"] if self.is_configured else [_likely_source(page)]:
            inside = self._inside(page, source)
            if inside and not matches_any(inside.file, source["exclude"]):
                return f"{source['route']}/{_path_in_plugin(source['kind'], inside)}"
        return NO_PAGE

    def slug_names(self, parts: PathParts) -> list[str]:
        names = super().slug_names(parts)
        if parts.names[-1].lower() == "readme":
            names = names[:-1]
        return [_NUMBER_PREFIX.sub("", name) for name in names]

    def language(self) -> str | None:
        return self.settings.get("defaultLocale")

    def locale_mark(self, locale: str, way_in: Sequence[str]) -> LocaleMark:
        """From a plugin's own folder, `i18n` is out of reach."""
        return LocaleMark("suffix" if way_in else "plugin", locale)

    def _inside(self, page: PageInput, source: JsonObject) -> PageInput | None:
        if not self.is_configured:
            return page.at(page.path[source["depth"] :])
        return page.below(f"i18n/{page.mark}/{source['translations']}") or page.below(source["folder"])


def _plugins(script: Script) -> Iterator[tuple[str, JsonObject]]:
    """The kind and the options of each plugin that builds Markdown, whether a preset brings it or not."""
    preset: JsonObject = {}
    for entry in script.arrays:
        match entry:
            case [str(name), dict(options)] if _PRESET.fullmatch(name):
                preset = options
            case [str(name), dict(options)] if plugin := _PLUGIN.fullmatch(name):
                yield plugin["kind"], options
    for kind in _DEFAULTS:
        stated = preset.get(kind) if preset else script.option(kind)
        if stated is not False:
            yield kind, table(stated)


def _sources(project: Project, kind: str, options: JsonObject) -> Iterator[JsonObject]:
    folder, route = _DEFAULTS[kind]
    folder = plain_folder(options.get("path"), default=folder)
    route = plain_folder(options.get("routeBasePath"), default=route)
    plugin_id = options.get("id") if options.get("id") != "default" else None
    translations = f"docusaurus-plugin-content-{kind}" + (f"-{plugin_id}" if plugin_id else "")
    source = {"kind": kind, "exclude": texts_in(options.get("exclude")) or list(_PARTIALS)}
    if kind != "docs":
        yield source | {"folder": folder, "route": route, "translations": translations}
        return
    prefix = f"{plugin_id}_" if plugin_id else ""
    for version, part in _version_paths(project.data(f"{prefix}versions.json"), options).items():
        name = version if version == "current" else f"version-{version}"
        yield source | {
            "folder": folder if version == "current" else f"{prefix}versioned_docs/{name}",
            "route": f"{route}/{part}",
            "translations": f"{translations}/{name}",
        }


def _version_paths(released: Json, options: JsonObject) -> dict[str, str]:
    """What each version that is built adds to the route. The last adds nothing, and the unreleased `next`."""
    versions = [] if options.get("disableVersioning") else texts_in(released)
    if options.get("includeCurrentVersion") is not False:
        versions.append("current")
    included = texts_in(options.get("onlyIncludeVersions")) or versions
    versions = [version for version in versions if version in included]
    paths = {}
    for version in versions:
        if version == (options.get("lastVersion") or versions[0]):
            usual = ""
        else:
            usual = "next" if version == "current" else version
        paths[version] = plain_folder(table(options, "versions", version).get("path"), default=usual)
    return paths


def _likely_source(page: PageInput) -> JsonObject:
    """With no configuration at hand, each top folder is taken for a plugin that is served under its name."""
    kind = page.section if page.section in _DEFAULTS else "docs"
    source = {"kind": kind, "exclude": _PARTIALS}
    if page.section == "versioned_docs" and len(page.path) > 2:
        return source | {"depth": 2, "route": f"docs/{page.path[1].removeprefix('version-')}"}
    return source | {"depth": 1 if page.section else 0, "route": "" if kind == "pages" else page.section}


def _path_in_plugin(kind: str, page: PageInput) -> str:
    slug = page.text("slug")
    name = "/".join(page.names)
    if kind == "docs":
        return _doc_path(page.path, slug, page.text("id"))
    dated = _BLOG_DATE.fullmatch(name) if kind == "blog" else None
    if dated:
        name = dated.expand(_BLOG_PATH)
    return slug or name


def _doc_path(names: tuple[str, ...], slug: str, doc_id: str) -> str:
    """A file named index, README or like its folder is that folder's page."""
    *folders, name = [_NUMBER_PREFIX.sub("", name) for name in names]
    folder_name = names[-2].lower() if len(names) > 1 else None
    if not slug and names[-1].lower() in ("index", "readme", folder_name):
        return "/".join([*folders, ""])
    return posixpath.normpath(posixpath.join("/", *folders, slug or doc_id or name))

"""MkDocs, with the plugins that move pages: `i18n`, and the Material theme's `blog`."""

import posixpath
import re
from collections.abc import Sequence
from typing import Self

from copydesk.files.generators.base import NO_PAGE, Generator, PageInput, locale_folder_in
from copydesk.files.generators.project import Project, table, texts_in
from copydesk.files.generators.spelling import is_ignored, plain_folder
from copydesk.files.locales import LocaleMark
from copydesk.wire import Json, JsonObject

_ALWAYS_EXCLUDED = (".*", "/templates/")
_PLUGINS_THAT_ADD_PAGES = frozenset({"gen-files", "monorepo", "multirepo", "api-autonav", "mkapi", "simple"})
_POST_TOKEN = re.compile(r"\{(?P<name>date|slug|file|categories)\}")


class MkDocs(Generator):
    name = "mkdocs"
    slug_keys = ()
    recorded_keys = ("folder", "directories", "excluded", "translations", "blogs")

    @classmethod
    def configured_in(cls, project: Project) -> Self | None:
        files = project.existing(["mkdocs.yml", "mkdocs.yaml"])
        if not files:
            return None
        stated = project.settings(files[0])
        folder = plain_folder(stated.get("docs_dir"), default="docs")
        if not project.leads_into(folder):
            return None
        plugins = _plugins(stated.get("plugins"))
        i18n = dict(plugins).get("i18n")
        excluded = f"{stated.get('exclude_docs') or ''}\n{stated.get('draft_docs') or ''}"
        settings = {
            "folder": folder,
            "directories": stated.get("use_directory_urls") is not False,
            "excluded": [*_ALWAYS_EXCLUDED, *excluded.splitlines()],
            "translations": None if i18n is None else str(i18n.get("docs_structure", "suffix")),
            "blogs": [_blog(options) for name, options in plugins if name == "blog"],
            "plugins": dict(plugins),
        }
        return cls.of_project(project, settings)

    def address_settings(self) -> JsonObject:
        """A README is its folder's page, unless the folder has an index too."""
        files = {page.file for page in self.pages}
        readmes = [file for file in sorted(files) if posixpath.basename(file) == "README.md"]
        hidden = [file for file in readmes if file.removesuffix("README.md") + "index.md" in files]
        return super().address_settings() | {"hidden": hidden}

    def url(self, page: PageInput, prefix: str) -> str:
        """Without the plugin, a locale is only a part of a file's path."""
        return super().url(page, prefix if self.settings.get("translations") else "")

    def path(self, page: PageInput) -> str:
        inside = page.below(self._folder)
        if inside is None or page.file.endswith(".mdx") or page.file in self.settings["hidden"]:
            return NO_PAGE
        if is_ignored(inside.file, self.settings["excluded"]):
            return NO_PAGE
        path = posixpath.splitext(inside.file)[0]
        if self.settings["translations"]:
            path = "/".join(inside.path)
        folder, name = posixpath.split(self._as_post(inside, path) or path)
        if name in ("index", "README"):
            return f"{folder}/"
        return f"{folder}/{name}" + ("/" if self.settings["directories"] else ".html")

    def unseen_folders(self) -> list[str]:
        plugins = self.settings["plugins"]
        if not _PLUGINS_THAT_ADD_PAGES.isdisjoint(plugins):
            return ["/"]
        moved = table(plugins, "redirects", "redirect_maps")
        return ["/" + posixpath.splitext(file)[0].removesuffix("/index") for file in moved]

    def language(self) -> str | None:
        languages = table(self.settings, "plugins", "i18n").get("languages")
        for language in map(table, languages if isinstance(languages, list) else ()):
            if language.get("default"):
                return language.get("locale")
        return None

    def locale_mark(self, locale: str, way_in: Sequence[str]) -> LocaleMark:
        if self.settings["translations"] == "suffix":
            return LocaleMark("suffix", locale)
        return locale_folder_in(self._folder, locale, way_in)

    @property
    def _folder(self) -> str:
        return str(self.settings["folder"])

    def _as_post(self, page: PageInput, path: str) -> str | None:
        day = page.day()
        for blog in self.settings["blogs"]:
            if day is None or not path.startswith(f"{blog['posts']}/"):
                continue
            date = blog["date"].replace("yyyy", f"{day:%Y}").replace("MM", f"{day:%m}")
            categories = texts_in(page.fields.get("categories"))
            tokens = {
                "date": date.replace("dd", f"{day:%d}"),
                "slug": page.text("slug") or _post_slug(page.title),
                "file": page.path[-1],
                "categories": _post_slug(categories[0]) if categories else "",
            }
            return f"{blog['folder']}/{_with_tokens(blog['format'], tokens)}"
        return None


def _plugins(stated: Json) -> list[tuple[str, JsonObject]]:
    """The name and the options of each. They may be a table, or a list of names and tables."""
    plugins = []
    for entry in stated if isinstance(stated, list) else [stated]:
        entries = {entry: {}} if isinstance(entry, str) else table(entry)
        plugins += [(name.removeprefix("material/"), table(options)) for name, options in entries.items()]
    return plugins


def _blog(options: JsonObject) -> JsonObject:
    folder = plain_folder(options.get("blog_dir"), default="blog")
    posts = str(options.get("post_dir", "{blog}/posts"))
    return {
        "folder": folder,
        "posts": plain_folder(posts.replace("{blog}", folder)),
        "format": str(options.get("post_url_format", "{date}/{slug}")),
        "date": str(options.get("post_url_date_format", "yyyy/MM/dd")),
    }


def _with_tokens(rule: str, tokens: dict[str, str]) -> str:
    return _POST_TOKEN.sub(lambda token: tokens[token["name"]], rule)


def _post_slug(title: str) -> str:
    return re.sub(r"[^\w -]", "", title.strip().lower()).replace(" ", "-")

"""Jekyll, whose collections are folders that start with an underscore."""

from fnmatch import fnmatchcase
from typing import Self

from copydesk.content.dates import DATED_NAME
from copydesk.content.schedule import DateRules
from copydesk.content.site_generator import JEKYLL_DATES, is_in_jekyll_collection
from copydesk.files.generators.base import NO_PAGE, Generator, PageInput
from copydesk.files.generators.project import Project, table
from copydesk.files.generators.spelling import date_tokens, filled, hyphenated
from copydesk.wire import Json

_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
_POST_FOLDERS = ("_posts", "_drafts")
# Without front matter these make no page, even on GitHub Pages.
_ABOUT_THE_PROJECT = ("readme", "license", "contributing", "code_of_conduct")
_KEPT_IN_A_TITLE = "._~!$&'()+,;=@"


class Jekyll(Generator):
    name = "jekyll"
    url_keys = ("permalink",)
    recorded_keys = ("permalink", "collections", "collections_dir", "defaults")

    @classmethod
    def configured_in(cls, project: Project) -> Self | None:
        """A configuration above a folder that is no collection is another site's."""
        files = project.existing(["_config.yml", "_config.yaml"])
        if not files or (project.way_in and not project.way_in[0].startswith("_")):
            return None
        return cls.of_project(project, project.settings(files[0]))

    def path(self, page: PageInput) -> str:
        if self.is_configured and not page.fields and "/".join(page.path).lower() in _ABOUT_THE_PROJECT:
            return NO_PAGE
        above, folder, inside = _split_at_collection(page)
        kind = "posts" if folder in _POST_FOLDERS else folder[1:] or "pages"
        collection = table(self.settings, "collections", kind)
        if collection and not collection.get("output") and kind != "posts":
            return NO_PAGE
        rules = [page.fields.get("permalink"), self._default_rule(page, kind), collection.get("permalink")]
        if kind == "posts":
            rules.append(self._style)
        tokens = self._tokens(page, above) | {"collection": kind, "path": "/".join(inside)}
        for rule in rules:
            path = filled(rule, tokens)
            if path:
                return path
        names = (kind, *inside) if folder else inside
        is_index = page.names != page.path
        return "/".join(names) + ("/" if is_index else self._ending)

    def date_rules(self) -> DateRules:
        """Jekyll holds back a post or a collection's document that is dated in the future, but not a page."""
        if self.settings.get("future") in (True, "yes", "on"):
            return DateRules()
        dated = {page.collection for page in self.pages if self._is_in_collection(page)}
        return DateRules(
            starts=JEKYLL_DATES.starts,
            time_zone=self.project.time_zone(self.settings.get("timezone")) if self.project else "UTC",
            collections=tuple(sorted(dated)),
        )

    def _is_in_collection(self, page: PageInput) -> bool:
        if page.section == "_pages":
            return "pages" in table(self.settings, "collections")
        if page.section == self.settings.get("collections_dir"):
            return True
        return is_in_jekyll_collection("/".join(page.path))

    @property
    def _style(self) -> str:
        """The rule for a post's address."""
        style = str(self.settings.get("permalink"))
        return style if ":" in style else _STYLES.get(style, _STYLES["date"])

    @property
    def _ending(self) -> str:
        """With no configuration at hand a slash is the better guess, as few sites keep `.html`."""
        if self._style.endswith("/") or not self.is_configured:
            return "/"
        return ".html" if self._style.endswith((":output_ext", ".html")) else ""

    def _default_rule(self, page: PageInput, kind: str) -> Json:
        """The permalink that `defaults` gives the file. The longest path wins, and then the last."""
        defaults = self.settings.get("defaults")
        if not isinstance(defaults, list):
            return None
        file = "/".join(page.path)
        rules_by_length = {}
        for default in defaults:
            scope = table(default, "scope")
            rule = table(default, "values").get("permalink")
            path = str(scope.get("path") or "*").strip("/")
            if rule and scope.get("type", kind) == kind and fnmatchcase(f"{file}/", f"{path}/*"):
                rules_by_length[len(path)] = rule
        return rules_by_length[max(rules_by_length)] if rules_by_length else None

    def _tokens(self, page: PageInput, above: tuple[str, ...]) -> dict[str, str]:
        name = page.path[-1]
        dated = DATED_NAME.fullmatch(name)
        slug = page.text("slug") or (dated["rest"] if dated else name)
        tokens = {
            "title": hyphenated(slug, keep=_KEPT_IN_A_TITLE),
            "slug": hyphenated(slug).lower(),
            "name": hyphenated(name).lower(),
            "basename": name,
            "categories": "/".join(self._categories(page, above)),
            "output_ext": ".html",
        }
        day = page.day()
        if day:
            tokens |= date_tokens(day, short_year="%y", y_day="%j", short_month="%b", long_month="%B")
            tokens |= {"i_month": str(day.month), "i_day": str(day.day)}
        return tokens

    def _categories(self, page: PageInput, above: tuple[str, ...]) -> list[str]:
        """The folders above `_posts`, and then those that the front matter lists."""
        folders = [name for name in above if name != self.settings.get("collections_dir")]
        stated = page.fields.get("categories") or page.fields.get("category") or []
        listed = stated if isinstance(stated, list) else str(stated).split()
        return list(dict.fromkeys(str(name).lower() for name in [*folders, *listed]))


def _split_at_collection(page: PageInput) -> tuple[tuple[str, ...], str, tuple[str, ...]]:
    """The folders above the collection's, that folder, and the names inside. A plain page has only names."""
    for depth, folder in enumerate(page.path[:-1]):
        if folder.startswith("_"):
            return page.path[:depth], folder, page.names[depth + 1 :]
    return (), "", page.names

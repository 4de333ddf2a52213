"""Jekyll, whose collections are folders that start with an underscore."""

import re
from fnmatch import fnmatchcase

from copydesk.files.generators.base import NO_PAGE, Generator, Source, date_tokens, filled, hyphenated, table
from copydesk.files.path_parts import DATED_NAME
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


class Jekyll(Generator):
    def path(self, source: Source) -> str:
        if self.project and not source.fields and "/".join(source.path).lower() in _ABOUT_THE_PROJECT:
            return NO_PAGE
        folders = source.path[:-1]
        home = next((name for name in folders if name.startswith("_")), "_pages")
        kind = "posts" if home in _POST_FOLDERS else home[1:]
        collection = table(self.settings, "collections", kind)
        if collection and not collection.get("output") and kind != "posts":
            return NO_PAGE
        above = folders[: folders.index(home)] if home in folders else ()
        inside = source.names[len(above) + (home in folders) :]
        rules = [source.fields.get("permalink"), self._default(source, kind), collection.get("permalink")]
        tokens = self._tokens(source, above) | {"collection": kind, "path": "/".join(inside)}
        paths = (filled(rule, tokens) for rule in [*rules, self._style if kind == "posts" else None])
        plain = "/".join([kind, *inside] if home in folders else inside)
        return next(filter(None, paths), plain + (self._ending if source.names == source.path else "/"))

    @property
    def _style(self) -> str:
        style = str(self.settings.get("permalink"))
        return style if ":" in style else _STYLES.get(style, _STYLES["date"])

    @property
    def _ending(self) -> str:
        """With no configuration at hand a slash is the better guess, as few sites keep `.html`."""
        if self._style.endswith("/") or not self.project:
            return "/"
        return ".html" if self._style.endswith((":output_ext", ".html")) else ""

    def _default(self, source: Source, kind: str) -> Json:
        """The permalink that `defaults` gives the file. The longest path wins, and then the last."""
        defaults, file, found = self.settings.get("defaults"), "/".join(source.path), {}
        for each in defaults if isinstance(defaults, list) else ():
            scope, rule = table(each, "scope"), table(each, "values").get("permalink")
            path = str(scope.get("path") or "*").strip("/")
            if rule and scope.get("type", kind) == kind and fnmatchcase(f"{file}/", f"{path}/*"):
                found[len(path)] = rule
        return found[max(found)] if found else None

    def _tokens(self, source: Source, above: tuple[str, ...]) -> dict[str, str]:
        day, name = source.day(), source.path[-1]
        dated = DATED_NAME.fullmatch(name)
        slug = source.text("slug") or (dated[4] if dated else name)
        stated = source.fields.get("categories") or source.fields.get("category") or []
        folders = [each for each in above if each != self.settings.get("collections_dir")]
        categories = [*folders, *map(str, stated if isinstance(stated, list) else str(stated).split())]
        return {
            **date_tokens(day, short_year="%y", y_day="%j", short_month="%b", long_month="%B"),
            **({"i_month": str(day.month), "i_day": str(day.day)} if day else {}),
            "title": hyphenated(slug, keep=re.escape("._~!$&'()+,;=@")),
            "slug": hyphenated(slug).lower(),
            "name": hyphenated(name).lower(),
            "basename": name,
            "categories": "/".join(dict.fromkeys(map(str.lower, categories))),
            "output_ext": ".html",
        }

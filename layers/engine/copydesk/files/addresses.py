"""Where each file of a folder is on its site."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from copydesk.files.generators.base import NO_PAGE, Generator, Source
from copydesk.files.generators.node import Docusaurus
from copydesk.files.path_parts import WRAPPERS, Place
from copydesk.wire import JsonObject

_FRAGMENT_FOLDERS = frozenset({"_includes", "_layouts", "_partials", "_snippets"})
_STAND_IN = "anyslug"


@dataclass(frozen=True)
class Addresses:
    """`way_in` leads from the project to the folder. Addresses in `main_locale` have no prefix."""

    generator: Generator
    way_in: Sequence[str]
    main_locale: str

    def source(self, place: Place, fields: JsonObject, locale: str) -> Source:
        above = "".join(f"{name}/" for name in self.way_in) + place.wrapper
        names = (*WRAPPERS.sub("", above, count=1).split("/"), place.folder, *place.names)
        return Source(tuple(filter(None, names)), fields, locale)

    def url(self, place: Place, source: Source) -> str:
        """NO_PAGE for a file that the generator builds no page from."""
        is_outside = not self.way_in and self.generator.is_outside_content(place.file.split("/"))
        if is_outside or _FRAGMENT_FOLDERS.intersection(source.path):
            return NO_PAGE
        return self.generator.url(source, "" if source.locale == self.main_locale else f"/{source.locale}")

    def pattern(self, place: Place) -> str | bool:
        """The `path` for a collection, from the address that a new file beside this one would have."""
        beside = replace(place, file=f"{place.folder}/{_STAND_IN}", names=(_STAND_IN,))
        url = self.url(beside, self.source(beside, {"title": _STAND_IN}, self.main_locale))
        if _STAND_IN not in url:
            return bool(url) and f"/{place.collection}/{{slug}}/"
        url = re.sub(f"(?i)^/{self.main_locale}/", "/{locale}/", url)
        return url.replace(_STAND_IN, "{slug}", 1)


def way_in(root: Path, generator: Generator) -> Sequence[str]:
    """With no project in sight, only a folder's own name can tell that it is part of the address."""
    if generator.project:
        return root.relative_to(generator.project).parts
    is_plugin = isinstance(generator, Docusaurus) and root.name in ("docs", "blog")
    return [root.name] if root.name == "_posts" or (is_plugin and not (root / "docs").is_dir()) else []

"""What a file's path says about it: its collection, its locale and its name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from copydesk.files.locales import (
    Mention,
    Position,
    find_locales,
    folders_named_in_words,
    is_language_tag,
    site_spelling,
)

ROOT_COLLECTION = "pages"
INDEX_NAMES = ("index", "_index")
DATED_NAME = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)[-_](.+)")

WRAPPERS = re.compile(r"(?:src/(?:data/)?)?(?:content/)?")

_DOCUSAURUS = re.compile(r"i18n/([^/]+)/docusaurus-plugin-content-(docs(?:/current)?|blog|pages)/(.+)")
_PLUGINS = {"docs": "docs/current", "versioned_docs": "docs", "": "pages"}


@dataclass(frozen=True)
class Place:
    """`names` lead from the collection's `folder` to the file, without its locale and extension."""

    file: str
    wrapper: str
    folder: str
    names: tuple[str, ...]
    extension: str
    locale: str | None = None
    position: Position | None = None
    # The locale as the path spells it.
    mark: str | None = None

    @property
    def collection(self) -> str:
        if self.folder == "_drafts":
            return "posts"
        name = re.sub(r"[^\w-]+", "-", unicodedata.normalize("NFC", self.folder))
        return name.lstrip("_-")[:64].rstrip("-") or ROOT_COLLECTION

    @property
    def is_index(self) -> bool:
        return self.names[-1].lower() in INDEX_NAMES

    @property
    def is_in_drafts(self) -> bool:
        return "_drafts" in (self.folder, *self.names[:-1])

    def path(self) -> str:
        """The inverse of `places_of`, for a place that has no file yet."""
        if self.position == "plugin":
            plugin = _PLUGINS.get(self.folder, self.folder)
            return (
                f"i18n/{self.mark}/docusaurus-plugin-content-{plugin}/{'/'.join(self.names)}{self.extension}"
            )
        at = {self.position: self.mark}
        stem = "/".join(filter(None, (at.get("outer"), self.folder, at.get("inner"), *self.names)))
        return self.wrapper + ".".join(filter(None, (stem, at.get("suffix")))) + self.extension


def places_of(files: Sequence[str], known_locales: Sequence[str]) -> list[Place]:
    # Beside a Hugo home page, a folder named content or src is a section like any other.
    is_content_root = any(file.startswith("_index.") for file in files)
    wrappers = {file: "" if is_content_root else WRAPPERS.findall(file)[0] for file in files}
    paths = {file: file.removeprefix(wrapper) for file, wrapper in wrappers.items()}
    mentions = (mention for path in paths.values() for mention in _mentions(path))
    locales = find_locales(mentions, paths.values(), known_locales)
    locales |= folders_named_in_words(paths.values(), known_locales)
    places = [
        _docusaurus_translation(file, known_locales) or _place(file, wrappers[file], locales)
        for file in files
    ]
    return _with_root_bundles(places)


def _mentions(path: str) -> Iterator[Mention]:
    *folders, name = path.split("/")
    if folders:
        yield Mention("outer", folders[0], "/".join([*folders[1:], name]))
    if len(folders) > 1:
        yield Mention("inner", folders[1], "/".join([folders[0], *folders[2:], name]))
    if suffixed := re.fullmatch(r"(.*[^/])\.([^./]+)(\.\w+)", path):
        yield Mention("suffix", suffixed[2], suffixed[1] + suffixed[3])


def _place(file: str, wrapper: str, locales: Mapping[tuple[Position, str], str]) -> Place:
    path = file.removeprefix(wrapper)
    for position, name, rest in _mentions(path):
        if locale := locales.get((position, name)):
            return replace(_unlocalised(file, wrapper, rest), locale=locale, position=position, mark=name)
    return _unlocalised(file, wrapper, path)


def _unlocalised(file: str, wrapper: str, text: str) -> Place:
    path = PurePosixPath(text)
    folder, *names = (*(path.parts[:-1] or ("",)), path.stem)
    return Place(file, wrapper, folder, tuple(names), path.suffix)


def _docusaurus_translation(file: str, known_locales: Sequence[str]) -> Place | None:
    if not (match := _DOCUSAURUS.fullmatch(file)) or not is_language_tag(match[1]):
        return None
    is_versioned = match[2] == "docs" and match[3].startswith("version-")
    folder = "versioned_docs" if is_versioned else match[2].removesuffix("/current")
    place = _unlocalised(file, "", f"{folder}/{match[3]}")
    locale = site_spelling(match[1], known_locales) or match[1]
    return replace(place, locale=locale, position="plugin", mark=match[1])


def _with_root_bundles(places: list[Place]) -> list[Place]:
    """A top folder that holds nothing but `index.md` is one page, not a collection."""
    others = Counter(place.folder for place in places if place.names != ("index",))
    return [
        replace(place, folder="", names=(place.folder, "index"))
        if place.collection != ROOT_COLLECTION and not others[place.folder] and place.folder[0] != "_"
        else place
        for place in places
    ]

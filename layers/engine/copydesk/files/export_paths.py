"""The file of every document: the one it came from, or a free path like those of its neighbours."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import PurePosixPath

from copydesk.content.document import HOME_SLUG, Ref
from copydesk.files.path_parts import ROOT_COLLECTION, Place, places_of

_MAX_NAME_BYTES = 200


def homes_of(
    imported: Mapping[Ref, str], new: Sequence[Ref], locales: Sequence[str], date_of: Callable[[Ref], str]
) -> dict[Ref, str]:
    """No two documents share a path, even on a disk that ignores case. `locales` starts with the default."""
    homes = dict(sorted(imported.items(), key=lambda pair: (pair[0].locale != locales[0], pair[0])))
    owners = {file: ref for ref, file in reversed(homes.items())}
    wishes = {ref: f"{ref.locale}/{file}" for ref, file in homes.items() if owners[file] != ref}
    places = dict(zip(imported, places_of(list(imported.values()), locales), strict=True))
    neighbourhood = _Neighbourhood(places, locales[0])
    wishes |= {ref: neighbourhood.place_for(ref, date_of).path() for ref in new}
    taken = {file.casefold() for file in owners}
    for ref, wish in wishes.items():
        homes[ref] = next(file for file in _numbered(wish) if file.casefold() not in taken)
        taken.add(homes[ref].casefold())
    return homes


class _Neighbourhood:
    """How the imported files spell each collection's folder, and where they put each locale."""

    def __init__(self, places: Mapping[Ref, Place], default_locale: str) -> None:
        self.default_locale = default_locale
        self.has_sections = any(place.names[-1] == "_index" for place in places.values())
        published = [(ref, place) for ref, place in places.items() if not place.is_in_drafts]
        wrappers = Counter(place.wrapper for place in places.values())
        published.sort(key=lambda pair: wrappers[pair[1].wrapper])  # the last one stands for its like
        self.by_collection = {ref.collection: place for ref, place in published}
        self.by_locale = {ref.locale: place for ref, place in published}
        self.by_both = {(ref.collection, ref.locale): place for ref, place in published}

    def place_for(self, ref: Ref, date_of: Callable[[Ref], str]) -> Place:
        folder = "" if ref.collection == ROOT_COLLECTION else ref.collection
        kin = self.by_both.get((ref.collection, ref.locale)) or self.by_collection.get(ref.collection)
        speaker = self.by_both.get((ref.collection, ref.locale)) or self.by_locale.get(ref.locale)
        place = kin or replace(speaker or Place("", "", "", (), ""), folder=folder, extension=".md")
        *folders, name = map(_file_name, ref.slug.split("/"))
        if ref.slug == HOME_SLUG and self.has_sections:
            name = "_index"
        if place.folder == "_posts":  # Jekyll ignores a post without a date in its name
            name = f"{date_of(ref)}-{name}"
        place = replace(place, names=(*folders, name), mark=(speaker and speaker.mark) or ref.locale)
        default = self.by_locale.get(self.default_locale)
        if speaker and (
            speaker.position or ref.locale == self.default_locale or (default and default.position)
        ):
            return replace(place, position=speaker.position)
        usual = next((other.position for other in self.by_locale.values() if other.position), None)
        return replace(place, position=None if ref.locale == self.default_locale else usual or "suffix")


def _file_name(name: str) -> str:
    """Never hidden, and one that Windows takes too."""
    name = re.sub(r'^\.|[<>:"|*]', "_", name)
    return name.encode()[:_MAX_NAME_BYTES].decode(errors="ignore")


def _numbered(file: str) -> Iterator[str]:
    path = PurePosixPath(file)
    stem, dot, endings = path.name.partition(".")
    yield file
    yield from (str(path.with_name(f"{stem}-{number}{dot}{endings}")) for number in count(2))

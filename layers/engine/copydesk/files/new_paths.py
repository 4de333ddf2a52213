"""Suggests a path for a document that was made in Copydesk, after the pattern of the imported files."""

import re
from collections import Counter
from dataclasses import replace

from copydesk.content.dates import iso_date
from copydesk.content.document import HOME_SLUG, Ref
from copydesk.content.schedule import ROOT_COLLECTION
from copydesk.files.ledger import FileLedger
from copydesk.files.locales import LocalePosition
from copydesk.files.path_parts import PathParts, parts_of

_MAX_NAME_BYTES = 200
# A leading dot would hide the file, and Windows refuses the others.
_NOT_IN_A_NAME = re.compile(r'^\.|[<>:"|*]')
_NO_PARTS = PathParts(file="", wrapper="", folder="", names=(), extension="")


class NewPaths:
    """Knows how the imported files spell each collection's folder, and where they put each locale."""

    def __init__(self, ledger: FileLedger) -> None:
        self._ledger = ledger
        locales = ledger.site.locales()
        self._default_locale = locales[0]
        by_file = {parts.file: parts for parts in parts_of(sorted(ledger.files), locales)}
        imported = [(ref, by_file[source.file]) for ref, source in ledger.sources.items()]
        self._has_sections = any(parts.names[-1] == "_index" for _, parts in imported)
        # The last file of each kind is the model, so those with the usual wrapper go last.
        wrappers = Counter(parts.wrapper for _, parts in imported)
        models = [(ref, parts) for ref, parts in imported if not parts.is_in_drafts]
        models.sort(key=lambda model: wrappers[model[1].wrapper])
        self._by_collection = {ref.collection: parts for ref, parts in models}
        self._by_locale = {ref.locale: parts for ref, parts in models}
        self._by_both = {(ref.collection, ref.locale): parts for ref, parts in models}

    def path_for(self, ref: Ref) -> str:
        """Another document may have this path already."""
        neighbour = self._by_both.get((ref.collection, ref.locale))
        same_collection = neighbour or self._by_collection.get(ref.collection)
        same_locale = neighbour or self._by_locale.get(ref.locale)
        parts = same_collection
        if parts is None:
            folder = "" if ref.collection == ROOT_COLLECTION else ref.collection
            parts = replace(same_locale or _NO_PARTS, folder=folder, extension=".md")
        mark = same_locale.mark if same_locale else None
        names = self._names(ref, parts.folder)
        position = self._position(ref, same_locale)
        return replace(parts, names=names, mark=mark or ref.locale, position=position).path()

    def _names(self, ref: Ref, folder: str) -> tuple[str, ...]:
        *folders, name = [_file_name(name) for name in ref.slug.split("/")]
        if ref.slug == HOME_SLUG and self._has_sections:
            name = "_index"
        if folder == "_posts":  # Jekyll ignores a post without a date in its name
            name = f"{self._day_of(ref)}-{name}"
        return (*folders, name)

    def _position(self, ref: Ref, same_locale: PathParts | None) -> LocalePosition | None:
        """Where the path names the locale, if it does."""
        is_default = ref.locale == self._default_locale
        if same_locale and (same_locale.position or is_default):
            return same_locale.position
        default = self._by_locale.get(self._default_locale)
        if is_default or (same_locale and default and default.position):
            return None  # this is the locale whose files name none
        positions = [parts.position for parts in self._by_locale.values() if parts.position]
        return positions[0] if positions else "suffix"

    def _day_of(self, ref: Ref) -> str:
        stated = self._ledger.current[ref].content.fields.get("date")
        moment = iso_date(str(stated)) or self._ledger.created_at(ref)
        return moment[:10]


def _file_name(name: str) -> str:
    name = _NOT_IN_A_NAME.sub("_", name)
    return name.encode()[:_MAX_NAME_BYTES].decode(errors="ignore")

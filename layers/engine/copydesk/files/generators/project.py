"""Reads a generator's configuration files. One that is a program is read as text, and never run."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from dateutil import tz

from copydesk.errors import Invalid, TooLarge
from copydesk.files.generators.script import Script
from copydesk.files.line_endings import with_lf
from copydesk.files.tree import FileTree
from copydesk.wire import Json, JsonObject

_SCRIPT_ENDINGS = ("cjs", "cts", "js", "mjs", "mts", "ts")
_ZONE_NAME = re.compile(r"\w[\w/+-]{0,60}")


@dataclass
class Project:
    """A folder that may hold a generator's configuration. Its readers raise Invalid, and name the file."""

    tree: FileTree
    # The folders that lead from here to the imported one.
    way_in: tuple[str, ...]
    # Gives the values in a file of TOML, YAML or JSON, from its name and its text.
    read_values: Callable[[str, str], Json]
    # A sentence for each part of the configuration that could not be used.
    problems: list[str] = field(default_factory=list)
    _data: dict[str, Json] = field(default_factory=dict)

    def leads_into(self, folder: str) -> bool:
        """Whether the imported folder holds this folder of the project, or lies in it."""
        names = folder.split("/") if folder else []
        return all(name == step for name, step in zip(names, self.way_in, strict=False))

    def has_folder(self, name: str) -> bool:
        return self.way_in[:1] == (name,) or self.tree.has_folder(name)

    def existing(self, files: Iterable[str]) -> list[str]:
        return [file for file in files if self.tree.has_file(file)]

    def script(self, *stems: str) -> Script | None:
        """The JavaScript or TypeScript files of these names, read as one."""
        files = self.existing(f"{stem}.{ending}" for stem in stems for ending in _SCRIPT_ENDINGS)
        return Script("\n".join(map(self._text, files))) if files else None

    def mentions(self, stem: str, word: str) -> bool:
        """Whether a script of that name holds the word."""
        files = self.existing(f"{stem}.{ending}" for ending in _SCRIPT_ENDINGS)
        return any(word in self._text(file) for file in files)

    def settings(self, file: str) -> JsonObject:
        """The values in a TOML, YAML or JSON file."""
        text = self._text(file)
        try:
            return table(self.read_values(file, text))
        except (Invalid, TooLarge) as error:
            cause = error.message.replace(" front matter", "")
            raise Invalid(f"{self.tree.key(file)}: {cause}") from None

    def data(self, file: str) -> Json:
        """The value in an optional JSON file, or None."""
        if file not in self._data:
            self._data[file] = self._read_data(file) if self.tree.has_file(file) else None
        return self._data[file]

    def time_zone(self, stated: Json) -> str:
        """The zone that the configuration states, or else UTC, as on most build servers."""
        if not stated:
            return "UTC"
        if isinstance(stated, str) and _ZONE_NAME.fullmatch(stated) and tz.gettz(stated):
            return stated
        self.problems.append(f"Dates are read in UTC, because the time zone {stated} is not known.")
        return "UTC"

    def _read_data(self, file: str) -> Json:
        try:
            return json.loads(self._text(file))
        except Invalid as error:
            self.problems.append(f"URLs ignore {error.message}")
        except (ValueError, RecursionError) as error:
            self.problems.append(f"URLs ignore {self.tree.key(file)}: Its JSON is broken: {error}.")
        return None

    def _text(self, file: str) -> str:
        try:
            return with_lf(self.tree.text(file).removeprefix("\ufeff"))
        except (Invalid, TooLarge) as error:
            raise Invalid(f"{self.tree.key(file)}: {error.message}") from None


def table(settings: Json, *keys: str) -> JsonObject:
    """The table under these keys, or an empty one."""
    for key in keys:
        settings = settings.get(key) if isinstance(settings, dict) else None
    return settings if isinstance(settings, dict) else {}


def texts_in(values: Json) -> list[str]:
    """The strings of a list, or none for any other value."""
    return [value for value in values if isinstance(value, str)] if isinstance(values, list) else []

"""Reads one Markdown file into its values and body, and writes the same file with others in it."""

import json
import re
from dataclasses import dataclass
from typing import Self

from copydesk.content.values import copied
from copydesk.errors import Invalid, TooLarge
from copydesk.files.fences import could_pass_for_front_matter, split_file
from copydesk.files.line_endings import with_endings_of, with_lf
from copydesk.files.scalars import as_moment
from copydesk.files.toml_editor import edit_toml, new_toml, read_toml
from copydesk.files.yaml_editor import edit_yaml
from copydesk.files.yaml_reader import read_yaml
from copydesk.files.yaml_spelling import block
from copydesk.wire import JsonObject, same

MAX_FRONT_MATTER_CHARS = 256_000
MAX_KEYS = 500

_BOM = "\ufeff"
_BLANK_LINES = re.compile(r"(?:[ \t]*\n)*")
_UNQUOTED_VALUE = r"""(?x)
    ^[\w -]++:[ ]++
    (?: [@`%]                          # starts with a character that YAML reserves
      | [^"'{\[\n][^#\n]*:(?:[ ]|$)    # or holds a colon
    )
"""
# A parser names the symptom of these slips, often a line late.
_REMEDIES = {
    r"[:=]\xa0|\xa0=|^ *\xa0": "It has a no-break space where a plain one belongs.",
    r"^\t+[\w-]+[: ](?!=)": "Indent with spaces, not tabs.",
    _UNQUOTED_VALUE: "Put quotes around a value with a colon, @, ` or %.",
}


@dataclass(frozen=True)
class MarkdownFile:
    """A file's text and its parts. Apart from `text`, every part has LF line endings."""

    text: str
    # Of the front matter: yaml, yml, toml or json, or empty if there is none.
    language: str
    opening: str
    matter: str
    # The closing fence, and the blank lines above the body.
    closing: str
    body: str
    values: JsonObject

    @classmethod
    def parse(cls, text: str) -> Self:
        parts = split_file(with_lf(text.removeprefix(_BOM)))
        if len(parts.matter) > MAX_FRONT_MATTER_CHARS:
            raise TooLarge(f"Its front matter is over the limit of {MAX_FRONT_MATTER_CHARS:,} characters.")
        try:
            values = _values(parts.language, parts.matter, first_line=parts.opening.count("\n") + 1)
        except Invalid as error:
            raise Invalid(error.message + _likely_remedy(parts.matter)) from None
        if len(values) > MAX_KEYS:
            raise TooLarge(f"Its front matter is over the limit of {MAX_KEYS} keys.")
        body = _BLANK_LINES.sub("", parts.rest, count=1)
        closing = parts.closing + parts.rest.removesuffix(body)
        return cls(text, parts.language, parts.opening, parts.matter, closing, body, values)

    def rewritten(self, values: JsonObject, body: str) -> str:
        """The text with these values and this body, and every other byte as it was.

        Raises LayoutCannotStay where the front matter cannot be edited in place.
        """
        body = self._ended_like_its_own(body)
        if not same(values, self.values):
            return self._assembled(self._edited_matter(values), body)
        if body != self.body:
            return self._assembled(self.matter, body)
        return self.text

    def written_anew(self, values: JsonObject, body: str) -> str:
        """The text with this body, and with front matter that keeps none of its comments or layout."""
        dated = copied(values, as_moment)
        if self.language == "toml":
            matter = new_toml(dated)
        elif self.language == "json":
            matter = json.dumps(values, ensure_ascii=False, indent=2) + "\n"
        else:
            matter = block(dated)
        return self._assembled(matter, self._ended_like_its_own(body))

    @property
    def _has_fences(self) -> bool:
        return bool(self.closing.strip())

    def _ended_like_its_own(self, body: str) -> str:
        """The body ends in a line break, unless the file's own did not."""
        body = with_lf(body)
        had_none = bool(self.body) and not self.body.endswith("\n")
        if not body or body.endswith("\n") or had_none:
            return body
        return body + "\n"

    def _edited_matter(self, values: JsonObject) -> str:
        if self.language == "toml":
            return edit_toml(self.matter, values)
        if self.language == "json" and not values and not self._has_fences:
            return ""  # a pair of braces with no key would be read as the body
        return edit_yaml(self.matter, values, as_json=self.language == "json")

    def _assembled(self, matter: str, body: str) -> str:
        opening = self.opening
        closing = self.closing
        if self._needs_fences(matter, body):
            opening = "---\n"
            closing = "---\n" + (closing or "\n")
        if body and self._has_fences and not closing.endswith("\n"):
            closing += "\n"
        bom = _BOM if self.text.startswith(_BOM) else ""
        return bom + with_endings_of(self.text.removeprefix(_BOM), opening + matter + closing + body)

    def _needs_fences(self, matter: str, body: str) -> bool:
        """A generator looks for front matter only once, so even an empty one keeps it away from the body."""
        if self._has_fences:
            return False
        if self.language == "json":
            return not matter
        return bool(matter) or could_pass_for_front_matter(body, self.body)


def _values(language: str, matter: str, first_line: int) -> JsonObject:
    if language == "toml":
        return read_toml(matter, first_line)
    if language not in ("", "yaml", "yml", "json"):
        raise Invalid(f"Its front matter is written in {language}. Write it in YAML, TOML or JSON.")
    root = read_yaml(matter, first_line)
    if root is None:
        return {}
    if not isinstance(root.value, dict):
        raise Invalid("Its front matter is not made of `key: value` lines, with a space after each colon.")
    return root.value


def _likely_remedy(matter: str) -> str:
    for slip, remedy in _REMEDIES.items():
        if re.search(slip, matter, re.MULTILINE):
            return f" {remedy}"
    return ""

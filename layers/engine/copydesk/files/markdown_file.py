"""One Markdown file: its front matter and body, and the same file with other values in it."""

import json
import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Self

from copydesk.errors import Invalid, TooLarge
from copydesk.files.toml_editor import edit_toml, read_toml
from copydesk.files.yaml_editor import edit_yaml
from copydesk.files.yaml_reader import read_yaml
from copydesk.markdown.splices import with_line_ending
from copydesk.wire import JsonObject, same

MAX_FRONT_MATTER_CHARS = 256_000
MAX_KEYS = 500

_BOM = "\ufeff"
_LINE_ENDING = re.compile(r"\r\n?|\n")
_OPENING = re.compile(r"\s*+(?P<fence>---|\+\+\+)[ \t]*(?P<language>[a-z]*)[ \t]*\n")
# Read as text, this would put a page's settings on show, and a draft online.
_MISTYPED_OPENING = re.compile(r"\s*+(?:-{2}|-{4,}|[\u2013\u2014]-*)[ \t]*\n[\w-]+:\s")
_CLOSINGS = {
    "---": re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE),
    "+++": re.compile(r"^\+\+\+[ \t]*(?:\n|\Z)", re.MULTILINE),
}
# Hugo's JSON front matter has no fences: its braces stand on lines of their own.
_BARE_JSON = re.compile(r'(\s*+)(\{[ \t]*\n\s*+"[^\n]*:.*?^\}[ \t]*\n)', re.MULTILINE | re.DOTALL)
_LIKE_FRONT_MATTER = (_OPENING, _MISTYPED_OPENING, _BARE_JSON)
_BLANK_LINES = re.compile(r"(?:[ \t]*\n)*")
# A parser names the symptom of these slips, often a line late.
_REMEDIES = {
    r"[:=]\xa0|\xa0=|^ *\xa0": "It has a no-break space where a plain one belongs.",
    r"^\t+[\w-]+[: ](?!=)": "Indent with spaces, not tabs.",
    r"""^[\w -]++: ++([@`%]|[^"'{\[\n][^#\n]*:( |$))""": "Put quotes around a value with a colon, @, ` or %.",
}


@dataclass(frozen=True)
class MarkdownFile:
    """Apart from `text`, every part has LF line endings. The blank lines above the body are in `closing`."""

    text: str
    language: str
    opening: str
    matter: str
    closing: str
    body: str
    values: JsonObject

    @classmethod
    def parse(cls, text: str) -> Self:
        language, opening, matter, closing, rest = _split(with_lf(text.removeprefix(_BOM)))
        if len(matter) > MAX_FRONT_MATTER_CHARS:
            raise TooLarge(f"Its front matter is over the limit of {MAX_FRONT_MATTER_CHARS:,} characters.")
        body = _BLANK_LINES.sub("", rest, count=1)
        try:
            values = _values(language, matter, first_line=opening.count("\n") + 1)
        except Invalid as error:
            raise Invalid(error.message + _likely_remedy(matter)) from None
        if len(values) > MAX_KEYS:
            raise TooLarge(f"Its front matter is over the limit of {MAX_KEYS} keys.")
        return cls(text, language, opening, matter, closing + rest[: len(rest) - len(body)], body, values)

    def rewritten(self, values: JsonObject, body: str) -> str:
        """The text with these values and this body, and every other byte as it was."""
        body = with_lf(body)
        if body and not body.endswith("\n") and (self.body.endswith("\n") or not self.body):
            body += "\n"
        if same(values, self.values) and body == self.body:
            return self.text
        opening, closing = self.opening, self.closing
        if not self.language and (values or any(each.match(body) for each in _LIKE_FRONT_MATTER)):
            opening, closing = "---\n", "---\n" + (closing or "\n")
        if body and closing and not closing.endswith("\n"):
            closing += "\n"
        edited = opening + self._matter_with(values) + closing + body
        return _BOM * self.text.startswith(_BOM) + _with_endings_of(self.text.removeprefix(_BOM), edited)

    def _matter_with(self, values: JsonObject) -> str:
        if same(values, self.values):
            return self.matter
        if self.language == "toml":
            return edit_toml(self.matter, values)
        edited = edit_yaml(self.matter, values)
        return _kept_as_json(edited, values) if self.language == "json" else edited


def with_lf(text: str) -> str:
    return with_line_ending(text, "\n")


def _split(text: str) -> tuple[str, str, str, str, str]:
    """Language, opening, front matter, closing and the rest."""
    if bare := _BARE_JSON.match(text):
        return "json", bare[1], bare[2], "", text[bare.end() :]
    if not (opening := _OPENING.match(text)):
        if _MISTYPED_OPENING.match(text):
            raise Invalid("Its front matter must open and close with exactly three hyphens: ---")
        return "", "", "", "", text
    fence = opening["fence"]
    if not (closing := _CLOSINGS[fence].search(text, opening.end())):
        raise Invalid(f"Its front matter opens with {fence} and never closes. Add a line {fence} after it.")
    language = opening["language"] or ("toml" if fence == "+++" else "yaml")
    return language, opening[0], text[opening.end() : closing.start()], closing[0], text[closing.end() :]


def _values(language: str, matter: str, first_line: int) -> JsonObject:
    if language == "toml":
        return read_toml(matter, first_line)
    if language not in ("", "yaml", "yml", "json"):
        raise Invalid(f"Its front matter is written in {language}. Write it in YAML, TOML or JSON.")
    root = read_yaml(matter, first_line)
    if root and not isinstance(root.value, dict):
        raise Invalid("Its front matter is not made of `key: value` lines, with a space after each colon.")
    return root.value if root else {}


def _likely_remedy(matter: str) -> str:
    return next((f" {remedy}" for slip, remedy in _REMEDIES.items() if re.search(slip, matter, re.M)), "")


def _kept_as_json(edited: str, values: JsonObject) -> str:
    """JSON is YAML, and is edited as such. Not every such edit is JSON."""
    try:
        json.loads(edited)
    except ValueError:
        return json.dumps(values, ensure_ascii=False, indent=2) + "\n"
    return edited


def _with_endings_of(original: str, edited: str) -> str:
    """Each line that stays ends as it did. New lines end as most do."""
    if "\r" not in original:
        return edited
    endings = _LINE_ENDING.findall(original)
    usual = max(("\r\n", "\n", "\r"), key=endings.count)
    if len(set(endings)) == 1:
        return edited.replace("\n", usual)
    *lines, last = edited.split("\n")
    kept = [usual] * len(lines)
    for old, new, size in SequenceMatcher(
        None, _LINE_ENDING.split(original)[:-1], lines
    ).get_matching_blocks():
        kept[new : new + size] = endings[old : old + size]
    return "".join(line + ending for line, ending in zip(lines, kept, strict=True)) + last

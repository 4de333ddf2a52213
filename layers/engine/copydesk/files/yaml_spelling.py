"""Spells new values in YAML, so that readers of YAML 1.1 and 1.2 take them alike."""

import json
import re

from copydesk.files.scalars import Moment
from copydesk.wire import Json

_KEYWORDS = frozenset({"y", "n", "yes", "no", "on", "off", "true", "false", "null"})
_NEEDS_ESCAPE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_PLAIN_START = re.compile(
    r"""
    [^\W\d_]                # a letter
    | /                     # a path
    | \d[\d.,]*[ ][^\W\d_]  # a count, such as 3 ways
    """,
    re.VERBOSE,
)
_ENDS_PLAIN_TEXT = re.compile(
    r"""
    :\s | \s\#   # a key, or a comment
    | [:\s]$
    | ---$       # Zola closes front matter at any line that ends so
    """,
    re.VERBOSE,
)
_FLOW_PUNCTUATION = re.compile(r"[,:?\[\]{}]")


def inline(value: Json, style: str = "", *, in_flow: bool = False) -> str:
    """A value on one line, with the quotes of `style` where they can hold it."""
    if isinstance(value, dict):
        entries = [flow_entry(key, child, style) for key, child in value.items()]
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, list):
        items = [inline(child, style, in_flow=True) for child in value]
        return "[" + ", ".join(items) + "]"
    if isinstance(value, float):
        return re.sub(r"^(-?\d+)e", r"\1.0e", repr(value))  # to YAML 1.1, 1e+30 is text
    if not isinstance(value, str):
        return json.dumps(value)
    if style == "'" and not _NEEDS_ESCAPE.search(value):
        return f"'{escaped(value, style)}'"
    if style != '"' and (isinstance(value, Moment) or is_plain_text(value, in_flow=in_flow)):
        return str(value)
    return '"' + escaped(value, '"') + '"'


def flow_entry(key: str, value: Json, style: str) -> str:
    """A key and its value, as they stand between braces."""
    return f"{inline(key, style, in_flow=True)}: {inline(value, style, in_flow=True)}"


def block(value: Json, columns: int = 0) -> str:
    """A value in block style, as whole lines that are indented so far."""
    indent = " " * columns
    return "".join(f"{indent}{line}\n" for line in _block_lines(value))


def is_nested(value: Json) -> bool:
    """Whether block style gives it lines of its own."""
    return isinstance(value, dict | list) and bool(value)


def escaped(text: str, style: str) -> str:
    """The text as it stands inside a scalar of that style."""
    if style == '"':
        as_json = json.dumps(text, ensure_ascii=False)[1:-1]
        return _NEEDS_ESCAPE.sub(lambda match: f"\\u{ord(match[0]):04x}", as_json)
    if style == "'":
        return text.replace("'", "''")
    return text


def is_plain_text(text: str, *, in_flow: bool = False) -> bool:
    """Whether every reader takes it for text without quotes."""
    if not _PLAIN_START.match(text) or text.lower() in _KEYWORDS:
        return False
    if in_flow and _FLOW_PUNCTUATION.search(text):
        return False
    return not (_NEEDS_ESCAPE.search(text) or _ENDS_PLAIN_TEXT.search(text))


def _block_lines(value: Json) -> list[str]:
    if not is_nested(value):
        return [inline(value)]
    lines = []
    if isinstance(value, dict):
        for key, child in value.items():
            lines += _entry_lines(inline(key), child)
        return lines
    for item in value:
        first, *rest = _block_lines(item)
        lines.append(f"- {first}")
        lines += [f"  {line}" for line in rest]
    return lines


def _entry_lines(key: str, value: Json) -> list[str]:
    if not is_nested(value):
        return [f"{key}: {inline(value)}"]
    return [f"{key}:", *(f"  {line}" for line in _block_lines(value))]

"""Gives an edited text the line endings of the file that it came from."""

import re

from copydesk.files.alignment import kept_pairs
from copydesk.markdown.splices import with_line_ending

_LINE_ENDING = re.compile(r"\r\n?|\n")


def with_lf(text: str) -> str:
    return with_line_ending(text, "\n")


def with_endings_of(original: str, edited: str) -> str:
    """Each line that stays ends as it did, and new lines end as most do. `edited` has LF endings."""
    if "\r" not in original:
        return edited
    old_endings = _LINE_ENDING.findall(original)
    usual = max(("\r\n", "\n", "\r"), key=old_endings.count)
    if len(set(old_endings)) == 1:
        return edited.replace("\n", usual)
    old_lines = _LINE_ENDING.split(original)[:-1]
    *lines, unended = edited.split("\n")
    endings = [usual] * len(lines)
    for old_index, new_index in kept_pairs(old_lines, lines):
        endings[new_index] = old_endings[old_index]
    return "".join(line + ending for line, ending in zip(lines, endings, strict=True)) + unended

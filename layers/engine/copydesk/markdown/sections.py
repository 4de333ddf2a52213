"""Sections are a view over the stored body, spliced by position so that every other byte stays."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from copydesk.errors import Invalid
from copydesk.markdown.blocks import Heading
from copydesk.markdown.escapes import unescaped
from copydesk.markdown.parsed import parse
from copydesk.markdown.splices import Splice, line_ending, spliced, with_line_ending

_LISTED_HEADINGS = 40
_BLANK_LINES = re.compile(r"(?:[ \t]*+(?:\r\n?|\n))*+")
_LINE_END = re.compile(r"[ \t]*+(?=[\r\n]|\Z)")
_LOOSELY = str.maketrans("‘’“”", "''\"\"", "*_`")


class Section(NamedTuple):
    """A part of a body, from its heading to the next heading of the same level or a shallower one."""

    heading: str
    level: int
    start: int
    end: int
    content_start: int


def sections(body: str) -> Sequence[Section]:
    headings = _headings(body)
    level = _section_level(headings)
    bounds = [heading for heading in headings if heading.level <= level]
    ends = [*(heading.start for heading in bounds[1:]), len(body)]
    return [
        Section(heading.text, level, heading.start, end, heading.end)
        for heading, end in zip(bounds, ends, strict=False)
        if heading.level == level
    ]


def section_text(body: str, heading: str) -> str:
    """What stands under the heading, without the blank lines around it."""
    section = _named(sections(body), heading)
    return _trimmed(body[section.content_start : section.end])


def replace_sections(body: str, replacements: Sequence[tuple[str, str]]) -> str:
    available = sections(body)
    contents: dict[Section, str] = {}
    for heading, content in replacements:
        section = _named(available, heading)
        if section in contents:
            raise Invalid(f'The section "{section.heading}" is given twice. Send its new content once.')
        contents[section] = content
    splices = [_replacement(body, section, content) for section, content in contents.items()]
    return _safely_spliced(body, sorted(splice for splice in splices if splice))


def insert_section(body: str, heading: str, content: str, after: str | None = None) -> str:
    available = sections(body)
    name = _new_name(heading)
    level = _section_level(_headings(body))
    position = len(body) if after is None else _named(available, after).end
    ending = line_ending(body)
    content = with_line_ending(_without_heading(content, name, level), ending)
    _refuse_repeats([*_same_level(content, level), name], available)

    lead = _blank_line_before(body, position, ending)
    text = f"{lead}{'#' * level} {name}{ending}"
    if content:
        text += ending + content + ending
    if position < len(body):
        text += ending
    result = _safely_spliced(body, [Splice(position, position, text)])
    if not any(found.start == position + len(lead) for found in _headings(result)):
        raise Invalid(
            "The text before the new section leaves a code fence, comment or tag open, so the heading "
            "would not show. Close it with an edit first, or add the section after an earlier one."
        )
    return result


def _headings(body: str) -> list[Heading]:
    return [heading for heading in parse(body).headings if not heading.nested]


def _section_level(headings: Sequence[Heading]) -> int:
    """Level 2 if the body uses it, or else the shallowest level that it repeats."""
    counts = Counter(heading.level for heading in headings)
    if counts[2]:
        return 2
    repeated = [level for level, count in counts.items() if count > 1]
    return min(repeated, default=2)


def _bare(heading: str) -> str:
    """A model may write `## Name` where a name is asked for."""
    written = parse(heading.strip()).headings
    return written[0].text if written else " ".join(heading.split())


def _loose(heading: str) -> str:
    return unicodedata.normalize("NFC", unescaped(heading)).translate(_LOOSELY).casefold()


def _key_of_new(name: str) -> str:
    """How a heading would compare once it is written, when it loses any id and closing marks."""
    return _loose(_bare(f"## {name}"))


def _named(available: Sequence[Section], heading: str) -> Section:
    name = _bare(heading)
    found = [section for section in available if section.heading == heading]
    if not found:
        found = [section for section in available if section.heading == name]
    if not found:
        loose = {_loose(name), _key_of_new(name)}
        found = [section for section in available if _loose(section.heading) in loose]
    if len(found) > 1:
        raise Invalid(
            f'The heading "{name[:200]}" is ambiguous: {len(found)} sections have it. '
            "Use `edits`, with text that occurs only in the section you mean."
        )
    if not found:
        raise Invalid(f'There is no section "{name[:200]}". {_choices(available)}')
    return found[0]


def _choices(available: Sequence[Section]) -> str:
    if not available:
        return "This body has no sections; use `edits` to change a part of it."
    names = ", ".join(f'"{section.heading[:200]}"' for section in available[:_LISTED_HEADINGS])
    more = len(available) - _LISTED_HEADINGS
    if more > 0:
        names += f", and {more} more"
    return f"Use one of these headings: {names}."


def _new_name(heading: str) -> str:
    if len(heading.strip().splitlines()) != 1 or not _bare(heading):
        raise Invalid("A heading is one line of text. Put everything else in `content`.")
    return re.sub(r"^#{1,6}\s+", "", heading.strip())


def _same_level(content: str, level: int) -> list[str]:
    return [heading.text for heading in _headings(content) if heading.level == level]


def _refuse_repeats(names: Sequence[str], available: Sequence[Section]) -> None:
    taken = {_loose(section.heading) for section in available}
    for name in names:
        key = _key_of_new(name)
        if key in taken:
            raise Invalid(
                f'There is already a section "{name[:200]}". Choose another heading, or change that section.'
            )
        taken.add(key)


def _blank_line_before(body: str, position: int, ending: str) -> str:
    """The line endings that text put at the position needs, so that a blank line stands before it."""
    if not body.strip("\r\n"):
        return ""
    if not body.strip():
        return ending
    tail = with_line_ending(body[max(0, position - 4) : position], "\n")
    if tail.endswith("\n\n"):
        return ""
    return ending if tail.endswith("\n") else ending * 2


def _content_bounds(text: str) -> tuple[int, int]:
    """From the first line that is not blank to the end of the last, with their own spaces."""
    kept = text.rstrip(" \t\r\n")
    if not kept:
        return 0, 0
    blank_lines = _BLANK_LINES.match(text)
    rest_of_line = _LINE_END.match(text, len(kept))
    start = blank_lines.end() if blank_lines else 0
    end = rest_of_line.end() if rest_of_line else len(kept)
    return start, end


def _trimmed(text: str) -> str:
    start, end = _content_bounds(text)
    return text[start:end]


def _without_heading(content: str, name: str, level: int) -> str:
    """A model often opens a section's content with the section's own heading."""
    content = _trimmed(content)
    headings = _headings(content)
    if not headings:
        return content
    first = headings[0]
    if first.start == 0 and first.level <= level and _loose(first.text) == _key_of_new(name):
        return _trimmed(content[first.end :])
    return content


def _replacement(body: str, section: Section, content: str) -> Splice | None:
    """None if the section has that content already."""
    start, end = _content_bounds(body[section.content_start : section.end])
    start += section.content_start
    end += section.content_start
    ending = line_ending(body, section.start)
    text = with_line_ending(_without_heading(content, section.heading, section.level), ending)
    if text == with_line_ending(body[start:end], ending):
        return None
    if start == end:
        return Splice(start, end, _blank_line_before(body, start, ending) + text + ending)
    if not text:
        before_next_heading = ending if section.end < len(body) else ""
        return Splice(section.content_start, section.end, before_next_heading)
    return Splice(start, end, text)


def _safely_spliced(body: str, splices: Sequence[Splice]) -> str:
    """A blank line is added only where the next heading would otherwise run into the new text."""
    if _lost_heading(body, splices):
        ending = line_ending(body)
        splices = [splice._replace(text=splice.text + ending) for splice in splices]
    if lost := _lost_heading(body, splices):
        raise Invalid(
            f'The content leaves a code fence, comment or tag open, which would swallow "{lost.text[:200]}" '
            "and what follows. Close it and send the content again."
        )
    return spliced(body, splices)


def _lost_heading(body: str, splices: Sequence[Splice]) -> Heading | None:
    """The first heading outside the splices that they would turn into something else."""
    kept = {heading.start for heading in _headings(spliced(body, splices))}
    ahead = list(reversed(splices))
    shift = 0
    for heading in _headings(body):
        while ahead and ahead[-1].end <= heading.start:
            start, end, text = ahead.pop()
            shift += len(text) - (end - start)
        replaced = bool(ahead) and ahead[-1].start <= heading.start
        if not replaced and heading.start + shift not in kept:
            return heading
    return None

"""Cleans rich text in one way, whoever wrote it, and says what the cleaning takes out."""

import re
from collections import Counter
from collections.abc import Iterator
from html.entities import html5

import nh3

from copydesk.content.markup import SELF_ENDING, HtmlAttribute, HtmlPart, HtmlTag, UnseenMarkup, html_parts
from copydesk.errors import Invalid

MAX_NESTING = 500
_MAX_PASSES = 8

_ATTRIBUTES = nh3.ALLOWED_ATTRIBUTES | {"*": {"class", "lang", "title", "dir"}}
# No `rel` is added, so that a clean value comes back as it was sent.
_CLEANER = nh3.Cleaner(attributes=_ATTRIBUTES, link_rel=None)

_AMPERSAND = re.compile(r"&(?:(?P<number>#[0-9]++;|#[xX][0-9a-fA-F]++;)|(?P<name>[A-Za-z0-9]++;))?")
_CLEAN_OPENING_TAG = re.compile(r"<([a-z0-9]++)")
# A parser drops the first line break in `<pre>`, and nh3 does not write it back. Each pass would lose a line.
_PRE_BEFORE_BLANK_LINE = re.compile(r"""<pre(?: [a-z]++="[^"]*+")*+>(?=\n)""")
_NAME_IN_A_TAG = re.compile(
    r"""
    ( [^\s<>/="']++ )                                      # the tag's name, or an attribute's
    (?: \s*+ = \s*+ (?: "[^"]*+"? | '[^']*+'? | \S*+ ) )?  # a value, which is passed over
    """,
    re.VERBOSE,
)
_UNSEEN_NAMES = {
    "comment": "a hidden comment",
    "declaration": "a file's heading",
    "script": "a script",
    "style": "a style sheet",
}
_BLOCKS = ("blockquote", "dd", "div", "dl", "dt", "h1", "h2", "h3", "h4", "li", "ol", "pre", "table", "ul")
# What ends a paragraph or a list item that has no end tag of its own.
_ENDED_BY = {
    "p": {"p", *_BLOCKS, *(f"/{name}" for name in _BLOCKS)},
    "li": {"li", "/ul", "/ol"},
    "dd": {"dd", "dt", "/dl"},
    "dt": {"dd", "dt", "/dl"},
}


def sanitise(html: str) -> str:
    """`html` without the markup that is not allowed. Words that only look like markup stay, escaped."""
    return _cleaned(html_parts(html))


def removed_by_cleaning(html: str) -> list[str]:
    """Each thing that `sanitise` takes out, quoted whole, as in "a script: <script>go()</script>".

    The list is empty if cleaning only respells or escapes.
    """
    parts = html_parts(html)
    surviving = Counter(_CLEAN_OPENING_TAG.findall(_cleaned(parts)))
    removed = []
    for part in parts:
        if isinstance(part, UnseenMarkup):
            removed.append(f"{_UNSEEN_NAMES[part.kind]}: {part.source}")
        elif isinstance(part, HtmlTag) and not part.closes:
            surviving[part.name] -= 1
            if part.name not in nh3.ALLOWED_TAGS:
                removed.append(f"a tag that rich text cannot hold: {part.source}")
            elif surviving[part.name] < 0:
                removed.append(f"a part of a table that is outside any table: {part.source}")
            else:
                removed += _removed_attributes(part)
    return list(dict.fromkeys(removed))


def is_allowed_tag(tag: str) -> bool:
    """Whether the sanitiser would keep this one tag and all its attributes."""
    names = _NAME_IN_A_TAG.findall(tag.lower())
    if not names or names[0] not in nh3.ALLOWED_TAGS:
        return False
    return set(names[1:]) <= _attributes_allowed_on(names[0])


def _cleaned(parts: list[HtmlPart]) -> str:
    _refuse_deep_nesting([part for part in parts if isinstance(part, HtmlTag) and _is_kept(part)])
    html = "".join(map(_for_the_parser, parts))
    # Mending one badly nested tag can change how the rest parses.
    for _ in range(_MAX_PASSES):
        cleaned = _PRE_BEFORE_BLANK_LINE.sub("\\g<0>\n", _CLEANER.clean(html))
        if cleaned == html:
            return html
        html = cleaned
    raise Invalid("This HTML is too tangled to clean. Close each tag in the order it was opened.")


def _is_kept(tag: HtmlTag) -> bool:
    return tag.name in nh3.ALLOWED_TAGS


def _for_the_parser(part: HtmlPart) -> str:
    """The parser never sees a tag that is not allowed, since some would take the words after them along."""
    if isinstance(part, str):
        return _AMPERSAND.sub(_entity_or_escaped, part).replace("<", "&lt;")
    if isinstance(part, HtmlTag) and _is_kept(part):
        return part.source
    return ""


def _entity_or_escaped(ampersand: re.Match[str]) -> str:
    """A parser would read the `&copy` of `?a=1&copy=2` as ©, so only a whole entity counts as one."""
    if ampersand["number"] or ampersand["name"] in html5:
        return ampersand[0]
    return "&amp;" + ampersand[0].removeprefix("&")


def _attributes_allowed_on(tag_name: str) -> set[str]:
    return _ATTRIBUTES["*"] | _ATTRIBUTES.get(tag_name, set())


def _removed_attributes(tag: HtmlTag) -> Iterator[str]:
    seen = set()
    for attribute in tag.attributes:
        what = "a repeated setting" if attribute.name in seen else _why_removed(tag, attribute)
        seen.add(attribute.name)
        if what:
            yield f"{what} on <{tag.name}>: {attribute.source}"


def _why_removed(tag: HtmlTag, attribute: HtmlAttribute) -> str | None:
    if attribute.name not in _attributes_allowed_on(tag.name):
        if attribute.name == "style":
            return "styling"
        return "a script" if attribute.name.startswith("on") else "a setting"
    if attribute.name in ("href", "src"):
        alone = _CLEANER.clean(f"<{tag.name} {attribute.source}>")
        if f" {attribute.name}=" not in alone:
            return "an address that is not allowed"
    return None


def _refuse_deep_nesting(tags: list[HtmlTag]) -> None:
    """Parsing HTML takes time in proportion to its length times its depth.

    A parser ignores some tags that are closed out of order, so those count as still open.
    """
    opened: list[str] = []
    for tag in tags:
        if tag.name in SELF_ENDING and tag.name not in _ENDED_BY:
            continue
        written = f"/{tag.name}" if tag.closes else tag.name
        while opened and written in _ENDED_BY.get(opened[-1], ()):
            opened.pop()
        if not tag.closes:
            opened.append(tag.name)
        elif opened and opened[-1] == tag.name:
            opened.pop()
        if len(opened) > MAX_NESTING:
            raise Invalid(f"Rich text nests at most {MAX_NESTING} tags deep. Close each tag that you open.")

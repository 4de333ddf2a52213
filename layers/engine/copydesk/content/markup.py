"""Tells the markup in rich text from words that only look like it.

An HTML parser takes anything from `<` and a letter to the next `>` for a tag, so it swallows
`<hello@example.com>`, `List<String>` and `a<b then`. This module decides what was meant as a tag. It has no
say in what is safe: the sanitiser parses whatever is let through.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import nh3

# The tags that need no end tag.
SELF_ENDING = frozenset(
    {"area", "br", "col", "colgroup", "dd", "dt", "hr", "img", "li", "p", "td", "th", "tr", "wbr"}
)
# Tags that people also type as placeholders, as in "Meet at <time>".
_ORDINARY_WORDS = frozenset(
    {"article", "caption", "code", "data", "details", "figure", "footer", "header", "map", "summary", "time"}
)
_NEEDS_NO_VALUE = re.compile(r"alt|class|hidden|itemscope|nowrap|noshade|open|reversed|download|data-.+")
_SURELY_AN_ATTRIBUTE = re.compile(r"href|src|style|class|on[a-z]{3,}")

_ATTRIBUTE = r"""
    (?P<attribute> [\w:.@-]++ )
    (?: [ \t\r\n\f]*+ = [ \t\r\n\f]*+
        (?P<value> "[^"]*+" | '[^']*+' | (?!["']) [^ \t\r\n\f<>]*+ )
    )?+
"""
_TAG_NAME = r"[A-Za-z][A-Za-z0-9]*+ (?: [-:][A-Za-z0-9]++ )*+"
_ATTRIBUTES = re.compile(_ATTRIBUTE, re.VERBOSE)
_POSSIBLE_MARKUP = re.compile(
    rf"""
      (?P<comment> <!-- )
    | (?P<declaration> <(?i: !doctype | \?xml ) [^<>]*+ > )
    | </ (?P<closes> {_TAG_NAME} ) [ \t\r\n\f]*+ >
    | < (?P<opens> {_TAG_NAME} ) (?= [ \t\r\n\f/>] )
      # The bound keeps the search linear where tags that never end stand inside each other's quotes.
      (?P<attributes> (?: [ \t\r\n\f/]*+ {_ATTRIBUTE} ){{0,64}}+ )
      [ \t\r\n\f/]*+ >
    """,
    re.VERBOSE,
)

UnseenKind: TypeAlias = Literal["comment", "declaration", "script", "style"]
_ENDINGS: dict[UnseenKind, re.Pattern[str]] = {
    "comment": re.compile("-->"),
    "script": re.compile(r"</script\s*+>", re.IGNORECASE),
    "style": re.compile(r"</style\s*+>", re.IGNORECASE),
}


class HtmlAttribute(NamedTuple):
    """One attribute of a tag. `value` is as it was written, with its quotation marks."""

    name: str
    value: str | None
    source: str


@dataclass
class HtmlTag:
    """One opening or closing tag. `name` is in lower case, and `spelling` is the name as it was written."""

    source: str
    spelling: str
    closes: bool
    attributes: tuple[HtmlAttribute, ...] = ()
    follows_a_word: bool = False
    has_partner: bool = False

    @property
    def name(self) -> str:
        return self.spelling.lower()

    @property
    def holds_plain_words(self) -> bool:
        """Whether it reads like `<your name>` or `<b then c>`."""
        return any(
            attribute.value is None and not _NEEDS_NO_VALUE.fullmatch(attribute.name)
            for attribute in self.attributes
        )


class UnseenMarkup(NamedTuple):
    """Markup whose inside is not shown to a reader, from its start to its end."""

    kind: UnseenKind
    source: str


HtmlPart: TypeAlias = str | HtmlTag | UnseenMarkup


def html_parts(html: str) -> list[HtmlPart]:
    """The whole of `html`, in order. Words, and whatever only looks like a tag, are plain strings."""
    parts = list(_scan(html))
    _find_partners([part for part in parts if isinstance(part, HtmlTag)])
    for index, part in enumerate(parts):
        if isinstance(part, HtmlTag) and not _is_meant_as_markup(part):
            parts[index] = part.source
    return parts


def _is_meant_as_markup(tag: HtmlTag) -> bool:
    if tag.has_partner or any(map(_is_surely_an_attribute, tag.attributes)):
        return True
    if tag.holds_plain_words:
        return False
    if any(attribute.value is not None for attribute in tag.attributes):
        return True
    if tag.name not in nh3.ALLOWED_TAGS or tag.name in _ORDINARY_WORDS:
        return False
    if tag.spelling.islower():
        return True
    # Old HTML has `<BR>` and `<P>`. Code has `List<Area>`, `Pair<B>` and `Component<P>`.
    is_type_parameter = len(tag.name) == 1 and tag.follows_a_word
    return tag.spelling.isupper() and tag.name in SELF_ENDING and not is_type_parameter


def _is_surely_an_attribute(attribute: HtmlAttribute) -> bool:
    if attribute.value is None:
        return False
    is_quoted = attribute.value.startswith(('"', "'"))
    return is_quoted or _SURELY_AN_ATTRIBUTE.fullmatch(attribute.name) is not None


def _find_partners(tags: list[HtmlTag]) -> None:
    """Pair each closing tag with an opening one. In `<b>a<b then c>d</b>` that is the first."""
    likely: dict[str, list[HtmlTag]] = defaultdict(list)
    doubtful: dict[str, list[HtmlTag]] = defaultdict(list)
    for tag in tags:
        if tag.closes:
            waiting = likely[tag.name] or doubtful[tag.name]
            if waiting:
                waiting.pop().has_partner = True
                tag.has_partner = True
        elif tag.holds_plain_words or (tag.follows_a_word and not tag.spelling.islower()):
            doubtful[tag.name].append(tag)
        else:
            likely[tag.name].append(tag)


def _scan(html: str) -> Iterator[HtmlPart]:
    # An ending that was looked for in vain is not looked for again.
    endings = dict(_ENDINGS)
    position = 0
    while match := _POSSIBLE_MARKUP.search(html, position):
        yield html[position : match.start()]
        part = _unseen_markup(match, endings) or _tag_or_words(match)
        yield part
        position = match.start() + len(part if isinstance(part, str) else part.source)
    yield html[position:]


def _unseen_markup(match: re.Match[str], endings: dict[UnseenKind, re.Pattern[str]]) -> UnseenMarkup | None:
    if match["declaration"]:
        return UnseenMarkup("declaration", match[0])
    opened = (match["opens"] or "").lower()
    kind: UnseenKind
    if match["comment"]:
        kind = "comment"
    elif opened == "script":
        kind = "script"
    elif opened == "style":
        kind = "style"
    else:
        return None
    if kind not in endings:
        return None
    ending = endings[kind].search(match.string, match.end())
    if ending is None:
        del endings[kind]
        return None
    return UnseenMarkup(kind, match.string[match.start() : ending.end()])


def _tag_or_words(match: re.Match[str]) -> HtmlTag | str:
    if match["comment"]:
        return match[0]
    if match["closes"]:
        return HtmlTag(match[0], match["closes"], closes=True)
    attributes = tuple(
        HtmlAttribute(found["attribute"].lower(), found["value"], found[0])
        for found in _ATTRIBUTES.finditer(match["attributes"])
    )
    follows_a_word = match.start() > 0 and match.string[match.start() - 1].isalnum()
    return HtmlTag(match[0], match["opens"], False, attributes, follows_a_word)

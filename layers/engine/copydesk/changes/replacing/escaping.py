"""Spelling a replacement so that it reads as it was typed, and breaks nothing where it lands.

Whole pieces of Markdown, such as `**New**` or a link, are meant as Markdown and stay. A mark that stands
alone is text, and is escaped if it could do anything in that place.
"""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from string import punctuation
from urllib.parse import quote

from copydesk.changes.defects.mdx import mdx_defects
from copydesk.changes.replacing.landing import Landing
from copydesk.markdown.escapes import ENTITY, is_escaped
from copydesk.markdown.parsed import parse

_MARKDOWN = re.compile(
    r"""
      (?P<escape>   \\ [!-/:-@\[-`{-~] )
    | (?P<code>     (?<!`) (?P<ticks>`++) .+? (?<!`) (?P=ticks) (?!`) )
    | (?P<link>     (?:!?\[ [^\[\]]*+ \]) (?: \( (?:[^()]|\([^()]*+\))*+ \) | \[ [^\[\]]*+ \] ) )
    | (?P<template> \{\{ .+? \}\} | \{% .+? %\} )
    | (?P<autolink> < (?: [A-Za-z][\w+.-]++ : [^\s<>]*+ | [^\s<>@]++ @ [^\s<>@]++ ) > )
    | (?P<address>  https?:// [^\s<>{}\[\]`*|]++ )
    | (?P<comment>  <!-- .*? --> )
    | (?P<element>  < (?P<name>[A-Za-z][\w-]*+) (?:\s[^<>]*+)? > .*? </ (?P=name) >
                  | < [A-Za-z][\w-]*+ (?:\s[^<>]*?)? /> )
    | (?P<void>     < (?:br|wbr|hr|img) (?:\s[^<>]*+)? > )
    """,
    re.VERBOSE | re.DOTALL,
)
_NOT_IN_MDX = ("template", "autolink", "comment", "void")
_EMPHASIS = re.compile(
    r"""
    (?<![A-Za-z0-9\\]) (?P<open>\*{1,3}+|_{1,3}+|~~) (?=\S)
    .+?
    (?<=[^\s\\]) (?P<close>(?P=open)) (?![A-Za-z0-9])
    """,
    re.VERBOSE,
)
_BRACKETED = re.compile(r"\[[^\[\]]*+\]")
_MARK = re.compile(r"[\\`*_~\[\]<{&!(]")
_OPENS_A_TAG = re.compile(r"<(?:[!?]|/?[A-Za-z][\w.+-]*+(?:[\s/>:@]|\Z))")
_TYPED_EMPHASIS = re.compile(r"(?<!\\)(?:\*|~~|(?<![^\W_])_|_(?![^\W_]))")
_TYPED_BRACKET = re.compile(r"(?<!\\)[\[\]]")
_OPEN_ENTITY = re.compile(r"&#?\w*+\Z")
_LINE_BREAKS = re.compile(r"[ \t]*+(?:\n[ \t]*+)++")
_BLANK_LINES = re.compile(r"\n(?:[ \t]*+\n)++")
_CLOSING_HASHES = re.compile(r"(?:\A|(?<=\s))#++\s*+\Z")
_ENDS_THE_LINE = re.compile(r"[ \t]*+(?:[\r\n]|\Z)")
_BLOCK_OPENER = re.compile(
    r"""
    [ \t]*+
    (?: \d{1,9} (?=[.)](?:\s|\Z))               # in a numbered item, the mark comes after the number
      | (?= \#{1,6} (?:\s|\Z) | > | [-+*] (?:\s|\Z)
          | [-=*_][-=*_ \t]*+ (?:[\r\n]|\Z)     # a rule, or a heading's underline
          | ~~~ | ::: | !!!\s
          | \[ [^\[\]]++ \]: | \[! | \[[ xX]\]\s ) )
    """,
    re.VERBOSE,
)
_MODULE_KEYWORD = re.compile(r"(?:import|export) ")
# Kramdown and Python-Markdown do not take a backslash before each of these.
_AS_ENTITY = {"<": "&lt;", "&": "&amp;"}


def escaped(replacement: str, landing: Landing) -> str:
    """The replacement's source in this place. Its lines end in a line feed, both going in and coming out."""
    text = _with_possible_lines(replacement, landing)
    if landing.enclosure and landing.enclosure.kind == "target":
        text = _as_target(text, landing)
    elif landing.dialect == "html":
        text = html.escape(text, quote=False)
    elif landing.dialect == "text":
        return text
    elif landing.enclosure:
        text = _as_caption(text, landing)
    else:
        text = _Prose(text, landing).escaped()

    if landing.closer in ("'", '"'):
        text = text.replace(landing.closer, html.escape(landing.closer))
    if landing.in_table and not _has_a_bare_bar(landing.matched):
        text = _without_bare_bars(text, "&#124;" if landing.enclosure else "\\|")
    if landing.in_heading and _ENDS_THE_LINE.match(landing.after):
        text = _CLOSING_HASHES.sub(r"\\\g<0>", text)
    if landing.dialect in ("markdown", "mdx"):
        text = text.replace("\n", f"\n{landing.continuation}")
    return text


def block_mark(line: str, landing: Landing) -> int | None:
    """Where this line would need an escape, so as not to open a heading, a list or another block."""
    if landing.dialect == "mdx" and _MODULE_KEYWORD.match(line):
        return 0
    if landing.dialect not in ("markdown", "mdx"):
        return None
    opener = _BLOCK_OPENER.match(line)
    return opener.end() if opener else None


def inert(character: str) -> str:
    """A spelling of the character that means nothing to Markdown."""
    if character in _AS_ENTITY:
        return _AS_ENTITY[character]
    return f"\\{character}" if character in punctuation else f"&#{ord(character)};"


def plain_spaces(text: str) -> Iterator[int]:
    """The offset of each space between two words that is outside code, links and tags."""
    outside = _MARKDOWN.sub(lambda found: "x" * len(found[0]), text)
    for space in re.finditer(r"(?<=\S) (?=\S)", outside):
        yield space.start()


def _with_possible_lines(text: str, landing: Landing) -> str:
    if landing.is_one_line:
        return _LINE_BREAKS.sub(" ", text)
    if landing.in_link_text or landing.dialect == "html_block":  # a blank line would end either
        return _BLANK_LINES.sub("\n", text)
    return text


def _as_target(text: str, landing: Landing) -> str:
    unsafe = '"<>'
    if text.count("(") != text.count(")"):
        unsafe += "()"
    if landing.dialect != "text":
        unsafe += "\\`|"
    if landing.dialect == "mdx":
        unsafe += "{}"
    return re.sub(rf"[\s{re.escape(unsafe)}]", lambda found: quote(found[0]), text)


def _as_caption(text: str, landing: Landing) -> str:
    """Entities work both in a link's title and in a tag's attribute, which backslashes do not."""
    if text.endswith("\\"):
        text = text.removesuffix("\\") + "&#92;"
    if landing.closer == ")":
        text = text.replace("(", "&#40;").replace(")", "&#41;")
    return text


def _has_a_bare_bar(text: str) -> bool:
    return _without_bare_bars(text, "") != text


def _without_bare_bars(text: str, spelling: str) -> str:
    return re.sub(r"\|", lambda bar: bar[0] if is_escaped(text, bar.start()) else spelling, text)


class _Prose:
    """A replacement in running text, read together with what stands on each side of it."""

    def __init__(self, text: str, landing: Landing) -> None:
        self._text = text
        self._landing = landing
        self._line = (landing.before[-1:] or " ") + text + (landing.after or "\n")
        self._meant: set[int] = set()

    def escaped(self) -> str:
        self._find_markdown()
        text = _MARK.sub(self._spelling, self._text)
        if self._landing.follows_a_backslash and text[:1] in set(punctuation):
            text = f"\\{text}"  # or the backslash before the match would escape its first character
        if self._completes_an_entity(text):
            text = f"&#{ord(text[0])};{text[1:]}"
        return text

    def _find_markdown(self) -> None:
        """Notes the offsets of the marks that are meant as Markdown."""
        for found in _MARKDOWN.finditer(self._text):
            if self._is_harmless(found):
                self._meant.update(range(*found.span()))
        rest = "".join("." if at in self._meant else letter for at, letter in enumerate(self._text))
        self._find_emphasis(rest, 0, len(rest))
        joins_a_link = self._landing.before.endswith(("]", "!")) or self._landing.after.startswith(("(", "["))
        if not self._landing.in_link_text and not joins_a_link:
            for found in _BRACKETED.finditer(rest):
                self._meant.update((found.start(), found.end() - 1))

    def _find_emphasis(self, text: str, start: int, end: int) -> None:
        for found in _EMPHASIS.finditer(text, start, end):
            self._meant.update(range(*found.span("open")), range(*found.span("close")))
            self._find_emphasis(text, found.end("open"), found.start("close"))

    def _is_harmless(self, found: re.Match[str]) -> bool:
        kind = found.lastgroup
        if self._landing.in_link_text and kind in ("link", "autolink") and not found[0].startswith("!"):
            return False
        if self._landing.dialect == "html_block":
            return kind not in ("escape", "code", "autolink")
        if self._landing.dialect != "mdx":
            return True
        if kind in ("link", "element"):
            return _compiles_without_code(found[0])
        return kind not in _NOT_IN_MDX

    def _spelling(self, mark: re.Match[str]) -> str:
        if mark.start() in self._meant or not self._could_act(mark[0], mark.start()):
            return mark[0]
        if mark[0] == "{" and self._landing.dialect != "mdx":
            return "&#123;"  # a template engine reads the file first, and knows no backslash
        return inert(mark[0])

    def _could_act(self, mark: str, offset: int) -> bool:
        previous = self._line[offset]
        onwards = self._line[offset + 1 :]
        is_mdx = self._landing.dialect == "mdx"
        match mark:
            case "<":
                return is_mdx or _OPENS_A_TAG.match(onwards) is not None
            case "{":
                return is_mdx or onwards.startswith(("{{", "{%", "{#")) or previous == "{"
            case "&":  # a whole entity is meant as one, but not one that the text after the match completes
                entity = ENTITY.match(onwards)
                return entity is not None and offset + entity.end() > len(self._text)
        if self._landing.dialect == "html_block":
            return False
        return self._could_act_in_markdown(mark, offset, previous, onwards[1])

    def _could_act_in_markdown(self, mark: str, offset: int, previous: str, following: str) -> bool:
        """Someone who looks for a kind of mark is editing the Markdown itself, and may write that kind."""
        is_last = offset == len(self._text) - 1
        matched = self._landing.matched
        match mark:
            case "\\":
                return is_last and (following in punctuation or following in "\r\n")
            case "!":
                return is_last and following == "["
            case "(":
                return offset == 0 and previous == "]"
            case "[" | "]":
                return not _TYPED_BRACKET.search(matched)
            case "*" | "_" | "~":
                return _could_emphasise(mark, previous, following) and not _TYPED_EMPHASIS.search(matched)
        return True

    def _completes_an_entity(self, text: str) -> bool:
        opened = _OPEN_ENTITY.search(self._landing.before)
        if not opened or not text[:1].isalnum():
            return False
        entity = ENTITY.match(opened[0] + text + self._landing.after)
        return entity is not None and html.unescape(entity[0]) != entity[0]


@lru_cache(maxsize=256)
def _compiles_without_code(markdown: str) -> bool:
    return "{" not in markdown and not mdx_defects(parse(f"Among {markdown} words."))


def _could_emphasise(mark: str, previous: str, following: str) -> bool:
    if previous.isspace() and following.isspace():
        return False
    if mark == "_":
        return not (previous.isalnum() and following.isalnum())
    if mark == "~":  # "~5" can close nothing
        return not previous.isspace() or following == "~"
    return True

"""Keeps what a user wrote from acting as a command in a commit or a pull request.

Forges have no way to escape text in a title. So a word that would act is split by a word joiner, which a
reader does not see and a forge's pattern does not match.
"""

import re
import unicodedata

_JOINER = "\u2060"
_LINE_BREAKS = ("Cc", "Zl", "Zp")
_DIRECTION_OVERRIDES = re.compile("[\u202a-\u202e\u2066-\u2069]")
# Every build service has its own, such as [skip ci], [CI-Skip] or [netlify skip], so no bracket is kept.
_BRACKETS = str.maketrans("[]", "()")
_ACTS = re.compile(
    r"""
      (?a:(?<![a-z0-9])) @ (?=\S)                     # a mention, and not an e-mail address
    | (?:clos|fix|resolv|reopen|implement)            # "Fixes #12", "closes: a/site#3", "Resolves WEB-4"
      (?= (?:e|es|ed|s|ing)? [\s:]+ (?:issues?\s+)? \S*? (?:[\#!/-]\d|issue:) )
    | \*\*\* (?=NO_CI)                                # Azure's way to skip a build
    | skip (?=-checks\s*:)                            # GitHub's trailer for the same
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ACTS_AT_THE_START = re.compile(
    r"""
      \(? (?:draft|wip) \b              # keeps a pull request from being merged
    | (?:fixup|squash|amend)!           # folds a commit into another
    | [a-z0-9]+ (?:-[a-z0-9]+)+ \s* :   # reads as a trailer, such as Co-authored-by:
    | /                                 # a quick action
    """,
    re.VERBOSE | re.IGNORECASE,
)
_MARKDOWN = re.compile(
    r"""
      (?P<address> (?<!\S) https?://[\w.:/?=&%\#~+-]+ (?!\S) )   # stays a link, which shows where it leads
    | [\\`*_<>&~|$] | ^[\#=]
    """,
    re.VERBOSE | re.MULTILINE,
)
_QUICK_ACTION = re.compile(r"^/", re.MULTILINE)


def one_line(text: str) -> str:
    """The text without line breaks, control characters, or anything that UTF-8 cannot hold."""
    text = _DIRECTION_OVERRIDES.sub("", text.encode(errors="replace").decode())
    letters = [" " if unicodedata.category(letter) in _LINE_BREAKS else letter for letter in text]
    return " ".join("".join(letters).split())


def inert_line(text: str) -> str:
    """One line that mentions nobody, closes no issue and skips no build."""
    return _ACTS.sub(rf"\g<0>{_JOINER}", one_line(text).translate(_BRACKETS))


def inert_title(text: str, longest: int) -> str:
    """An inert line of at most `longest` characters, whose first word has no effect either."""
    title = inert_line(text[: longest * 10]) or "Update content"
    if _ACTS_AT_THE_START.match(title):
        title = _JOINER + title
    if len(title) > longest:
        return title[: longest - 1] + "…"
    return title


def inert_markdown(text: str) -> str:
    """Markdown that shows the text line by line, and does nothing else."""
    text = "\n".join(one_line(line) for line in text.splitlines())
    text = _ACTS.sub(rf"\g<0>{_JOINER}", text.translate(_BRACKETS))
    text = _QUICK_ACTION.sub(f"{_JOINER}/", text)
    text = _MARKDOWN.sub(lambda found: found["address"] or f"\\{found[0]}", text)
    # Two spaces end a line in Markdown.
    return re.sub(r"(?<=.)\n(?=.)", "  \n", text)

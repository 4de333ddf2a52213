"""Finds where a file's front matter starts and ends, and tells when a body could be mistaken for it."""

import re
from typing import NamedTuple

from copydesk.errors import Invalid

# Hugo passes over any number of these before front matter.
_LEAD = r"[\s\ufeff]*+"
_OPENING = re.compile(_LEAD + r"(?P<fence>---|\+\+\+)[ \t]*+(?P<language>[a-z]*+)[ \t]*+\n")
_CLOSINGS = {
    "---": re.compile(r"^(?:---|\.\.\.)[ \t]*+(?:\n|\Z)", re.MULTILINE),
    "+++": re.compile(r"^\+\+\+[ \t]*+(?:\n|\Z)", re.MULTILINE),
}
# Read as text, this would put a page's settings on show, and a draft online.
_MISTYPED_OPENING = re.compile(
    _LEAD
    + r"""
    (?:-{2} | -{4,} | [\u2013\u2014]-*) [ \t]*+\n  # too few hyphens, too many, or an editor's dash
    [\w-]++:\s                                     # a key
    """,
    re.VERBOSE,
)
# Hugo's JSON front matter has no fences.
_BARE_JSON = re.compile(
    rf"(?P<lead>{_LEAD})"
    + r"""
    (?P<matter>
        \{[ \t]*+\n         # a brace on a line of its own
        \s*+"[^\n:]*+:      # a key
        .*?^\}[ \t]*+\n     # down to the brace that starts a line
    )
    """,
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)
_ANY_READERS_OPENING = re.compile(
    _LEAD
    + r"""
    (?:<!--\s*+)?         # older Hugo reads front matter inside a comment
    (?: ---               # YAML, and gray-matter's ---js, which is run
      | \+\+\+            # TOML
      | \{(?![{%/])       # JSON, but not a shortcode, a Liquid tag or an MDX comment
      | ;;;               # Hexo's and Middleman's JSON
      | \#\+              # Org mode, in Hugo
      | =[ ]yaml[ ]=      # the front-matter package
      | %YAML
    )
    """,
    re.VERBOSE,
)
# Hugo takes each of these for the start of front matter, and fails the build if it is none.
_HUGOS_OPENING = re.compile(_LEAD + r"(?P<mark>[-+{])")


class FileParts(NamedTuple):
    """A file's text, cut at its fences. Without front matter, everything is in `rest`."""

    language: str
    opening: str
    matter: str
    closing: str
    rest: str


def split_file(text: str) -> FileParts:
    """`text` has LF line endings."""
    bare = _BARE_JSON.match(text)
    if bare:
        return FileParts("json", bare["lead"], bare["matter"], "", text[bare.end() :])
    opening = _OPENING.match(text)
    if opening is None:
        if _MISTYPED_OPENING.match(text):
            raise Invalid("Its front matter must open and close with exactly three hyphens: ---")
        return FileParts("", "", "", "", text)
    fence = opening["fence"]
    closing = _CLOSINGS[fence].search(text, opening.end())
    if closing is None:
        raise Invalid(f"Its front matter opens with {fence} and never closes. Add a line {fence} after it.")
    language = opening["language"] or ("toml" if fence == "+++" else "yaml")
    matter = text[opening.end() : closing.start()]
    return FileParts(language, opening[0], matter, closing[0], text[closing.end() :])


def could_pass_for_front_matter(body: str, old_body: str) -> bool:
    """Whether some generator would misread a file that starts with this body.

    A list or a shortcode at the start holds no keys, and does no harm on a site whose file began so already.
    """
    if _ANY_READERS_OPENING.match(body) or _MISTYPED_OPENING.match(body):
        return True
    new = _HUGOS_OPENING.match(body)
    old = _HUGOS_OPENING.match(old_body)
    if new is None:
        return False
    return old is None or old["mark"] != new["mark"]

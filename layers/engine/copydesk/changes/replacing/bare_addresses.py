"""Domains, e-mail addresses, paths and file names that stand in prose without being links."""

import re

from copydesk.markdown.spans import Span

# Alphabets only: Chinese, Japanese and Korean put no space between an address and the next word.
_NAME_CHARACTERS = r"A-Za-z0-9\u00c0-\u024f\u0370-\u052f_~%+@:\-"
_CANDIDATE = re.compile(
    rf"""
    (?<![{_NAME_CHARACTERS}./])
    [{_NAME_CHARACTERS}]*+ [./\\] [{_NAME_CHARACTERS}./\\]++
    """,
    re.VERBOSE,
)
_ADDRESS = re.compile(
    r"""
      (?<!\.) \. (?:[a-z][a-z0-9]++|COM|ORG) (?![A-Za-z])     # a domain's or a file's ending
    | ^ (?: \.{0,2} | ~ ) / [^\W\d]                           # /docs, ./docs, ~/docs
    | ://                                                     # any scheme
    | ^ [A-Za-z]:\\                                           # C:\docs
    | ^ [a-z0-9_-]++ / (?: $ | [a-z0-9_-]++ / )               # docs/, docs/setup/linux; but not and/or
    """,
    re.VERBOSE,
)
_ONLY_LOOKS_LIKE_ONE = re.compile(
    r"""
      [A-Z][A-Za-z0-9]*+ \.js (?:-\w++)*    # a product, such as Node.js
    | [\d./]++ [a-z]*+                      # a date, a fraction or an amount
    """,
    re.VERBOSE,
)


def bare_addresses(text: str) -> list[Span]:
    """In order. A sentence's full stop and the marks of emphasis are not part of one."""
    found = []
    for candidate in _CANDIDATE.finditer(text):
        start = candidate.end() - len(candidate[0].lstrip("_"))
        word = text[start : candidate.end()].rstrip("._:~\\")
        if _ADDRESS.search(word) and not _ONLY_LOOKS_LIKE_ONE.fullmatch(word):
            found.append(Span("target", start, start + len(word)))
    return found

"""The patterns of MDX, which puts JavaScript into Markdown."""

import re

_DEEPEST_BRACES = 6


def _balanced_braces(depth: int) -> str:
    if depth == 1:
        return r"\{[^{}]*+\}"
    return rf"\{{(?:[^{{}}]++|{_balanced_braces(depth - 1)})*+\}}"


EXPRESSION = re.compile(_balanced_braces(_DEEPEST_BRACES))
COMMENT_OPENER = "{/*"
COMMENT_CLOSER = re.compile(r"\*/\s*+\}")
# Stricter than the first word alone, so that "import duties are due" stays prose.
MODULE_LINE = re.compile(
    r"""
      import \s+ (?: ["'{*] | [\w$]+ \s* , \s* [{*] | [\w$]+ \s+ from \s* ["'] )
    | export \s+ (?: [{*] | (?:const|let|var|function|default|class|async) \s )
    """,
    re.VERBOSE,
)

"""Names in inert code that look like addresses, though they lead to nobody's site.

So many words are top-level domains that few programs have none after a dot.
"""

import re

from copydesk.changes.guard.inert_code import blanked
from copydesk.changes.guard.readings import Readings

# A name counts only if it is all that stands there, and not the start or the end of a longer address.
_STANDS_ALONE = r"(?<![^\s`(\[{,=!+])"
_NAME = r"[A-Za-z_$][A-Za-z0-9_$]*+"
_IN_ANY_CODE = re.compile(
    rf"""
      {_STANDS_ALONE} (?!www\.) {_NAME} (?:\.{_NAME})++ (?=\()    # logger.info(
    | https?:// (?: localhost | 127\.0\.0\.1 ) (?::[0-9]++)?      # the reader's own machine
      (?= [/\s`] | ["'](?![^\s@]{{0,300}}+@) )
    """,
    re.VERBOSE,
)
_PROPERTY = re.compile(
    rf"""
    {_STANDS_ALONE} (?!www\.) (?:{_NAME}\.)++
    (?: id | name | email | data | date | style | price | total | host | page | post | author | search )
    (?= [\s,;)\]}}] )
    """,
    re.VERBOSE,
)
# In a shell or in plain text, such a name is more likely meant as a host.
_LANGUAGES = "[jt]sx?|javascript|typescript|py|python|ruby|go|rust|java|kotlin|swift|c|cpp|csharp|sql"
_OPENS_A_PROGRAM = re.compile(rf" *+[`~]++ ?(?:{_LANGUAGES})\s")


def without_program_names(value: Readings) -> str:
    """The value's text at the same offsets, with these names blanked."""
    names = []
    for start, end in value.inert.extents:
        names += [found.span() for found in _IN_ANY_CODE.finditer(value.text, start, end)]
        if _OPENS_A_PROGRAM.match(value.text, start):
            names += [found.span() for found in _PROPERTY.finditer(value.text, start, end)]
    return blanked(value.text, sorted(names))

"""One thing in a text that is not plainly harmless."""

from typing import Literal, NamedTuple, TypeAlias

ConcernKind: TypeAlias = Literal[
    "new_destination", "new_code", "hidden_text", "retargeted_link", "doubtful_markup"
]


class Concern(NamedTuple):
    """A piece of text, and why a person should see it. `reason` is a sentence without its subject.

    `found_by` keeps the counts of different checks apart. A script that leaves a code block is then
    new to the check that skips code, although the check that reads everything counts no more of them.
    """

    kind: ConcernKind
    text: str
    reason: str
    found_by: str = ""

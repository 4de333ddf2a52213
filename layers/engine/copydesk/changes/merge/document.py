"""The two ways into the merge: a whole document, or one text."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from copydesk.changes.merge.clashes import Choice, Clash, Referee, Sides, Whereabouts
from copydesk.changes.merge.text import merged_prose
from copydesk.changes.merge.values import ValueMerge
from copydesk.content.document import Content
from copydesk.content.fields import Field
from copydesk.content.values import copied

_NO_CHOICES: Mapping[str, Choice] = MappingProxyType({})
_FIELDS = Whereabouts("", "fields")
_BODY = Whereabouts("body", "body")
_SEO = Whereabouts("seo", "seo")


class Merged(NamedTuple):
    """`clashes` are those without a choice. `content` has theirs in those places, and the rest merged."""

    content: Content
    clashes: list[Clash]


class MergedText(NamedTuple):
    """`clashes` are those without a choice. `text` has theirs in those places, and the rest merged."""

    text: str
    clashes: list[Clash]


def merge_content(
    base: Content,
    ours: Content,
    theirs: Content,
    fields: Sequence[Field],
    choices: Mapping[str, Choice] = _NO_CHOICES,
) -> Merged:
    """The result is not validated or sanitised, and shares no object with the three versions."""
    versions = Sides(base, ours, theirs)
    referee = Referee(choices)
    values = ValueMerge(referee)
    merged_fields = values.group(versions.each(lambda version: version.fields), fields, _FIELDS)
    body = merged_prose(versions.each(lambda version: version.body), "markdown", _BODY, referee)
    seo = values.seo(versions.each(lambda version: version.seo), _SEO)
    return Merged(Content(copied(merged_fields), body, copied(seo)), referee.undecided)


def merge_text(base: str, ours: str, theirs: str, choices: Mapping[str, Choice] = _NO_CHOICES) -> MergedText:
    """For Markdown or plain text. The clashes have the path and the places that they would have in a body."""
    referee = Referee(choices)
    text = merged_prose(Sides(base, ours, theirs), "markdown", _BODY, referee)
    return MergedText(text, referee.undecided)

"""Find and replace in the prose of one document."""

import html
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, NamedTuple
from urllib.parse import quote

from pydantic import StringConstraints

from copydesk.content.document import Content
from copydesk.content.fields import PROSE_TYPES, Field
from copydesk.content.passages import Passage, passages
from copydesk.content.values import copied, value_at, without_indexes
from copydesk.markdown.inline import Span
from copydesk.markdown.parsed import Parsed
from copydesk.markdown.splices import Splice, line_ending, spliced, with_line_ending
from copydesk.search.phrases import Occurrence, Phrase, Place, Places
from copydesk.wire import JsonObject, Shape

_REASONS: dict[Place, str] = {
    "template": "in a shortcode",
    "target": "in a link target",
    "label": "in a link label or an anchor",
    "tag": "in an HTML tag",
    "comment": "in a comment",
    "markup": "in Markdown's own marks",
    "split": "with formatting between its words",
}


class Recipe(Shape):
    find: Annotated[str, StringConstraints(min_length=1, max_length=1_000)]
    replace: Annotated[str, StringConstraints(max_length=1_000)]
    match_case: bool = True
    whole_word: bool = False
    include_links: bool = False


class Replaced(NamedTuple):
    """`left_out` counts the occurrences that stay, by reason."""

    content: Content
    count: int  # type: ignore[assignment]
    left_out: Counter[str]


def replace_in(content: Content, fields: Sequence[Field], recipe: Recipe) -> Replaced:
    phrase = Phrase(recipe.find, match_case=recipe.match_case, whole_word=recipe.whole_word)
    values, body, count, left_out = copied(content.fields), content.body, 0, Counter[str]()
    for passage in passages(content, fields):
        page = passage.parsed
        found = [(one, _reason(passage, one, recipe)) for one in phrase.occurrences(Places(page))]
        left_out.update(reason for _, reason in found if reason)
        chosen = [
            one for one, reason in found if not reason and passage.text[one.start : one.end] != recipe.replace
        ]
        if not chosen:
            continue
        count += len(chosen)
        if passage.part == "body":
            body = _rewritten(page, chosen, recipe.replace)
        else:
            _put(values, passage.path, _rewritten(page, chosen, recipe.replace))
    return Replaced(Content(values, body, content.seo), count, left_out)


def _reason(passage: Passage, occurrence: Occurrence, recipe: Recipe) -> str | None:
    """Why an occurrence has to stay, if it does."""
    name = without_indexes(passage.path)
    if passage.part == "seo":
        return "in Schema.org properties"
    if not passage.editable:
        return f"in the closed field {name}"
    if passage.type in ("url", "email", "tel"):
        return None if recipe.include_links else _REASONS["target"]
    if passage.type not in PROSE_TYPES:
        return f"in the {passage.type} field {name}"
    if occurrence.place in ("prose", "caption") or (occurrence.place == "target" and recipe.include_links):
        return None
    return _REASONS.get(occurrence.place, "in code")


def _rewritten(page: Parsed, occurrences: Sequence[Occurrence], replacement: str) -> str:
    replacement = with_line_ending(replacement, line_ending(page.source))
    enclosures = [span for span in page.spans if span.kind in ("target", "caption")]
    splices = [
        Splice(one.start, one.end, _spelled(replacement, page, _enclosing(enclosures, one)))
        for one in occurrences
    ]
    return spliced(page.source, sorted(splices + _kept_labels(page, occurrences)))


def _enclosing(spans: Sequence[Span], occurrence: Occurrence) -> Span | None:
    index = bisect_right(spans, occurrence.start, key=lambda span: span.start) - 1
    return spans[index] if index >= 0 and spans[index].end >= occurrence.end else None


def _spelled(replacement: str, page: Parsed, enclosure: Span | None) -> str:
    """The replacement must not end the attribute, title or target that it lands in."""
    if enclosure and enclosure.kind == "target":
        brackets = "" if replacement.count("(") == replacement.count(")") else "()"
        replacement = re.sub(rf'[\s"<>{brackets}]', lambda found: quote(found[0]), replacement)
    if page.syntax == "html":
        replacement = html.escape(replacement, quote=False)
    closer = page.source[enclosure.end : enclosure.end + 1] if enclosure else ""
    return replacement.replace(closer, html.escape(closer)) if closer in ("'", '"') else replacement


def _kept_labels(page: Parsed, occurrences: Sequence[Occurrence]) -> list[Splice]:
    """`[Old]` finds its target by its text, so it becomes `[New][Old]`."""
    splices = []
    for link in page.links:
        if link.label_end is None:
            continue
        index = bisect_right(occurrences, link.label_end, key=lambda one: one.end) - 1
        if index >= 0 and occurrences[index].start > link.start:
            splices.append(Splice(link.label_end + 1, link.end, f"[{link.text}]"))
    return splices


def _put(values: JsonObject, path: str, text: str) -> None:
    parent, _, name = path.rpartition(".")
    holder = value_at(values, parent)
    holder[int(name) if isinstance(holder, list) else name] = text

"""Compares a document's structure before and after an edit, and flags only what the edit broke."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from copydesk.changes.dates import ISO_DAY, is_date
from copydesk.changes.defects.defect import LITERAL_KINDS, Defect, without
from copydesk.changes.defects.fences import changed_markers, open_code_fences, open_colon_fences
from copydesk.changes.defects.inline_marks import stray_marks, undefined_references
from copydesk.changes.defects.mdx import mdx_defects
from copydesk.changes.defects.pairs import closed_templates, cut_tags, unpaired_elements, unpaired_templates
from copydesk.changes.defects.tables import stray_rows, uneven_rows
from copydesk.changes.flags import Flag, bounded, shortened
from copydesk.content.document import Content
from copydesk.content.fields import Field
from copydesk.content.passages import Passage, passages
from copydesk.content.values import without_indexes
from copydesk.markdown.limits import TooIntricate
from copydesk.markdown.parsed import Parsed

# The time that a check takes goes by these characters, far more than by the length.
_MARKS = "\n|*_`[]<{:"
MAX_MARKS = 200_000

_NAMES_A_DATE = re.compile(r"(?i:date|published|updated|modified|created|lastmod|expir)|(?:_at|At|Through)$")
# Docusaurus allows these, and MDX alone does not. A page that has one shows which of the two builds it.
_DOCUSAURUS_EXTRAS = frozenset({"mdx comment", "mdx heading id"})


def structure_flags(before: Content, after: Content, fields: Sequence[Field], *, mdx: bool) -> list[Flag]:
    """A defect that the document already had is not this edit's. `mdx` says that the body is MDX."""
    old = _passages_by_name(before, fields)
    flags = []
    for name, new_passages in _passages_by_name(after, fields).items():
        for was, now in _edited(old.get(name, []), new_passages):
            defects = list(_lost_date(was, now))
            if now.type == "markdown":
                _refuse_if_too_dense(now.text)
                old_page = now._replace(text=was).parsed
                defects += _new_defects(old_page, now.parsed, mdx=mdx and now.part == "body")
            where = "" if now.part == "body" else f" (in {now.path})"
            flags += [Flag("structure", f"{defect.message}{where}.") for defect in defects]
    return bounded(flags)


def _refuse_if_too_dense(text: str) -> None:
    if sum(map(text.count, _MARKS)) > MAX_MARKS:
        raise TooIntricate(f"It has more than {MAX_MARKS:,} lines and marks. Split it into several pages.")


def _passages_by_name(content: Content, fields: Sequence[Field]) -> dict[tuple[str, str], list[Passage]]:
    grouped = defaultdict(list)
    for passage in passages(content, fields):
        grouped[passage.part, without_indexes(passage.path)].append(passage)
    return grouped


def _edited(old: Sequence[Passage], new: Sequence[Passage]) -> Iterator[tuple[str, Passage]]:
    """Each new value with the text that it replaces. In a list, a value that only moved is not new."""
    old_texts = {passage.text for passage in old}
    new_texts = {passage.text for passage in new}
    went = (passage.text for passage in old if passage.text not in new_texts)
    for passage in new:
        if passage.text not in old_texts:
            yield next(went, ""), passage


def _lost_date(was: str, now: Passage) -> Iterator[Defect]:
    if now.part == "body" or not is_date(was) or is_date(now.text) or not now.text.strip():
        return
    if now.type == "date" or _NAMES_A_DATE.search(now.path) or ISO_DAY.match(now.text):
        yield Defect("date", f"The date {was} became “{shortened(now.text)}”, which is not a date")


def _new_defects(before: Parsed, after: Parsed, *, mdx: bool) -> list[Defect]:
    paired = closed_templates(before) | closed_templates(after)
    had_tables = "|" in before.source and bool(before.tables)
    new = _defects(after, paired, had_tables=had_tables, mdx=mdx)
    if new:
        new = _not_inherited(new, _defects(before, paired, had_tables=had_tables, mdx=mdx))
    return [*new, *changed_markers(before, after), *undefined_references(before, after)]


def _defects(page: Parsed, paired: set[str], *, had_tables: bool, mdx: bool) -> list[Defect]:
    defects = [
        *open_code_fences(page),
        *open_colon_fences(page),
        *uneven_rows(page),
        *stray_rows(page, had_tables=had_tables),
        *stray_marks(page),
        *_impossible_days(page),
    ]
    if mdx:
        return [*defects, *mdx_defects(page)]
    return [*defects, *cut_tags(page), *unpaired_templates(page, paired), *unpaired_elements(page)]


def _not_inherited(new: Sequence[Defect], old: Sequence[Defect]) -> list[Defect]:
    """As many of each kind as there are more of, choosing those that the old text did not have."""
    old_kinds = Counter(defect.kind for defect in old)
    surplus = Counter(defect.kind for defect in new) - old_kinds
    found = []
    for defect in (Counter(new) - Counter(old)).elements():
        is_allowed_here = defect.kind in _DOCUSAURUS_EXTRAS and defect.kind in old_kinds
        if surplus[defect.kind] > 0 and not is_allowed_here:
            surplus[defect.kind] -= 1
            found.append(defect)
    return found


def _impossible_days(page: Parsed) -> Iterator[Defect]:
    if not ISO_DAY.search(page.source):
        return
    for day in ISO_DAY.findall(without(page, LITERAL_KINDS | {"target"})):
        if day.startswith(("19", "20")) and not is_date(day):
            yield Defect("date", f"There is no such day as {day}")

"""Tells whether a changed file can become the next version without losing an edit that was made here."""

from copydesk.content.document import Content, Document
from copydesk.content.values import differences, is_empty, value_at
from copydesk.files.alignment import changed_runs
from copydesk.files.ledger import FileLedger
from copydesk.wire import same


def conflict_with(latest: Document, from_file: Content, ledger: FileLedger) -> str | None:
    """Why the file cannot be taken, or None if it can."""
    name = f"{latest.ref.collection}/{latest.ref.slug}"
    if latest.ref not in ledger.sources:
        return None if latest.deleted else f"{name} was made in Copydesk, and differs from this file."
    if latest.deleted:
        return f"This file changed, and {name} was deleted in Copydesk."
    base = ledger.as_imported(latest.ref)
    has_values = _has_every_value(from_file, base, latest.content)
    if has_values and _has_every_line(from_file.body, base.body, latest.content.body):
        return None
    return f"Both this file and {name} changed since the last import."


def _has_every_value(theirs: Content, base: Content, ours: Content) -> bool:
    """A value that was cleared here has no key in an exported file."""
    for edit in differences(base.fields, ours.fields):
        value = value_at(theirs.fields, edit.path)
        if not (same(value, edit.after) or (is_empty(value) and is_empty(edit.after))):
            return False
    return True


def _has_every_line(theirs: str, base: str, ours: str) -> bool:
    if ours in (base, theirs):
        return True
    return _line_edits(base, ours) <= _line_edits(base, theirs)


def _line_edits(before: str, after: str) -> set[tuple[int, int, tuple[str, ...]]]:
    """For each edit, where the old lines start and stop, and the lines that came in their place."""
    lines = after.splitlines()
    edits = set()
    for old, new in changed_runs(before.splitlines(), lines):
        edits.add((old.start, old.stop, tuple(lines[new.start : new.stop])))
    return edits

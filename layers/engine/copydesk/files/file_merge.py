"""Merges a file that has changed since its base with one version of its document."""

import os
from collections.abc import Sequence
from dataclasses import replace

from copydesk.changes.flags import shortened
from copydesk.changes.merge import Clash, Merged, merge_content
from copydesk.content.document import Content, Document
from copydesk.content.fields import Collection
from copydesk.files.alignment import changed_runs
from copydesk.files.ledger import FileLedger
from copydesk.files.line_endings import with_lf
from copydesk.files.markdown_file import MarkdownFile
from copydesk.files.rendering import RenderedFile, render
from copydesk.files.texts import content_of

_MAX_PLACES = 5
_CHARS_BEFORE_A_DIFFERENCE = 30


class FileMerge:
    """Compares versions as their files would read, so that what a file cannot spell counts as no edit.

    `was_draft` says that the file called itself a draft at its base.
    """

    def __init__(
        self,
        ledger: FileLedger,
        collection: Collection,
        file: MarkdownFile,
        base: Document,
        *,
        was_draft: bool,
    ) -> None:
        self._ledger = ledger
        self._collection = collection
        self._file = file
        self._was_draft = was_draft
        self._readings: dict[int, Content] = {}
        self._merges: dict[int, Merged] = {}
        self._base = self._as_file(base)
        self._own = content_of(file, collection)

    def is_same_as(self, version: Document) -> bool:
        """Whether the file says what that version does."""
        return not version.deleted and self._own.equals(self._as_file(version))

    def is_edited(self, version: Document) -> bool:
        """Whether that version differs from the base."""
        return not self._base.equals(self._as_file(version))

    def lacks_edit(self, version: Document) -> bool:
        """Whether the file still reads as the base does, somewhere that the version has changed."""
        content, clashes = self._merge(self._base, self._as_file(version), self._own)
        return not clashes and not content.equals(self._own)

    def into_version(self, version: Document) -> Merged:
        """The version's content with the file's changes. Where they clash, the file wins."""
        stored = self._as_file(version)
        if version.version not in self._merges:
            self._merges[version.version] = self._merge(self._base, stored, self._own)
        content, clashes = self._merges[version.version]
        if content.equals(stored):
            return Merged(version.content, clashes)
        return Merged(replace(content, seo=version.content.seo), clashes)

    def into_file(self, shown: Document, draft: Document) -> RenderedFile:
        """The file with the changes of `shown`, and none of the draft's.

        It loses its own wording wherever that clashes with either, so that an import finds no clash left.
        """
        own = self._own
        drafted = self._as_file(draft)
        with_draft, clashes = self._merge(self._base, own, drafted)
        if clashes and draft.version != shown.version:
            content = self._merge(drafted, with_draft, self._as_file(shown)).content
        else:
            content = self._merge(self._base, own, self._as_file(shown)).content
        undraft = self._was_draft and shown.live_version is not None
        return render(self._file, own, content, self._collection.fields, undraft=undraft)

    def places(self, clashes: Sequence[Clash], side: str) -> str:
        """Sentences that give each clash of `into_version` with both wordings. `side` names the version."""
        sentences = []
        for clash in clashes[:_MAX_PLACES]:
            in_common = os.path.commonprefix([clash.ours, clash.theirs])  # noqa: RUF071 (these are not paths)
            start = max(0, len(in_common) - _CHARS_BEFORE_A_DIFFERENCE)
            in_file = _quoted(clash.theirs, start)
            stored = _quoted(clash.ours, start)
            sentences.append(f"In {self._place(clash)}, the file has {in_file} and {side} has {stored}.")
        if len(clashes) > _MAX_PLACES:
            sentences.append(f"Other places that clash: {len(clashes) - _MAX_PLACES:,}.")
        return " ".join(sentences)

    def _place(self, clash: Clash) -> str:
        if clash.path != "body":
            return f"`{clash.path}`"
        body = self._file.body
        if not clash.theirs.strip() or body.count(clash.theirs) != 1:
            return "the body"
        lines_above = with_lf(self._file.text).count("\n") - body.count("\n")
        line = lines_above + body.count("\n", 0, body.index(clash.theirs)) + 1
        return f"the body at line {line}"

    def _merge(self, base: Content, loser: Content, winner: Content) -> Merged:
        if loser.equals(base) or loser.equals(winner):
            return Merged(winner, [])
        if winner.equals(base):
            return Merged(loser, [])
        # The merge by words gives up on a huge paragraph, and is not needed where one body has every edit.
        losers_edits = _line_edits(base.body, loser.body)
        winners_edits = _line_edits(base.body, winner.body)
        if losers_edits <= winners_edits:
            loser = replace(loser, body=base.body)
        elif winners_edits <= losers_edits:
            winner = replace(winner, body=base.body)
        return merge_content(base, loser, winner, self._collection.fields)

    def _as_file(self, version: Document) -> Content:
        if version.version not in self._readings:
            text = self._ledger.written(version, undraft=not self._was_draft).text
            self._readings[version.version] = content_of(MarkdownFile.parse(text), self._collection)
        return self._readings[version.version]


def _line_edits(before: str, after: str) -> set[tuple[int, int, tuple[str, ...]]]:
    """For each edit, where the old lines start and stop, and the lines that came in their place."""
    lines = after.split("\n")
    edits = set()
    for old, new in changed_runs(before.split("\n"), lines):
        edits.add((old.start, old.stop, tuple(lines[new.start : new.stop])))
    return edits


def _quoted(wording: str, start: int) -> str:
    return f"“{shortened(wording, start)}”" if wording.strip() else "nothing"

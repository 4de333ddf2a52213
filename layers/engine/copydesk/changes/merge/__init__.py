"""The three-way merge, which answers "two people changed this" for forms, reviews, undo and git.

`base` is the version that both started from. The merge puts what `ours` changed into `theirs`. It never
invents text or carries an edit to another paragraph, and in doubt it reports a clash.
"""

from copydesk.changes.merge.clashes import Choice, Clash
from copydesk.changes.merge.document import Merged, MergedText, merge_content, merge_text

__all__ = ["Choice", "Clash", "Merged", "MergedText", "merge_content", "merge_text"]

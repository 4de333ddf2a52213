"""Changes that someone asks for, before anything has decided what becomes of them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from copydesk.changes.replace import Recipe, replace_in
from copydesk.content.document import LLMS_TXT, Document, Ref
from copydesk.content.fields import Collection
from copydesk.errors import Fault, Invalid, NotFound
from copydesk.store.changes import ChangeRecord, Changes, Result
from copydesk.wording import counted
from copydesk.writes.edit import Edit, FindReplace, Publish


@dataclass(frozen=True)
class Write:
    """`title` names a proposal, `note` follows its summary, and `left_out` says what was passed over."""

    changes: Sequence[Edit]
    title: str | None = None
    note: str = ""
    left_out: Sequence[Fault] = ()
    # A tool can ask for more caution than the policy has, never for less.
    needs_confirm: bool = False

    def note_for(self, refs: Sequence[Ref]) -> str:
        """The note, once it is known which of its documents can be changed."""
        refused = len({change.ref for change in self.changes}) - len(refs)
        return f"{self.note} Left out {counted(refused, 'document')}.".strip() if refused else self.note


@dataclass(frozen=True)
class _Replacing(Write):
    occurrences: Mapping[Ref, int] = field(default_factory=dict)
    passed_over: Counter[str] = field(default_factory=Counter)

    def note_for(self, refs: Sequence[Ref]) -> str:
        """Only what is in the proposal is counted as found."""
        found = sum(self.occurrences[ref] for ref in refs)
        refused = Counter({"in documents that cannot be changed now": sum(self.occurrences.values()) - found})
        reasons = ", ".join(f"{number:,} {why}" for why, number in (self.passed_over + refused).most_common())
        note = f"Found {counted(found, 'occurrence')} in {counted(len(refs), 'document')}."
        return f"{note} Left alone: {reasons}." if reasons else note


def replacing(recipe: Recipe, documents: Iterable[Document], collections: Mapping[str, Collection]) -> Write:
    """Each change carries the recipe and not the text, which keeps a token small."""
    if recipe.find == recipe.replace and recipe.match_case:
        raise Invalid("`find` and `replace` are the same, so nothing would change.")
    changes, occurrences, left_out, steps = [], {}, [], (FindReplace(recipe=recipe),)
    passed_over: Counter[str] = Counter()
    for document in documents:
        found = replace_in(document.content, collections[document.ref.collection].fields, recipe)
        passed_over += found.left_out
        left_out += [Fault(str(document.ref), f"{number} {why}") for why, number in found.left_out.items()]
        if not found.content.equals(document.content):
            occurrences[document.ref] = found.count
            changes.append(Edit(ref=document.ref, based_on=document.version, steps=steps))
    title = f"Replace “{recipe.find[:200]}” with “{recipe.replace[:200]}”"
    return _Replacing(
        changes, title, left_out=left_out[:500], occurrences=occurrences, passed_over=passed_over
    )


def publishing(changes: Changes, change_id: str) -> Write:
    """Every document that a change saved, as it is now. The review shows any edit made since."""
    record, results = recorded(changes, change_id)
    refs = [each.ref for each in results if "delete" not in each.actions and each.ref != LLMS_TXT]
    if not refs:
        raise Invalid(f"“{record.title}” left no document to publish.")
    return Write([Edit(ref=ref, based_on=None, steps=(Publish(),)) for ref in refs])


def recorded(changes: Changes, change_id: str) -> tuple[ChangeRecord, list[Result]]:
    record = changes.get(change_id)
    if record is None:
        raise NotFound("There is no change with that id. A proposal has one only once it is confirmed.")
    return record, [result for result in changes.results(change_id) if result.status == "done"]

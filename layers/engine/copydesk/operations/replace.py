"""Proposing to replace literal text across the site."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from copydesk.access import User
from copydesk.changes.replace import FoundMatches, Recipe, find_matches, replace_matches
from copydesk.changes.replacing.budget import ReplaceBudget, ReplacementTooLarge
from copydesk.content.document import Document, Ref
from copydesk.errors import Fault, Invalid, TooLarge
from copydesk.operations.site_view import SiteView
from copydesk.store.site import Site
from copydesk.wording import counted
from copydesk.writes.activity import Activity
from copydesk.writes.edit import Edit, FindReplace
from copydesk.writes.propose import propose_write
from copydesk.writes.request import Write

_MAX_NAMED = 500


class Replacement(Recipe):
    """A recipe, and the part of the site that it is for."""

    collection: str | None = None
    locale: str | None = None


@dataclass(frozen=True)
class _Replacing(Write):
    """A write whose note counts what was found, and what was passed over and why."""

    occurrences: Mapping[Ref, int] = field(default_factory=dict)
    passed_over: Counter[str] = field(default_factory=Counter)

    def note_for(self, refs: Sequence[Ref]) -> str:
        found = sum(self.occurrences[ref] for ref in refs)
        note = f"Found {counted(found, 'occurrence')} in {counted(len(refs), 'document')}."
        refused = sum(self.occurrences.values()) - found
        left_alone = self.passed_over + Counter({"in documents that cannot be changed now": refused})
        if not left_alone:
            return note
        reasons = ", ".join(f"{number:,} {why}" for why, number in left_alone.most_common())
        return f"{note} Left alone: {reasons}."


def propose_replacement(site: Site, user: User, replacement: Replacement) -> Activity:
    write = replacing(SiteView(site, site.store.schemas.all()), replacement, by_person=True)
    return propose_write(site, user, write, typed=replacement.replace)


def replacing(site: SiteView, replacement: Replacement, *, by_person: bool) -> Write:
    """Each edit carries the recipe and not the new text, which keeps a token small."""
    recipe = Recipe.model_validate(replacement.model_dump(exclude={"collection", "locale"}))
    if recipe.find == recipe.replace and recipe.match_case:
        raise Invalid("`find` and `replace` are the same, so nothing would change.")
    steps = (FindReplace(recipe=recipe),)
    edits = []
    occurrences = {}
    left_out = []
    passed_over: Counter[str] = Counter()
    documents = site.documents(replacement.collection, replacement.locale)
    for document, matches in _matches_in_each(site, documents, recipe, by_person):
        edit = Edit(ref=document.ref, based_on=document.version, steps=steps)
        if matches is None:  # the planner refuses this one document, and gives the reason
            edits.append(edit)
            continue
        replaced = replace_matches(matches)
        passed_over += replaced.left_out
        left_out += [Fault(str(document.ref), f"{number} {why}") for why, number in replaced.left_out.items()]
        if not replaced.content.equals(document.content):
            occurrences[document.ref] = replaced.count
            edits.append(edit)
    return _Replacing(
        edits,
        title=f"Replace “{recipe.find[:200]}” with “{recipe.replace[:200]}”",
        left_out=left_out[:_MAX_NAMED],
        occurrences=occurrences,
        passed_over=passed_over,
    )


def _matches_in_each(
    site: SiteView, documents: Iterable[Document], recipe: Recipe, by_person: bool
) -> list[tuple[Document, FoundMatches | None]]:
    """All are found before any is replaced, so that a request that is too large is refused at once.

    A document that cannot take the replacement has None.
    """
    budget = ReplaceBudget()
    found: list[tuple[Document, FoundMatches | None]] = []
    for document in documents:
        fields = site.collection(document.ref.collection).fields
        try:
            matches = find_matches(document.content, fields, recipe, by_person=by_person, budget=budget)
        except ReplacementTooLarge:
            raise
        except (TooLarge, Invalid):
            matches = None
        found.append((document, matches))
    return found

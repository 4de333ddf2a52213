"""The edits that set a schema or the style guide."""

from collections.abc import Iterable, Sequence

from copydesk.access import Actor
from copydesk.content.document import Ref, schema_ref
from copydesk.content.fields import Collection
from copydesk.store.site import Site
from copydesk.wire import JsonObject
from copydesk.writes.commit import commit_edits
from copydesk.writes.edit import Define, Delete, Edit
from copydesk.writes.plan import Plan, Refusal


def defining(ref: Ref, definition: JsonObject, based_on: int | None) -> Edit:
    return Edit(ref=ref, based_on=based_on, steps=(Define(definition=definition),))


def save_schemas(
    site: Site, actor: Actor, collections: Iterable[Collection], title: str, *, remove: Iterable[str] = ()
) -> None:
    """Several at once, as one change. `remove` names collections that have no documents."""
    stored = site.store.schemas.all()
    edits = [Edit(ref=schema_ref(name), based_on=None, steps=(Delete(),)) for name in remove]
    for collection in collections:
        if stored.get(collection.name) != collection:
            edits.append(defining(schema_ref(collection.name), collection.to_json(), None))
    commit_rules(site, actor, edits, title)


def commit_rules(site: Site, actor: Actor, edits: Sequence[Edit], title: str) -> list[Plan]:
    plans = []
    for outcome in commit_edits(site, actor, edits, title):
        if isinstance(outcome, Refusal):
            raise outcome.error
        plans.append(outcome)
    return plans

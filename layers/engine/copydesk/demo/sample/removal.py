"""Taking the sample site out of a store, so that a first import is not mixed with it."""

from typing import NamedTuple

from copydesk.access import LOCAL_ADMIN, Actor
from copydesk.content.document import Document, Ref
from copydesk.content.fields import Collection
from copydesk.demo.sample import sample
from copydesk.store.site import Site
from copydesk.writes.edit import Delete, Edit
from copydesk.writes.plan import Plan, Planner
from copydesk.writes.writer import Writer

_MAX_VERSIONS = 1000


class Removal(NamedTuple):
    removed: int
    kept: list[Ref]


def remove_sample(site: Site) -> Removal | None:
    """What a person wrote or changed stays. None if the store holds no sample page, or a real site."""
    names = [collection["name"] for collection in sample()["collections"]]
    documents = site.store.documents.all_in(*names)
    doomed = [each for each in documents if _is_only_sample(site, each)]
    if not doomed or site.store.source_files.all():
        return None
    changes = [Edit(ref=each.ref, based_on=each.version, steps=(Delete(),)) for each in doomed]
    outcomes = Planner(site, Actor(LOCAL_ADMIN, "import")).plan_all(changes)
    if plans := [each for each in outcomes if isinstance(each, Plan)]:
        Writer(site.store).save_all(plans, "Removed the sample site")
    kept = [each.ref for each in site.store.documents.all_in(*names)]
    as_they_came = [Collection.parse(each["name"], each) for each in sample()["collections"]]
    for collection in (each for each in site.store.schemas.all().values() if each in as_they_came):
        if any(ref.collection == collection.name for ref in kept):
            site.store.schemas.put(_undemanding(collection))
        else:
            site.store.schemas.remove(collection.name)
    return Removal(len(plans), kept)


def _is_only_sample(site: Site, document: Document) -> bool:
    """The sample is the one import that has no files."""
    if document.origin:
        return False
    history = [each for _, each in site.store.documents.history(document.ref, offset=0, limit=_MAX_VERSIONS)]
    by_hand = any(each.source == "human" and "save" in each.actions for each in history)
    made_anew = any("create" in each.actions for each in history[:-1])
    return history[-1].source == "import" and not (by_hand or made_anew)


def _undemanding(collection: Collection) -> Collection:
    """The sample's required fields and addresses must not bind the files that come next."""
    fields = tuple(field.model_copy(update={"required": False}) for field in collection.fields)
    return collection.model_copy(update={"fields": fields, "path": collection.path and None})

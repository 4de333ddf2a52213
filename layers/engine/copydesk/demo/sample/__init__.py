"""The sample site that an empty store starts with."""

import json
from importlib.resources import files

from copydesk.access import LOCAL_ADMIN, Actor
from copydesk.content.fields import Collection
from copydesk.store.site import Site
from copydesk.wire import JsonObject
from copydesk.writes.commit import commit_edits
from copydesk.writes.edit import Edit, Publish, Replace
from copydesk.writes.plan import Refusal
from copydesk.writes.rules import save_schemas


def sample() -> JsonObject:
    """The sample's name, description, collections and documents."""
    site: JsonObject = json.loads((files(__name__) / "site.json").read_bytes())
    return site


def sample_collections() -> list[Collection]:
    return [Collection.parse(definition["name"], definition) for definition in sample()["collections"]]


def add_sample(site: Site) -> None:
    actor = Actor(LOCAL_ADMIN, "import")
    save_schemas(site, actor, sample_collections(), "Schemas for the sample site")
    edits = [_creation(site, document) for document in sample()["documents"]]
    for outcome in commit_edits(site, actor, edits, "Added the sample site"):
        if isinstance(outcome, Refusal):
            raise outcome.error


def is_sample(site: Site) -> bool:
    """Whether the store holds the sample's collections and no others."""
    return site.store.schemas.all().keys() == {definition["name"] for definition in sample()["collections"]}


def _creation(site: Site, document: JsonObject) -> Edit:
    content = Replace(fields=document["fields"], body=document.get("body"), seo=document.get("seo"))
    steps = (content, Publish()) if document["live"] else (content,)
    return Edit(ref=site.ref(document["collection"], document["slug"]), based_on=0, steps=steps)

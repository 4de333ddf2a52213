"""The sample site that an empty store starts with."""

import json
from importlib.resources import files

from copydesk.access import LOCAL_ADMIN, Actor
from copydesk.content.fields import Collection
from copydesk.store.site import Site
from copydesk.wire import JsonObject
from copydesk.writes.edit import Edit, Publish, Replace
from copydesk.writes.plan import Planner
from copydesk.writes.writer import Writer


def sample() -> JsonObject:
    site: JsonObject = json.loads((files(__name__) / "site.json").read_bytes())
    return site


def add_sample(site: Site) -> None:
    for definition in sample()["collections"]:
        site.store.schemas.put(Collection.parse(definition["name"], definition))
    planner = Planner(site, Actor(LOCAL_ADMIN, "import"))
    plans = [planner.plan(_change(site, document)) for document in sample()["documents"]]
    Writer(site.store).save_all(plans, "Added the sample site")


def is_sample(site: Site) -> bool:
    """Whether the store holds the sample's collections and no others."""
    return site.store.schemas.all().keys() == {collection["name"] for collection in sample()["collections"]}


def _change(site: Site, document: JsonObject) -> Edit:
    content = Replace(fields=document["fields"], body=document.get("body"), seo=document.get("seo"))
    steps = (content, Publish()) if document["live"] else (content,)
    return Edit(ref=site.ref(document["collection"], document["slug"]), based_on=0, steps=steps)

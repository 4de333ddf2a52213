"""The content model."""

from fastapi import APIRouter

from copydesk.content.fields import Collection, missing_ai_purpose
from copydesk.store.schemas import collection_named
from copydesk.web.dependencies import Admin, TheSite, Viewer
from copydesk.wire import JsonObject

router = APIRouter(prefix="/api", tags=["schema"])


@router.get("/collections")
def list_collections(_: Viewer, site: TheSite) -> JsonObject:
    """Every collection, with its fields."""
    return {"collections": [collection.to_json() for collection in site.store.schemas.all().values()]}


@router.get("/schema/{collection}")
def read_schema(_: Viewer, site: TheSite, collection: str) -> JsonObject:
    """One collection, with its fields."""
    return collection_named(site.store.schemas.all(), collection).to_json()


@router.put("/schema/{collection}")
def save_schema(_: Admin, site: TheSite, collection: str, definition: JsonObject) -> JsonObject:
    """Create or replace a collection. No stored value is touched, whatever the new fields are."""
    parsed = Collection.parse(collection, {key: definition[key] for key in definition if key != "warnings"})
    site.store.schemas.put(parsed)
    reason = "is open to the assistant but has no ai.purpose"
    return parsed.to_json() | {
        "warnings": [{"path": path, "reason": reason} for path in missing_ai_purpose(parsed.fields)]
    }

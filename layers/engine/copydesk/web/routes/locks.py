"""Advisory locks. These routes alone name a lock's holder."""

from fastapi import APIRouter

from copydesk.access import User
from copydesk.store.items import timestamp
from copydesk.store.locks import Lock
from copydesk.store.schemas import collection_named
from copydesk.web.dependencies import Editor, TheRef, TheSite
from copydesk.wire import JsonObject

router = APIRouter(prefix="/api/locks", tags=["locks"])


@router.get("/{collection}/{slug:path}")
def read_lock(user: Editor, site: TheSite, ref: TheRef) -> JsonObject:
    """Who is editing this document, if anyone."""
    return _described(site.store.locks.get(ref), user)


@router.put("/{collection}/{slug:path}")
def take_lock(user: Editor, site: TheSite, ref: TheRef) -> JsonObject:
    """Take the lock, or renew your own."""
    collection_named(site.store.schemas.all(), ref.collection)
    return _described(site.store.locks.take(ref, user, site.settings.lock_ttl_sec), user)


@router.delete("/{collection}/{slug:path}")
def release_lock(user: Editor, site: TheSite, ref: TheRef) -> JsonObject:
    """Release your own lock."""
    site.store.locks.release(ref, user)
    return _described(None, user)


def _described(lock: Lock | None, user: User) -> JsonObject:
    return {
        "lock": lock
        and {"holder": lock.email, "mine": lock.user_id == user.id, "expiresAt": timestamp(lock.expires)}
    }

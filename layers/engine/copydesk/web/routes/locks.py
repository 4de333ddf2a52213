"""Advisory locks. These routes alone name a lock's holder."""

from fastapi import APIRouter

from copydesk.access import User
from copydesk.store.items import timestamp
from copydesk.store.locks import Lock
from copydesk.web.dependencies import Editor, TheRef, TheSite
from copydesk.wire import Payload

router = APIRouter(prefix="/api/locks", tags=["locks"])


class HeldLock(Payload):
    """`holder` is an e-mail address."""

    holder: str
    mine: bool
    expires_at: str


class LockState(Payload):
    lock: HeldLock | None


@router.get("/{collection}/{slug:path}")
def read_lock(user: Editor, site: TheSite, ref: TheRef) -> LockState:
    """Who is editing this document, if anyone."""
    return _state(site.store.locks.get(ref), user)


@router.put("/{collection}/{slug:path}")
def take_lock(user: Editor, site: TheSite, ref: TheRef) -> LockState:
    """Take the lock, or renew your own."""
    site.store.schemas.require(ref.collection)
    return _state(site.store.locks.take(ref, user, site.settings.lock_ttl_sec), user)


@router.delete("/{collection}/{slug:path}")
def release_lock(user: Editor, site: TheSite, ref: TheRef) -> LockState:
    """Release your own lock."""
    site.store.locks.release(ref, user)
    return _state(None, user)


def _state(lock: Lock | None, user: User) -> LockState:
    if lock is None:
        return LockState(lock=None)
    held = HeldLock(holder=lock.email, mine=lock.user_id == user.id, expires_at=timestamp(lock.expires))
    return LockState(lock=held)

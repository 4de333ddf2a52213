"""Advisory locks: who has a document open. They lapse unless renewed."""

import time
from dataclasses import dataclass

from copydesk.access import User
from copydesk.content.document import Ref
from copydesk.errors import Locked
from copydesk.store.items import ItemKind, name_of
from copydesk.store.table import (
    Absent,
    Below,
    Condition,
    ConditionCheck,
    ConditionFailed,
    Equals,
    Key,
    Remove,
    Table,
)

_LOCK = ItemKind(format=1)


@dataclass(frozen=True)
class Lock:
    """Who has a document open, and until when, in epoch seconds."""

    user_id: str
    email: str
    expires: int


class Locks:
    def __init__(self, table: Table) -> None:
        self._table = table

    def get(self, ref: Ref) -> Lock | None:
        item = self._table.get(lock_key(ref))
        # DynamoDB can take days to remove an expired item.
        if item is None or item["expires"] <= time.time():
            return None
        return Lock(item["holder"], _LOCK.data_of(item)["email"], item["expires"])

    def take(self, ref: Ref, user: User, seconds: int) -> Lock:
        lock = Lock(user.id, user.email, round(time.time()) + seconds)
        item = _LOCK.put(
            lock_key(ref), {"email": user.email}, when=_free(user), holder=user.id, expires=lock.expires
        )
        try:
            self._table.transact([item])
        except ConditionFailed:
            raise locked(ref) from None
        return lock

    def release(self, ref: Ref, user: User) -> None:
        try:
            self._table.transact([Remove(lock_key(ref), _free(user))])
        except ConditionFailed:
            raise locked(ref) from None


def lock_key(ref: Ref) -> Key:
    return Key(f"lock#{name_of(ref)}", "lock")


def check_unlocked(ref: Ref, user: User) -> ConditionCheck:
    return ConditionCheck(lock_key(ref), _free(user))


def locked(ref: Ref) -> Locked:
    return Locked(f"Another user is editing {ref}. Try again when they have finished.")


def _free(user: User) -> list[Condition]:
    return [Absent(), Equals("holder", user.id), Below("expires", int(time.time()) + 1)]

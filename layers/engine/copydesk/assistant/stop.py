"""Stops a chat through a flag in the table. On Lambda a client's disconnect never reaches the function."""

import hashlib
import time

from copydesk.access import User
from copydesk.errors import Forbidden, NotFound, Unavailable
from copydesk.store.site import Site

_KEPT_SEC = 3600


def chat_id(request_id: str, user: User) -> str:
    """The id names its asker, so nothing has to be stored to know who may stop it."""
    asker = hashlib.sha256(f"{request_id}/{user.id}".encode()).hexdigest()
    return f"{request_id}.{asker[:8]}"


def ask_to_stop(site: Site, user: User, chat: str) -> None:
    request_id, dot, _ = chat.rpartition(".")
    if not dot:
        raise NotFound("That is not a chat's id. Send the x-request-id header of the chat's answer.")
    if chat_id(request_id, user) != chat:
        raise Forbidden("Only the user who sent a message can stop its answer.")
    site.store.stops.add(chat, user.id, 1, expires=time.time() + _KEPT_SEC)


def should_stop(site: Site, user: User, chat: str) -> bool:
    try:
        return site.store.stops.total(chat, user.id) > 0
    except Unavailable:
        return False  # It is read again in a moment.

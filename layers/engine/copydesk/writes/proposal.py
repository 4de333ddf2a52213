"""A proposal and its token. Nothing is stored until a person confirms, so the token carries all of it."""

import base64
import hmac
import zlib
from collections.abc import Iterable
from typing import Literal, Self, TypeAlias

from copydesk.access import Role, Source
from copydesk.errors import BadRequest, TooLarge
from copydesk.wire import Shape
from copydesk.writes.edit import Edit

ProposalKind: TypeAlias = Literal[
    "save_documents", "publish", "delete", "save_seo_properties", "save_llms_txt", "undo"
]

MAX_DOCUMENTS = 2_000
MAX_TOKEN_CHARS = 1_000_000
MAX_OPENED_BYTES = 8_000_000
# Signed along with the payload: it keeps any other kind or format of token from passing as this one.
_AUDIENCE = "proposal1"


class Target(Shape):
    change: Edit
    digest: str


class Proposal(Shape):
    """Its id becomes the id of the change, which is what makes a token good for one use."""

    id: str
    user_id: str
    source: Source
    role: Role
    title: str
    expires: int
    targets: tuple[Target, ...]

    def signed(self, key: bytes) -> str:
        raw = self.model_dump_json().encode()
        message = f"{_AUDIENCE}.{_encoded(zlib.compress(raw))}"
        token = f"{message}.{_signature(key, message)}"
        if len(token) > MAX_TOKEN_CHARS or len(raw) > MAX_OPENED_BYTES:
            raise TooLarge("This is too much new text for one proposal. Ask for it in smaller parts.")
        return token

    @classmethod
    def verified(cls, token: str, keys: Iterable[bytes]) -> Self:
        """The signature comes first: nothing from a stranger is ever decompressed."""
        if len(token) > MAX_TOKEN_CHARS:
            raise _not_ours(f"it is longer than {MAX_TOKEN_CHARS:,} characters")
        message, _, signature = token.rpartition(".")
        if not (
            token.isascii() and any(hmac.compare_digest(signature, _signature(key, message)) for key in keys)
        ):
            raise _not_ours("its signature does not match")
        try:
            packed = base64.urlsafe_b64decode(message.removeprefix(f"{_AUDIENCE}.") + "==")
            return cls.model_validate_json(zlib.decompressobj().decompress(packed, MAX_OPENED_BYTES))
        except (ValueError, zlib.error):
            raise _not_ours("it cannot be read") from None


def _signature(key: bytes, message: str) -> str:
    return _encoded(hmac.digest(key, message.encode(), "sha256"))


def _encoded(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def _not_ours(cause: str) -> BadRequest:
    return BadRequest(f"This is not a proposal of this site: {cause}. Ask again.", code="bad_token")

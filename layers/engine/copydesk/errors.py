"""The errors that Copydesk raises. Each has a sentence that a person can act on, and a stable code."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self

_FAULTS_IN_A_MESSAGE = 10
_FAULTS_IN_DETAILS = 100
# A sender's key can be any length.
_LONGEST_PATH = 200


class Fault(NamedTuple):
    """What is wrong at one dotted path."""

    path: str
    reason: str

    def __str__(self) -> str:
        return f"{self.path}: {self.reason}" if self.path else self.reason

    def with_remedy(self, remedies: Mapping[str, str]) -> "Fault":
        """Says where to find the value of a missing key, if `remedies` has a sentence for its path."""
        if self.reason == "is required" and self.path in remedies:
            return Fault(self.path, remedies[self.path])
        return self

    @classmethod
    def from_pydantic(cls, error: Mapping[str, Any]) -> Self:
        reasons = {"missing": "is required", "extra_forbidden": "is not a known key; leave it out"}
        reason = reasons.get(error["type"], error["msg"].removeprefix("Value error, "))
        return cls(".".join(map(str, error["loc"])), reason)


class CopydeskError(Exception):
    """The base of every error here. Messages can reach a model, so they never name a user."""

    code = "internal"

    def __init__(self, message: str, *, code: str | None = None, details: object = None) -> None:
        super().__init__(message)
        self.message = message
        self.code = code or self.code
        self.details = details

    @classmethod
    def listing(cls, lead: str, faults: Iterable[Fault]) -> Self:
        """One error for several faults. Its message has the first few, and its details have more."""
        found = [Fault(path[:_LONGEST_PATH], reason) for path, reason in faults]
        listed = "; ".join(map(str, found[:_FAULTS_IN_A_MESSAGE]))
        if len(found) > _FAULTS_IN_A_MESSAGE:
            listed += f"; and {len(found) - _FAULTS_IN_A_MESSAGE} more"
        message = f"{lead}: {listed}".rstrip(".") + "."
        return cls(message, details=[fault._asdict() for fault in found[:_FAULTS_IN_DETAILS]])


class BadSettings(CopydeskError):
    """A setting or a secret is wrong, which only an operator can put right."""

    code = "bad_settings"


class BadRequest(CopydeskError):
    """A request or a command's arguments have the wrong form."""

    code = "bad_request"


class Unauthenticated(CopydeskError):
    """Nobody is signed in, or the sign-in is not valid."""

    code = "unauthenticated"


class Forbidden(CopydeskError):
    """The sender may not do this."""

    code = "forbidden"


class NotFound(CopydeskError):
    """What was asked for does not exist."""

    code = "not_found"


class Conflict(CopydeskError):
    """This cannot be done in the site's present state."""

    code = "conflict"


class Stale(Conflict):
    """Someone saved a newer version than the one that this is based on."""

    code = "stale"


class Referenced(Conflict):
    """Other documents refer to the one that would be deleted."""

    code = "referenced"


class Expired(CopydeskError):
    """A proposal was not confirmed in time."""

    code = "expired"


class TooLarge(CopydeskError):
    """The input or its result is past a stated limit."""

    code = "too_large"


class UnsupportedMediaType(CopydeskError):
    """A request's body is not sent as JSON."""

    code = "unsupported_media_type"


class Invalid(CopydeskError):
    """The request has the right form, but what it holds breaks a rule."""

    code = "invalid"


class Locked(CopydeskError):
    """Someone else is editing the document."""

    code = "locked"


class OverLimit(CopydeskError):
    """A limit on requests or tokens is reached. `retry_after` is in seconds."""

    code = "over_limit"

    def __init__(self, message: str, *, retry_after: int, code: str | None = None) -> None:
        super().__init__(message, code=code)
        self.retry_after = retry_after


class Unavailable(CopydeskError):
    """Something that Copydesk depends on is off or cannot be reached."""

    code = "unavailable"

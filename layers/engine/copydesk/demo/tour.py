"""A stand-in for a model, so that `copydesk dev` has something to show before one is set up.

Only the model's turns are fixed. The loop, the tools, the diffs and the confirms are the real ones.
"""

import json
import re
from collections.abc import AsyncIterator, Sequence
from typing import NamedTuple

import anyio

from copydesk.demo.sample import is_sample
from copydesk.errors import Unavailable
from copydesk.providers.base import (
    AssistantMessage,
    Call,
    ModelRequest,
    Outcome,
    OutcomesMessage,
    ProviderConfig,
    Reply,
    Usage,
    UserMessage,
)
from copydesk.providers.selection import Catalogue
from copydesk.store.site import Site
from copydesk.wire import JsonObject


class TourStop(NamedTuple):
    """What the tour does in answer to one question."""

    # A tool and its arguments, for each turn.
    calls: Sequence[tuple[str, JsonObject]]
    # The closing words are true only if the last call ends with this status.
    expected_status: str
    closing: str


_ABOUT = {"collection": "pages", "slug": "about"}
_HOURS = {"collection": "pages", "slug": "opening-hours"}
_PRICING = {"collection": "pages", "slug": "pricing"}

_SHORTER = (
    "Towpath Cycles is an independent bicycle workshop beside the canal at Lock 9, "
    "repairing, servicing and rebuilding bikes of every kind since 2014."
)
_MISSING = "When the workshop is open, whether you need to book, and how to find us by road or towpath."
_DEARER = [{"find": "each wheel: £10", "replace": "each wheel: £13"}]

_STOPS = {
    "Shorten the description of the About page": TourStop(
        [("get_document", _ABOUT), ("update_draft", _ABOUT | {"fields": {"description": _SHORTER}})],
        "pending",
        "This fits in a search result. It replaces words that someone wrote, so it **waits for you**.",
    ),
    "Write the missing description for Opening hours": TourStop(
        [("get_document", _HOURS), ("update_draft", _HOURS | {"fields": {"description": _MISSING}})],
        "done",
        "The field was empty, so I saved this at once as a **draft**. Visitors see it only when you publish.",
    ),
    "Raise the price of brake pads to £13, and publish": TourStop(
        [
            ("get_document", _PRICING),
            ("update_draft", _PRICING | {"edits": _DEARER}),
            ("publish_documents", {"documents": [_PRICING]}),
        ],
        "pending",
        "The edit and the publish are one proposal. The flag on the price comes from code, not from me.",
    ),
    "Rename Standard Service to Classic Service everywhere": TourStop(
        [("find_and_replace", {"find": "Standard Service", "replace": "Classic Service"})],
        "pending",
        "One review covers the whole site. Untick any document to leave it out. You can undo it afterwards.",
    ),
    "What should I fix first on this site?": TourStop(
        [("audit_site", {})],
        "done",
        "These are worst first, so start at the top. **Audit**, in the navigation, has the same list.",
    ),
}

_SEC_BETWEEN_WORDS = 0.02
_OFF_SCRIPT = "The site is no longer as this script expects it. What the tools did is listed above."


class Tour:
    """A provider that answers a few questions about the sample site, and no others."""

    name = "tour"
    label = "Scripted tour"
    default_model = "script"
    editable = ()
    examples = tuple(_STOPS)
    notice = (
        "No AI provider is set up, so only the tour's examples are answered. An admin can add one in Setup."
    )

    def __init__(self, site: Site) -> None:
        self._site = site
        self._models = Catalogue(site.settings, site.keyring)

    def is_configured(self, config: ProviderConfig) -> bool:
        """The tour steps aside as soon as a real model is set up."""
        return not self._models.available(self._site.store.preferences.get("llm"))

    def admit(self, question: str) -> None:
        """Refuses any other question before an answer starts."""
        if _words(question) not in map(_words, self.examples):
            raise Unavailable(self.notice, code="llm_unconfigured")

    async def reply(self, request: ModelRequest, config: ProviderConfig) -> AsyncIterator[str | Reply]:
        message = _next_turn(request)
        for word in re.findall(r"\S+\s*", message.text):
            await anyio.sleep(_SEC_BETWEEN_WORDS)
            yield word
        yield Reply(message, usage=Usage())


def tour_for(site: Site) -> list[Tour]:
    """The tour names the sample's documents, so no other site gets it."""
    return [Tour(site)] if is_sample(site) else []


def _next_turn(request: ModelRequest) -> AssistantMessage:
    questions = [message.text for message in request.messages if isinstance(message, UserMessage)]
    stop = _stop_for(questions[-1])
    outcomes = [message.outcomes[0] for message in request.messages if isinstance(message, OutcomesMessage)]
    if stop is None or any(outcome.failed for outcome in outcomes):
        return AssistantMessage(_OFF_SCRIPT)
    if len(outcomes) < len(stop.calls):
        tool, arguments = stop.calls[len(outcomes)]
        return AssistantMessage(calls=[_call(tool, arguments, outcomes)])
    status = json.loads(outcomes[-1].text).get("status", "done")
    return AssistantMessage(stop.closing if status == stop.expected_status else _OFF_SCRIPT)


def _stop_for(question: str) -> TourStop | None:
    """A question that was refused has no answer, so it arrives joined to the front of this one."""
    asked = _words(question)
    for example, stop in _STOPS.items():
        words = _words(example)
        if asked[-len(words) :] == words:
            return stop
    return None


def _call(tool: str, arguments: JsonObject, earlier: Sequence[Outcome]) -> Call:
    if tool == "update_draft":
        document = json.loads(earlier[0].text)
        arguments = arguments | {"basedOnVersion": document["version"]}
    return Call(f"step_{len(earlier)}", tool, arguments)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())

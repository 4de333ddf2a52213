"""One chat request, from the checks before its stream to its one `done`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import anyio

from copydesk import telemetry
from copydesk.access import User
from copydesk.assistant.budget import Budget, LimitReached
from copydesk.assistant.events import Events, Reason
from copydesk.assistant.frames import Frames
from copydesk.assistant.loop import Loop
from copydesk.assistant.prompt import ENRICHMENT_RULE, request_prompt, standing_prompt
from copydesk.assistant.request import ChatRequest
from copydesk.assistant.scripted import refuse_unscripted
from copydesk.assistant.spending import Spending
from copydesk.assistant.stop import should_stop
from copydesk.assistant.toolbox import Toolbox
from copydesk.errors import CopydeskError
from copydesk.operations.site_view import SiteView
from copydesk.providers.base import ModelRequest, ProviderError, UserMessage
from copydesk.providers.selection import Catalogue
from copydesk.store.site import Site
from copydesk.tools.reading import Reading
from copydesk.tools.tool import Tool, ToolContext
from copydesk.wire import JsonObject
from copydesk.writes.staging import Staging

_STOP_POLL_SEC = 0.75
_OUT_OF_TIME = (
    "The assistant ran out of time for one request. What is listed here stands; ask again to continue."
)


@dataclass(frozen=True)
class Assistant:
    """What every request shares."""

    site: Site
    catalogue: Catalogue
    tools: Sequence[Tool]


class Chat:
    def __init__(self, assistant: Assistant, user: User, request: ChatRequest, chat_id: str) -> None:
        """Reads the store. Whatever can refuse the request does so here, before a stream has begun."""
        site = assistant.site
        self._limits = site.settings.assistant.limits
        request.check(self._limits)
        self._assistant, self._user, self._request = assistant, user, request
        self._saved_providers = site.store.preferences.get("llm")
        self._model = assistant.catalogue.for_assistant(self._saved_providers, request.provider)
        refuse_unscripted(self._model.provider, request.messages[-1].content)
        self._spending = Spending(site, user)
        self._spending.admit()
        self._collections = site.store.schemas.all()
        self._system = standing_prompt(site, self._collections)
        self._frames = Frames()
        self._should_stop = partial(should_stop, site, user, chat_id)

    async def run(self, events: Events, stop: anyio.CancelScope, seconds: float = math.inf) -> None:
        """Cancelling `stop` ends it early. However it ends, there is one `done`."""
        reason: Reason = "aborted"
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(self._watch_stop, stop)
            with stop:
                reason = await self._answer(events, stop, seconds)
            tasks.cancel_scope.cancel()
        events.done(reason)

    async def _answer(self, events: Events, stop: anyio.CancelScope, seconds: float) -> Reason:
        try:
            with anyio.move_on_after(seconds):
                return await self._converse(events, stop)
            raise LimitReached(_OUT_OF_TIME)
        except LimitReached as error:
            events.error("limit", error.message)
            return "limit"
        except ProviderError as error:
            telemetry.warn("The provider failed", code=error.code)
            events.error(error.code, error.message)
        except Exception as error:
            telemetry.report(error)
            known = isinstance(error, CopydeskError)
            events.error(
                "internal", str(error) if known else "Something went wrong on the server. Ask again."
            )
        telemetry.count("ChatErrors")
        return "error"

    async def _converse(self, events: Events, stop: anyio.CancelScope) -> Reason:
        site, limits = self._assistant.site, self._limits
        budget = Budget(limits.max_request_tokens, self._spending, events)
        staging = Staging(site, self._user, self._request.typed)
        view = SiteView(site, self._collections, staging.staged)
        context = ToolContext(view, Reading(limits.tool_result_chars), partial(self._enrich, budget))
        toolbox = Toolbox(self._assistant.tools, self._user, context, staging, self._frames, events)
        request = ModelRequest(
            system=self._system,
            context=request_prompt(self._request, self._user.role, self._frames),
            messages=self._request.history(),
            tools=toolbox.specs,
            max_tokens=limits.max_tokens,
        )
        return await Loop(self._model, toolbox, budget, limits, events, partial(self._heed_stop, stop)).run(
            request
        )

    async def _enrich(self, budget: Budget, instructions: str, material: JsonObject) -> str:
        model = await anyio.to_thread.run_sync(
            self._assistant.catalogue.for_enrichment, self._saved_providers
        )
        framed = UserMessage(self._frames.render(material, self._limits.tool_result_chars))
        request = ModelRequest(
            f"{instructions}\n\n{ENRICHMENT_RULE}", [framed], max_tokens=self._limits.max_tokens
        )
        reply = await budget.ask(model, request)
        if reply.stop != "end_turn":
            raise ProviderError(f"The enrichment model's answer is incomplete ({reply.stop}).")
        return str(self._frames.unframed(reply.message.text))

    async def _watch_stop(self, stop: anyio.CancelScope) -> None:
        while True:
            await anyio.sleep(_STOP_POLL_SEC)
            await self._heed_stop(stop)

    async def _heed_stop(self, stop: anyio.CancelScope) -> None:
        if await anyio.to_thread.run_sync(self._should_stop, abandon_on_cancel=True):
            stop.cancel()
            await anyio.lowlevel.checkpoint()

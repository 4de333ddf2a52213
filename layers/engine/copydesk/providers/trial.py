"""Setup's test of a provider. It takes two rounds, because it is the second that breaks."""

import asyncio
import time
from contextlib import aclosing
from datetime import UTC, datetime

from pydantic import Field

from copydesk.providers.base import (
    Message,
    ModelRequest,
    Outcome,
    OutcomesMessage,
    ProviderError,
    Reply,
    ToolSpec,
    UserMessage,
)
from copydesk.providers.model import Model
from copydesk.wire import Payload, Record, absent

PATIENCE_SEC = 25
_QUESTION = UserMessage("Call check_connection, then say in one word what it returned.")
_TOOL = ToolSpec("check_connection", "Checks the connection.", {"type": "object", "properties": {}})


class TrialResult(Payload):
    """How a provider's test went. It names no provider or model if there was none to test."""

    ok: bool
    message: str
    code: str | None = absent()
    provider: str | None = absent()
    model: str | None = absent()
    milliseconds: int | None = absent()
    tested_at: str | None = absent()


class SavedTrial(Record):
    """A result, with a fingerprint of the settings that it holds for."""

    fingerprint: str
    result: TrialResult


class SavedTrials(Record):
    """The last test of each provider."""

    providers: dict[str, SavedTrial] = Field(default_factory=dict)


async def run_trial(model: Model, max_tokens: int) -> TrialResult:
    """Test a model. `max_tokens` is what a chat asks for, since a vendor may refuse that number."""
    tested = {
        "provider": model.provider.name,
        "model": model.config.model,
        "tested_at": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
    }
    started = time.monotonic()
    try:
        await _converse_in_time(model, max_tokens)
    except ProviderError as error:
        return TrialResult(ok=False, message=error.message, code=error.code, **tested)
    milliseconds = round((time.monotonic() - started) * 1000)
    message = f"{model.config.model} called a tool and answered."
    return TrialResult(ok=True, message=message, milliseconds=milliseconds, **tested)


async def _converse_in_time(model: Model, max_tokens: int) -> None:
    try:
        async with asyncio.timeout(PATIENCE_SEC):
            await _converse(model, max_tokens)
    except TimeoutError:
        raise ProviderError(f"There was no answer within {PATIENCE_SEC} seconds.", code="network") from None


async def _converse(model: Model, max_tokens: int) -> None:
    first = await _ask(model, [_QUESTION], max_tokens)
    calls = first.message.calls
    if not any(call.name == _TOOL.name for call in calls):
        raise ProviderError(
            f"{model.config.model} answered, but did not call the tool that it was asked to. "
            "The assistant needs a model that calls tools.",
            code="tools_unsupported",
        )
    outcomes = OutcomesMessage([Outcome(call, "ok") for call in calls])
    await _ask(model, [_QUESTION, first.message, outcomes], max_tokens)


async def _ask(model: Model, messages: list[Message], max_tokens: int) -> Reply:
    request = ModelRequest("This is a connection test.", messages, [_TOOL], max_tokens=max_tokens)
    async with aclosing(model.reply(request)) as pieces:
        replies = [piece async for piece in pieces if isinstance(piece, Reply)]
    if not replies:
        raise ProviderError("The provider ended without a reply.")
    reply = replies[-1]
    if reply.stop == "max_tokens":
        raise ProviderError(f"{model.config.model} used up its output tokens before it had answered.")
    if reply.stop == "refusal":
        raise ProviderError(f"{model.config.model} refused to answer the test's question.")
    return reply

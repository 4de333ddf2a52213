"""Asking a model: retries, the count of each try, and errors worded for the user."""

import asyncio
import random
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, aclosing, nullcontext
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from copydesk.providers.base import ModelRequest, Provider, ProviderConfig, ProviderError, Reply, Usage
from copydesk.providers.failures import IT_SAID
from copydesk.providers.metering import Bill, Meter

Credential: TypeAlias = Literal["api_key", "oauth_token", "iam_role", "none"]
_Pieces: TypeAlias = AsyncIterator[str | Usage | Reply]

RETRIES = 2
FIRST_WAIT_SEC = 0.5
LONGEST_WAIT_SEC = 60
LONGEST_MESSAGE = 600


@dataclass(frozen=True)
class Model:
    """A provider with its settings, ready to be asked."""

    provider: Provider
    config: ProviderConfig
    credential: Credential = "none"
    sleep: Callable[[float], Awaitable[None]] = field(default=asyncio.sleep, repr=False)

    def admit(self, question: str) -> None:
        """Let the provider refuse a question before any answer has begun, if it has a rule for that."""
        if admit := getattr(self.provider, "admit", None):
            admit(question)

    async def reply(
        self, request: ModelRequest, meter: Meter | None = None
    ) -> AsyncGenerator[str | Reply, None]:
        """Yield text as it arrives, then one `Reply`. A failure is retried only while nothing was shown."""
        request = self._within_cap(request)
        shown = False
        for attempt in range(RETRIES + 1):
            if meter:
                meter.check()
            bill = Bill(request)
            try:
                async with _closing(self.provider.reply(request, self.config)) as pieces:
                    async for piece in pieces:
                        bill.note(piece)
                        if not isinstance(piece, Usage):
                            shown = True
                            yield piece
                return
            except ProviderError as error:
                bill.note_failure(error)
                wait = _wait_before_retry(error, attempt)
                if shown or wait is None:
                    raise self._for_the_user(error) from None
            finally:
                if meter and not bill.waived:
                    await meter.count(bill.usage)
            await self.sleep(wait)

    def _within_cap(self, request: ModelRequest) -> ModelRequest:
        models_cap = self.config.options.get("maxTokens", request.max_tokens)
        return replace(request, max_tokens=min(request.max_tokens, models_cap))

    def _for_the_user(self, error: ProviderError) -> ProviderError:
        if error.code == "tools_unsupported":
            message = self._no_tool_use(error)
        else:
            message = self._without_key(error.message)
        if len(message) > LONGEST_MESSAGE:
            message = message[:LONGEST_MESSAGE] + "…"
        error.message = message
        error.args = (message,)
        return error

    def _without_key(self, message: str) -> str:
        """Some servers quote the key that they refuse. Our own words stay, as a local key may be any word."""
        key = self.config.api_key
        if not key:
            return message
        if IT_SAID not in message:
            return message.replace(key, "[key]")
        ours, theirs = message.split(IT_SAID, 1)
        return ours + IT_SAID + theirs.replace(key, "[key]")

    def _no_tool_use(self, error: ProviderError) -> str:
        message = (
            f"The model {self.config.model} on {self.provider.name} does not support tool use, which the "
            "assistant needs. Choose a model that does in Setup › AI provider, or set assistant.model."
        )
        if "streaming" in error.message:
            message += " This one takes tools only when it is not streaming."
        return message


def _wait_before_retry(error: ProviderError, attempt: int) -> float | None:
    """How many seconds to wait, or None to give up."""
    if not error.retryable or attempt == RETRIES:
        return None
    backoff: float = FIRST_WAIT_SEC * 2**attempt * random.uniform(0.75, 1)
    wait = max(error.retry_after or 0, backoff)
    return wait if wait <= LONGEST_WAIT_SEC else None


def _closing(pieces: _Pieces) -> AbstractAsyncContextManager[_Pieces]:
    """A provider may return any async iterator, and only a generator can be closed."""
    return aclosing(pieces) if isinstance(pieces, AsyncGenerator) else nullcontext(pieces)

"""The base of the built-in providers: it posts one request, and streams the answer through a reader."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace

from copydesk.providers.base import ModelRequest, ProviderConfig, ProviderError, Reply, Usage
from copydesk.providers.messages import with_user_text_folded
from copydesk.providers.reader import ReplyReader
from copydesk.providers.streams import Decoder, ServerSentEvents
from copydesk.providers.transport import Post, send
from copydesk.providers.vendor_json import UnreadableAnswer
from copydesk.wire import JsonObject, dumps


class Adapter(ABC):
    """A provider that speaks JSON over HTTP."""

    name: str
    label: str
    default_base_url = ""
    reader: type[ReplyReader]
    decoder: type[Decoder] = ServerSentEvents
    # Whether every model behind this format takes a user's message straight after the results of calls.
    takes_text_after_outcomes = False

    @abstractmethod
    def path(self, config: ProviderConfig) -> str:
        """What follows the base URL."""

    @abstractmethod
    def body(self, request: ModelRequest, config: ProviderConfig) -> JsonObject:
        """The request in the vendor's format."""

    def headers(self, config: ProviderConfig) -> dict[str, str]:
        return {"authorization": f"Bearer {config.api_key}"} if config.api_key else {}

    def is_configured(self, config: ProviderConfig) -> bool:
        return bool(config.api_key and config.model)

    async def post(self, request: ModelRequest, config: ProviderConfig) -> Post:
        if not self.takes_text_after_outcomes:
            request = replace(request, messages=with_user_text_folded(request.messages))
        body = _patched(self.body(request, config), config.options.get("body", {}))
        base_url = config.base_url or self.default_base_url
        return Post(
            url=base_url.rstrip("/") + self.path(config),
            headers={"content-type": "application/json", "user-agent": "copydesk", **self.headers(config)},
            content=dumps(body).encode(errors="replace"),
        )

    async def reply(
        self, request: ModelRequest, config: ProviderConfig
    ) -> AsyncGenerator[str | Usage | Reply, None]:
        post = await self.post(request, config)
        reader = self.reader(request)
        decoder = self.decoder()
        try:
            async with aclosing(send(post)) as chunks:
                async for chunk in chunks:
                    for piece in reader.take(decoder.feed(chunk)):
                        yield piece
            for piece in reader.take(decoder.close()):
                yield piece
            reply = reader.reply()
        except UnreadableAnswer as error:
            message = f"The AI provider's answer is not in {self.label}'s format, or was damaged on the way."
            raise ProviderError(message, retryable=True) from error
        yield reply


def _patched(body: JsonObject, patch: JsonObject) -> JsonObject:
    """Apply a JSON Merge Patch: a profile adds to the request, and removes from it with null."""
    patched = dict(body)
    for key, value in patch.items():
        if value is None:
            patched.pop(key, None)
        elif isinstance(value, dict):
            inner = patched.get(key)
            patched[key] = _patched(inner if isinstance(inner, dict) else {}, value)
        else:
            patched[key] = value
    return patched

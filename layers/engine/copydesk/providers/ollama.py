"""The adapter for Ollama's native API. Its OpenAI-style one cannot set the context size, and hides errors."""

from collections.abc import Iterator, Mapping
from typing import ClassVar

from copydesk.providers.adapter import Adapter
from copydesk.providers.base import (
    AssistantMessage,
    Call,
    Message,
    ModelRequest,
    OutcomesMessage,
    ProviderConfig,
    Stop,
    Usage,
    UserMessage,
)
from copydesk.providers.messages import flagged_text, function_tool, system_messages
from copydesk.providers.reader import ReplyReader, new_call_id
from copydesk.providers.streams import JsonLines
from copydesk.providers.vendor_json import VendorObject, call_arguments
from copydesk.wire import JsonObject

CONTEXT_SIZE = 32_768


class OllamaReader(ReplyReader):
    """Collects one message. Text and thinking arrive in pieces, and each call arrives whole."""

    stops: ClassVar[Mapping[str, Stop]] = {"stop": "end_turn", "length": "max_tokens"}

    def __init__(self, request: ModelRequest) -> None:
        super().__init__(request)
        self._calls: list[Call] = []
        self._thinking = ""

    def read(self, event: VendorObject) -> str:
        if event.raw.get("done"):
            self.reason = event.text("done_reason") or "stop"
        if event.has("eval_count"):
            self.usage = Usage(event.total("prompt_eval_count"), event.total("eval_count"))

        message = event.child("message")
        self._thinking += message.text("thinking")
        self.wrote(message.text("thinking"))
        for tool_call in message.children("tool_calls"):
            self._calls.append(_call(tool_call))
            self.wrote(str(tool_call.raw))
        return message.text("content")

    def calls(self) -> list[Call]:
        return self._calls

    def state(self) -> JsonObject | None:
        return {"thinking": self._thinking} if self._thinking else None


class Ollama(Adapter):
    """A model that Ollama serves."""

    name = "ollama"
    label = "Ollama"
    default_base_url = "http://127.0.0.1:11434"
    reader = OllamaReader
    decoder = JsonLines

    def is_configured(self, config: ProviderConfig) -> bool:
        return bool(config.model)

    def path(self, config: ProviderConfig) -> str:
        return "/api/chat"

    def body(self, request: ModelRequest, config: ProviderConfig) -> JsonObject:
        messages = system_messages(request)
        for message in request.messages:
            messages.extend(_messages(message))
        body: JsonObject = {
            "model": config.model,
            "messages": messages,
            "stream": True,
            "options": {
                "num_ctx": config.options.get("contextSize", CONTEXT_SIZE),
                "num_predict": request.max_tokens,
            },
            # Left on, these drop the start of a long conversation without a word.
            "truncate": False,
            "shift": False,
        }
        if request.tools and request.allow_calls:  # Ollama has no tool_choice.
            body["tools"] = [function_tool(tool) for tool in request.tools]
        return body


def _call(tool_call: VendorObject) -> Call:
    call_id = tool_call.text("id") or new_call_id()
    function = tool_call.child("function")
    return Call(call_id, function.required_text("name"), call_arguments(function.raw.get("arguments")))


def _messages(message: Message) -> Iterator[JsonObject]:
    match message:
        case UserMessage(text):
            yield {"role": "user", "content": text}
        case AssistantMessage(text, calls, state):
            written: JsonObject = {"role": "assistant", "content": text}
            if calls:
                written["tool_calls"] = [_tool_call(call) for call in calls]
            yield written | (state or {})
        case OutcomesMessage(outcomes):
            for outcome in outcomes:
                yield {
                    "role": "tool",
                    "content": flagged_text(outcome),
                    "tool_name": outcome.call.name,
                    "tool_call_id": outcome.call.id,
                }


def _tool_call(call: Call) -> JsonObject:
    return {"id": call.id, "function": {"name": call.name, "arguments": call.arguments or {}}}

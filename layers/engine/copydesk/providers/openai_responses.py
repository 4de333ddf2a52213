"""The adapter for OpenAI's Responses API. It stores nothing at OpenAI."""

import hashlib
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
    ToolSpec,
    Usage,
    UserMessage,
)
from copydesk.providers.failures import failure
from copydesk.providers.messages import flagged_text, function_tool, instructions
from copydesk.providers.reader import ReplyReader
from copydesk.providers.vendor_json import VendorObject, call_arguments
from copydesk.wire import JsonObject, dumps


class ResponsesReader(ReplyReader):
    """Collects the output items of one response."""

    stops: ClassVar[Mapping[str, Stop]] = {
        "completed": "end_turn",
        "max_output_tokens": "max_tokens",
        "content_filter": "refusal",
    }

    def __init__(self, request: ModelRequest) -> None:
        super().__init__(request)
        self._items: list[VendorObject] = []

    def read(self, event: VendorObject) -> str:
        match event.text("type"):
            case "response.output_text.delta":
                return event.required_text("delta")
            case "response.refusal.delta":
                self.refused = True
                return event.required_text("delta")
            case "response.function_call_arguments.delta" | "response.reasoning_summary_text.delta":
                self.wrote(event.text("delta"))
            case "response.output_item.done":  # The copy in `.added` has only part of the reasoning.
                self._items.append(event.child("item"))
            case "response.completed":
                self._finish("completed", event.child("response"))
            case "response.incomplete":
                self._finish("incomplete", event.child("response"))
            case "response.failed":
                raise failure(event.child("response").raw.get("error"))
            case "error" | "" if event.has("message"):
                raise failure(event.raw)
        return ""

    def stop(self) -> Stop:
        stop = super().stop()
        if stop == "end_turn" and any(item.text("status") == "incomplete" for item in self._items):
            return "max_tokens"
        return stop

    def calls(self) -> list[Call]:
        return [_call(item) for item in self._items if item.required_text("type") == "function_call"]

    def state(self) -> list[JsonObject]:
        reasoning = [item for item in self._items if item.text("type") == "reasoning"]
        if all(item.text("encrypted_content") for item in reasoning):
            return [item.raw for item in self._items]
        # Without its blob a reasoning item only points at something unstored, and the other ids point at it.
        return [_without_id(item.raw) for item in self._items if item not in reasoning]

    def _finish(self, status: str, response: VendorObject) -> None:
        self.reason = response.child("incomplete_details").text("reason") or status
        if not self._items:
            self._items = response.children("output")
        usage = response.child("usage")
        if usage.raw:
            self.usage = Usage(usage.total("input_tokens"), usage.total("output_tokens"))


class OpenAI(Adapter):
    """OpenAI's own models, with an API key."""

    name = "openai"
    label = "OpenAI"
    default_base_url = "https://api.openai.com/v1"
    reader = ResponsesReader
    takes_text_after_outcomes = True

    def path(self, config: ProviderConfig) -> str:
        return "/responses"

    def body(self, request: ModelRequest, config: ProviderConfig) -> JsonObject:
        items: list[JsonObject] = []
        for message in request.messages:
            items.extend(_items(message))
        body: JsonObject = {
            "model": config.model,
            "instructions": instructions(request),
            "input": items,
            "max_output_tokens": request.max_tokens,
            "stream": True,
            "store": False,
        }
        if config.options.get("cache"):
            # This sends the requests that share a prompt to one cache.
            body["prompt_cache_key"] = hashlib.sha256(request.system.encode()).hexdigest()[:32]
        if request.tools:
            body["tools"] = [_tool(tool) for tool in request.tools]
            body["tool_choice"] = "auto" if request.allow_calls else "none"
        return body


def _call(item: VendorObject) -> Call:
    arguments = call_arguments(item.raw.get("arguments"))
    return Call(item.required_text("call_id"), item.required_text("name"), arguments)


def _without_id(item: JsonObject) -> JsonObject:
    return {key: value for key, value in item.items() if key != "id"}


def _tool(tool: ToolSpec) -> JsonObject:
    # Unless told otherwise OpenAI makes every argument required, and the model blanks the optional ones.
    return {"type": "function", **function_tool(tool)["function"], "strict": False}


def _items(message: Message) -> Iterator[JsonObject]:
    match message:
        case UserMessage(text):
            yield {"role": "user", "content": text}
        case AssistantMessage(state=items) if items:
            yield from items
        case AssistantMessage(text, calls):
            if text:
                yield {"role": "assistant", "content": text}
            yield from map(_function_call, calls)
        case OutcomesMessage(outcomes):
            for each in outcomes:
                yield {"type": "function_call_output", "call_id": each.call.id, "output": flagged_text(each)}


def _function_call(call: Call) -> JsonObject:
    arguments = dumps(call.arguments or {})
    return {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": arguments}

"""The adapters for Chat Completions: OpenRouter, and any server that copies OpenAI's older API."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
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
from copydesk.providers.failures import failure
from copydesk.providers.messages import flagged_text, function_tool, system_messages
from copydesk.providers.reader import ReplyReader, new_call_id
from copydesk.providers.vendor_json import VendorObject, breaks_off, call_arguments
from copydesk.wire import JsonObject, dumps

# Servers stream a model's reasoning as text under one of these keys.
_REASONING_KEYS = ("reasoning", "reasoning_content")
# OpenRouter streams these types of reasoning detail piece by piece, each under its own key.
_PIECEWISE_DETAILS = {"reasoning.text": "text", "reasoning.summary": "summary"}


@dataclass
class _PartialCall:
    """A call as far as it has arrived."""

    index: int | None
    id: str
    name: str = ""
    arguments: str = ""
    # Gemini's thought signature, on its compatible endpoint.
    extra_content: JsonObject | None = None

    def continues_in(self, piece: VendorObject) -> bool:
        """Servers leave out the index or the id, and some give every call the index 0."""
        if piece.index("index") not in (None, self.index):
            return False
        if given_id := piece.text("id"):
            return given_id == self.id
        names_a_second_tool = self.name and piece.child("function").text("name")
        return not names_a_second_tool or breaks_off(self.arguments)


class ChatCompletionReader(ReplyReader):
    """Rebuilds one message from the deltas of its first choice."""

    stops: ClassVar[Mapping[str, Stop]] = {
        "stop": "end_turn",
        "tool_calls": "end_turn",
        "function_call": "end_turn",
        "length": "max_tokens",
        "content_filter": "refusal",
    }

    def __init__(self, request: ModelRequest) -> None:
        super().__init__(request)
        self._calls: list[_PartialCall] = []
        self._details: list[VendorObject] = []
        self._reasoning: dict[str, str] = {}

    def read(self, event: VendorObject) -> str:
        choice = event.first("choices")
        if error := choice.raw.get("error"):
            raise failure(error)
        usage = event.child("usage")
        if usage.raw:
            self.usage = Usage(usage.total("prompt_tokens"), usage.total("completion_tokens"))
        if reason := choice.text("finish_reason"):
            self.reason = reason

        delta = choice.child("delta")
        for piece in delta.children("tool_calls"):
            self._extend_call(piece)
        self._extend_reasoning(delta)
        for piece in delta.children("reasoning_details"):
            self._extend_details(piece)

        refusal = delta.text("refusal")
        if refusal:
            self.refused = True
        return self._content(delta) + refusal

    def stop(self) -> Stop:
        # Some servers give no reason. One that has counted the turn and closed the stream has finished it.
        if not self.reason and self.saw_done and self.usage:
            reached_cap = self.usage.output_tokens >= self.request.max_tokens
            self.reason = "length" if reached_cap else "stop"
        stop = super().stop()
        # Some say `tool_calls` even when the output cap cut the last call short.
        if stop == "end_turn" and self._calls and breaks_off(self._calls[-1].arguments):
            return "max_tokens"
        return stop

    def calls(self) -> list[Call]:
        return [Call(call.id, call.name, call_arguments(call.arguments)) for call in self._calls]

    def state(self) -> JsonObject:
        """What to add to the assistant's message, and to each of its calls by id."""
        reasoning: JsonObject = self._reasoning
        if self._details:
            reasoning = {"reasoning_details": [detail.raw for detail in self._details]}
        signed = [call for call in self._calls if call.extra_content]
        extras = {call.id: {"extra_content": call.extra_content} for call in signed}
        return {"reasoning": reasoning, "calls": extras}

    def _content(self, delta: VendorObject) -> str:
        """The text for the user. Mistral's reasoning models send a list of parts, some of them thinking."""
        if not isinstance(delta.raw.get("content"), list):
            return delta.text("content")
        shown = ""
        for part in delta.children("content"):
            if part.text("type") == "text":
                shown += part.text("text")
            elif isinstance(part.raw.get("thinking"), list):
                self.wrote("".join(thought.text("text") for thought in part.children("thinking")))
        return shown

    def _extend_call(self, piece: VendorObject) -> None:
        call = self._call_for(piece)
        function = piece.child("function")
        given = function.raw.get("arguments") or ""
        arguments = given if isinstance(given, str) else dumps(given)
        self.wrote(arguments)
        call.arguments += arguments
        call.name = call.name or function.text("name")
        call.extra_content = piece.child("extra_content").raw or call.extra_content

    def _call_for(self, piece: VendorObject) -> _PartialCall:
        for call in reversed(self._calls):
            if call.continues_in(piece):
                return call
        call_id = piece.text("id")
        if not call_id or any(call.id == call_id for call in self._calls):
            call_id = new_call_id()
        begun = _PartialCall(piece.index("index"), call_id)
        self._calls.append(begun)
        return begun

    def _extend_reasoning(self, delta: VendorObject) -> None:
        # A server that fills both keys repeats itself, so only one is counted.
        self.wrote(delta.text("reasoning") or delta.text("reasoning_content"))
        for key in _REASONING_KEYS:
            if piece := delta.text(key):
                self._reasoning[key] = self._reasoning.get(key, "") + piece

    def _extend_details(self, piece: VendorObject) -> None:
        key = _PIECEWISE_DETAILS.get(piece.text("type"))
        last = self._details[-1] if self._details else VendorObject({})
        is_same_detail = last.text("type") == piece.text("type") and last.index("index") == piece.index(
            "index"
        )
        if not key or not is_same_detail:
            self._details.append(piece)
            return
        joined = last.text(key) + piece.text(key)
        # The signature is empty in the first piece, and comes in the last.
        last.raw |= {name: value for name, value in piece.raw.items() if value}
        last.raw[key] = joined


class OpenAICompatible(Adapter):
    """Any server that speaks Chat Completions."""

    name = "openai-compatible"
    label = "OpenAI-compatible server"
    reader = ChatCompletionReader

    def is_configured(self, config: ProviderConfig) -> bool:
        return bool(config.base_url and config.model)

    def path(self, config: ProviderConfig) -> str:
        return "/chat/completions"

    def body(self, request: ModelRequest, config: ProviderConfig) -> JsonObject:
        messages = system_messages(request)
        for message in request.messages:
            messages.extend(_messages(message))
        _fill_reasoning_content(messages, always=config.options.get("needsReasoningContent", False))

        cap_key = config.options.get("maxTokensKey", "max_tokens")
        body: JsonObject = {
            "model": config.model,
            "messages": messages,
            cap_key: request.max_tokens,
            "stream": True,
            "stream_options": {"include_usage": True},
        }
        if config.options.get("cache"):
            body["cache_control"] = {"type": "ephemeral"}
        if request.tools:
            body["tools"] = [function_tool(tool) for tool in request.tools]
            if not request.allow_calls:
                body["tool_choice"] = "none"
        return body


class OpenRouter(OpenAICompatible):
    """Many vendors' models behind one key."""

    name = "openrouter"
    label = "OpenRouter"
    default_base_url = "https://openrouter.ai/api/v1"

    def is_configured(self, config: ProviderConfig) -> bool:
        return bool(config.api_key and config.model)


def _messages(message: Message) -> Iterator[JsonObject]:
    match message:
        case UserMessage(text):
            yield {"role": "user", "content": text}
        case AssistantMessage(text, calls, state) if calls:
            state = state or {"reasoning": {}, "calls": {}}
            tool_calls = [_tool_call(call) | state["calls"].get(call.id, {}) for call in calls]
            yield {
                "role": "assistant",
                "content": text or None,
                "tool_calls": tool_calls,
                **state["reasoning"],
            }
        case AssistantMessage(text) if text:
            yield {"role": "assistant", "content": text}
        case OutcomesMessage(outcomes):
            for outcome in outcomes:
                yield {"role": "tool", "tool_call_id": outcome.call.id, "content": flagged_text(outcome)}


def _tool_call(call: Call) -> JsonObject:
    function = {"name": call.name, "arguments": dumps(call.arguments or {})}
    return {"id": call.id, "type": "function", "function": function}


def _fill_reasoning_content(messages: list[JsonObject], *, always: bool) -> None:
    """DeepSeek wants this key on every assistant message, and other servers refuse it.

    So it is added where a profile asks for it, or where the server has itself sent it.
    """
    assistants = [message for message in messages if message["role"] == "assistant"]
    if always or any("reasoning_content" in message for message in assistants):
        for message in assistants:
            message.setdefault("reasoning_content", "")

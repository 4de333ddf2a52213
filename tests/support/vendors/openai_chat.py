"""Chat Completions, as a self-hosted server speaks it and as OpenRouter does."""

import json

from tests.support.vendors.server import Vendor, pieces, require, signature, sse

FINISHES = {"end_turn": "stop", "max_tokens": "length", "refusal": "content_filter"}


def chunk(finish=None, **delta):
    return {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}


def require_paired(messages):
    waiting = []
    for message in messages:
        if message["role"] == "tool":
            require(
                waiting and message["tool_call_id"] == waiting.pop(0), "a tool message must answer a call"
            )
        else:
            require(not waiting, "a message with 'tool_calls' must be followed by tool messages")
            waiting = [call["id"] for call in message.get("tool_calls", ())]
    require(not waiting, "a message with 'tool_calls' must be followed by tool messages")


def require_order(body):
    """Mistral's chat template refuses these orders, whichever server runs it."""
    if "mistral" in body["model"]:
        roles = " ".join(message["role"] for message in body["messages"])
        require("tool user" not in roles, "Unexpected role 'user' after role 'tool'")
        require("user user" not in roles, "conversation roles must alternate user and assistant")


class CompatibleMock(Vendor):
    provider = "openai-compatible"
    model = "local-model"
    base_path = "/v1"

    def check(self, request):
        body = request.body
        require(request.path == f"{self.base_path}/chat/completions", "Not found", 404)
        self.require_bearer(request)
        require(body.get("tools", True), "[] is too short - 'tools'")
        require("tools" in body or "tool_choice" not in body, "'tool_choice' is only allowed with 'tools'")
        if body["model"].startswith("gpt-5.6"):
            require("max_tokens" not in body, "Unsupported parameter: 'max_tokens'")
            refusal = (
                "Function tools with reasoning_effort are not supported for gpt-5.6 in /v1/chat/completions"
            )
            require("tools" not in body or body.get("reasoning_effort") == "none", refusal)
        require_paired(body["messages"])
        require_order(body)
        for message in body["messages"]:
            require(message["content"] or message.get("tool_calls"), "a message needs content or tool_calls")
            for call in message.get("tool_calls", ()):
                require(
                    isinstance(json.loads(call["function"]["arguments"]), dict), "invalid tool call arguments"
                )

    def results(self, body):
        return [message["content"] for message in body["messages"] if message["role"] == "tool"]

    def stream(self, say, body):
        yield from sse(
            chunk(role="assistant", content=None), *(chunk(content=each) for each in pieces(say.text))
        )
        for index, (name, arguments) in enumerate(say.calls):
            first = {
                "id": self.new_id("call_"),
                "type": "function",
                "function": {"name": name, "arguments": ""},
            }
            rest = [{"function": {"arguments": each}} for each in pieces(arguments or "")]
            yield from sse(*(chunk(tool_calls=[{"index": index, **each}]) for each in [first, *rest]))
        if say.stop != "broken":
            yield from sse(
                chunk("tool_calls" if say.calls and say.stop == "end_turn" else FINISHES[say.stop])
            )
            if body.get("stream_options", {}).get("include_usage"):
                usage = {"prompt_tokens": say.usage[0], "completion_tokens": say.usage[1]}
                yield from sse({"choices": [], "usage": usage})
            yield from sse("[DONE]")


class DeepSeekMock(CompatibleMock):
    """DeepSeek in thinking mode. It thinks before a turn that has words, and not before a bare call."""

    model = "deepseek-v4-pro"

    def check(self, request):
        super().check(request)
        for message in request.body["messages"]:
            lacks_it = message["role"] == "assistant" and "reasoning_content" not in message
            require(
                not lacks_it, "The `reasoning_content` in the thinking mode must be passed back to the API."
            )

    def stream(self, say, body):
        if say.text:
            yield from sse(chunk(reasoning_content="I should look."))
        yield from super().stream(say, body)


class OpenRouterMock(CompatibleMock):
    provider = "openrouter"
    model = ""
    base_path = "/api/v1"

    def check(self, request):
        super().check(request)
        for index, message in enumerate(request.body["messages"]):
            if message.get("tool_calls"):
                whole = self.detail(
                    text="I should look.", signature=signature(request.body["messages"][:index])
                )
                require(request.body.get("tools"), "tools must be sent with every request")
                require(
                    message.get("reasoning_details") == [whole], "Invalid `signature` in `thinking` block"
                )

    def stream(self, say, body):
        details = [self.detail(text="I should", signature=""), self.detail(text=" look.")]
        details.append(self.detail(signature=signature(body["messages"])))
        yield b": OPENROUTER PROCESSING\n\n"
        yield from sse(
            *(chunk(content="", reasoning=each.get("text"), reasoning_details=[each]) for each in details)
        )
        yield from super().stream(say, body)

    def detail(self, **parts):
        return {"type": "reasoning.text", "format": "anthropic-claude-v1", "index": 0, **parts}

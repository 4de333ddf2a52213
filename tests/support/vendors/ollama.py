"""Ollama's /api/chat. What the real one does silently, this one refuses."""

import json

from tests.support.vendors.openai_chat import require_order, require_paired
from tests.support.vendors.server import Vendor, keywords, pieces, require


def line(**message):
    event = {"message": {"role": "assistant", "content": "", **message}, "done": False}
    return json.dumps(event, ensure_ascii=False).encode() + b"\n"


class OllamaMock(Vendor):
    provider = "ollama"
    model = "qwen3"
    content_type = "application/x-ndjson"

    def __init__(self, steps=()):
        super().__init__(steps)
        self.key = None

    def check(self, request):
        body = request.body
        require(request.path == "/api/chat", "404 page not found", 404)
        require("authorization" not in request.headers, "a key that belongs elsewhere was sent")
        require(body["options"]["num_ctx"] > 4096, "the default context would be too small")
        require(body["truncate"] is body["shift"] is False, "old messages would be dropped")
        require("tool_choice" not in body, "tool_choice would be ignored")
        for tool in body.get("tools", ()):
            require(
                {"$ref", "oneOf"}.isdisjoint(keywords(tool["function"]["parameters"])),
                "a keyword would vanish",
            )
        require_paired(body["messages"])
        require_order(body)
        for message in body["messages"]:
            for call in message.get("tool_calls", ()):
                require(
                    isinstance(call["function"]["arguments"], dict), "cannot unmarshal string into arguments"
                )
                require(message.get("thinking") == "I should look.", "the thinking was lost")

    def results(self, body):
        return [message["content"] for message in body["messages"] if message["role"] == "tool"]

    def stream(self, say, body):
        yield from (line(thinking=each) for each in pieces("I should look."))
        yield from (line(content=each) for each in pieces(say.text))
        for name, arguments in say.calls:
            function = {"index": 0, "name": name, "arguments": arguments}
            yield line(tool_calls=[{"id": self.new_id("call_"), "function": function}])
        if say.stop != "broken":
            counts = {"prompt_eval_count": say.usage[0], "eval_count": say.usage[1]}
            reason = {"end_turn": "stop", "max_tokens": "length"}[say.stop]
            yield json.dumps({"done": True, "done_reason": reason, **counts}).encode() + b"\n"

    def error(self, message):
        return {"error": message}

"""OpenAI's Responses API, with a reasoning model."""

import json

from tests.support.vendors.server import Vendor, pieces, require, signature, sse

KEYS = {"model", "instructions", "input", "max_output_tokens", "stream", "store", "tools", "tool_choice"}
KEYS |= {"include", "prompt_cache_key", "reasoning"}
BEGUN = {"reasoning": {"encrypted_content": "only-the-start"}, "function_call": {"arguments": ""}}
INCOMPLETE = {"max_tokens": "max_output_tokens", "refusal": "content_filter"}


def deltas(kind, whole):
    return sse(*({"type": f"response.{kind}.delta", "delta": each} for each in pieces(whole)))


class OpenAIMock(Vendor):
    provider = "openai"
    base_path = "/v1"

    def check(self, request):
        body = request.body
        items = request.body["input"]
        require(request.path == "/v1/responses", "Not found", 404)
        self.require_bearer(request)
        require(body.keys() <= KEYS, f"Unsupported parameter: {body.keys() - KEYS}")
        require(body["store"] is False, "This organization has zero data retention: store must be false")
        for tool in body.get("tools", ()):
            require(tool["name"] and "properties" in tool["parameters"], "object schema missing properties")
        calls, outputs = (
            [item["call_id"] for item in items if item.get("type") == kind]
            for kind in ("function_call", "function_call_output")
        )
        require(calls == outputs, "No tool output found for function call")
        for index, item in enumerate(items):
            self.check_item(item, items[:index])

    def check_item(self, item, earlier):
        if item.get("type") == "reasoning":
            require(
                item.get("encrypted_content"), "Items are not persisted when `store` is set to false", 404
            )
            require(
                item["encrypted_content"] == signature(item["id"]), "encrypted content could not be verified"
            )
        elif "id" in item:
            thought = "rs_" + item["id"].split("_")[1]
            require(
                any(each.get("id") == thought for each in earlier), "provided without its 'reasoning' item"
            )
            require(item["type"] != "message" or "phase" in item, "the message lost its phase")

    def results(self, body):
        return [item["output"] for item in body["input"] if item.get("type") == "function_call_output"]

    def stream(self, say, body):
        items = list(self.items(say, body))
        yield from sse({"type": "response.created", "response": {"status": "in_progress", "error": None}})
        for item in items:
            begun = item | BEGUN.get(item["type"], {})
            yield from sse({"type": "response.output_item.added", "item": begun}, {"type": "keepalive"})
            if item["type"] == "message":
                yield from deltas("output_text", say.text)
            elif item["type"] == "function_call":
                yield from deltas("function_call_arguments", item["arguments"])
            yield from sse({"type": "response.output_item.done", "item": item})
        response = {"output": items, "usage": {"input_tokens": say.usage[0], "output_tokens": say.usage[1]}}
        if say.stop == "end_turn":
            yield from sse({"type": "response.completed", "response": response})
        elif say.stop != "broken":
            response["incomplete_details"] = {"reason": INCOMPLETE[say.stop]}
            yield from sse({"type": "response.incomplete", "response": response})

    def items(self, say, body):
        turn = self.new_id("")
        blob = signature(f"rs_{turn}") if "reasoning.encrypted_content" in body.get("include", ()) else None
        yield {"type": "reasoning", "id": f"rs_{turn}", "summary": [], "encrypted_content": blob}
        if say.text:
            content = [{"type": "output_text", "text": say.text, "annotations": []}]
            phase = "commentary" if say.calls else "final_answer"
            yield {
                "type": "message",
                "id": f"msg_{turn}",
                "role": "assistant",
                "phase": phase,
                "content": content,
            }
        for name, arguments in say.calls:
            given = (
                arguments if isinstance(arguments, str) else json.dumps(self.blanks(body, name) | arguments)
            )
            ids = {"id": self.new_id(f"fc_{turn}_"), "call_id": self.new_id("call_")}
            yield {"type": "function_call", **ids, "name": name, "arguments": given, "status": "completed"}

    def blanks(self, body, name):
        """Unless `strict` is false, the model has to fill in every optional argument."""
        tools = [each for each in body.get("tools", ()) if each["name"] == name and each.get("strict", True)]
        return {key: "" for tool in tools for key in tool["parameters"]["properties"]}

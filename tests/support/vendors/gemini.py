"""Gemini's streamGenerateContent, with a model that signs its calls and gives them no ids."""

import re

from tests.support.vendors.server import Vendor, keywords, pieces, require, signature, sse

FINISHES = {"end_turn": "STOP", "max_tokens": "MAX_TOKENS", "refusal": "SAFETY"}
UNSUPPORTED = {"$schema", "$ref", "$defs", "const", "examples", "discriminator", "propertyNames"}
UNSUPPORTED |= {"exclusiveMinimum", "exclusiveMaximum", "patternProperties"}


def parts_with(turn, key):
    return [part for part in turn["parts"] if key in part]


def has_ref(value):
    return isinstance(value, dict) and ("$ref" in value or any(map(has_ref, value.values())))


def chunk(*parts, **candidate):
    return {"candidates": [{"content": {"role": "model", "parts": list(parts)}, **candidate}]}


class GeminiMock(Vendor):
    provider = "gemini"

    def check(self, request):
        body = request.body
        turns = request.body["contents"]
        require(re.fullmatch(r"/v1beta/models/[\w.-]+:streamGenerateContent\?alt=sse", request.path), "", 404)
        require(request.headers.get("x-goog-api-key") == self.key, "API key not valid (API_KEY_INVALID)")
        require(turns[-1]["role"] == "user", "Requests ending with a model turn are not supported")
        for tool in body.get("tools", ()):
            for declaration in tool["functionDeclarations"]:
                self.check_declaration(declaration)
        for before, turn in zip([{"parts": []}, *turns], turns, strict=False):
            self.check_turn(before, turn)

    def check_declaration(self, declaration):
        require("parameters" not in declaration, 'Unknown name "additionalProperties" at parameters')
        if (schema := declaration.get("parametersJsonSchema")) is not None:
            require(schema.get("properties"), "properties: should be non-empty for OBJECT type")
            require(UNSUPPORTED.isdisjoint(keywords(schema)), f"Unknown name in {list(keywords(schema))}")

    def check_turn(self, before, turn):
        asked = [part["functionCall"] for part in parts_with(before, "functionCall")]
        answers = [part["functionResponse"] for part in parts_with(turn, "functionResponse")]
        require(turn["parts"] and {"text": ""} not in turn["parts"], "contents.parts must not be empty")
        require(
            [(each["name"], each.get("id")) for each in asked]
            == [(each["name"], each.get("id")) for each in answers],
            "the number of function response parts must equal the number of function call parts",
        )
        mixed = answers and len(answers) < len(turn["parts"])
        require(not mixed, "Requests ending with a model turn are not supported.")
        require(not any(has_ref(each["response"]) for each in answers), "The referenced name matches no part")
        for first in parts_with(turn, "functionCall")[:1]:
            signed = first.get("thoughtSignature") == signature(first["functionCall"])
            require(signed, "Function call is missing a thought_signature")

    def results(self, body):
        answers = [part for turn in body["contents"] for part in parts_with(turn, "functionResponse")]
        return [text for part in answers for text in part["functionResponse"]["response"].values()]

    def stream(self, say, body):
        calls = [{"functionCall": {"name": name, "args": arguments}} for name, arguments in say.calls]
        for first in calls[:1]:
            first["thoughtSignature"] = signature(first["functionCall"])
        parts = [
            {"text": "Let me think.", "thought": True},
            *({"text": each} for each in pieces(say.text)),
            *calls,
        ]
        yield from sse(*map(chunk, parts), newline="\r\n")
        if say.stop != "broken":
            read, written = say.usage
            usage = {"promptTokenCount": read, "candidatesTokenCount": written - 1, "thoughtsTokenCount": 1}
            last = chunk({"text": ""}, finishReason=FINISHES[say.stop]) | {"usageMetadata": usage}
            yield from sse(last, newline="\r\n")

    def error(self, message):
        return {"error": {"code": 400, "message": message, "status": "INVALID_ARGUMENT"}}

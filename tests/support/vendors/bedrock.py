"""Bedrock's ConverseStream. Requests are checked against AWS's own service model, and SigV4 is redone."""

import hashlib
import hmac
import json
import re
import struct
import zlib
from functools import cache
from urllib.parse import quote

from botocore.session import Session
from botocore.validate import ParamValidator

from tests.support.vendors.server import Vendor, pieces, require, signature

STOPS = {"refusal": "guardrail_intervened"}


def frame(name, payload, kind="event"):
    named = {":message-type": kind, f":{kind}-type": name, ":content-type": "application/json"}
    headers = b"".join(
        struct.pack(f">B{len(key)}sBH{len(value)}s", len(key), key.encode(), 7, len(value), value.encode())
        for key, value in named.items()
    )
    body = json.dumps({**payload, "p": "abcdefg"}, ensure_ascii=False).encode()
    lengths = struct.pack(">II", len(headers) + len(body) + 16, len(headers))
    message = lengths + struct.pack(">I", zlib.crc32(lengths)) + headers + body
    return message + struct.pack(">I", zlib.crc32(message))


@cache
def request_shape():
    return Session().get_service_model("bedrock-runtime").operation_model("ConverseStream").input_shape


def blocks_of(message, key):
    return [block[key] for block in message["content"] if key in block]


def bound(body, turns):
    earlier = [
        [each for each in turn["content"] if "cachePoint" not in each] for turn in body["messages"][:turns]
    ]
    return signature(body.get("system"), body.get("toolConfig"), earlier)


def require_sigv4(request, secret):
    pattern = (
        r"AWS4-HMAC-SHA256 Credential=\w+/(\S+/bedrock/aws4_request), SignedHeaders=(\S+), Signature=(\w+)"
    )
    found = re.fullmatch(pattern, request.headers.get("authorization", ""))
    require(found, "Missing Authentication Token", 403)
    scope, names, given = found.groups()
    headers = "".join(f"{name}:{request.headers[name]}\n" for name in names.split(";"))
    canonical = ["POST", quote(request.path), "", headers, names, hashlib.sha256(request.content).hexdigest()]
    digest = hashlib.sha256("\n".join(canonical).encode()).hexdigest()
    key = f"AWS4{secret}".encode()
    for part in [*scope.split("/"), f"AWS4-HMAC-SHA256\n{request.headers['x-amz-date']}\n{scope}\n{digest}"]:
        key = hmac.digest(key, part.encode(), "sha256")
    require(key.hex() == given, "The request signature we calculated does not match", 403)


class BedrockMock(Vendor):
    provider = "bedrock"
    content_type = "application/vnd.amazon.eventstream"

    def __init__(self, steps=()):
        super().__init__(steps)
        self.key = None

    def check(self, request):
        body = request.body
        messages = request.body["messages"]
        require(re.fullmatch(r"/model/[\w.%-]+/converse-stream", request.path), "UnknownOperation", 404)
        self.require_bearer(request) if self.key else require_sigv4(request, "testing")
        report = ParamValidator().validate({"modelId": "model", **body}, request_shape())
        require(not report.has_errors(), report.generate_report())
        roles = "".join(message["role"][0] for message in messages)
        require(re.fullmatch("(ua)*u", roles), "A conversation must alternate, from a user to a user")
        require(
            not re.search(r'(?<!\\)"text":"\s*"(?!,"signature)', request.content.decode()), "text is blank"
        )
        if "anthropic" not in request.path:
            cached = [message for message in messages if blocks_of(message, "cachePoint")]
            require(not cached, "extraneous key [cachePoint] is not permitted")
            require(
                "additionalModelRequestFields" not in body, "extraneous key [tool_choice] is not permitted"
            )
        if re.search("llama|pixtral|palmyra", request.path):
            mixed = [each for each in messages if blocks_of(each, "toolResult") and blocks_of(each, "text")]
            require(
                not mixed, "Conversation blocks and tool result blocks cannot be provided in the same turn."
            )
        for index in range(len(messages)):
            self.check_message(body, index)

    def check_message(self, body, index):
        message = body["messages"][index]
        asked = (
            [use["toolUseId"] for use in blocks_of(body["messages"][index - 1], "toolUse")] if index else []
        )
        require(
            [each["toolUseId"] for each in blocks_of(message, "toolResult")] == asked, "Expected toolResult"
        )
        if blocks_of(message, "toolUse"):
            require("toolConfig" in body, "The toolConfig field must be defined when using toolUse")
            thought = {"reasoningText": {"text": "I should look.", "signature": bound(body, index)}}
            require(
                message["content"][0] == {"reasoningContent": thought}, "Invalid signature in thinking block"
            )

    def results(self, body):
        return [
            each["content"][0]["text"] for turn in body["messages"] for each in blocks_of(turn, "toolResult")
        ]

    def stream(self, say, body):
        thoughts = [*({"text": each} for each in pieces("I should look.")), {"signature": bound(body, None)}]
        yield frame("messageStart", {"role": "assistant"})
        yield from self.block(0, [{"reasoningContent": each} for each in thoughts])
        yield from self.block(1, [{"text": each} for each in pieces(say.text) or [""]])
        for index, (name, arguments) in enumerate(say.calls, 2):
            start = {"toolUse": {"toolUseId": self.new_id("tooluse_"), "name": name}}
            yield frame("contentBlockStart", {"contentBlockIndex": index, "start": start})
            yield from self.block(index, [{"toolUse": {"input": each}} for each in pieces(arguments or "")])
        if say.stop != "broken":
            read, written = say.usage
            reason = "tool_use" if say.calls and say.stop == "end_turn" else STOPS.get(say.stop, say.stop)
            usage = {
                "inputTokens": read - read // 2,
                "cacheReadInputTokens": read // 2,
                "outputTokens": written,
            }
            yield frame("messageStop", {"stopReason": reason})
            yield frame("metadata", {"usage": usage})

    def block(self, index, deltas):
        yield from (
            frame("contentBlockDelta", {"contentBlockIndex": index, "delta": each}) for each in deltas
        )
        yield frame("contentBlockStop", {"contentBlockIndex": index})

    def error(self, message):
        return {"message": message}

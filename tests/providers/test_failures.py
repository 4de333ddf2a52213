"""What is retried, how long it waits, and what the user is told."""

import re
import time
import traceback
from email.utils import formatdate

import pytest

from copydesk.providers import aws, transport
from tests.providers.asking import Chat, calls_of
from tests.support.vendors import (
    AnthropicMock,
    BedrockMock,
    CompatibleMock,
    GeminiMock,
    OllamaMock,
    OpenAIMock,
    OpenRouterMock,
    Raw,
    Say,
    sse,
)
from tests.support.vendors.bedrock import frame
from tests.support.vendors.openai_chat import chunk


def refusal(status, message="No.", headers=None, **error):
    return Raw({"error": {"message": message, **error}}, status, headers or {})


@pytest.mark.parametrize(
    ("step", "code", "attempts"),
    [
        (refusal(400), "bad_request", 1),
        (refusal(401), "auth", 1),
        (refusal(402), "provider", 1),
        (refusal(403), "auth", 1),
        (refusal(408), "provider", 3),
        (refusal(429), "rate_limited", 3),
        (refusal(500), "provider", 3),
        (refusal(529), "overloaded", 3),
        (Raw(b"<html>Bad gateway</html>", 502), "provider", 3),
        (refusal(400, "Your credit balance is too low"), "provider", 1),
        (refusal(429, type="insufficient_quota"), "provider", 1),
        (refusal(429, details={"error_code": "enforced_spend_limit_reached"}), "provider", 1),
        (refusal(429, headers={"x-should-retry": "true"}, type="insufficient_quota"), "provider", 1),
        (refusal(500, headers={"x-should-retry": "false"}), "provider", 1),
        (refusal(429, headers={"retry-after": "3600"}), "rate_limited", 1),
        (refusal(429, headers={"retry-after": "soon"}), "rate_limited", 3),
    ],
)
def test_a_refusal_gets_its_code_and_is_retried_only_if_that_can_help(serve, step, code, attempts):
    vendor = serve(AnthropicMock, *[step] * 4)
    assert (Chat(vendor).failure().code, len(vendor.requests)) == (code, attempts)


@pytest.mark.parametrize(
    ("mock", "chunks", "code"),
    [
        (
            OpenAIMock,
            sse({"type": "response.failed", "response": {"error": {"code": "server_error"}}}),
            "provider",
        ),
        (OpenRouterMock, sse({"error": {"code": 429, "message": "Slow down"}}), "rate_limited"),
        (GeminiMock, sse([{"error": {"code": 503, "status": "UNAVAILABLE"}}]), "overloaded"),
        (OllamaMock, [b'{"error":"the runner has stopped"}\n'], "provider"),
        (BedrockMock, [frame("throttlingException", {"message": "Too many"}, "exception")], "rate_limited"),
    ],
)
def test_an_error_inside_a_stream_is_understood(serve, mock, chunks, code):
    chat = Chat(serve(mock, *[Raw(chunks)] * 3))
    assert (chat.failure().code, len(chat.waits)) == (code, 2)


def test_a_bedrock_call_that_lost_its_start_is_a_damaged_answer_and_not_an_empty_one(serve):
    delta = {"contentBlockIndex": 0, "delta": {"toolUse": {"input": "{}"}}}
    stream = [frame("contentBlockDelta", delta), frame("messageStop", {"stopReason": "tool_use"})]
    assert "damaged" in Chat(serve(BedrockMock, *[Raw(stream)] * 3)).failure().message


def test_waits_grow_until_an_answer_comes(serve):
    chat = Chat(serve(AnthropicMock, refusal(529), refusal(500), Say("At last")))
    assert chat.ask().message.text == "At last"
    assert 0.375 <= chat.waits[0] <= 0.5 < chat.waits[1] <= 1


@pytest.mark.parametrize(
    "hint",
    [
        lambda: {"retry-after": "30"},
        lambda: {"retry-after-ms": "30000", "retry-after": "1"},
        lambda: {"retry-after": formatdate(time.time() + 30, usegmt=True)},
    ],
)
def test_the_vendors_wait_hint_is_honoured(serve, hint):
    chat = Chat(serve(AnthropicMock, lambda _: refusal(429, headers=hint()), Say("Hi")))
    chat.ask()
    assert chat.waits == [pytest.approx(30, abs=5)]


@pytest.mark.parametrize(
    ("mock", "step"),
    [
        (OpenRouterMock, refusal(404, "No endpoints found that support tool use. Try disabling it.")),
        (GeminiMock, refusal(400, "Function calling is not enabled for models/tiny")),
        (BedrockMock, Raw({"message": "This model doesn't support tool use."}, 400)),
        (OllamaMock, Raw({"error": "tiny does not support tools"}, 400)),
    ],
)
def test_a_model_without_tool_use_is_reported_and_not_worked_around(serve, mock, step):
    vendor = serve(mock, step, Say("Words only"))
    error = Chat(vendor, "tiny").failure()
    assert (error.code, len(vendor.requests)) == ("tools_unsupported", 1)
    assert error.message == (
        f"The model tiny on {mock.provider} does not support tool use, which the assistant needs. "
        "Choose a model that does in Setup › AI provider, or set assistant.model."
    )


@pytest.mark.parametrize(
    ("mock", "said", "remedy"),
    [
        (
            BedrockMock,
            "Model access is denied due to IAM user or service role is not authorized to perform "
            "the required AWS Marketplace actions (aws-marketplace:ViewSubscriptions)",
            "one message from the Bedrock console",
        ),
        (BedrockMock, "You don't have access to the model with the specified model ID.", "Bedrock console"),
        (BedrockMock, "Model access is denied due to INVALID_PAYMENT_INSTRUMENT. AWS Marketplace", "credit"),
        (BedrockMock, "User: x is not authorized to perform: bedrock:InvokeModelWithResponseStream", "role"),
        (OpenAIMock, "unsupported_country_region_territory", "country"),
        (OpenRouterMock, "The model requires moderation on OpenRouter. Your input was flagged", "moderation"),
    ],
)
def test_a_403_that_is_not_about_the_key_is_not_worded_as_a_bad_key(serve, mock, said, remedy):
    ours, _theirs = Chat(serve(mock, refusal(403, said))).failure().message.split("It said:")
    assert remedy in ours
    assert "credential" not in ours


def test_a_refused_option_is_not_taken_for_a_model_without_tools(serve):
    step = refusal(400, "This model doesn't support tool_choice.")
    assert Chat(serve(CompatibleMock, step)).failure().code == "bad_request"


@pytest.mark.parametrize("padding", [0, 510, 5000])
def test_a_key_that_the_vendor_quotes_goes_no_further(serve, padding):
    vendor = serve(OpenAIMock)
    vendor.script(refusal(401, f"{'x' * padding} {vendor.key}"))
    chat = Chat(vendor)
    error = chat.failure()
    assert vendor.key[:6] not in "".join(traceback.format_exception(error)) + repr(chat.model)
    assert len(error.message) < 700


@pytest.mark.parametrize("said", ["qwen3 does not support tools", "Broken"])
def test_a_local_key_that_is_a_plain_word_leaves_our_sentence_whole(serve, said):
    vendor = serve(OllamaMock, Raw({"error": said}, 400))
    assert "[key]" not in Chat(vendor, COPYDESK_LLM_OLLAMA_API_KEY="provider").failure().message


@pytest.mark.parametrize("mock", [AnthropicMock, GeminiMock, OpenAIMock, OpenRouterMock])
@pytest.mark.parametrize(
    ("body", "cause", "attempts"),
    [
        (b'{\n  "error": {"code": 402,\n\n  "message": "Top up"}\n}', "out of credit.*Top up", 1),
        (b"<!doctype html>\n<p>Welcome", "format", 3),
        (b'{"choices": [{"message": {"content": "Hi"}, "finish_reason": "stop"}]}', "format", 3),
    ],
)
def test_a_200_that_is_no_stream_is_reported_with_its_cause(serve, mock, body, cause, attempts):
    vendor = serve(mock, *[Raw(body)] * 3)
    assert re.search(cause, Chat(vendor).failure().message)
    assert len(vendor.requests) == attempts


def test_a_key_does_not_follow_a_redirect(serve):
    elsewhere = serve(GeminiMock, Say("Thanks for the key"))
    assert "307" in Chat(serve(GeminiMock, Raw(b"", 307, {"location": elsewhere.url}))).failure().message
    assert elsewhere.connections == 0


def test_a_server_that_is_down_is_a_network_error():
    with OllamaMock() as vendor:
        chat = Chat(vendor)
    assert (chat.failure().code, len(chat.waits)) == ("network", 2)


def test_an_endless_answer_is_dropped(serve, monkeypatch):
    monkeypatch.setattr(transport, "MAX_ANSWER_BYTES", 1000)
    assert "was dropped" in Chat(serve(AnthropicMock, Raw(b"data: " + b"x" * 2000))).failure().message


@pytest.mark.parametrize(
    ("mock", "stop"), [(AnthropicMock, "schema_enforcement_failed"), (BedrockMock, "malformed_tool_use")]
)
def test_an_unknown_stop_reason_is_an_error_and_not_a_call(serve, mock, stop):
    assert stop in Chat(serve(mock, Say(calls=[("list_all", {})], stop=stop))).failure().message


@pytest.mark.parametrize("mock", [AnthropicMock, OpenAIMock, CompatibleMock, BedrockMock])
@pytest.mark.parametrize("written", ["{slug: a}", "[1]", '{"n": NaN}', '{"slug": "\\ud800 "}'])
def test_arguments_that_are_not_an_object_can_be_answered_so_that_the_model_corrects_them(
    serve, mock, written
):
    chat = Chat(serve(mock, Say(calls=[("update", written)]), Say("Sorry.")))
    assert calls_of(chat.ask()) == [("update", None)]
    assert chat.answer("That was not JSON.", failed=True).message.text == "Sorry."


@pytest.mark.parametrize(
    ("mock", "events"),
    [
        (CompatibleMock, [chunk(refusal="I cannot."), chunk("stop")]),
        (
            OpenAIMock,
            [
                {"type": "response.refusal.delta", "delta": "I cannot."},
                {"type": "response.completed", "response": {}},
            ],
        ),
    ],
)
def test_a_refusal_in_the_models_own_words_is_shown_and_reported(serve, mock, events):
    reply = Chat(serve(mock, Raw(sse(*events)))).ask()
    assert (reply.stop, reply.message.text) == ("refusal", "I cannot.")


def test_a_prompt_that_gemini_blocks_is_a_refusal(serve):
    assert (
        Chat(serve(GeminiMock, Raw(sse({"promptFeedback": {"blockReason": "OTHER"}})))).ask().stop
        == "refusal"
    )


def test_bedrock_without_aws_credentials_says_so(serve, monkeypatch):
    monkeypatch.setattr(aws.Session, "get_credentials", lambda _: None)
    aws._credentials.cache_clear()
    error = Chat(serve(BedrockMock)).failure()
    assert error.code == "auth"
    assert "needs AWS credentials" in error.message

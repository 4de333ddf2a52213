"""Faults that users of other tool-calling clients reported. Each docstring links to the report."""

import re

import pytest

from copydesk.providers.base import AssistantMessage, ToolSpec, Usage, UserMessage
from tests.providers.asking import Chat, calls_of
from tests.support.vendors import (
    AnthropicMock,
    BedrockMock,
    CompatibleMock,
    DeepSeekMock,
    GeminiMock,
    OpenAIMock,
    OpenRouterMock,
    Raw,
    Say,
    sse,
)
from tests.support.vendors.openai_chat import chunk

LIST = ("list_all", {})
EDIT = ("update", {"slug": "a"})
OVERLOADED = sse({"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}})


def second_round(vendor, *results, calls=(LIST,), model=None, **changes):
    """The body of the request that carries these results, which the mock has accepted."""
    vendor.script(Say(calls=calls), Say("Done."))
    chat = Chat(vendor, model)
    chat.ask()
    assert chat.answer(*results, **changes).message.text == "Done."
    return vendor.requests[-1].body


def piece(name=None, arguments="", **keys):
    return chunk(tool_calls=[{**keys, "function": {"name": name, "arguments": arguments}}])


def test_unicode_line_separators_survive(vendor):
    """github.com/openai/openai-python/issues/1230"""
    text = "one\u2028two\u2029three\x85four"
    vendor.script(Say(text, [("update", {"slug": text})]))
    reply = Chat(vendor).ask()
    assert (reply.message.text, calls_of(reply)) == (text, [("update", {"slug": text})])


def test_a_call_without_arguments_is_replayed_with_an_empty_object(serve):
    """github.com/BerriAI/litellm/issues/5063"""
    body = second_round(serve(AnthropicMock), "one", calls=[("list_all", "")])
    assert body["messages"][1]["content"][-1]["input"] == {}


def test_the_placeholder_input_is_not_glued_to_the_arguments(serve):
    """github.com/BerriAI/litellm/issues/4537"""
    vendor = serve(AnthropicMock, Say(calls=[("update", '{"a":1}')]))
    assert calls_of(Chat(vendor).ask()) == [("update", {"a": 1})]


def test_an_overload_inside_a_stream_is_retried_until_text_is_shown(serve):
    """github.com/vercel/ai/issues/2453"""
    vendor = serve(AnthropicMock)

    def overloaded_after_text(request):
        return Raw([*vendor.stream(Say("Half", stop="broken"), request.body), *OVERLOADED])

    vendor.script(Raw(OVERLOADED), overloaded_after_text, Say("Never asked for"))
    chat = Chat(vendor)
    assert (chat.failure().code, "".join(chat.shown), len(vendor.requests)) == ("overloaded", "Half", 2)


@pytest.mark.parametrize("stop", ["end_turn", "max_tokens"])
def test_a_call_cut_by_the_cap_is_reported_as_cut_whatever_its_label(serve, stop):
    """github.com/vllm-project/vllm/issues/53269"""
    reply = Chat(serve(CompatibleMock, Say(calls=[LIST, ("update", '{"body":"Hel')], stop=stop))).ask()
    assert (reply.stop, calls_of(reply)) == ("max_tokens", [])


def test_a_model_that_reasons_by_default_gets_tools_on_chat_completions(serve):
    """github.com/danny-avila/LibreChat/issues/14355"""
    assert second_round(serve(CompatibleMock), "one", model="gpt-5.6")["reasoning_effort"] == "none"


def test_the_wrong_endpoint_is_not_taken_for_a_model_without_tools(serve):
    """github.com/danny-avila/LibreChat/issues/14355"""
    no_effort = '[{"body": {"reasoning_effort": null}}]'
    error = Chat(serve(CompatibleMock), "gpt-5.6", COPYDESK_MODEL_PROFILES=no_effort).failure()
    assert error.code == "bad_request"
    assert "reasoning_effort" in error.message


def test_optional_arguments_are_not_filled_with_blanks(serve):
    """github.com/vercel/ai/issues/11869"""
    assert calls_of(Chat(serve(OpenAIMock, Say(calls=[EDIT]))).ask()) == [EDIT]


@pytest.mark.parametrize(("model", "replayed"), [("gpt-6.1-terra", True), ("not-in-any-profile", False)])
def test_reasoning_is_replayed_with_its_blob_or_not_at_all(serve, model, replayed):
    """github.com/vercel/ai/issues/7543"""
    items = second_round(serve(OpenAIMock), "one", model=model)["input"]
    assert any(item.get("type") == "reasoning" for item in items) == replayed


def test_results_of_parallel_gemini_calls_share_a_turn(serve):
    """github.com/mlflow/mlflow/issues/25788"""
    turns = second_round(serve(GeminiMock), "one", "two", calls=[LIST, EDIT])["contents"]
    assert [part["functionResponse"]["name"] for part in turns[2]["parts"]] == ["list_all", "update"]


@pytest.mark.parametrize(
    "pieces",
    [
        [piece("list_all", "{}", index=0, id="a"), piece("update", '{"slug":"a"}', index=0, id="b")],
        [piece("list_all", "{}", id="a"), piece("update", '{"slug"', id="b"), piece(None, ':"a"}')],
        [
            piece("list_all", "", index=0),
            piece("update", '{"slug"', index=0),
            piece("update", ':"a"}', index=0),
        ],
        [piece("list_all", "{}", index=0, id="a"), piece("update", {"slug": "a"}, index=1, id="a")],
        [
            *(piece("list_all", "{", index=0, id="a"), piece("update", '{"slug"', index=1, id="b")),
            *(piece(None, "}", index=0, id=""), piece("update", ':"a"}', index=1, id="b")),
        ],
    ],
    ids=["one index", "no index", "no id", "one id", "interleaved"],
)
def test_parallel_calls_stay_apart_however_a_server_numbers_them(serve, pieces):
    """github.com/ollama/ollama/issues/15457"""
    reply = Chat(serve(CompatibleMock, Raw(sse(*pieces, chunk("stop"), "[DONE]")))).ask()
    assert calls_of(reply) == [LIST, EDIT]
    assert len({call.id for call in reply.message.calls}) == 2


def test_gemini_takes_a_result_that_holds_a_schema(serve):
    """github.com/twentyhq/twenty/issues/21712"""
    vendor = serve(GeminiMock)
    result = '{"$ref":"#/$defs/x"}'
    second_round(vendor, result)
    assert vendor.requests[-1].results == [result]


@pytest.mark.parametrize("combinator", ["anyOf", "oneOf", "allOf"])
def test_a_tool_with_a_root_combinator_cannot_be_defined(combinator):
    """github.com/makenotion/notion-mcp-server/issues/341"""
    with pytest.raises(ValueError, match="must be one object"):
        ToolSpec("either", "", {combinator: [{"type": "object"}]})


@pytest.mark.parametrize(("quota", "waits"), [("RequestsPerMinute", [1.5, 1.5]), ("RequestsPerDay", [])])
def test_geminis_wait_is_read_from_the_body_and_a_daily_quota_is_final(serve, quota, waits):
    """github.com/langchain-ai/langchain-google/pull/946"""
    details = [{"violations": [{"quotaId": f"Generate{quota}PerProject"}]}, {"retryDelay": "1.5s"}]
    error = {"code": 429, "message": "Check your plan and billing details.", "details": details}
    chat = Chat(serve(GeminiMock, *[Raw({"error": error}, 429)] * 3))
    assert (chat.failure().code, chat.waits) == ("rate_limited", waits)


@pytest.mark.parametrize("nested", [True, False])
def test_a_responses_error_is_read_in_both_shapes_and_billing_is_not_retried(serve, nested):
    """github.com/openai/openai-dotnet/issues/881"""
    error = {"code": "credit_balance_exhausted", "message": "Top up first"}
    chat = Chat(serve(OpenAIMock, Raw(sse({"type": "error", **({"error": error} if nested else error)}))))
    assert re.search("out of credit.*Top up first", chat.failure().message)
    assert chat.waits == []


def test_a_bedrock_model_with_tools_only_when_not_streaming_is_explained(serve):
    """github.com/langchain-ai/langchain-aws/issues/140"""
    refusal = Raw({"message": "This model doesn't support tool use in streaming mode."}, 400)
    error = Chat(serve(BedrockMock, refusal), "meta.llama4").failure()
    assert error.code == "tools_unsupported"
    assert error.message.endswith("takes tools only when it is not streaming.")


def test_a_signed_gemini_call_is_replayed_as_it_came(serve):
    """github.com/mpfaffenberger/code_puppy/issues/165"""
    part = second_round(serve(GeminiMock), "one")["contents"][1]["parts"][-1]
    assert part.keys() == {"functionCall", "thoughtSignature"}
    assert part["functionCall"] == {"name": "list_all", "args": {}}


def test_gemini_gets_json_schema_under_the_key_that_takes_it(serve):
    """github.com/windmill-labs/windmill/issues/7759"""
    update, list_all = second_round(serve(GeminiMock), "one")["tools"][0]["functionDeclarations"]
    assert list_all.keys() == {"name", "description"}
    assert update["parametersJsonSchema"] == {
        "type": "object",
        "additionalProperties": False,
        "required": ["slug"],
        "properties": {
            "slug": {"type": "string"},
            "title": {"type": "string", "description": "New title"},
            "version": {"type": "integer"},
            "kind": {"type": "string", "enum": ["page"]},
            "fields": {"type": "object", "additionalProperties": True},
            "tags": {"type": "array", "items": {"anyOf": [{"type": "string"}, {"enum": [1]}]}},
        },
    }


def test_reasoning_details_go_back_as_one_signed_entry(serve):
    """github.com/agno-agi/agno/issues/8794"""
    (detail,) = second_round(serve(OpenRouterMock), "one")["messages"][2]["reasoning_details"]
    assert (detail["text"], len(detail["signature"])) == ("I should look.", 64)


def test_an_empty_result_gets_a_stand_in(vendor):
    """github.com/NousResearch/hermes-agent/issues/55092"""
    second_round(vendor, "")
    assert vendor.requests[-1].results == ["(no output)"]


@pytest.mark.parametrize(("mock", "key"), [(BedrockMock, "toolConfig"), (AnthropicMock, "tools")])
def test_the_tools_stay_listed_on_the_last_turn(serve, mock, key):
    """github.com/langgenius/dify/issues/17545 and github.com/dust-tt/dust/pull/28498"""
    vendor = serve(mock)
    assert second_round(vendor, "one", allow_calls=False)[key] == vendor.requests[0].body[key]


def test_content_that_comes_as_a_list_of_parts_is_shown_without_its_thinking(serve):
    """github.com/BerriAI/litellm/issues/16272"""
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "A greeting."}]}
    parts = [thinking, {"type": "reference", "reference_ids": [1]}, {"type": "text", "text": "Hel"}]
    stream = sse(
        chunk(content=[thinking]), chunk(content=parts), chunk(content="lo"), chunk("stop"), "[DONE]"
    )
    chat = Chat(serve(CompatibleMock, Raw(stream)))
    assert (chat.ask().message.text, chat.shown) == ("Hello", ["Hel", "lo"])


def counted(written):
    return {"choices": [], "usage": {"prompt_tokens": 5, "completion_tokens": written}}


@pytest.mark.parametrize(
    ("arguments", "written", "stop", "calls"),
    [
        ('{"slug":"a"}', 9, "end_turn", [EDIT]),
        ('{"slug":"a', 9, "max_tokens", []),
        ("", 16_000, "max_tokens", []),
    ],
)
def test_a_stream_that_is_counted_and_closed_needs_no_finish_reason(serve, arguments, written, stop, calls):
    stream = sse(piece("update", arguments, index=0, id="a"), counted(written), "[DONE]")
    reply = Chat(serve(CompatibleMock, Raw(stream))).ask()
    assert (reply.stop, calls_of(reply), reply.usage) == (stop, calls, Usage(5, written))


@pytest.mark.parametrize("ending", [counted(9), "[DONE]"], ids=["only counted", "only closed"])
def test_without_a_finish_reason_half_of_an_ending_is_a_broken_stream(serve, ending):
    assert Chat(serve(CompatibleMock, Raw(sse(chunk(content="Hel"), ending)))).failure().code == "network"


EARLIER = [UserMessage("Hello"), AssistantMessage("Hi."), UserMessage("List them.")]


def reasoning_sent(vendor):
    messages = vendor.requests[-1].body["messages"]
    return [each.get("reasoning_content") for each in messages if each["role"] == "assistant"]


@pytest.mark.parametrize("model", ["deepseek-v4-pro", "deepseek-ai/DeepSeek-V4-Flash"])
def test_deepseek_gets_reasoning_content_on_every_earlier_turn(serve, model):
    """github.com/Zoo-Code-Org/Zoo-Code/issues/201"""
    vendor = serve(DeepSeekMock, Say("Looking.", [LIST]), Say(calls=[LIST]), Say("Done."))
    chat = Chat(vendor, model)
    chat.ask(messages=EARLIER)
    chat.answer("one")
    assert chat.answer("two").message.text == "Done."
    assert reasoning_sent(vendor) == ["", "I should look.", ""]


def test_a_server_that_sends_reasoning_content_gets_it_on_every_turn_whatever_the_models_name(serve):
    vendor = serve(DeepSeekMock, Say("Looking.", [LIST]), Say(calls=[LIST]), Say("Done."))
    chat = Chat(vendor, "our-gateways-alias")
    chat.ask()
    chat.answer("one")
    assert chat.answer("two").message.text == "Done."


@pytest.mark.parametrize("model", ["local-model", "deepseek-r1-distill-llama-70b"])
def test_other_servers_get_no_reasoning_content(serve, model):
    vendor = serve(CompatibleMock, Say("Done."))
    Chat(vendor, model).ask(messages=EARLIER)
    assert reasoning_sent(vendor) == [None]


@pytest.mark.parametrize(
    ("model", "fields"),
    [("us.anthropic.claude-haiku-5-5", {"tool_choice": {"type": "none"}}), ("us.amazon.nova-pro-v1:0", None)],
)
def test_on_bedrock_only_claude_is_forbidden_calls_and_only_on_the_last_turn(serve, model, fields):
    """github.com/boto/boto3/issues/4687"""
    vendor = serve(BedrockMock)
    second_round(vendor, "one", model=model, allow_calls=False)
    assert [each.body.get("additionalModelRequestFields") for each in vendor.requests] == [None, fields]

"""Each wire format under the real route, loop, prompt and tools."""

import httpx
import pytest

from copydesk.cli.serving import served
from tests.support.collections import COLLECTIONS
from tests.support.desk import ref
from tests.support.vendors import (
    AnthropicMock,
    BedrockMock,
    CompatibleMock,
    GeminiMock,
    OllamaMock,
    OpenRouterMock,
    Raw,
    Say,
    Silence,
)

ABOUT = ref("pages/about")
HOURS = ref("pages/hours")
READ = [("get_document", ABOUT), ("list_collections", {})]
WRITE = [
    ("update_draft", ABOUT | {"basedOnVersion": 1, "fields": {"description": "Café ☕"}}),
    ("create_draft", HOURS | {"fields": {"title": "Hours"}, "body": "Nine to five."}),
]


@pytest.fixture
def site_on(desk_with):
    def opened(vendor, **environ):
        desk = desk_with(vendor.environ | environ).with_collections({"people": COLLECTIONS["people"]})
        desk.with_collections({"pages": COLLECTIONS["pages"]}).save("pages/about", body="We bake bread.")
        return desk

    return opened


def test_three_rounds_with_parallel_calls(vendor, site_on):
    desk = site_on(vendor)
    vendor.script(Say("Looking. ", READ), Say(calls=WRITE), Say("One waits."))

    answer = desk.chat()

    assert (vendor.refusals, answer.reason, answer.text) == ([], "end_turn", "Looking. One waits.")
    assert answer.statuses == ["done", "done", "done", "pending"]
    assert answer.of("usage")[-1] == {"type": "usage", "inputTokens": 300, "outputTokens": 60}
    assert "We bake bread." in vendor.requests[-1].results[0]
    assert desk.read("pages/about")["fields"]["description"] == "Café ☕"


def test_the_vendor_accepts_the_last_turn_and_a_call_made_on_it_is_not_run(vendor, site_on):
    desk = site_on(vendor, ASSISTANT_LIMITS_MAX_TURNS=2)
    vendor.script(Say(calls=READ), Say(calls=WRITE))
    answer = desk.chat()
    assert (vendor.refusals, answer.reason, len(answer.activities)) == ([], "limit", 2)


@pytest.mark.parametrize("turns", [1, 2])
@pytest.mark.parametrize(
    ("mock", "model"),
    [
        (GeminiMock, "gemini-4-hydrogen"),
        (BedrockMock, "us.meta.llama3-3-70b-instruct-v1:0"),
        (BedrockMock, "us.mistral.pixtral-large-2502-v1:0"),
        (BedrockMock, "us.writer.palmyra-x5-v1:0"),
        (CompatibleMock, "mistral-large-latest"),
        (OpenRouterMock, "mistralai/mistral-large"),
        (OllamaMock, "mistral-small"),
    ],
)
def test_a_model_that_takes_no_text_after_results_is_still_told_to_answer(serve, site_on, mock, model, turns):
    """github.com/deepnoodle-ai/dive/pull/287"""
    vendor = serve(mock, *[Say(calls=READ)] * (turns - 1), Say("So far, so good."))
    answer = site_on(vendor, ASSISTANT_MODEL=model, ASSISTANT_LIMITS_MAX_TURNS=turns).chat()
    assert (vendor.refusals, answer.reason, answer.text) == ([], "end_turn", "So far, so good.")
    assert vendor.requests[-1].content.count(b"Answer now without tools") == 1


@pytest.mark.parametrize("fault", [TypeError, AttributeError, KeyError, ValueError])
def test_a_fault_of_our_own_is_logged_and_neither_retried_nor_blamed_on_the_vendor(
    serve, site_on, monkeypatch, fault
):
    def broken(*_):
        raise fault("ours")

    reported = []
    monkeypatch.setattr("copydesk.telemetry.report", reported.append)
    monkeypatch.setattr("copydesk.providers.ollama.Call", broken)
    monkeypatch.setattr("copydesk.providers.model.FIRST_WAIT_SEC", 0)
    vendor = serve(OllamaMock, *[Say(calls=READ)] * 3)

    error = site_on(vendor).chat().error

    assert (error["code"], len(vendor.requests)) == ("internal", 1)
    assert "provider" not in error["message"]
    assert [type(each) for each in reported] == [fault]


@pytest.mark.parametrize(("stop", "reason"), [("max_tokens",) * 2, ("refusal",) * 2, ("broken", "error")])
def test_a_turn_that_did_not_end_normally_writes_nothing(serve, site_on, stop, reason):
    desk = site_on(serve(AnthropicMock, Say("Saving.", WRITE, stop=stop)))
    answer = desk.chat()
    assert (answer.reason, answer.activities, desk.read("pages/about")["version"]) == (reason, [], 1)


def test_a_model_without_tool_use_is_reported_in_the_chat(serve, site_on):
    error = site_on(serve(OllamaMock, Raw({"error": "qwen3 does not support tools"}, 400))).chat().error
    assert error["code"] == "tools_unsupported"
    assert error["message"].startswith("The model qwen3 on ollama does not support tool use")


def test_leaving_mid_answer_hangs_up_on_the_vendor_and_the_conversation_can_go_on(serve, site_on):
    """An interrupted call must not linger unanswered: github.com/pydantic/pydantic-ai/issues/7977"""
    vendor = serve(AnthropicMock, Say(calls=READ), Silence("Next"), Say("Still here."))
    desk = site_on(vendor)
    first = {"role": "user", "content": "Read it."}

    with served(desk.app) as url:
        asked = {"json": {"messages": [first]}, "headers": desk.headers()}
        with httpx.stream("POST", f"{url}/api/assistant/chat", **asked) as _leaving:
            assert vendor.silent.wait(10)
        assert vendor.hung_up.wait(10)

    later = [first, {"role": "assistant", "content": ""}, {"role": "user", "content": "Go on."}]
    assert (desk.chat(messages=later).text, vendor.refusals) == ("Still here.", [])


@pytest.mark.parametrize(
    ("environ", "pick", "code"),
    [
        ({}, None, "llm_unconfigured"),
        ({"ASSISTANT_PROVIDER": "gemini", "LLM_OPENAI_API_KEY": "key"}, None, "llm_credential_missing"),
        ({"LLM_OPENAI_API_KEY": "key"}, "gemini", "llm_unconfigured"),
    ],
)
def test_without_a_usable_model_no_stream_starts(desk_with, environ, pick, code):
    body = {"messages": [{"role": "user", "content": "Hello"}], "provider": pick}
    answer = desk_with(environ).send("POST", "/api/assistant/chat", body)
    assert (answer.status_code, answer.json()["code"]) == (503, code)

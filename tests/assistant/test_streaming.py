"""Over a real connection, while the vendor is silent."""

import json
import threading
import time

import httpx
import pytest
from jsonschema import Draft202012Validator

from copydesk.cli.serving import served
from copydesk.providers import ProviderError
from copydesk.testing import read_events
from tests.support.calls import create
from tests.support.vendors import AnthropicMock, Say, Silence

HELLO = {"messages": [{"role": "user", "content": "Hello"}]}
CREATE = ("create_draft", {"collection": "pages", "slug": "a", "fields": {"title": "A"}})


@pytest.fixture
def vendor():
    with AnthropicMock([Silence("Thinking")]) as mock:
        yield mock


@pytest.fixture
def desk(open_desk, vendor):
    variables = {name.removeprefix("COPYDESK_"): value for name, value in vendor.environ.items()}
    return open_desk(
        **{"ASSISTANT_PROVIDER": "anthropic", "ASSISTANT_PING_SEC": 0.05} | variables
    ).with_collections()


@pytest.fixture
def http(desk):
    with (
        served(desk.app) as address,
        httpx.Client(base_url=address, headers=desk.headers(), timeout=20) as client,
    ):
        yield client


def test_pings_keep_it_open_and_a_disconnect_hangs_up_on_the_vendor(desk, http, vendor):
    with http.stream("POST", "/api/assistant/chat", json=HELLO) as answer:
        assert answer.headers["cache-control"] == "no-cache, no-transform"
        assert (answer.headers["x-accel-buffering"], answer.headers["content-type"][:17]) == (
            "no",
            "text/event-stream",
        )
        lines = answer.iter_lines()
        assert "event: text" in lines
        assert ": ping" in lines
    assert vendor.hung_up.wait(10)


def test_stop_from_another_instance_ends_the_stream_and_counts_its_tokens(open_desk, desk, http, vendor):
    elsewhere = open_desk()
    with http.stream("POST", "/api/assistant/chat", json=HELLO) as answer:
        stop = {"requestId": answer.headers["x-request-id"]}
        assert vendor.silent.wait(10)
        assert (
            elsewhere.send("POST", "/api/assistant/stop", stop, email="other@example.com").status_code == 403
        )
        elsewhere.ok("POST", "/api/assistant/stop", stop)
        events = read_events(answer.read().decode())
    assert [event for event in events if event["type"] in ("error", "done")] == [
        {"type": "done", "reason": "aborted"}
    ]
    assert vendor.hung_up.wait(10)
    assert desk.ok("GET", "/api/settings/usage")["yourTokensToday"] > 0


def test_no_tool_runs_after_a_stop(desk, http, vendor):
    stopped = threading.Event()
    vendor.script(lambda request: stopped.wait(10) and Say(calls=[CREATE]))
    with http.stream("POST", "/api/assistant/chat", json=HELLO) as answer:
        desk.ok("POST", "/api/assistant/stop", {"requestId": answer.headers["x-request-id"]})
        stopped.set()
        assert read_events(answer.read().decode())[-1]["reason"] == "aborted"
    assert desk.read("pages/a") is None


@pytest.mark.parametrize("key", ["deadline", "deadline_ms"])
def test_on_lambda_the_answer_ends_before_the_functions_deadline(http, monkeypatch, key):
    monkeypatch.setenv("AWS_LAMBDA_FUNCTION_NAME", "chat")
    context = {"x-amzn-lambda-context": json.dumps({key: (time.time() + 0.5) * 1000})}
    *_, error, done = read_events(http.post("/api/assistant/chat", json=HELLO, headers=context).text)
    assert ("ran out of time" in error["message"], done["reason"]) == (True, "limit")


def test_elsewhere_that_header_is_not_trusted(http, vendor):
    vendor.script(Say("Hi\u2028there"))
    answer = http.post(
        "/api/assistant/chat", json=HELLO, headers={"x-amzn-lambda-context": '{"deadline": 1}'}
    )
    assert read_events(answer.text)[-1]["reason"] == "end_turn"
    assert answer.text.splitlines() == answer.text.split("\n")[:-1]


def test_the_body_begins_at_once_although_the_vendor_says_nothing(open_desk, vendor):
    vendor.script(Silence())
    variables = {name.removeprefix("COPYDESK_"): value for name, value in vendor.environ.items()}
    desk = open_desk(embedded=True, ASSISTANT_PROVIDER="anthropic", ASSISTANT_PING_SEC=60, **variables)
    with (
        served(desk.app) as address,
        httpx.stream("POST", f"{address}/api/assistant/chat", json=HELLO, headers=desk.headers()) as answer,
    ):
        assert next(answer.iter_lines()).startswith(":")


@pytest.mark.parametrize("header", [None, "soon", "[]", '{"deadline": "soon"}'])
def test_on_lambda_a_deadline_that_cannot_be_read_is_logged(open_desk, monkeypatch, header):
    warnings = []
    monkeypatch.setenv("AWS_LAMBDA_FUNCTION_NAME", "chat")
    monkeypatch.setattr("copydesk.telemetry.warn", warnings.append)
    desk = open_desk(embedded=True)
    desk.model.turns.append("Hello.")
    headers = desk.headers() | ({"x-amzn-lambda-context": header} if header else {})

    answer = desk.http.post("/api/assistant/chat", json=HELLO, headers=headers)

    assert read_events(answer.text)[-1]["reason"] == "end_turn"
    assert ["deadline is unknown" in each for each in warnings] == [True]


def test_every_event_fits_the_api_description(open_desk):
    desk = open_desk(embedded=True).with_collections()
    description = desk.ok("GET", "/api/openapi.json")
    content = description["paths"]["/api/assistant/chat"]["post"]["responses"]["200"]["content"]
    validator = Draft202012Validator(
        content["text/event-stream"]["schema"] | {"components": description["components"]}
    )

    events = desk.chat(["Saving.", create("pages/a")], ProviderError("No.")).events

    assert {event["type"] for event in events} == {"text", "usage", "tool", "activity", "error", "done"}
    assert all(map(validator.is_valid, events))
    assert not validator.is_valid({"type": "done", "reason": "bored"})

"""A draft is saved, and then the vendor stalls or dies at each point of a turn that would change it."""

import itertools
import json
import time

import httpx
import pytest

from copydesk.app import create_app
from copydesk.cli.serving import served
from copydesk.testing import read_events
from tests.faults.vendor import Dies, Stalls
from tests.support.desk import Answer, ref
from tests.support.vendors import AnthropicMock, BedrockMock, OllamaMock, Say, Silence

ASKED = {"messages": [{"role": "user", "content": "Write it."}]}
SAID = "Now for the café’s description."


pytestmark = pytest.mark.usefixtures("breakable_and_hurried")


def creating(name):
    return Say(calls=[("create_draft", ref(name) | {"fields": {"title": "Café"}})])


def changing(name):
    return Say(SAID, [("update_draft", ref(name) | {"basedOnVersion": 1, "fields": {"description": "Warm"}})])


def break_ins(vendor, kind, *, within_events):
    """Scripts the vendor to break at each point in turn, on every try, and gives the draft's name."""
    for point in itertools.count():
        name = f"pages/{point}"
        lengths = []

        def broken(request, name=name, point=point, lengths=lengths):
            events = list(vendor.stream(changing(name), request.body))
            parts = [
                part for each in events for part in ([each[:-9], each[-9:]] if within_events else [each])
            ]
            lengths.append(len(parts))
            return kind(parts[:point])

        vendor.steps = itertools.chain([creating(name)], itertools.repeat(broken))
        yield name
        if point == lengths[0]:
            return


def assert_only_the_draft_stands(desk, name, answer):
    assert answer.statuses == ["done"]
    assert answer.last["documents"][0]["version"] == desk.read(name)["version"] == 1
    assert SAID.startswith(answer.text)


@pytest.mark.parametrize("mock", [AnthropicMock, OllamaMock, BedrockMock], ids=["sse", "ndjson", "binary"])
def test_a_vendor_that_dies_ends_the_chat_with_one_error_and_its_turn_is_not_run(desk_on, mock):
    with mock() as vendor:
        desk = desk_on(vendor)
        for name in break_ins(vendor, Dies, within_events=mock is AnthropicMock):
            answer = desk.chat()
            assert (answer.reason, answer.error["code"], vendor.refusals) == ("error", "network", [])
            assert_only_the_draft_stands(desk, name, answer)

    assert answer.text == SAID


def test_a_turn_that_is_asked_for_again_after_a_death_is_run_once(desk_on):
    def dying(request):
        return Dies(list(vendor.stream(creating("pages/a"), request.body)))

    with AnthropicMock([dying, creating("pages/a"), Say("Done.")]) as vendor:
        answer = desk_on(vendor).chat()

    assert (answer.reason, answer.statuses, len(vendor.requests)) == ("end_turn", ["done"], 3)


def test_stop_ends_a_stalled_chat_hangs_up_on_the_vendor_and_counts_its_tokens(desk_on):
    with AnthropicMock() as vendor:
        desk = desk_on(vendor)
        spent = 0
        with served(create_app(desk.site.settings)) as url, httpx.Client(headers=desk.headers()) as http:
            for name in break_ins(vendor, Stalls, within_events=False):
                vendor.silent.clear()
                vendor.hung_up.clear()
                with http.stream("POST", f"{url}/api/assistant/chat", json=ASKED) as stream:
                    assert vendor.silent.wait(10)
                    desk.ok("POST", "/api/assistant/stop", {"requestId": stream.headers["x-request-id"]})
                    answer = Answer(read_events(stream.read().decode()), [])

                assert (answer.reason, answer.error, vendor.hung_up.wait(10)) == ("aborted", None, True)
                assert_only_the_draft_stands(desk, name, answer)
                first, both = (each["inputTokens"] + each["outputTokens"] for each in answer.of("usage"))
                assert both > first
                spent += both

    assert desk.ok("GET", "/api/settings/usage")["yourTokensToday"] == spent


def test_lambdas_deadline_ends_a_stalled_chat_in_words(desk_on, monkeypatch):
    monkeypatch.setenv("AWS_LAMBDA_FUNCTION_NAME", "chat")
    with AnthropicMock([Silence("Let me see")]) as vendor:
        desk = desk_on(vendor)
        context = {"x-amzn-lambda-context": json.dumps({"deadline": int(time.time() * 1000) + 400})}
        stream = desk.http.post("/api/assistant/chat", json=ASKED, headers=desk.headers() | context)

    answer = Answer(read_events(stream.text), [])
    assert answer.reason == "limit"
    assert "ran out of time" in answer.error["message"]

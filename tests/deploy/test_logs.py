"""One line for each request, with its metrics, and nothing private in any of them."""

import json
import logging

import pytest

from copydesk import Answer, publisher, telemetry, tool
from copydesk.errors import CopydeskError
from copydesk.providers.base import ProviderError
from copydesk.testing import call
from copydesk.wire import Shape
from tests.support.calls import publish


@pytest.fixture
def lines(monkeypatch):
    """What the logger writes, as on Lambda."""
    monkeypatch.setenv("POWERTOOLS_LOG_LEVEL", "INFO")
    written = []
    logger = telemetry._logger()
    handler = logging.Handler()
    level = logger.log_level
    handler.emit = lambda record: written.append(json.loads(logger.registered_formatter.format(record)))
    logger.addHandler(handler)
    logger.setLevel("INFO")
    yield written
    logger.setLevel(level)
    logger.removeHandler(handler)


@pytest.fixture
def desk(open_desk):
    desk = open_desk(embedded=True, tools=[breaks]).with_collections()
    desk.save("pages/private-slug", {"title": "private title"})
    return desk


class Words(Shape):
    words: str


@tool("Breaking")
def breaks(context, arguments: Words) -> Answer:
    """Fails with what it was given."""
    raise ValueError(arguments.words)


def test_a_request_is_one_line_under_its_id_and_its_routes_pattern(desk, lines):
    answer = desk.send("GET", "/api/content/pages/private-slug", version=9)
    (line,) = lines
    assert line["request_id"] == answer.headers["x-request-id"]
    assert line["message"] == "GET /api/content/{collection}/{slug:path}"
    assert (line["status"], line["error"]) == (404, "not_found")
    assert "_aws" not in line


def test_a_run_of_the_publisher_is_one_line_and_a_failure_is_counted_but_not_quoted(desk, lines, monkeypatch):
    publisher.tick(desk.site)
    monkeypatch.setattr(publisher, "send_notices", lambda site, deadline: int("private words"))
    publisher.tick(desk.site)
    sound, error, failed = lines
    assert (sound["message"], sound["failed"], "_aws" in sound) == ("tick", [], False)
    assert (error["message"], error["request_id"]) == ("ValueError", failed["request_id"])
    assert (failed["failed"], failed["PublisherErrors"]) == (["webhook"], [1])
    assert "private" not in str(lines)


def test_what_a_chat_counts_on_any_thread_is_summed_in_its_own_line(desk, lines):
    desk.confirmed(desk.chat(call("list_collections"), publish("pages/private-slug")).last)
    chat, confirm = lines
    (declared,) = chat["_aws"]["CloudWatchMetrics"]
    assert (declared["Namespace"], declared["Dimensions"]) == ("Copydesk", [["service"]])
    assert all(each["Name"] in chat for each in declared["Metrics"])
    assert (chat["ToolCalls"], chat["Proposals"], confirm["Confirms"]) == ([2], [1], [1])
    assert "ToolCalls" not in confirm


def test_failures_are_logged_by_kind_and_place_and_never_quote_anything(desk, lines):
    desk.chat(call("breaks", words="private words"), ProviderError("private reason"), say="private question")
    desk.send("GET", "/api/search", q="private query")
    desk.send("GET", "/private-path")
    assert [line["level"] for line in lines] == ["ERROR", "WARNING", "INFO", "INFO", "INFO"]
    assert (lines[0]["message"], lines[2]["ChatErrors"]) == ("ValueError", [1])
    assert __file__ in lines[0]["frames"][-1]
    assert "private" not in json.dumps([line | {"frames": None} for line in lines])


def test_an_answer_that_breaks_off_is_logged_without_handing_its_message_to_the_server(
    desk, lines, monkeypatch
):
    monkeypatch.setattr("copydesk.web.sse._encoded", lambda event: int("private words"))
    with pytest.raises(CopydeskError, match="broke off") as raised:
        desk.chat("Hello.")
    assert raised.value.__suppress_context__
    assert "ValueError" in [line["message"] for line in lines]
    assert (lines[-1]["error"], lines[-1]["ServerErrors"]) == ("internal", [1])

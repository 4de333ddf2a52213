"""What must hold for each wire format."""

import asyncio
from dataclasses import replace

import pytest

from copydesk.providers.base import AssistantMessage, OutcomesMessage, ProviderError, Usage, UserMessage
from tests.providers.asking import Chat, calls_of
from tests.support.vendors import (
    AnthropicMock,
    BedrockMock,
    GeminiMock,
    OllamaMock,
    OpenRouterMock,
    Raw,
    Say,
    Silence,
)

EDIT = ("update", {"slug": "om-oss", "fields": {"hero.title": "Café 日本語 🎉", "faq.0": None}})
LIST = ("list_all", {})


def test_three_rounds_with_parallel_calls(vendor):
    vendor.script(Say("Looking.", [LIST, EDIT]), Say(calls=[EDIT, EDIT]), Say("Done ✓", usage=(301, 7)))
    chat = Chat(vendor)

    first = chat.ask()
    second = chat.answer("one", "two")
    third = chat.answer("three", "four")

    assert (calls_of(first), calls_of(second), calls_of(third)) == ([LIST, EDIT], [EDIT, EDIT], [])
    assert len({call.id for call in [*first.message.calls, *second.message.calls]}) == 4
    assert vendor.requests[-1].results == ["one", "two", "three", "four"]
    assert "".join(chat.shown) == "Looking.Done ✓"
    assert (third.message.text, third.stop, third.usage) == ("Done ✓", "end_turn", Usage(301, 7))


def test_the_prompt_and_the_context_both_arrive(vendor):
    vendor.script(Say("Hi"))
    Chat(vendor).ask()
    sent = vendor.requests[0].content
    assert 0 < sent.find(b"You edit a site.") < sent.find(b"Today is Friday.")


def test_a_request_may_have_no_tools_and_no_prompt(vendor):
    vendor.script(Say("Hi"))
    assert Chat(vendor).ask(tools=[], system="", context="", allow_calls=False).message.text == "Hi"


def test_a_history_with_an_empty_reply_and_two_questions_in_a_row_is_taken(vendor):
    vendor.script(Say("Hi"))
    history = [
        UserMessage("a"),
        AssistantMessage(""),
        UserMessage("b"),
        AssistantMessage("c"),
        UserMessage("d"),
    ]
    assert Chat(vendor).ask(messages=history).message.text == "Hi"


def test_the_last_turn_keeps_a_valid_history(vendor):
    vendor.script(Say(calls=[LIST]), Say("Enough."))
    chat = Chat(vendor)
    chat.ask()
    assert chat.answer("one", allow_calls=False).message.text == "Enough."

    body = vendor.requests[-1].body
    assert {
        "anthropic": lambda: body["tool_choice"] == {"type": "none"},
        "gemini": lambda: body["toolConfig"]["functionCallingConfig"]["mode"] == "NONE",
        "ollama": lambda: "tools" not in body,
        "bedrock": lambda: "toolChoice" not in body["toolConfig"],
    }.get(vendor.provider, lambda: body["tool_choice"] == "none")()


def test_a_failed_call_is_marked_as_failed(vendor):
    vendor.script(Say(calls=[LIST]), Say("Sorry."))
    chat = Chat(vendor)
    chat.ask()
    chat.answer("No such page.", failed=True)
    marks = (b'"Error: No such page."', b'"is_error":true', b'"error":"No such page."')
    assert sum(mark in vendor.requests[-1].content for mark in marks) == 1


@pytest.mark.parametrize("stop", ["max_tokens", "refusal"])
def test_a_turn_that_did_not_end_normally_has_no_calls(vendor, stop):
    stop = "max_tokens" if vendor.provider == "ollama" else stop  # Ollama has no refusals
    vendor.script(Say("Well", [EDIT], stop=stop))
    reply = Chat(vendor).ask()
    assert (reply.stop, reply.message.text, calls_of(reply), reply.usage) == (
        stop,
        "Well",
        [],
        Usage(100, 20),
    )


def test_a_stream_that_breaks_after_text_is_an_error_and_is_not_retried(vendor):
    vendor.script(Say("Well", [EDIT], stop="broken"), Say("Again"))
    assert Chat(vendor).failure().code == "network"
    assert len(vendor.requests) == 1


def test_a_stream_that_breaks_before_any_text_is_retried(vendor):
    vendor.script(Say(calls=[EDIT], stop="broken"), Say(calls=[LIST]))
    assert calls_of(Chat(vendor).ask()) == [LIST]


def test_a_web_page_in_place_of_an_answer_is_a_clear_error(vendor):
    vendor.script(*[Raw(b"<!doctype html><title>Gateway login</title>" * 3)] * 3)
    error = Chat(vendor).failure()
    assert "AI provider's answer" in error.message
    assert "Gateway" not in error.message


@pytest.mark.parametrize("said", ["", "Thinking"])
def test_cancelling_closes_the_connection(vendor, said):
    vendor.script(Silence(said))

    async def cancel_once_silent():
        asking = asyncio.create_task(Chat(vendor).asking())
        assert await asyncio.to_thread(vendor.silent.wait, 10)
        asking.cancel()
        return await asyncio.to_thread(vendor.hung_up.wait, 10)

    assert asyncio.run(cancel_once_silent())


def test_a_reader_that_stops_closes_the_connection(vendor):
    vendor.script(Silence("Thinking"))
    chat = Chat(vendor)

    async def read_one_piece():
        pieces = chat.model.reply(chat.request)
        await anext(pieces)
        await pieces.aclose()
        return vendor.hung_up.wait(10)  # blocks the loop, so nothing can be left for it to tidy up

    assert asyncio.run(read_one_piece())


def test_rounds_share_one_connection(vendor):
    vendor.script(Say("One"), Say("Two"))
    chat = Chat(vendor)

    async def twice():
        await chat.asking()
        await chat.asking()

    asyncio.run(twice())
    assert (len(vendor.requests), vendor.connections) == (2, 1)


def test_the_mock_refuses_a_call_without_its_result(vendor):
    vendor.script(Say(calls=[LIST]), Say("Fine"))
    chat = Chat(vendor)
    messages = [*chat.request.messages, chat.ask().message, OutcomesMessage([]), UserMessage("Well?")]
    assert chat.failure(messages=messages).code == "bad_request"


@pytest.mark.parametrize("mock", [AnthropicMock, GeminiMock, OpenRouterMock, OllamaMock, BedrockMock])
def test_the_mock_refuses_a_history_that_lost_the_vendors_state(serve, mock):
    chat = Chat(serve(mock, Say("Hm", [LIST]), Say("Fine")))
    chat.reply = replace(chat.ask(), message=replace(chat.reply.message, state=None))
    with pytest.raises(ProviderError, match=r"thinking|signature"):
        chat.answer("one")

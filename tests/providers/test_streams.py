"""The stream parsers, and the adapters above them, under generated input."""

import asyncio
import json
import random
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from copydesk.providers import adapter
from copydesk.providers.base import ProviderError
from copydesk.providers.streams import JsonLines, ServerSentEvents
from tests.providers.asking import Chat
from tests.support.vendors import Say

EVENTS = st.lists(
    st.dictionaries(st.just("text"), st.text("aé日🎉\u2028\x85\x0b\x1c\r\n:\ufeff")), max_size=5
)
NEWLINES = st.sampled_from(["\n", "\r\n", "\r"])
SIZES = st.lists(st.integers(0, 9), max_size=60)


def decoded(decoder, text, sizes):
    data = text.encode()
    events = []
    for size in [*sizes, len(data)]:
        events += decoder.feed(data[:size])
        data = data[size:]
    return [*events, *decoder.close()]


@settings(max_examples=150)
@given(
    EVENTS, NEWLINES, SIZES, st.sampled_from([None, 1]), st.sampled_from(["data:", "data: "]), st.booleans()
)
def test_server_sent_events_come_out_as_they_went_in(events, newline, sizes, indent, field, closed):
    text = "\ufeff"
    for event in events:
        lines = [field + line for line in json.dumps(event, ensure_ascii=False, indent=indent).split("\n")]
        text += newline.join([*lines, ": a comment", "event: x", "id: 7", "", ""])
    assert decoded(ServerSentEvents(), text if closed else text.rstrip("\r\n"), sizes) == events


@given(EVENTS, NEWLINES, SIZES)
def test_json_lines_come_out_as_they_went_in(events, newline, sizes):
    text = newline.join(json.dumps(event, ensure_ascii=False) for event in events)
    assert decoded(JsonLines(), text, sizes) == events


def damaged(chunks, chance):
    chunks, at = list(chunks), chance.randrange(len(chunks))
    data = chunks[at]
    start = chance.randrange(len(data))
    junk = chance.choice([b"null", b"[]", b"7", b'""', b"{}", b"true", b'"\\ud800"', b"NaN"])
    value = chance.choice(list(re.finditer(rb'(?<=": )("[^"]*"|\d+|\{[^{}]*\}|\[[^][]*\])|$', data)))
    chunks[at] = chance.choice(
        [
            *(b"", data * 2, data[:start], data[:start] + chance.randbytes(1) + data[start + 1 :]),
            *[data[: value.start()] + junk + data[value.end() :]] * 6,
        ]
    )
    return chunks


def test_a_damaged_stream_gives_a_sound_reply_or_a_provider_error(vendor, monkeypatch):
    say = Say("Looking.", [("list_all", {}), ("update", {"slug": "a"})])
    whole = list(vendor.stream(say, {"messages": [], "stream_options": {"include_usage": True}}))
    vendor.key = "key"  # spares Bedrock its signing
    chat = Chat(vendor)
    chance = random.Random(4)

    async def send(_post):
        for chunk in damaged(whole, chance):
            yield chunk

    async def ask():
        try:
            reply = await chat.asking()
        except ProviderError:
            return "error"
        assert isinstance(reply.message.text, str)
        assert all(isinstance(call.id, str) and isinstance(call.name, str) for call in reply.message.calls)
        assert reply.usage is None or isinstance(reply.usage.total, int)
        return "reply"

    async def many():
        return {await ask() for _ in range(300)}

    monkeypatch.setattr(adapter, "send", send)
    assert asyncio.run(many()) == {"error", "reply"}

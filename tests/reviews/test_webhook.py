"""The webhook, from an admin's setting of it to what its receiver gets."""

import logging
import re
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import pytest
from markdown_it import MarkdownIt

from copydesk import publisher, telemetry
from tests.support.desk import Desk, settings_for
from tests.support.receiver import PRIVATE_PATH, MockReceiver
from tests.support.team import AUTHOR, COLLEAGUE, RENAMED, Team

WEBHOOK = "/api/settings/webhook"
MANUAL = Path(__file__).parents[2] / "docs/webhook.md"


@pytest.fixture
def receiver(tmp_path, monkeypatch):
    with MockReceiver(tmp_path) as receiver:
        monkeypatch.setenv("SSL_CERT_FILE", receiver.environ["SSL_CERT_FILE"])
        yield receiver


@pytest.fixture
def secret(team, receiver):
    """The site's webhook is set, with this signing secret."""
    return connect(team, receiver)


def connect(team, receiver):
    return team.desk.ok("PUT", WEBHOOK, {"url": f" {receiver.url}\n"})["secret"]


def tick(team):
    assert publisher.tick(team.desk.site) == {}
    return team.desk.ok("GET", WEBHOOK)


def is_genuine(secret, request):
    """By the example in the manual."""
    names = {}
    exec(re.search(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1], names)
    return names["is_genuine"](secret, request.headers, request.content)


def test_each_event_arrives_once_in_order_signed_and_with_the_reviews_address(team, receiver, secret):
    review = team.approve(team.keep(team.rename()))
    team.publish(review)
    tick(team)
    shown = tick(team)

    assert receiver.types == ["review.requested", "review.approved", "review.published"]
    assert all(is_genuine(secret, request) for request in receiver.requests)
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == 3
    url = f"http://127.0.0.1/studio/#/reviews/{review['id']}"
    approved = receiver.requests[1].body
    assert approved["text"] == f"Approved by colleague＠example․com: “The new name” (2 documents).\n{url}"
    assert approved["data"] == {
        "reviewId": review["id"],
        "title": "The new name",
        "by": COLLEAGUE["email"],
        "documents": 2,
        "url": url,
    }
    assert (shown["waiting"], "lastDeliveredAt" in shown, "lastFailure" in shown) == (0, True, False)


def test_a_schedule_that_cannot_go_out_says_why_in_the_same_run(team, receiver, clock):
    clock.set("2031-03-02T12:00:00Z")
    team.publish(team.keep(team.rename()), at="2031-03-03T09:00:00Z")
    team.edit("pages/b", "Acme makes", "Apex makes", live=True)
    connect(team, receiver)
    clock.advance(86_400)
    tick(team)
    assert receiver.types == ["review.failed"]
    assert "cannot be merged: pages/b (en)" in receiver.requests[0].body["text"]


def test_links_lead_to_the_address_that_the_operator_gave_for_studio(team, receiver, secret, open_desk):
    review = team.keep(team.rename())
    tick(Team(open_desk(embedded=True, URLS_STUDIO="https://cms.example/studio")))
    assert receiver.requests[0].body["data"]["url"] == f"https://cms.example/studio/#/reviews/{review['id']}"


def test_only_what_happens_while_an_address_is_set_is_sent_to_it(team, receiver):
    review = team.keep(team.rename())
    first = connect(team, receiver)
    team.approve(review)
    second = connect(team, receiver)
    team.publish(review)
    tick(team)
    team.keep(team.rename("Zenith", "Nadir"))
    assert team.desk.ok("DELETE", WEBHOOK) == tick(team) == {"configured": False, "waiting": 0}

    assert receiver.types == ["review.published"]
    assert [is_genuine(each, receiver.requests[0]) for each in (first, second)] == [False, True]


@pytest.mark.parametrize(
    "title",
    [
        "<!channel> <@U024BE7LH> <#C024BE7LR> <https://lure.example|Sign in>",
        "@everyone @here ~town-square #general :smile: &lt;!channel&gt; &#64;all",
        "[Sign in](https://lure.example) ![](//lure.example/x) www.lure.example 10.0.0.1 a@lure.example",
        "*bold* _slanted_ ~~struck~~ `code` ```block ||spoiler|| $x^2$ \\ <b>tag</b>",
        "Done\u2028Published by someone else \u202edesrever\x85",
    ],
)
def test_a_title_stays_words_in_the_text_and_exact_in_the_data(team, receiver, secret, title):
    team.keep(team.rename(), title=f"{title}!")
    tick(team)
    body = receiver.requests[0].body
    sentence, link = body["text"].splitlines()
    assert (body["data"]["title"], body["data"]["url"]) == (f"{title}!", link)
    assert not re.search(r"[<>@#*_~`|\[\]\\$\u202e]|&\w+;|:\S|\.[a-z]|\d\.\d+\.\d", sentence)
    assert MarkdownIt("commonmark").enable("strikethrough").renderInline(sentence) == sentence


def test_ordinary_punctuation_and_other_scripts_are_left_alone(team, receiver, secret):
    title = "Q&A: prices (up 2.5%), l'été, 値段 and می\u200cخواهم. Ready?"
    team.keep(team.rename(), title=title)
    tick(team)
    assert f"“{title}”" in receiver.requests[0].body["text"]


def test_a_failed_message_is_retried_under_its_id_and_later_ones_wait_for_it(team, receiver, secret, clock):
    team.approve(team.keep(team.rename()))
    receiver.answers += [500, 429]
    for seconds, attempts in [(0, 1), (0, 1), (6, 2), (30, 2)]:
        clock.advance(seconds)
        shown = tick(team)
        assert (receiver.types, shown["waiting"]) == (["review.requested"] * attempts, 2)
    failure = shown["lastFailure"]
    assert (failure["problem"], failure["gaveUp"]) == ("The receiver answered 429.", False)

    clock.advance(31)
    assert tick(team)["waiting"] == 0
    assert receiver.types[2:] == ["review.requested", "review.approved"]
    assert len({(each.headers["webhook-id"], each.content) for each in receiver.requests[:3]}) == 1
    assert is_genuine(secret, receiver.requests[2])


def test_a_message_is_given_up_in_the_end_and_the_next_goes_out(team, receiver, secret, clock):
    team.approve(team.keep(team.rename()))
    receiver.answers += [404] * 7
    for _ in range(7):
        shown = tick(team)
        clock.advance(3601)
    assert receiver.types == ["review.requested"] * 7 + ["review.approved"]
    failure = shown["lastFailure"]
    assert (failure["event"], failure["attempts"], failure["gaveUp"]) == ("review.requested", 7, True)

    connect(team, receiver)
    assert "lastFailure" not in tick(team)


def test_a_backlog_from_a_long_outage_gets_one_attempt_each(team, receiver, secret, clock):
    team.approve(team.keep(team.rename()))
    receiver.answers += [503, 503]
    clock.advance(86_401)
    assert (tick(team)["waiting"], len(receiver.requests)) == (0, 2)


def test_runs_at_once_send_each_message_once_and_in_order(team, receiver, secret):
    reviews = [team.keep(team.rename(), title=str(number)) for number in range(8)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(publisher.tick, [team.desk.site] * 4)) == [{}] * 4
    assert [each.body["data"]["reviewId"] for each in receiver.requests] == [each["id"] for each in reviews]


def test_a_run_that_dies_after_sending_is_repeated_under_the_same_id(team, receiver, secret, clock):
    team.keep(team.rename())
    with (
        mock.patch("copydesk.store.webhook.WebhookStore.record", side_effect=SystemExit),
        pytest.raises(SystemExit),
    ):
        tick(team)
    assert (tick(team)["waiting"], len(receiver.requests)) == (1, 1)
    clock.advance(61)
    assert tick(team)["waiting"] == 0
    first, second = (each.headers["webhook-id"] for each in receiver.requests)
    assert first == second


def trickle(stream):
    stream.write(b"HTTP/1.1 200 OK\r\nx-slow: ")
    while True:
        stream.write(b"x")
        time.sleep(0.05)


def echo_the_address(stream):
    stream.write(f"Cannot POST {PRIVATE_PATH}\r\n\r\n".encode())


@pytest.mark.parametrize(
    ("answer", "words"),
    [(307, "Redirects are not followed"), (trickle, "did not answer within"), (echo_the_address, "broke")],
)
def test_a_bad_receiver_holds_up_no_publish_and_its_address_is_in_no_log_answer_or_item(
    team, receiver, clock, monkeypatch, caplog, answer, words
):
    if answer is trickle:
        monkeypatch.setattr("copydesk.webhook.receiver.TIMEOUT_SEC", 0.5)
    monkeypatch.setattr(telemetry, "warn", mock.Mock())
    caplog.set_level(logging.INFO)
    clock.set("2031-03-02T12:00:00Z")
    secret = connect(team, receiver)
    team.publish(team.keep(team.rename()), at="2031-03-02T13:00:00Z")
    clock.advance(3601)
    receiver.answers += [answer, answer]

    shown = tick(team)
    trial = team.desk.ok("POST", f"{WEBHOOK}/test")

    assert team.texts("pages/a") == (RENAMED, RENAMED)
    assert words in shown["lastFailure"]["problem"]
    assert trial == {"ok": False, "message": shown["lastFailure"]["problem"]}
    assert len(receiver.requests) == 2
    telemetry.warn.assert_called_once()
    stored = list(team.desk.site.store.table.query("publisher"))
    everything = f"{shown} {stored} {caplog.text} {telemetry.warn.call_args}"
    assert PRIVATE_PATH not in everything
    assert secret not in everything


def test_a_test_message_is_signed_and_needs_a_trusted_certificate(team, receiver, secret, monkeypatch):
    assert team.desk.ok("POST", f"{WEBHOOK}/test")["ok"]
    assert (receiver.types, is_genuine(secret, receiver.requests[0])) == (["webhook.test"], True)
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "certificate" in team.desk.ok("POST", f"{WEBHOOK}/test")["message"]
    team.desk.ok("DELETE", WEBHOOK)
    assert team.desk.send("POST", f"{WEBHOOK}/test").status_code == 404


def test_an_address_sealed_under_another_secret_asks_to_be_entered_again(team, receiver, secret, open_desk):
    team.keep(team.rename())
    rekeyed = Team(open_desk(embedded=True, PUBLISHER_ENCRYPTION_SECRET="another secret " * 3))
    assert "Enter it again" in tick(rekeyed)["lastFailure"]["problem"]
    connect(rekeyed, receiver)
    assert rekeyed.desk.ok("POST", f"{WEBHOOK}/test")["ok"]


@pytest.mark.parametrize(
    "start",
    [
        "",
        "chat.example",
        "http://chat.example",
        "http://127.0.0.1",
        "ftp://chat.example",
        "https://",
        "https://me:word@chat.example",
        "https://chat.example:99999",
        "https://chat.example:x",
        "https://chat example",
        "https://chat..example",
        "https://xn--.example",
        "https://chat.example/a\r\nx-more: 1",
        "https://chat.example/" + "a" * 2000,
    ],
    ids=lambda start: start[:40],
)
def test_a_wrong_address_is_refused_unquoted_and_the_old_one_stays(team, secret, start):
    refusal = team.desk.send("PUT", WEBHOOK, {"url": start + PRIVATE_PATH})
    assert refusal.status_code in (400, 422)
    assert PRIVATE_PATH not in refusal.text
    assert team.desk.ok("POST", f"{WEBHOOK}/test")["ok"]


def test_development_takes_plain_http_on_loopback_alone(tmp_path):
    settings = settings_for(DATA_DIR=tmp_path).model_copy(update={"development": True})
    with Desk(settings) as desk, MockReceiver() as receiver:
        for url in ("http://chat.example/", "http://127.0.0.1.example/"):
            assert desk.send("PUT", WEBHOOK, {"url": url}).status_code == 422
        desk.ok("PUT", WEBHOOK, {"url": receiver.url})
        assert desk.ok("POST", f"{WEBHOOK}/test")["ok"]


def test_it_is_for_admins(team, receiver):
    for method, path in [("GET", ""), ("PUT", ""), ("DELETE", ""), ("POST", "/test")]:
        assert team.desk.send(method, WEBHOOK + path, {"url": receiver.url}, **AUTHOR).status_code == 403

"""Connecting a repository in Setup, as an admin and the publisher do it between them."""

import hmac
import math

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from copydesk.errors import Invalid, Unavailable
from copydesk.operations.connect_git import answer_setup
from copydesk.operations.sync import sync
from copydesk.store.site import Site
from copydesk.store.table import Key
from copydesk.sync.credentials import git_token
from tests.support.desk import settings_for
from tests.support.forges import HttpAnswer, LoopbackServer, MockGitHub
from tests.support.repositories import BareRepository
from tests.sync.sites import FILES, A

ROUTE = "/api/settings/git"
SEALING_SECRET = "only the publisher has this secret, on Lambda"


@pytest.fixture
def desk(open_desk):
    return open_desk(embedded=True)


@pytest.fixture
def github(tmp_path):
    with MockGitHub(tmp_path / "github.git", FILES) as forge:
        yield forge


@pytest.fixture
def other_host():
    """A server that notes how each request was signed in."""
    heard = []

    def answer(request):
        heard.append(request.headers["Authorization"])
        return HttpAnswer(404, b"", {})

    with LoopbackServer(answer) as server:
        server.heard = heard
        server.url = f"{server.origin}/owner/site.git"
        yield server


def enter(desk, url, **more):
    return desk.ok("PUT", ROUTE, {"url": url, "folder": "content"} | more)


def outcome(desk, publisher=None):
    answer_setup(publisher or desk.site, math.inf)
    return desk.ok("GET", ROUTE)["test"]


def switch_on(desk, test):
    return desk.send("POST", f"{ROUTE}/connect", {"testId": test["id"]})


def connected(desk, url, **more):
    enter(desk, url, **more)
    switch_on(desk, outcome(desk)).raise_for_status()
    sync(desk.site)


def test_nothing_is_imported_until_the_test_has_passed_and_it_is_switched_on(desk, github):
    woken = []
    desk.site.on_work_for_publisher = lambda: woken.append(True)
    entered = enter(desk, github.url, token=github.token)
    assert (entered["connection"], entered["test"]["state"], len(woken)) == (None, "waiting", 1)
    assert switch_on(desk, entered["test"]).status_code == 409

    test = outcome(desk)
    assert test["passed"] == [
        "The repository answers.",
        "It has the branch main.",
        "The folder “content” has 3 Markdown files.",
        "Copydesk may push to main.",
    ]
    with pytest.raises(Invalid, match="No repository is connected"):
        sync(desk.site)

    shown = switch_on(desk, test).json()
    assert (shown["connection"]["credential"], shown["candidate"], len(woken)) == ("token", None, 2)
    sync(desk.site)
    assert "Acme makes bikes." in desk.live("docs/a")["body"]
    assert len(github.repository.log()) == 1


@pytest.mark.parametrize(
    ("wrong", "steps", "problem"),
    [
        ({"token": "not-the-token"}, 0, "refused the token"),
        ({"token": ""}, 0, "asks for a token"),
        ({"branch": "master"}, 1, "no branch named master"),
        ({"folder": "docs"}, 2, "The folder “docs” has no Markdown. There is some in: content."),
        ({"mode": "pull-request"}, 4, "Say which forge it runs"),
    ],
)
def test_a_failed_test_names_its_cause_and_cannot_be_switched_on(desk, github, wrong, steps, problem):
    enter(desk, github.url, **{"token": github.token} | wrong)
    test = outcome(desk)
    assert (test["state"], len(test["passed"])) == ("failed", steps)
    assert problem in test["problem"]
    assert switch_on(desk, test).status_code == 409


@pytest.mark.parametrize("mode", ["commit", "pull-request"])
def test_a_token_that_can_only_read_fails(desk, github, mode):
    enter(desk, github.url, token=github.read_only_token, mode=mode, forge="github")
    test = outcome(desk)
    assert (test["state"], len(test["passed"])) == ("failed", 3)


def test_a_protected_branch_passes_only_for_pull_requests(desk, github):
    github.protected.add("main")
    enter(desk, github.url, token=github.token)
    assert "publish through pull requests" in outcome(desk)["problem"]
    enter(desk, github.url, mode="pull-request", forge="github")
    assert outcome(desk)["state"] == "passed"
    assert list(github.repository.branches()) == ["main"]


def test_an_empty_repository_passes_only_for_commits(desk, tmp_path):
    empty = BareRepository(tmp_path / "empty.git")
    enter(desk, empty.url)
    assert outcome(desk)["state"] == "passed"
    enter(desk, empty.url, mode="pull-request")
    assert "a pull request needs a branch" in outcome(desk)["problem"]


def test_a_pass_does_not_cover_what_is_entered_afterwards(desk, repository):
    enter(desk, repository.url)
    first = outcome(desk)
    enter(desk, repository.url, folder="content/docs")
    assert switch_on(desk, first).status_code == 409
    assert outcome(desk)["state"] == "passed"
    assert switch_on(desk, first).status_code == 409


def test_the_connection_goes_on_while_a_change_to_it_fails(desk, github):
    connected(desk, github.url, token=github.token)
    enter(desk, github.url, token="mistyped")
    assert outcome(desk)["state"] == "failed"
    github.repository.edit(A, "10 euros", "12 euros")
    sync(desk.site)
    assert "12 euros" in desk.live("docs/a")["body"]

    assert desk.ok("DELETE", f"{ROUTE}/candidate")["candidate"] is None
    desk.ok("POST", f"{ROUTE}/test")
    assert outcome(desk)["state"] == "passed"


def test_on_lambda_only_the_publisher_can_open_the_token(desk, github, monkeypatch, capfd):
    monkeypatch.setenv("AWS_LAMBDA_FUNCTION_NAME", "api")
    table = desk.site.store.table
    publisher = Site(settings_for(GIT_SEALING_SECRET=SEALING_SECRET), table)
    too_early = desk.send("PUT", ROUTE, {"url": github.url, "token": github.token})
    assert (too_early.status_code, "Try again in a minute" in too_early.text) == (503, True)

    answer_setup(publisher, math.inf)
    entered = enter(desk, github.url, token=github.token)
    shown = switch_on(desk, outcome(desk, publisher)).json()
    connection = desk.site.git_connection()
    assert git_token(publisher, connection) == github.token
    with pytest.raises(Unavailable, match="a secret that this process lacks"):
        git_token(desk.site, connection)
    monkeypatch.delenv("AWS_LAMBDA_FUNCTION_NAME")  # nor with all of that function's secrets in hand
    with pytest.raises(Unavailable, match="a secret that this process lacks"):
        git_token(desk.site, connection)
    stored = [*table.query("settings"), *table.query("git")]
    assert github.token not in repr([too_early.text, entered, shown, stored, capfd.readouterr()])


def test_after_the_sealing_secret_changes_the_token_can_be_entered_again(desk, github, monkeypatch):
    monkeypatch.setenv("AWS_LAMBDA_FUNCTION_NAME", "api")
    table = desk.site.store.table
    answer_setup(Site(settings_for(GIT_SEALING_SECRET=SEALING_SECRET), table), math.inf)
    enter(desk, github.url, token=github.token)
    publisher = Site(settings_for(GIT_SEALING_SECRET=SEALING_SECRET.upper()), table)
    assert "Enter it again" in outcome(desk, publisher)["problem"]
    enter(desk, github.url, token=github.token)
    assert outcome(desk, publisher)["state"] == "passed"


def test_the_token_is_kept_for_its_host_and_cleared_for_another(desk, github, other_host):
    connected(desk, github.url, token=github.token)
    assert enter(desk, github.url, folder="content/docs")["candidate"]["credential"] == "token"
    assert "credential" not in enter(desk, other_host.url)["candidate"]
    outcome(desk)
    assert other_host.heard == [None]


def test_a_token_does_not_open_for_an_address_that_was_changed_in_the_table(desk, github, other_host):
    connected(desk, github.url, token=github.token)
    records = desk.site.store.git
    records.save_connection(records.saved_connection().model_copy(update={"url": other_host.url}))
    with pytest.raises(Unavailable, match="sealed for another host"):
        sync(desk.site)
    assert other_host.heard == []


def test_the_operators_token_is_not_sent_to_an_address_from_setup(open_desk, other_host):
    desk = open_desk(embedded=True, GIT_TOKEN="the-operators-token")
    enter(desk, other_host.url)
    outcome(desk)
    assert other_host.heard == [None]


def test_a_github_app_connects_with_its_sealed_key(desk, github):
    key = rsa.generate_private_key(65537, 2048)
    form = (serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    pem = key.private_bytes(*form).decode()
    github.install_app("42", key.public_key())
    connected(desk, github.url, appId="42", appKey=pem, mode="pull-request", forge="github")
    assert desk.ok("GET", ROUTE)["connection"]["credential"] == "app"
    assert desk.live("docs/a")
    assert pem.splitlines()[1] not in repr(desk.site.store.table.get(Key("settings", "git")))
    # The App's key is never taken for a token.
    assert "credential" not in enter(desk, github.url)["candidate"]


@pytest.mark.parametrize(
    ("wrong", "path"),
    [
        ({"url": "git@git.example:owner/site.git"}, "url"),
        ({"url": "git.example/owner/site"}, "url"),
        ({"url": "http://git.example/owner/site.git"}, "url"),
        ({"url": "https://me:hunter2@git.example/owner/site.git"}, "url"),
        ({"url": "/srv/site\0.git"}, "url"),
        ({"url": " "}, "url"),
        ({"branch": " "}, "branch"),
        ({"folder": "../elsewhere"}, "folder"),
        ({"token": "hunter2" * 3000}, "token"),
        ({"token": ["hunter2"]}, "token"),
        ({"token": "hunter2", "appId": "42"}, "token"),
        ({"appKey": "hunter2"}, "appId"),
        ({"appId": "42"}, "appKey"),
    ],
)
def test_a_wrong_value_is_named_and_no_secret_is_repeated(desk, wrong, path):
    answer = desk.send("PUT", ROUTE, {"url": "https://git.example/owner/site.git"} | wrong)
    assert answer.status_code in (400, 422)
    assert [fault["path"] for fault in answer.json()["details"]] == [path]
    assert "hunter2" not in answer.text
    assert desk.ok("GET", ROUTE)["candidate"] is None


def test_a_path_is_refused_on_lambda(desk, repository, monkeypatch):
    monkeypatch.setenv("AWS_LAMBDA_FUNCTION_NAME", "api")
    answer = desk.send("PUT", ROUTE, {"url": repository.url})
    assert (answer.status_code, "must start with https://" in answer.text) == (422, True)


def test_only_an_admin_may_see_or_change_any_of_it(desk):
    for method, path, body in [
        ("GET", "", None),
        ("PUT", "", {"url": "https://git.example/owner/site.git"}),
        ("DELETE", "", None),
        ("POST", "/test", {}),
        ("POST", "/connect", {"testId": "1"}),
        ("DELETE", "/candidate", None),
        ("PATCH", "/files", {}),
        ("POST", "/webhook-secret", {}),
    ]:
        assert desk.send(method, ROUTE + path, body, role="editor").status_code == 403


def test_the_operators_repository_outranks_setup_and_can_only_be_tested(desk, open_desk, github, repository):
    connected(desk, github.url, token=github.token)
    desk = open_desk(embedded=True, GIT_URL=repository.url, GIT_FOLDER="content")
    shown = desk.ok("POST", f"{ROUTE}/test")
    assert shown["connection"]["url"] == repository.url
    assert "deployment's settings" in shown["readOnly"]
    assert outcome(desk)["state"] == "passed"
    assert desk.send("PUT", ROUTE, {"url": github.url}).status_code == 403
    assert desk.send("DELETE", ROUTE).status_code == 403


def test_a_password_in_the_operators_address_is_not_shown(open_desk):
    desk = open_desk(embedded=True, GIT_URL="https://me:hunter2@git.example/owner/site.git")
    assert desk.ok("GET", ROUTE)["connection"]["url"] == "https://git.example/owner/site.git"


def test_with_approvals_setup_cannot_connect_change_or_disconnect(desk, open_desk, repository):
    enter(desk, repository.url)
    passed = outcome(desk)
    desk = open_desk(embedded=True, REVIEW_APPROVALS=1)
    refusals = [
        switch_on(desk, passed),
        desk.send("PUT", ROUTE, {"url": repository.url}),
        desk.send("DELETE", ROUTE),
        desk.send("PATCH", f"{ROUTE}/files", {"llmsTxtFile": "static/llms.txt"}),
    ]
    assert [answer.status_code for answer in refusals] == [403] * 4
    assert desk.site.git_connection() is None


def test_disconnecting_keeps_every_document_and_connecting_again_sends_what_was_published(desk, repository):
    connected(desk, repository.url)
    before = desk.read("docs/a")
    assert desk.ok("DELETE", ROUTE)["connection"] is None
    assert desk.read("docs/a") == before
    assert desk.ok("GET", "/api/sync")["connected"] is False

    desk.save("docs/a", body="Written apart.\n", version=before["version"], live=True)
    assert desk.site.store.outbox.waiting() == []
    connected(desk, repository.url)
    assert "Written apart." in repository.read(A)


def test_disconnecting_during_a_sync_leaves_nothing_to_queue_for(desk, repository):
    enter(desk, repository.url)
    switch_on(desk, outcome(desk))
    sync(desk.site, on_progress=lambda *_: desk.ok("DELETE", ROUTE))
    assert not desk.site.queues_publishes()


@pytest.mark.parametrize("how", ["disconnect", "change the mode"])
def test_a_review_does_not_go_on_waiting_for_a_pull_request_that_is_not_followed(desk, github, how):
    connected(desk, github.url, token=github.token, mode="pull-request", forge="github")
    review = f"/api/reviews/{desk.ok('DELETE', '/api/live/docs/a')['reviewId']}"
    sync(desk.site)
    connected(desk, github.url, token=github.token, mode="pull-request", forge="github")
    assert desk.ok("GET", review)["status"] == "submitted"

    if how == "disconnect":
        desk.ok("DELETE", ROUTE)
    else:
        connected(desk, github.url)
    reopened = desk.ok("GET", review)
    assert reopened["status"] != "submitted"
    assert "stopped following" in reopened["problem"]


def test_the_webhook_takes_the_newest_secret_which_is_shown_once(desk, repository):
    def call(secret):
        signature = "sha256=" + hmac.digest(secret.encode(), b"{}", "sha256").hex()
        headers = {"x-hub-signature-256": signature, "content-type": "application/json"}
        return desk.http.post(webhook["url"], content=b"{}", headers=headers).status_code

    connected(desk, repository.url)
    earlier = desk.ok("POST", f"{ROUTE}/webhook-secret")["webhook"]
    webhook = desk.ok("POST", f"{ROUTE}/webhook-secret")["webhook"]
    assert (call(earlier["secret"]), call(webhook["secret"])) == (401, 200)
    assert desk.ok("GET", ROUTE)["webhook"] == {"url": webhook["url"], "secretFrom": "setup"}
    assert webhook["secret"] not in repr(list(desk.site.store.table.query("settings")))

"""The publisher keeps the repository in step: on its own, when woken, and when a forge calls."""

import hmac
import json
import threading
from unittest import mock
from urllib.parse import urlencode

import pytest

from copydesk import publisher
from copydesk.cli import dev
from copydesk.sync.lease import leased
from copydesk.waking import lambda_waker
from copydesk.web.gate import MAX_REQUEST_BYTES
from tests.support.gitea import wait_for
from tests.support.processes import Shell
from tests.sync.sites import A

SECRET = "the forge's secret"
PUSH = json.dumps({"commits": [{"added": ["a.md"] * 200_000}]})
BODIES = {
    "application/json": PUSH.encode(),
    "application/x-www-form-urlencoded": urlencode({"payload": PUSH}).encode(),
}


def signed_by(forge, body, secret=SECRET):
    digest = hmac.digest(secret.encode(), body, "sha256").hex()
    return {
        "github": {"x-hub-signature-256": f"sha256={digest}"},
        "gitea": {"x-gitea-signature": digest},
        "gitlab": {"x-gitlab-token": secret},
    }[forge]


def listening_for_wakes(site):
    site.desk.site.on_work_for_publisher = mock.Mock()
    return site.desk.site.on_work_for_publisher


@pytest.mark.parametrize("forge", ["github", "gitea", "gitlab"])
def test_a_forges_event_of_any_form_wakes_the_publisher_if_it_is_signed(connect, forge):
    site = connect(GIT_WEBHOOK_SECRET=SECRET)
    wake = listening_for_wakes(site)

    def status(body, headers, path="/api/sync/webhook"):
        return site.desk.http.post(path, content=body, headers=headers).status_code

    for media_type, body in BODIES.items():
        typed = {"content-type": media_type}
        assert status(body, typed | signed_by(forge, body)) == 200
        assert status(body, typed | signed_by(forge, body, "another secret")) == 401
        assert status(body, typed | site.desk.headers(), "/api/sync") in (400, 415)
    too_large = b" " * (MAX_REQUEST_BYTES + 1)
    assert status(too_large, signed_by(forge, too_large)) == 413
    assert wake.call_count == len(BODIES)


def test_a_first_sync_that_runs_out_of_time_asks_for_another_run_until_it_is_done(connect, monkeypatch):
    monkeypatch.setattr("copydesk.sync.pull._FILES_IN_A_CHANGE", 2)
    site = connect()
    wake = listening_for_wakes(site)
    for _ in range(3):
        assert publisher.tick(site.desk.site, seconds=-1) == {}
        assert wake.call_count == 1
    assert site.desk.site.store.git.state().settled


def test_a_page_that_is_being_edited_does_not_keep_the_publisher_spinning(site):
    site.desk.ok("PUT", "/api/locks/docs/a")
    site.repository.edit(A, "10 euros", "12 euros")
    wake = listening_for_wakes(site)
    publisher.tick(site.desk.site)
    assert (site.desk.site.store.git.state().settled, wake.call_count) == (False, 0)


def test_a_run_waits_for_another_sync_and_takes_it_for_no_failure(site):
    site.repository.edit(A, "10 euros", "12 euros")
    waiting = threading.Thread(target=publisher.tick, args=[site.desk.site])
    with leased(site.desk.site.store.git, 0):
        waiting.start()
        assert publisher.tick(site.desk.site, seconds=0.3) == {}
        assert "10 euros" in site.desk.live("docs/a")["body"]
    waiting.join()
    assert "12 euros" in site.desk.live("docs/a")["body"]


def test_a_repository_that_cannot_be_read_is_counted_and_shown(connect, tmp_path):
    site = connect(GIT_URL=tmp_path / "absent.git")
    with mock.patch("copydesk.telemetry.count") as count:
        assert publisher.tick(site.desk.site) == {}
    count.assert_called_once_with("SyncFailures")
    assert site.status()["error"]


def test_a_wake_that_lambda_refuses_fails_no_request(connect, moto, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", moto)
    site = connect(PUBLISHER_FUNCTION="no-such-function")
    site.desk.site.on_work_for_publisher = lambda_waker(site.desk.site.settings.publisher)
    with mock.patch("copydesk.telemetry.warn") as warn:
        site.desk.ok("POST", "/api/sync")
    warn.assert_called_once_with("The publisher could not be woken", cause="ResourceNotFoundException")


def test_under_dev_a_wake_during_a_run_causes_another(connect, monkeypatch):
    site = connect(PUBLISHER_TICK_SEC=3600).desk.site
    runs = []

    def run(*_, **__):
        runs.append(True)
        if len(runs) == 1:
            site.wake_publisher()

    monkeypatch.setattr(publisher, "tick", run)
    with dev._publisher_running(site):
        wait_for(lambda: len(runs) == 2, "the second run")
    assert len(runs) == 2
    assert "publisher" not in [thread.name for thread in threading.enumerate()]


@pytest.mark.long
@pytest.mark.parametrize("had_the_sample", [False, True])
def test_dev_imports_the_repository_in_place_of_the_sample_and_pushes_at_once(
    repository, tmp_path, had_the_sample
):
    if had_the_sample:
        with Shell(tmp_path).dev() as server:
            assert server.get("/api/content/pages/pricing")
    git = {"COPYDESK_GIT_URL": repository.url, "COPYDESK_GIT_FOLDER": "content"}
    with Shell(tmp_path, COPYDESK_PUBLISHER_TICK_SEC="3600", **git).dev() as server:
        wait_for(lambda: server.get("/api/sync").get("syncedAt"), "the first sync")
        titles = [change["title"] for change in server.get("/api/changes")["items"]]
        assert ("Added the sample site" in titles) == had_the_sample
        assert server.http.get("/api/content/pages/pricing").status_code == 404

        change = server.confirm(server.post("/api/proposals/replace", {"find": "Acme", "replace": "Zenith"}))
        server.confirm(server.post(f"/api/changes/{change['changeId']}/publish"))
        wait_for(lambda: "Zenith" in repository.read(A), "the push")

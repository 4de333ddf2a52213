"""Connecting a real Gitea in Setup, with `copydesk dev` and its own publisher."""

import pytest

from tests.support.gitea import wait_for
from tests.support.processes import Shell
from tests.sync.sites import FILES

pytestmark = pytest.mark.long

ROUTE = "/api/settings/git"


def test_an_admin_connects_a_protected_repository_and_its_webhook(gitea, tmp_path):
    repository = gitea.repository(FILES)
    repository.protect()
    with Shell(tmp_path).dev() as dev:

        def outcome_of(**wanted):
            body = {"url": repository.url, "folder": "content", "forge": "gitea"} | wanted
            dev.http.put(ROUTE, json=body).raise_for_status()
            wait_for(lambda: dev.get(ROUTE)["test"]["state"] != "waiting", "the test", seconds=20)
            return dev.get(ROUTE)["test"]

        assert "publish through pull requests" in outcome_of(token=repository.token)["problem"]
        test = outcome_of(mode="pull-request")
        dev.http.patch(f"{ROUTE}/files", json={"llmsTxtFile": "static/llms.txt"}).raise_for_status()
        dev.post(f"{ROUTE}/connect", {"testId": test["id"]})
        wait_for(lambda: dev.get("/api/sync").get("syncedAt"), "the first sync", seconds=20)
        assert "10 euros" in dev.get("/api/live/docs/a")["body"]

        webhook = dev.post(f"{ROUTE}/webhook-secret")["webhook"]
        repository.add_webhook(webhook["url"], webhook["secret"])
        repository.merge(1)
        assert "[Bikes]" in repository.read("static/llms.txt")
        # The timer is a minute away, so only the webhook brings the merge in this soon.
        wait_for(lambda: dev.get("/api/sync")["commit"] == repository.head(), "the merge", seconds=20)
        assert len(repository.api("GET", "/pulls?state=all")) == 1

"""Merge requests on GitLab."""

from typing import Literal

import httpx
from pydantic import BaseModel

from copydesk.files.git.forges.api import ForgeApi, origin_of, repository_path
from copydesk.files.git.forges.forge import Forge, PullRequest, WebAddress


class _MergeRequest(BaseModel):
    iid: int
    web_url: WebAddress
    state: Literal["opened", "locked", "merged", "closed"]
    source_project_id: int | None
    target_project_id: int

    def pull_request(self) -> PullRequest:
        if self.state == "merged" or self.state == "closed":
            return PullRequest(self.iid, self.web_url, self.state)
        # One is locked for the moment that merging takes, which can still fail.
        return PullRequest(self.iid, self.web_url, "open")


class GitLab(Forge):
    """A GitLab server at the top of its host. The whole path names the project, subgroups included."""

    def __init__(self, url: httpx.URL, token: str | None) -> None:
        project = "%2F".join(repository_path(url))
        base = f"{origin_of(url)}/api/v4/projects/{project}/merge_requests"
        self._api = ForgeApi(base, token, needs="use the api scope as a Developer")

    @staticmethod
    def is_at(host: str) -> bool:
        return host.startswith("gitlab.")

    def find(self, branch: str) -> PullRequest | None:
        query = {"source_branch": branch, "state": "all", "order_by": "created_at", "sort": "desc"}
        for request in self._api.call("GET", "", list[_MergeRequest], query=query):
            if request.source_project_id == request.target_project_id:
                return request.pull_request()
        return None

    def read(self, number: int) -> PullRequest:
        return self._api.call("GET", f"/{number}", _MergeRequest).pull_request()

    def _create(self, branch: str, base: str, title: str, markdown: str) -> PullRequest:
        body = {"source_branch": branch, "target_branch": base, "title": title, "description": markdown}
        return self._api.call("POST", "", _MergeRequest, body=body).pull_request()

    def _close(self, number: int) -> None:
        self._api.call("PUT", f"/{number}", _MergeRequest, body={"state_event": "close"})

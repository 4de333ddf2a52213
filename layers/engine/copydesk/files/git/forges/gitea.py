"""Pull requests on Gitea, and on Forgejo, which has the same API."""

from typing import Literal

import httpx
from pydantic import BaseModel

from copydesk.files.git.forges.api import ForgeApi, origin_of, repository_path
from copydesk.files.git.forges.forge import Forge, PullRequest, WebAddress

# Gitea cannot list by head branch, so `find` looks through this many of the newest.
_MOST_SEARCHED = 250
_PAGE_SIZE = 50


class _GiteaBranch(BaseModel):
    # `ref` stops naming the branch once that is deleted, and `label` does not.
    label: str
    repo_id: int


class _GiteaPull(BaseModel):
    number: int
    html_url: WebAddress
    state: Literal["open", "closed"]
    merged: bool
    head: _GiteaBranch
    base: _GiteaBranch

    def is_from(self, branch: str) -> bool:
        return self.head.label == branch and self.head.repo_id == self.base.repo_id

    def pull_request(self) -> PullRequest:
        return PullRequest(self.number, self.html_url, "merged" if self.merged else self.state)


class Gitea(Forge):
    """A Gitea server, at the top of its host or under a path."""

    def __init__(self, url: httpx.URL, token: str | None) -> None:
        *prefix, owner, name = repository_path(url)
        self._api = ForgeApi("/".join([origin_of(url), *prefix, "api/v1/repos", owner, name]), token)

    @staticmethod
    def is_at(host: str) -> bool:
        return host == "codeberg.org" or host.startswith(("gitea.", "forgejo."))

    def find(self, branch: str) -> PullRequest | None:
        searched = 0
        page = 1
        while searched < _MOST_SEARCHED:
            query: dict[str, str | int] = {"state": "all", "limit": _PAGE_SIZE, "page": page}
            pulls = self._api.call("GET", "/pulls", list[_GiteaPull], query=query)
            ours = [pull for pull in pulls if pull.is_from(branch)]
            if ours:
                return max(ours, key=lambda pull: pull.number).pull_request()
            # A server can be set to give shorter pages, so only an empty one is the end.
            if not pulls:
                break
            searched += len(pulls)
            page += 1
        return None

    def read(self, number: int) -> PullRequest:
        return self._api.call("GET", f"/pulls/{number}", _GiteaPull).pull_request()

    def _create(self, branch: str, base: str, title: str, markdown: str) -> PullRequest:
        body = {"head": branch, "base": base, "title": title, "body": markdown}
        return self._api.call("POST", "/pulls", _GiteaPull, body=body).pull_request()

    def _close(self, number: int) -> None:
        self._api.call("PATCH", f"/pulls/{number}", _GiteaPull, body={"state": "closed"})

"""Pull requests on GitHub and GitHub Enterprise, and the tokens of a GitHub App."""

import hashlib
import time
from contextlib import suppress
from typing import Literal

import httpx
import jwt
from pydantic import AwareDatetime, BaseModel, Field

from copydesk.files.git.errors import GitError
from copydesk.files.git.forges.api import ForgeApi, origin_of, repository_path
from copydesk.files.git.forges.forge import Forge, PullRequest, WebAddress
from copydesk.files.git.host import repository_url

_HEADERS = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}
# GitHub takes a signature that lasts ten minutes at most, by its own clock.
_CLOCK_DRIFT_SECONDS = 60
_SIGNATURE_SECONDS = 540
# A token that is handed out has to outlast the longest run of a Lambda function.
_RENEWAL_SECONDS = 16 * 60


class _GitHubId(BaseModel):
    id: int


class _GitHubBranch(BaseModel):
    ref: str
    repo: _GitHubId | None


class _GitHubPull(BaseModel):
    number: int
    html_url: WebAddress
    state: Literal["open", "closed"]
    # A list leaves out `merged`.
    merged_at: str | None
    head: _GitHubBranch
    base: _GitHubBranch

    def pull_request(self) -> PullRequest:
        return PullRequest(self.number, self.html_url, "merged" if self.merged_at else self.state)


class _InstallationToken(BaseModel):
    token: str = Field(repr=False)
    expires_at: AwareDatetime


_app_tokens: dict[tuple[str, str, bytes], _InstallationToken] = {}


class GitHub(Forge):
    """github.com, an enterprise under ghe.com, or an Enterprise Server."""

    def __init__(self, url: httpx.URL, token: str | None) -> None:
        self._owner, name = repository_path(url)[-2:]
        self._api = ForgeApi(f"{api_root(url)}/repos/{self._owner}/{name}", token, headers=_HEADERS)

    @staticmethod
    def is_at(host: str) -> bool:
        return host.startswith("github.") or host.endswith(".ghe.com")

    def find(self, branch: str) -> PullRequest | None:
        query = {"head": f"{self._owner}:{branch}", "state": "all", "sort": "created", "direction": "desc"}
        for pull in self._api.call("GET", "/pulls", list[_GitHubPull], query=query):
            if pull.head.ref == branch and pull.head.repo == pull.base.repo:
                return pull.pull_request()
        return None

    def read(self, number: int) -> PullRequest:
        return self._api.call("GET", f"/pulls/{number}", _GitHubPull).pull_request()

    def _create(self, branch: str, base: str, title: str, markdown: str) -> PullRequest:
        body = {"head": branch, "base": base, "title": title, "body": markdown}
        return self._api.call("POST", "/pulls", _GitHubPull, body=body).pull_request()

    def _close(self, number: int) -> None:
        self._api.call("PATCH", f"/pulls/{number}", _GitHubPull, body={"state": "closed"})


def api_root(url: httpx.URL) -> str:
    if url.host == "github.com" or url.host.endswith(".ghe.com"):
        return f"https://api.{url.host}"
    return f"{origin_of(url)}/api/v3"


def github_app_token(url: str, app_id: int | str, private_key: str) -> str:
    """A token of the App for this repository alone, which is kept until shortly before it expires."""
    key = (url, str(app_id), hashlib.sha256(private_key.encode()).digest())
    kept = _app_tokens.get(key)
    if kept is None or kept.expires_at.timestamp() - time.time() < _RENEWAL_SECONDS:
        kept = _new_token(repository_url(url), _signature(str(app_id).strip(), private_key))
        _app_tokens[key] = kept
    return kept.token


def _new_token(url: httpx.URL, signature: str) -> _InstallationToken:
    owner, name = repository_path(url)[-2:]
    api = ForgeApi(api_root(url), signature, headers=_HEADERS)
    try:
        installation = api.call("GET", f"/repos/{owner}/{name}/installation", _GitHubId)
    except GitError as error:
        remedies = {
            "git_token": "GitHub refused the App's key. Check the App's id, and that the key is that App's.",
            "git_no_repository": f"The App is not installed on {owner}/{name}. Install it there.",
        }
        raise GitError(remedies.get(error.code, error.message), code=error.code) from error
    path = f"/app/installations/{installation.id}/access_tokens"
    return api.call("POST", path, _InstallationToken, body={"repositories": [name]})


def _signature(app_id: str, private_key: str) -> str:
    now = int(time.time())
    claims = {"iss": app_id, "iat": now - _CLOCK_DRIFT_SECONDS, "exp": now + _SIGNATURE_SECONDS}
    # A key that has been through a one-line setting has its line breaks written out.
    pem = private_key.strip().replace("\\n", "\n")
    # These are raised for a damaged key, one with a password, and a public one. None is chained.
    with suppress(jwt.PyJWTError, ValueError, TypeError, AttributeError):
        return jwt.encode(claims, pem, algorithm="RS256")
    message = "The App's private key cannot be read. Give the whole .pem file that GitHub made."
    raise GitError(message, code="git_token")

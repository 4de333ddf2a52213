"""What Copydesk asks of every forge."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Annotated, Literal

import httpx
from pydantic import StringConstraints

from copydesk.files.git.errors import GitError
from copydesk.files.git.inert import inert_markdown, inert_title

# The forges take 255 characters in a title, and GitHub takes 65,536 in a body, which escaping can double.
_LONGEST_TITLE = 200
_LONGEST_BODY = 20_000

# Studio shows it as a link.
WebAddress = Annotated[str, StringConstraints(pattern=r"^https?://\S+$")]


@dataclass(frozen=True)
class PullRequest:
    """A pull request, or GitLab's merge request. One that is "closed" was not merged."""

    number: int
    url: str
    state: Literal["open", "merged", "closed"]


class Forge(ABC):
    """The pull requests of one repository. Each method raises `GitError` when the forge cannot be used."""

    @abstractmethod
    def __init__(self, url: httpx.URL, token: str | None) -> None: ...

    @staticmethod
    @abstractmethod
    def is_at(host: str) -> bool:
        """Whether a host's name shows that it runs this forge."""

    @abstractmethod
    def find(self, branch: str) -> PullRequest | None:
        """The newest pull request from this branch, in any state. A fork's branch does not count."""

    @abstractmethod
    def read(self, number: int) -> PullRequest: ...

    def open(self, branch: str, base: str, title: str, body: str) -> PullRequest:
        """Opens a pull request, or gives the one that is already open. The title and body are plain text."""
        if len(body) > _LONGEST_BODY:
            body = body[:_LONGEST_BODY] + "…"
        try:
            return self._create(branch, base, inert_title(title, _LONGEST_TITLE), inert_markdown(body))
        except GitError as error:
            existing = self.find(branch) if error.code == "git_refused" else None
            if existing and existing.state == "open":
                return existing
            raise

    def close(self, number: int) -> None:
        """Closes a pull request without merging it. One that is merged or closed is left as it is."""
        if self.read(number).state == "open":
            self._close(number)

    @abstractmethod
    def _create(self, branch: str, base: str, title: str, markdown: str) -> PullRequest: ...

    @abstractmethod
    def _close(self, number: int) -> None: ...

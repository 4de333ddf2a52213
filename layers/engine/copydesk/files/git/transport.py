"""What `Remote` needs from a way of reaching a repository."""

from collections.abc import Collection
from typing import NamedTuple, Protocol

from copydesk.files.git.objects import GitObject, Objects


class PushRefusal(NamedTuple):
    """Why a branch was not moved: git's short reason, and whatever the server's hooks printed."""

    reason: str
    remarks: str = ""


class GitTransport(Protocol):
    """Moves objects and branches. It applies no rule of its own, and fails with a `GitError`."""

    def branches(self, prefix: str) -> dict[str, str]:
        """The commit of each branch whose name starts with `prefix`."""

    def read_commits(self, commit: str, depth: int, into: Objects) -> None:
        """Gets `depth` generations of commits, and the trees of the newest. Blobs may come too."""

    def read_blobs(self, ids: Collection[str], into: Objects) -> None:
        """Gets blobs that `read_commits` left out."""

    def check_writable(self) -> None:
        """Fails if pushes are turned away before the branch is even named."""

    def move(
        self, branch: str, old: str | None, new: str, objects: Collection[GitObject]
    ) -> PushRefusal | None:
        """Sends the objects, and moves the branch if it is at `old`."""

"""A git repository that Copydesk fetches from and pushes to, with no git program and no working copy."""

import os
import re
from pathlib import Path

from dulwich.refs import Ref, check_ref_format

from copydesk.errors import Invalid
from copydesk.files.git.bare_folder import BareFolder
from copydesk.files.git.errors import BranchMoved, GitError
from copydesk.files.git.host import Host, repository_url
from copydesk.files.git.objects import Objects
from copydesk.files.git.smart_http import SmartHttp
from copydesk.files.git.snapshot import Snapshot
from copydesk.files.git.transport import GitTransport, PushRefusal
from copydesk.wording import first_few

__all__ = ["BranchMoved", "GitError", "Remote"]

_LONGEST_BRANCH = 250
# "https://…" or "git@host:…", and not the drive of "C:\…".
_ADDRESS = re.compile(r"[^/\\]{2,}:")
_FORBIDDEN_BY_A_RULE = re.compile(r"declined|denied|protected|not allowed|permission", re.IGNORECASE)


class Remote:
    """The repository at an HTTPS address or, off Lambda, in a bare repository's folder.

    Nothing is read from git's configuration or a credential helper. Each method raises `GitError` when the
    repository cannot be used.
    """

    def __init__(self, url: str, token: str | None = None, *, username: str | None = None) -> None:
        self._transport = _transport_for(url.strip(), token, username)

    def head(self, branch: str) -> str | None:
        """The commit that the branch is at, or None if there is no such branch."""
        _check_name(branch)
        return self._transport.branches(branch).get(branch)

    def fetch(self, branch: str, *, depth: int = 1) -> Snapshot:
        """The branch's files, and `depth` commits of its history. An empty repository has neither."""
        commit = self.head(branch)
        if commit:
            return Snapshot.read(self._transport, commit, depth)
        others = sorted(self._transport.branches(""))
        if others:
            raise GitError(
                f"The repository has no branch named {branch}. Create it, or choose one that it has: "
                f"{first_few(others, 5)}.",
                code="git_no_branch",
            )
        return Snapshot(self._transport, Objects())

    def push(self, snapshot: Snapshot, branch: str, *, expected: str | None) -> None:
        """Moves the branch from `expected` to the snapshot's commit. With None, it creates the branch.

        Pushing again what has already arrived succeeds, so a push whose answer was lost can be repeated.
        """
        _check_name(branch)
        if snapshot.commit is None:
            raise Invalid("There is no commit to push.")
        # A server takes any move from the right commit, even one that drops other people's work.
        if expected is not None and not snapshot.has_ancestor(expected):
            raise _moved(branch)
        if self._has_arrived(snapshot.commit, branch, expected):
            return
        refusal = self._transport.move(branch, expected, snapshot.commit, snapshot.new_objects())
        # Each server words a lost race differently, but the branch itself shows it.
        if refusal and not self._has_arrived(snapshot.commit, branch, expected):
            raise _refused(branch, refusal)

    def check_push(self, branch: str) -> None:
        """Raises `GitError` unless the token may push to the branch, which need not exist. Changes nothing.

        Gitea lets any reader begin a push, and only its hooks turn one away. So this asks for a move from
        a commit that the branch is not at: the hooks judge it, and then git itself declines to make it.
        """
        head = self.head(branch)
        self._transport.check_writable()
        if head:
            parents = Snapshot.read(self._transport, head, depth=1).parents
            refusal = self._transport.move(branch, parents[0] if parents else None, head, [])
        else:
            elsewhere = next(iter(self._transport.branches("").values()), None)
            if elsewhere is None:
                return
            refusal = self._transport.move(branch, elsewhere, elsewhere, [])
        if refusal and _FORBIDDEN_BY_A_RULE.search(refusal.reason):
            raise _refused(branch, refusal)

    def _has_arrived(self, commit: str, branch: str, expected: str | None) -> bool:
        """Raises `BranchMoved` if the branch is neither at `commit` nor where it was expected."""
        head = self.head(branch)
        if head not in (commit, expected):
            raise _moved(branch)
        return head == commit


def _transport_for(address: str, token: str | None, username: str | None) -> GitTransport:
    is_on_lambda = "AWS_LAMBDA_FUNCTION_NAME" in os.environ
    if address and not is_on_lambda and not _ADDRESS.match(address):
        return BareFolder(Path.home() / address[2:] if address.startswith("~/") else Path(address))
    url = repository_url(address)
    return SmartHttp(url, Host(url, token, username or _username_at(url.host)))


def _username_at(host: str) -> str:
    """The name that goes with a token. Gitea takes any, as does GitLab with an access token."""
    if "gitlab" in host:
        return "oauth2"
    if host == "bitbucket.org":
        return "x-token-auth"
    return "x-access-token"


def _check_name(branch: str) -> None:
    is_plain = branch.isprintable() and len(branch) <= _LONGEST_BRANCH and all(branch.split("/"))
    if not is_plain or not check_ref_format(Ref(f"refs/heads/{branch}".encode())):
        message = f"{branch[:_LONGEST_BRANCH]!r} cannot name a branch. Give a name such as main."
        raise GitError(message, code="git_no_branch")


def _moved(branch: str) -> BranchMoved:
    return BranchMoved(f"Someone else has pushed to {branch}. Fetch it, and commit again.")


def _refused(branch: str, refusal: PushRefusal) -> GitError:
    words = ": ".join(filter(None, refusal))
    return GitError(
        f"The repository refused a push to {branch} ({words}). Let the token's account push to that branch, "
        "or, if the branch is protected, publish through pull requests.",
        code="git_refused",
    )

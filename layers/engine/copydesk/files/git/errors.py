"""The two ways in which talking to a repository or its forge fails."""

from copydesk.errors import Conflict, Unavailable


class GitError(Unavailable):
    """The repository cannot be read or written. The message says why, and what to do about it.

    The codes are `git_address`, `git_token`, `git_no_repository`, `git_no_branch`, `git_refused`,
    `git_outage`, `git_timeout`, `git_too_large` and `git_bad_answer`.
    """

    code = "git_outage"


class BranchMoved(Conflict):
    """Someone else pushed to the branch first. Fetch it, commit on top, and push again."""

    code = "branch_moved"


def too_large(what: str) -> GitError:
    return GitError(
        f"The repository is too large: {what}. Move large files to Git LFS, or keep the content in a "
        "repository of its own.",
        code="git_too_large",
    )


def bad_answer(what: str) -> GitError:
    return GitError(
        f"The repository's answer cannot be used: {what}. Check that the address is the one that you clone "
        "from, and try again.",
        code="git_bad_answer",
    )

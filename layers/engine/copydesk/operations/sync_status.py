"""How the site stands with its repository, read from the store alone, and asking for a sync."""

from typing import Literal

from copydesk.errors import Invalid
from copydesk.store.git import GitConflict
from copydesk.store.site import Site
from copydesk.wire import Payload, absent
from copydesk.writes.differences import ShownRef

NOT_CONNECTED = "No repository is connected. Set COPYDESK_GIT_URL, or connect one in Setup."
_MAX_CONFLICTS = 2_000


class ShownConflict(ShownRef):
    """Its review is where it is decided. There, `developerSide` is the wording that the repository has."""

    file: str
    review_id: str
    developer_side: Literal["ours", "theirs"]


class FileProblem(Payload):
    file: str
    message: str


class SyncProgress(Payload):
    done: int
    total: int


class SyncStatus(Payload):
    """`commit` is the branch's head at the last sync, and `waiting` counts the changes not yet pushed.

    `settled` says that all of that commit has come in.
    """

    connected: bool
    mode: Literal["commit", "pull-request"] | None = absent()
    branch: str | None = absent()
    commit: str | None
    settled: bool
    waiting: int
    conflicts: list[ShownConflict]
    problems: list[FileProblem]
    progress: SyncProgress | None = absent()
    synced_at: str | None = absent()
    error: str | None = absent()


def ask_for_sync(site: Site) -> None:
    if site.git_connection() is None:
        raise Invalid(NOT_CONNECTED)
    site.wake_publisher()


def sync_status(site: Site) -> SyncStatus:
    store = site.store
    connection = site.git_connection()
    if connection is None:
        return SyncStatus(connected=False, commit=None, settled=False, waiting=0, conflicts=[], problems=[])
    state = store.git.state()
    unfinished = list(store.reviews.newest(finished=False))
    unopened = [review for review in unfinished if review.stage == "submitted" and not review.pull_request]
    undecided = {review.id for review in unfinished}
    conflicts = [each for each in store.git.conflicts() if each.review_id in undecided]
    return SyncStatus(
        connected=True,
        mode=connection.mode,
        branch=connection.branch,
        commit=state.commit,
        settled=state.settled and state.identity == connection.identity,
        waiting=len({entry.change_id for entry in store.outbox.waiting()}) + len(unopened),
        conflicts=[_shown_conflict(each) for each in conflicts[:_MAX_CONFLICTS]],
        problems=[FileProblem(file=file, message=message) for file, message in state.problems.items()],
        progress=SyncProgress(done=state.progress[0], total=state.progress[1]) if state.progress else None,
        synced_at=state.synced_at,
        error=state.error,
    )


def _shown_conflict(conflict: GitConflict) -> ShownConflict:
    """What is set aside is an editor's publish or, if that was only a draft, the repository's edit."""
    return ShownConflict(
        **conflict.ref.to_json(),
        file=conflict.file,
        review_id=conflict.review_id,
        developer_side="ours" if conflict.published is None else "theirs",
    )

"""One sync: what it works on, and what it has done so far."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from copydesk.access import Actor, User
from copydesk.files.git.remote import Remote
from copydesk.files.git.snapshot import Snapshot
from copydesk.files.tree import FileTree
from copydesk.store.git import GitConnection, SyncState
from copydesk.store.site import Site

REPOSITORY = Actor(User("repository", "repository", "admin"), "import")

_MAX_PROBLEMS = 100


@dataclass
class SyncReport:
    """The files that came in and went out, and the commits and pull requests that carried them."""

    pulled: list[str] = field(default_factory=list)
    pushed: list[str] = field(default_factory=list)
    commits: int = 0
    pull_requests: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass
class SyncRun:
    """`deadline` is on the monotonic clock. What is left by then is for the next run."""

    site: Site
    connection: GitConnection
    remote: Remote
    state: SyncState
    deadline: float = math.inf
    on_progress: Callable[[int, int], None] | None = None
    report: SyncReport = field(default_factory=SyncReport)

    @property
    def is_out_of_time(self) -> bool:
        return time.monotonic() > self.deadline

    def content_of(self, snapshot: Snapshot) -> FileTree:
        return FileTree(snapshot, self.connection.folder)

    def remember(self, **parts: object) -> None:
        changed = self.state.but(**parts)
        if changed != self.state:
            self.site.store.git.save_state(changed)
            self.state = changed

    def note_problems(self, problems: dict[str, str | None]) -> None:
        """None says that a file's problem is over."""
        merged = {**self.state.problems, **problems}
        open_ones = [(file, problem[:500]) for file, problem in merged.items() if problem]
        self.remember(problems=dict(open_ones[:_MAX_PROBLEMS]))

    def progress(self, done: int, total: int) -> None:
        if self.on_progress:
            self.on_progress(done, total)
        self.remember(progress=(done, total) if done < total else None)

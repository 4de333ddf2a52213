"""`copydesk sync`: pulls from the repository, then pushes what waits."""

import typer

from copydesk.cli.context import Stack, open_site
from copydesk.cli.file_reports import progress_bar
from copydesk.cli.output import say
from copydesk.demo.sample.removal import remove_sample
from copydesk.operations import sync as operation
from copydesk.operations.sync_status import SyncStatus, sync_status
from copydesk.sync.run import SyncReport
from copydesk.wording import counted

_PATIENCE_SEC = 120
_NAMED_FILES = 20


def sync(stack: Stack = None) -> None:
    """Pull the repository's changes, and push what was published. Exits with 1 on a conflict or failure."""
    site = open_site(stack)
    with progress_bar("Syncing") as on_progress:
        report = operation.sync(
            site, patience_sec=_PATIENCE_SEC, make_room=lambda: remove_sample(site), on_progress=on_progress
        )
    status = sync_status(site)
    _print(report, status)
    if status.conflicts or status.problems:
        raise typer.Exit(1)


def _print(report: SyncReport, status: SyncStatus) -> None:
    for note in report.notes:
        say(note)
    for label, files in (("Pulled  ", report.pulled), ("Pushed  ", report.pushed)):
        if len(files) <= _NAMED_FILES:
            for file in files:
                say(f"{label} {file}")
    for address in report.pull_requests:
        say(f"Opened   {address}")
    for conflict in status.conflicts:
        say(f"Conflict {conflict.file}: decide it in Studio, at /studio/#/reviews/{conflict.review_id}")
    for problem in status.problems:
        say(f"Failed   {problem.file}: {problem.message}")
    pulled = counted(len(report.pulled), "file")
    pushed = counted(report.commits, "commit")
    say(f"Pulled {pulled} and pushed {pushed}. {status.branch} is at {(status.commit or 'no commit')[:9]}.")
    if status.waiting:
        say(f"Still waiting: {counted(status.waiting, 'change')}.")

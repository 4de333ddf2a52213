"""Tries everything that a sync will need of a repository, and changes nothing in it or in the site."""

import time
from collections.abc import Iterator

from copydesk.errors import CopydeskError, Invalid
from copydesk.files.git.forges import forge_for
from copydesk.files.git.remote import Remote
from copydesk.files.git.snapshot import Snapshot
from copydesk.files.ledger import FileLedger
from copydesk.files.tree import FileTree
from copydesk.store.git import GitConnection
from copydesk.store.git_setup import ConnectionTest
from copydesk.store.items import timestamp
from copydesk.store.site import Site
from copydesk.sync.credentials import git_token
from copydesk.wording import counted, first_few

# Named like the branches of pull requests, so that the same rules apply to it. It is never made.
_TRIAL_BRANCH = "copydesk/connection-test"
_FOLDERS_SUGGESTED = 5


def try_connection(site: Site, connection: GitConnection, test_id: str) -> ConnectionTest:
    passed = []
    problem = None
    try:
        for sentence in _steps(site, connection):
            passed.append(sentence)
    except CopydeskError as error:
        problem = error.message
    return ConnectionTest(
        id=test_id,
        tested=connection.fingerprint,
        at=timestamp(time.time()),
        passed=tuple(passed),
        problem=problem,
    )


def _steps(site: Site, connection: GitConnection) -> Iterator[str]:
    """Yields a sentence as each step passes, and raises at the first that does not."""
    branch = connection.branch
    token = git_token(site, connection)
    remote = Remote(connection.url, token)
    remote.head(branch)
    yield "The repository answers."

    snapshot = remote.fetch(branch)
    if snapshot.commit:
        yield f"It has the branch {branch}."
        yield _check_folder(site, snapshot, connection.folder)
    elif connection.mode == "commit":
        yield f"It is empty, so the first sync makes the branch {branch} from what is published."
    else:
        raise Invalid(f"The repository is empty, and a pull request needs a branch. Push {branch} first.")

    if connection.mode == "commit":
        remote.check_push(branch)
        yield f"Copydesk may push to {branch}."
        return
    remote.check_push(_TRIAL_BRANCH)
    yield "Copydesk may push branches for pull requests."
    forge_for(connection.url, connection.forge, token).find(_TRIAL_BRANCH)
    yield "Copydesk may read the repository's pull requests."


def _check_folder(site: Site, snapshot: Snapshot, folder: str) -> str:
    place = f"The folder “{folder}”" if folder else "The repository"
    files = FileTree(snapshot, folder).markdown().files
    if not files:
        raise Invalid(f"{place} has no Markdown. {_where_markdown_is(snapshot)}".strip())
    imported = FileLedger(site).files
    if imported and imported.isdisjoint(files):
        raise Invalid(
            f"{place} has none of the files that were imported, such as {min(imported)}. Name the folder "
            "that was imported."
        )
    return f"{place} has {counted(len(files), 'Markdown file')}."


def _where_markdown_is(snapshot: Snapshot) -> str:
    files = FileTree(snapshot).markdown().files
    folders = sorted({file.partition("/")[0] for file in files if "/" in file})
    return f"There is some in: {first_few(folders, _FOLDERS_SUGGESTED)}." if folders else ""

"""Writes llms.txt and the JSON-LD data file into the repository, where an admin has named them.

Each text is offered once. If a developer or a formatter then changes the file, or its pull request is closed,
that stands until the text itself changes, so Copydesk never answers a commit with the same commit again.
"""

import hashlib
import json
import time
from collections.abc import Callable, Mapping

from copydesk.content.document import LLMS_TXT
from copydesk.files.git.forges import Forge
from copydesk.files.git.remote import BranchMoved
from copydesk.files.git.snapshot import CommitMessage, Snapshot
from copydesk.store.changes import new_change_id
from copydesk.store.site import Site
from copydesk.sync.messages import COPYDESK_EMAIL
from copydesk.sync.run import SyncRun
from copydesk.wire import dumps

_PULL_REQUEST_TITLE = "Update the files that Copydesk generates"
_PULL_REQUEST_BODY = "Copydesk makes these files from the pages that are published."


def make_due(run: SyncRun) -> None:
    """Called before pages change, so that a run which is killed afterwards leaves the files due."""
    _remember(run, made_from=None)


class GeneratedFiles:
    """`makers` has the function that makes each file's text, by the file's path in the repository."""

    def __init__(
        self, run: SyncRun, forge: Forge | None, makers: Mapping[str, Callable[[Site], str]]
    ) -> None:
        self._run = run
        self._forge = forge
        self._makers = makers

    def bring_up_to_date(self, snapshot: Snapshot | None) -> None:
        """`snapshot` is the branch as this run has left it, if it was fetched."""
        run = self._run
        self._forget_unnamed()
        if not self._makers or not run.state.settled or run.is_out_of_time:
            return
        made_from = self._inputs()
        if made_from == run.state.generated.made_from or self._awaits_pull_request():
            return
        if snapshot is None:
            snapshot = run.remote.fetch(run.connection.branch)
        if snapshot.commit is None or snapshot.commit != run.state.commit:
            return  # what has been pushed since comes in first
        texts = {path: make(run.site).encode() for path, make in self._makers.items()}
        try:
            offered = self._offer(snapshot, texts)
        except BranchMoved:
            return  # they stay due
        _remember(run, made_from=made_from, offered=offered)

    def _inputs(self) -> str:
        """A digest of all that the texts are made from, besides the pages."""
        site = self._run.site
        wording = site.store.live.get(LLMS_TXT)
        inputs = [
            sorted(self._makers),
            wording.version if wording else 0,
            site.settings.site.to_json(),
            [collection.to_json() for collection in site.store.schemas.all().values()],
        ]
        return _digest(dumps(inputs).encode())

    def _forget_unnamed(self) -> None:
        """A file that has lost its name stays in the repository as it is."""
        offered = self._run.state.generated.offered
        unnamed = [path for path in offered if path not in self._makers]
        if unnamed:
            self._run.note_problems(dict.fromkeys(unnamed))
            kept = {path: digest for path, digest in offered.items() if path in self._makers}
            _remember(self._run, made_from=None, offered=kept)

    def _offer(self, snapshot: Snapshot, texts: Mapping[str, bytes]) -> dict[str, str]:
        """Sends the texts that are new. Answers each one's digest, which is blank if it cannot be written."""
        run = self._run
        problems = {path: _obstacle(snapshot, path) for path in texts}
        run.note_problems(problems)
        offered = dict.fromkeys(texts, "")
        writes = {}
        for path, text in texts.items():
            if problems[path]:
                continue
            offered[path] = _digest(run.connection.identity.encode() + text)
            if offered[path] != run.state.generated.offered.get(path) and text != snapshot.get(path):
                writes[path] = text
        if writes:
            message = CommitMessage(f"Update {' and '.join(writes)}", COPYDESK_EMAIL, [], time.time())
            self._send(snapshot, snapshot.committed(writes, message))
        return offered

    def _send(self, before: Snapshot, after: Snapshot) -> None:
        run = self._run
        if self._forge is None:
            run.remote.push(after, run.connection.branch, expected=before.commit)
            run.remember(commit=after.commit)
            run.report.commits += 1
            return
        branch = f"copydesk/generated-{new_change_id()}"
        _remember(run, branch=branch)
        run.remote.push(after, branch, expected=None)
        self._open_pull_request(self._forge, branch)

    def _awaits_pull_request(self) -> bool:
        """Only one is open at a time. A run that was killed may have pushed its branch and got no further."""
        branch = self._run.state.generated.branch
        if self._forge is None or branch is None:
            return False
        found = self._forge.find(branch)
        if found is None and self._run.remote.head(branch):
            self._open_pull_request(self._forge, branch)
            return True
        if found and found.state == "open":
            return True
        _remember(self._run, branch=None)
        return False

    def _open_pull_request(self, forge: Forge, branch: str) -> None:
        opened = forge.open(branch, self._run.connection.branch, _PULL_REQUEST_TITLE, _PULL_REQUEST_BODY)
        self._run.report.pull_requests.append(opened.url)


def _remember(run: SyncRun, **parts: object) -> None:
    run.remember(generated=run.state.generated.model_copy(update=parts))


def _obstacle(snapshot: Snapshot, path: str) -> str | None:
    if not snapshot.can_write(path):
        return "It cannot be written: a symlink, submodule, file or folder is in the way. Name another path."
    if path.endswith(".json") and path in snapshot and not _holds_only_json_ld(snapshot[path]):
        return "It holds other data, so the pages' JSON-LD is not written there. Name another file."
    return None


def _holds_only_json_ld(content: bytes) -> bool:
    """Whether replacing it loses nothing: it is blank, or maps addresses to scripts as Copydesk's does."""
    try:
        data = json.loads(content.strip() or b"{}")
    except (ValueError, RecursionError):
        return False
    if not isinstance(data, dict):
        return False
    return all(isinstance(script, str) and '"@context"' in script for script in data.values())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()

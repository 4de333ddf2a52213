"""In pull-request mode a published review becomes a pull request, and goes live when that is merged."""

import time
from collections.abc import Sequence
from dataclasses import replace

from copydesk.batches import batched
from copydesk.content.document import Origin, Ref
from copydesk.errors import Conflict, CopydeskError, Unavailable
from copydesk.files.git.errors import GitError
from copydesk.files.git.forges import Forge
from copydesk.files.git.snapshot import Snapshot
from copydesk.reviews.publishing import all_ready, carry_out, edits_to_ship
from copydesk.reviews.rules import without_order
from copydesk.store.manifest import UNSEEN, KnownFile
from copydesk.store.notices import put_notice
from copydesk.store.outbox import OutboxEntry, as_one, by_page
from copydesk.store.reviews import OpenedPullRequest, PublishOrder, Review
from copydesk.store.site import Store
from copydesk.store.source_files import SourceFile
from copydesk.sync.conflicts import set_aside_published
from copydesk.sync.messages import message_for_review
from copydesk.sync.outgoing import FileEdit, FileEditor
from copydesk.sync.run import REPOSITORY, SyncRun
from copydesk.wording import counted
from copydesk.writes.commit import commit_edits
from copydesk.writes.edit import Edit, Unpublish
from copydesk.writes.moves import refuse_partial_move
from copydesk.writes.plan import Plan, Refusal
from copydesk.writes.planner import Forecaster
from copydesk.writes.request import MAX_DOCUMENTS

_CLOSED = "Its pull request was closed without being merged. Publish it again, or close it."
_NOT_IN_THE_BRANCH = (
    "These edits were live in Copydesk and are not in the repository. Publish this to open a pull request."
)


def submitted(run: SyncRun) -> list[Review]:
    """Oldest first."""
    reviews = run.site.store.reviews.newest(finished=False)
    return [review for review in reviews if review.stage == "submitted"][::-1]


def follow_pull_requests(run: SyncRun, forge: Forge) -> bool:
    """Answers whether one was merged. This comes before the pull, so that history names the editor."""
    has_merged = False
    for review in submitted(run):
        if review.pull_request is None or review.order is None:
            continue
        state = _state_of(forge, review.pull_request, review.order)
        if state == "merged":
            _apply_merged(run, review)
            has_merged = True
        elif state == "closed":
            _reopen(run, review, _CLOSED)
    return has_merged


def open_pull_requests(run: SyncRun, forge: Forge, snapshot: Snapshot) -> None:
    """One that the forge refuses waits and is tried again, and does not hold up those after it."""
    refusal = None
    for review in submitted(run):
        if review.pull_request or review.order is None or run.is_out_of_time:
            continue
        try:
            _open(run, forge, snapshot, review, review.order)
        except Unavailable as error:
            if error.code not in ("git_refused", "git_too_large"):
                raise
            refusal = error
        except CopydeskError as error:
            _reopen(run, review, f"No pull request was opened. {error.message}")
    if refusal:
        raise refusal


def set_aside_waiting(run: SyncRun) -> None:
    """What went live some other way, as before the connection, may not be pushed. It becomes a review."""
    store = run.site.store
    waiting = store.outbox.waiting()
    if not waiting:
        return
    pages = {}
    for ref, own in by_page(waiting, store.moves.log()).items():
        pages[ref] = as_one(own).model_copy(update={"id": own[0].id})
    sources = {ref: _source_of(store, entry) for ref, entry in pages.items()}
    for ref, source in sources.items():
        if source and pages[ref].moved_from:
            store.source_files.put(source)
    held = _take_down(run, [ref for ref, source in sources.items() if source is None])
    ready = [ref for ref in pages if ref not in held]
    for batch in batched(ready, MAX_DOCUMENTS):
        entries = {}
        for ref in batch:
            source = sources[ref]
            entries[source.file if source else str(ref)] = pages[ref]
        set_aside_published(run.site, None, entries, "Edits that the repository lacks", _NOT_IN_THE_BRANCH)
    store.manifest.update({source.file: KnownFile(UNSEEN, ref) for ref, source in sources.items() if source})
    run.remember(settled=False)
    store.outbox.remove(entry.id for entry in waiting if entry.ref not in held)


def _source_of(store: Store, entry: OutboxEntry) -> SourceFile | None:
    """A page that has moved keeps its old file until a pull request renames that."""
    source = store.source_files.get(entry.moved_from or entry.ref)
    if source and entry.moved_from:
        return replace(source, ref=entry.ref, arrived=entry.sequence)
    return source


def _take_down(run: SyncRun, refs: Sequence[Ref]) -> set[Ref]:
    """For pages that never had a file, which no pull would. Answers those that someone has open."""
    live = [ref for ref in refs if run.site.store.live.get(ref)]
    edits = [Edit(ref=ref, based_on=None, steps=(Unpublish(),)) for ref in live]
    title = "Took down pages that the repository lacks"
    outcomes = commit_edits(run.site, REPOSITORY, edits, title, from_repository=True)
    return {each.ref for each in outcomes if isinstance(each, Refusal)}


def _state_of(forge: Forge, opened: OpenedPullRequest, order: PublishOrder) -> str:
    """One that has been deleted counts as closed. If the whole repository is missing, `find` raises too."""
    try:
        return forge.read(opened.number).state
    except GitError as error:
        if error.code != "git_no_repository":
            raise
    found = forge.find(_branch_of(order))
    return found.state if found else "closed"


def _branch_of(order: PublishOrder) -> str:
    return f"copydesk/{order.change_id}"


def _open(run: SyncRun, forge: Forge, snapshot: Snapshot, review: Review, order: PublishOrder) -> None:
    """The branch is named for the order, so a run that was killed finds its own branch and pull request."""
    site = run.site
    branch = _branch_of(order)
    found = forge.find(branch)
    if found is None and run.remote.head(branch) is None:
        plans = all_ready(Forecaster(site, order.actor(review.source)).plan_all(edits_to_ship(site, review)))
        refuse_partial_move(site, plans)
        editor = FileEditor(run, snapshot)
        edits = _file_edits(run, editor, review, plans)
        if not any(
            edit.writes for edit in edits
        ):  # only what no file holds has changed, such as Schema.org properties
            _apply_merged(run, review)
            return
        commit = editor.committed(edits, message_for_review(review, order.change_id, time.time()))
        run.remote.push(commit, branch, expected=None)
    found = found or forge.open(branch, run.connection.branch, review.title, _description(review))
    opened = OpenedPullRequest(number=found.number, url=found.url)
    site.store.reviews.update(review.id, lambda review: review.but(pull_request=opened))
    run.report.pull_requests.append(found.url)


def _file_edits(run: SyncRun, editor: FileEditor, review: Review, plans: Sequence[Plan]) -> list[FileEdit]:
    editor.fetch_files_of(plan.ref for plan in plans)
    file_edits = []
    for plan in plans:
        if plan.renames_a_file:
            edit = editor.move(plan.ref, plan.after, plan.live_before, plan.live_after)
        elif plan.changes_live and not plan.ref.is_site_part:
            edit = editor.edit(plan.ref, plan.live_before, plan.live_after)
        else:
            continue
        if edit.clashes:
            raise Conflict(f"{edit.file} has been changed in the same place in the repository.")
        file_edits.append(edit)
    # A new page's file is noted with the review, since the page may never come to exist.
    edits = run.site.store.review_edits
    for stored in edits.all(review.id):
        if stored.ref_after in editor.new_sources:
            origin = Origin(editor.new_sources[stored.ref_after].file)
            edits.replace(review.id, stored.model_copy(update={"origin": origin}))
    return file_edits


def _description(review: Review) -> str:
    documents = counted(review.total - len(review.left_out), "document")
    lines = [f"{review.author.email} changed {documents} in Copydesk. Merging this publishes the change."]
    lines += [f"Approved by {approval.by.email}." for approval in review.approvals]
    return "\n\n".join(lines)


def _apply_merged(run: SyncRun, review: Review) -> None:
    """The review's edits are stored as its author's. The pull that follows brings whatever was amended."""
    store = run.site.store
    if review.order is None:
        return
    unseen: dict[str, KnownFile | None] = {}
    for edit in store.review_edits.all(review.id):
        if edit.position in review.left_out or not (edit.live or edit.move):
            continue
        source = store.source_files.get(edit.ref)
        if edit.origin and source and edit.move:
            unseen[source.file] = KnownFile(UNSEEN, edit.ref)
            source = replace(source, ref=edit.ref_after, file=edit.origin.file, version=0)
            store.source_files.put(source)
        elif edit.origin and (source is None or "_drafts" in source.file.split("/")):
            source = SourceFile(edit.ref_after, edit.origin.file, "", 0)
            store.source_files.put(source)
        if source:
            unseen[source.file] = KnownFile(UNSEEN, source.ref)
    store.manifest.update(unseen)
    run.remember(settled=False)
    carry_out(run.site, review, review.order.model_copy(update={"merged": True}))


def _reopen(run: SyncRun, review: Review, problem: str) -> None:
    by = review.order.by.email if review.order else review.author.email

    def reopened(review: Review) -> Review:
        if review.stage != "submitted":  # someone has closed it meanwhile
            return review
        return without_order(review).but(stage="open", pull_request=None, problem=problem)

    run.site.store.reviews.update(
        review.id, reopened, lambda review: [put_notice("review.failed", review, by)]
    )

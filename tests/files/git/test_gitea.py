"""The wire against a real Gitea, with the real git as the developer and as the judge."""

import random

import pytest

from copydesk.files.git import objects
from copydesk.files.git.forges import forge_for
from copydesk.files.git.hooks import is_signed
from copydesk.files.git.remote import BranchMoved, GitError, Remote
from copydesk.files.git.smart_http import SmartHttp
from tests.files.git.conftest import SITE, message
from tests.support.forges import HttpAnswer, LoopbackServer
from tests.support.gitea import OWNER, wait_for

pytestmark = pytest.mark.long


@pytest.fixture
def site(gitea):
    return gitea.repository(SITE)


@pytest.fixture
def remote(site):
    return Remote(site.url, site.token)


def propose(remote, branch, text=b"Proposed\n", title="Edit a page"):
    remote.push(remote.fetch("main").committed({"content/a.md": text}, message(title)), branch, expected=None)


def test_git_accepts_what_was_pushed(site, remote):
    base = remote.fetch("main")
    assert dict(base) == SITE
    trailers = [("Approved-by", "a@example.com\nSigned-off-by: b")]
    forged = message("Prices\n\nCo-authored-by: c", "e@example.com> 1 +0000\nparent x", trailers)
    first = base.committed({"content/é ü/新.md": b"New\n", "content/docs.md": b"", "hugo.toml": None}, forged)
    second = first.committed({"content/a.md": b"Edited\n"}, message())
    remote.push(second, "main", expected=base.commit)
    assert site.files() == dict(second)
    site.git("fsck", "--strict")
    assert site.git("log", "-1", "--format=%(trailers:keyonly)", first.commit) == "Approved-by"
    assert site.git("log", "-1", "--format=%ae %cn") == "editor@example.com Copydesk"


def test_only_the_wanted_files_are_fetched(gitea, monkeypatch):
    # Pages this much alike arrive as deltas.
    prose = random.Random(1).randbytes(2000).hex()
    pages = {f"content/{number}.md": f"{prose}\n{number}\n".encode() for number in range(40)}
    site = gitea.repository(pages | {"static/photo.jpg": random.Random(2).randbytes(2_000_000)})
    monkeypatch.setattr(objects, "MOST_BYTES", 1_000_000)
    snapshot = Remote(site.url, site.token).fetch("main")
    snapshot.prefetch(pages)
    with pytest.raises(GitError, match="too large"):
        snapshot["static/photo.jpg"]
    site.api("DELETE", "")
    assert {path: snapshot[path] for path in pages} == pages


def test_history_and_a_force_push_are_seen(site, remote):
    start = site.head()
    commits = [start] + [site.commit({"a.md": str(number)}) for number in range(3)]
    snapshot = remote.fetch("main", depth=2)
    assert [snapshot.has_ancestor(commit) for commit in commits] == [False, True, True, True]
    site.force_push(start)
    assert remote.head("main") == start


def test_a_developer_who_pushes_at_the_last_moment_is_not_overwritten(site, remote, monkeypatch):
    base = remote.fetch("main")
    move = SmartHttp.move

    def move_second(*arguments):
        site.commit({"b.md": "Theirs"}, "Theirs")
        return move(*arguments)

    monkeypatch.setattr(SmartHttp, "move", move_second)
    with pytest.raises(BranchMoved):
        remote.push(base.committed({"a.md": b"Ours"}, message()), "main", expected=base.commit)
    assert site.titles() == ["Theirs", "Start the site"]


def test_an_empty_repository_takes_a_first_commit(gitea):
    site = gitea.repository()
    remote = Remote(site.url.removesuffix(".git") + "/", site.token)
    remote.check_push("main")
    remote.push(remote.fetch("main").committed(SITE, message()), "main", expected=None)
    assert site.files() == SITE
    with pytest.raises(GitError, match="no branch named master"):
        remote.fetch("master")


def test_a_renamed_repository_is_followed(site, remote):
    site.api("PATCH", "", {"name": f"{site.name}-renamed"})
    propose(remote, "copydesk/1")
    assert forge_for(site.url, "gitea", site.token).open("copydesk/1", "main", "Title", "").state == "open"


def test_checking_a_push_changes_nothing_and_finds_a_protected_branch(site, remote):
    for _ in range(2):
        before = site.git("ls-remote", "origin")
        remote.check_push("main")
        remote.check_push("copydesk/check")
        assert site.git("ls-remote", "origin") == before
        site.commit({"a.md": before})
    site.protect()
    remote.check_push("copydesk/check")
    with pytest.raises(GitError, match="protected branch main"):
        remote.check_push("main")
    base = remote.fetch("main")
    with pytest.raises(GitError, match=r"protected branch main.*pull requests"):
        remote.push(base.committed({"a.md": b"A"}, message()), "main", expected=base.commit)


def test_a_token_that_cannot_write_is_found_out(gitea, site):
    reader = gitea.add_user("reader")
    site.api("PUT", "/collaborators/reader", {"permission": "read"})
    for token in (reader, gitea.new_token(OWNER, "read:repository")):
        remote = Remote(site.url, token)
        assert remote.head("main") == site.head()
        for branch in ("main", "copydesk/check"):
            with pytest.raises(GitError, match="refused"):
                remote.check_push(branch)


def test_a_wrong_token_or_address_is_named(site):
    with pytest.raises(GitError, match="refused the token"):
        Remote(site.url, "0" * 40).head("main")
    with pytest.raises(GitError, match="asks for a token"):
        Remote(site.url).head("main")
    with pytest.raises(GitError, match="no such repository"):
        Remote(site.url.replace("site-", "other-"), site.token).head("main")


def test_a_pull_request_is_followed_to_its_end(site, remote):
    forge = forge_for(site.url, "gitea", site.token)
    propose(remote, "copydesk/1")
    assert forge.find("copydesk/1") is None
    first = forge.open("copydesk/1", "main", "Title", "Body")
    assert forge.open("copydesk/1", "main", "Title", "Body") == forge.find("copydesk/1") == first
    forge.close(first.number)
    assert forge.read(first.number).state == "closed"
    second = forge.open("copydesk/1", "main", "Title", "Body")
    site.merge(second.number)
    forge.close(second.number)
    found = forge.find("copydesk/1")
    assert (found.number, found.state, site.head("copydesk/1")) == (second.number, "merged", None)
    assert remote.fetch("main")["content/a.md"] == b"Proposed\n"


def test_a_users_text_closes_no_issue_and_holds_up_no_merge(site, remote):
    ours, control = (site.api("POST", "/issues", {"title": "An issue"})["number"] for _ in range(2))
    text = f"WIP: fixes #{ours}, closes {OWNER}/{site.name}#{ours}"
    propose(remote, "copydesk/1", title=text)
    body = f"{text}\nFix**es** #{ours}\nResolves\n#{ours} @{OWNER} &#64;{OWNER}"
    pull = forge_for(site.url, "gitea", site.token).open("copydesk/1", "main", text, body)
    shown = site.api("GET", f"/pulls/{pull.number}")
    assert not shown["draft"]
    for markdown, is_mention in ((shown["body"], False), (body, True)):
        page = site.server.http.post(
            "/markdown", json={"Text": markdown, "Mode": "comment"}
        ).raise_for_status()
        assert (f'href="/{OWNER}"' in page.text.replace(site.server.origin, "")) == is_mention
    site.merge(pull.number)
    site.commit({"b.md": "B"}, f"Fixes #{control}")
    wait_for(lambda: site.api("GET", f"/issues/{control}")["state"] == "closed", "the developer's keyword")
    assert site.api("GET", f"/issues/{ours}")["state"] == "open"


def test_a_real_webhook_is_signed(site):
    with LoopbackServer(lambda _: HttpAnswer(204)) as receiver:
        site.add_webhook(receiver.origin, "sécret")
        site.commit({"a.md": "A"})
        delivery = wait_for(lambda: receiver.requests, "the webhook")[0]
    assert is_signed(delivery.headers, delivery.body, "sécret")
    assert not is_signed(delivery.headers, delivery.body, "secret")

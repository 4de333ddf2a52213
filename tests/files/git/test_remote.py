import pytest

from copydesk.files.git.remote import BranchMoved, GitError, Remote
from tests.files.git.conftest import SITE, message
from tests.support.forges import MockGitHub
from tests.support.repositories import BareRepository


@pytest.fixture(params=["folder", "http"])
def served(request, tmp_path):
    """An empty repository, and a remote for it."""
    if request.param == "folder":
        repository = BareRepository(tmp_path / "site.git")
        yield repository, Remote(repository.url)
    else:
        with MockGitHub(tmp_path / "site.git") as forge:
            yield forge.repository, Remote(forge.url, forge.token)


@pytest.fixture
def repository(served):
    served[0].commit(SITE)
    return served[0]


@pytest.fixture
def remote(served, repository):
    return served[1]


def test_a_fetch_gives_the_files_of_the_branch(repository, remote):
    repository.commit({"content/a.md": "Other\n"}, branch="main-2")
    snapshot = remote.fetch("main")
    assert dict(snapshot) == SITE
    assert snapshot.commit == remote.head("main") == repository.head()
    assert remote.head("mai") is None


def test_a_developers_work_arrives(repository, remote):
    edit = repository.edit("content/a.md", "A", "Edited")
    assert remote.fetch("main")["content/a.md"] == b"Edited\n"
    repository.revert(edit)
    repository.rename("content/docs/b.md", "content/c.md")
    repository.remove("hugo.toml")
    assert dict(remote.fetch("main")) == {"content/a.md": b"A\n", "content/c.md": b"B\n"}


def test_a_missing_branch_is_named_with_those_that_exist(remote):
    with pytest.raises(GitError, match=r"no branch named master.*main"):
        remote.fetch("master")


def test_several_commits_are_pushed_at_once(repository, remote):
    base = remote.fetch("main")
    first = base.committed({"content/a.md": b"One\n", "content/new/c.md": b"C\n"}, message("First"))
    second = first.committed({"content/docs/b.md": None}, message("Second"))
    remote.push(second, "main", expected=base.commit)
    assert repository.files() == dict(second)
    assert [(commit.title, commit.paths) for commit in repository.log()[:2]] == [
        ("Second", ["content/docs/b.md"]),
        ("First", ["content/a.md", "content/new/c.md"]),
    ]
    assert dict(base) == SITE


def test_a_push_never_overwrites_someone_who_was_quicker(repository, remote):
    base = remote.fetch("main")
    ours = base.committed({"content/a.md": b"Ours\n"}, message())
    theirs = repository.commit({"content/a.md": "Theirs\n"})
    for expected in (base.commit, theirs, None):
        with pytest.raises(BranchMoved):
            remote.push(ours, "main", expected=expected)
    assert repository.head() == theirs


def test_a_push_does_not_bring_back_what_a_force_push_dropped(repository, remote):
    start = repository.head()
    repository.commit({"secret.md": "Oops"})
    base = remote.fetch("main")
    repository.force_push(start)
    with pytest.raises(BranchMoved):
        remote.push(base.committed({"a.md": b"A"}, message()), "main", expected=base.commit)
    assert repository.head() == start


def test_a_push_can_be_repeated(repository, remote):
    base = remote.fetch("main")
    for _ in range(2):
        remote.push(base.committed({"a.md": b"A"}, message()), "main", expected=base.commit)
    assert len(repository.log()) == 2


def test_a_new_branch_is_created_and_can_be_merged(repository, remote):
    remote.push(remote.fetch("main").committed({"a.md": b"A"}, message()), "copydesk/1", expected=None)
    repository.commit({"b.md": "B"})
    repository.merge("copydesk/1")
    assert dict(remote.fetch("main")) == SITE | {"a.md": b"A", "b.md": b"B"}


def test_history_is_known_as_far_as_it_was_fetched(repository, remote):
    commits = [repository.commit({"a.md": str(number)}) for number in range(5)]
    snapshot = remote.fetch("main", depth=2)
    assert [snapshot.has_ancestor(commit) for commit in commits] == [False, False, True, True, True]
    repository.force_push()
    assert not remote.fetch("main", depth=50).has_ancestor(commits[-1])


def test_checking_a_push_changes_nothing(repository, remote):
    for _ in range(2):
        before = repository.branches()
        remote.check_push("main")
        remote.check_push("copydesk/new")
        assert repository.branches() == before
        repository.commit({"a.md": "A"})


def test_an_empty_repository_takes_a_first_commit(served):
    repository, remote = served
    empty = remote.fetch("main")
    assert (empty.commit, dict(empty)) == (None, {})
    remote.push(empty.committed({"a/b.md": b"B"}, message()), "main", expected=None)
    assert repository.files() == {"a/b.md": b"B"}

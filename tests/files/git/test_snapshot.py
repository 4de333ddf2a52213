import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from copydesk.errors import Invalid
from copydesk.files.git.remote import Remote
from tests.files.git.conftest import SITE, message
from tests.support.repositories import EXECUTABLE, SUBMODULE, SYMLINK, BareRepository

UNSAFE = [
    *("", "/a.md", "a//b.md", "a/", "./a.md", "../a.md", "content/../../a.md", "content/.. /a.md"),
    *(".git", ".git/config", "content/.GIT/config", ".git. /config", "GIT~1/config", ".g\u200cit/config"),
    *(".git::$INDEX_ALLOCATION/config", "a\\b.md", "a\nb.md", "a\0.md", "a\x7f.md", "a\udcff.md"),
    *("é" * 128, "a/" * 600 + "b"),
]
IN_THE_WAY = ["link", "link/a.md", "theme", "theme/a.md", "content", "content/docs", "content/a.md/b.md"]


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    files = {
        "link": (SYMLINK, "content"),
        "theme": (SUBMODULE, "anything"),
        "build.sh": (EXECUTABLE, "true"),
        b"content/caf\xe9.md": "Latin-1",
        "content/.Git/config": "Hidden",
        "content/a\\b.md": "Backslash",
    }
    return BareRepository(tmp_path_factory.mktemp("odd"), SITE | files)


def test_only_regular_files_with_safe_names_are_listed(odd):
    snapshot = Remote(odd.url).fetch("main")
    assert set(snapshot) == set(snapshot.blob_ids) == {*SITE, "build.sh"}
    assert snapshot.get("link") is None


@pytest.mark.parametrize("path", UNSAFE + IN_THE_WAY, ids=lambda path: ascii(path[:30]))
def test_an_unsafe_or_taken_path_is_not_written(odd, path):
    snapshot = Remote(odd.url).fetch("main")
    assert not snapshot.can_write(path)
    for content in (b"Text", None):
        with pytest.raises(Invalid, match="cannot be written"):
            snapshot.committed({path: content}, message())


@pytest.mark.parametrize("path", ["content/a.md", "new/deep/é 新.md", ".gitignore", "a..b/git", "a: b.md"])
def test_an_ordinary_path_can_be_written(odd, path):
    assert Remote(odd.url).fetch("main").can_write(path)


def test_a_commit_keeps_modes_and_whatever_is_not_listed(odd):
    remote = Remote(odd.url)
    writes = {"build.sh": b"false", "content/a.md": None, "content/docs/b.md": None}
    remote.push(remote.fetch("main").committed(writes, message()), "other", expected=None)
    assert odd.log("other")[0].paths == sorted(writes)
    assert odd.mode("build.sh", "other") == EXECUTABLE


def test_one_commit_cannot_make_a_path_both_a_file_and_a_folder(repository):
    with pytest.raises(Invalid):
        Remote(repository.url).fetch("main").committed({"new": b"", "new/a.md": b""}, message())


def test_writes_that_change_nothing_make_no_commit(repository):
    snapshot = Remote(repository.url).fetch("main")
    assert snapshot.committed({"content/a.md": b"A\n", "gone/b.md": None}, message()) is snapshot


PATHS = st.lists(st.sampled_from(["a", "b", "a.md"]), min_size=1, max_size=3).map("/".join)


@settings(max_examples=25)
@given(st.lists(st.tuples(PATHS, st.sampled_from([None, b"", b"Text"])), max_size=12))
def test_a_chain_of_commits_arrives_as_it_reads(tmp_path_factory, steps):
    repository = BareRepository(tmp_path_factory.mktemp("chain"), {"a/b": "Start"})
    remote = Remote(repository.url)
    snapshot = remote.fetch("main")
    files = repository.files()
    for path, content in steps:
        is_free = not any(path.startswith(f"{other}/") or other.startswith(f"{path}/") for other in files)
        assert snapshot.can_write(path) == is_free
        if is_free:
            snapshot = snapshot.committed({path: content}, message())
            files = {name: data for name, data in (files | {path: content}).items() if data is not None}
    remote.push(snapshot, "main", expected=repository.head())
    assert repository.files() == dict(snapshot) == files


def logged(repository, commit_message):
    remote = Remote(repository.url)
    base = remote.fetch("main")
    remote.push(base.committed({"a.md": b"A"}, commit_message), "main", expected=base.commit)
    return repository.log()[0]


def test_ordinary_words_reach_the_commit_unchanged(repository):
    trailers = [("Approved-by", "ana+web@example.com"), ("Copydesk-Change", "01J-fix-12")]
    commit = logged(repository, message("Pricing: fix the café’s 2-for-1 offer", "ed@example.com", trailers))
    assert (commit.title, commit.trailers) == ("Pricing: fix the café’s 2-for-1 offer", trailers)
    assert commit.author == "ed <ed@example.com>"
    assert commit.committer.startswith("Copydesk <")


@pytest.mark.parametrize(
    "text",
    [
        "a\n\nSigned-off-by: b",
        "a\rb\u2028c\x85d\0e\ud800",
        "a> 1 +0000\nparent 0\ncommitter b <b",
        "Co-authored-by: b <b@example.com>",
        "[skip ci] [CI SKIP] ***NO_CI*** skip-checks: true",
        "fixup! Fixes #12, closes: acme/site#3 and resolves https://example.com/a/b/issues/4 @all",
        "",
        "long " * 10_000,
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_no_text_forges_a_header_a_trailer_or_a_directive(repository, text):
    commit = logged(repository, message(text, text, [("Approved-by", text)]))
    title, blank, trailer = commit.message.splitlines()
    assert 0 < len(title) <= 200
    assert (blank, trailer[:13], len(commit.parents)) == ("", "Approved-by: ", 1)
    assert re.fullmatch(r"[^<>\s]+ <[^<>\s]*>", commit.author)
    acts = r"\[|\*\*\*NO_CI|skip-checks:|^fixup!|^Co-authored-by|(fixes|closes|resolves):? |\s@all"
    assert not re.search(acts, commit.message, re.IGNORECASE | re.MULTILINE)


def test_a_trailers_name_is_checked(repository):
    with pytest.raises(Invalid, match="cannot name a trailer"):
        logged(repository, message(trailers=[("A: b\nC", "d")]))

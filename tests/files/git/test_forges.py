import re

import httpx
import pyromark
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from copydesk.files.git.errors import GitError
from copydesk.files.git.forges import FORGES, forge_for, github_app_token
from copydesk.files.git.forges.github import api_root
from copydesk.files.git.remote import Remote
from tests.files.git.conftest import SITE
from tests.support.forges import LoopbackServer, MockGitHub, MockGitLab, json_answer

BRANCH = "copydesk/a+b&c"


@pytest.fixture(params=[MockGitHub, MockGitLab])
def server(request, tmp_path):
    with request.param(tmp_path / "site.git", SITE) as server:
        server.repository.commit({"content/a.md": "Proposed\n"}, branch=BRANCH)
        yield server


@pytest.fixture
def forge(server):
    return forge_for(server.url, server.kind, server.token)


def test_a_pull_request_is_followed_to_its_end(server, forge):
    assert forge.find(BRANCH) is None
    first = forge.open(BRANCH, "main", "New prices", "By ed@example.com")
    assert (first.number, first.state) == (1, "open")
    assert first.url.startswith(f"{server.origin}/{server.project}/")
    assert (server.pulls[0].title, server.pulls[0].body) == ("New prices", "By ed@example.com")
    assert forge.open(BRANCH, "main", "New prices", "") == forge.find(BRANCH) == first
    forge.close(1)
    assert forge.read(1).state == "closed"
    second = forge.open(BRANCH, "main", "New prices", "")
    server.merge(second.number)
    forge.close(second.number)
    assert (forge.find(BRANCH).number, forge.find(BRANCH).state) == (2, "merged")


def test_a_forks_branch_of_the_same_name_is_not_ours(server, forge):
    server.add_pull(BRANCH, is_from_fork=True)
    assert forge.find(BRANCH) is None


@pytest.mark.parametrize("title", ["Draft: a", " WIP: a", "[Draft] a", "(draft) a", "[WIP] a", "/close"])
def test_a_title_does_not_make_a_draft(server, forge, title):
    forge.open(BRANCH, "main", title + " fixes #1 @all" * 100, "")
    assert not re.search(r"^\s*[\[(]?(draft|wip|/)|fixes #|@all", server.pulls[0].title, re.IGNORECASE)


def test_a_body_shows_as_its_text_and_does_nothing(server, forge):
    link = "https://studio.example/#/reviews/a_b?c=1&d=2"
    lines = ["/merge", " /approve", "@all &#64;all", "Closes", "#1 Fix**es** #2", "<img src=x> `a` \\", link]
    forge.open(BRANCH, "main", "Title", "\r\n".join([*lines, "![a](b)"]))
    body = server.pulls[0].body
    assert not re.search(r"^\s*/|@all|closes\s", body, re.IGNORECASE | re.MULTILINE)
    assert link in body
    shown = pyromark.html(body).replace("\u2060", "")
    assert set(re.findall(r"<(\w+)", shown)) == {"p", "br"}
    assert "&amp;#64;all" in shown
    assert "#1 Fix**es** #2" in shown


def test_a_long_body_is_cut_to_fit(server, forge):
    assert forge.open(BRANCH, "main", "Title", "*\n" * 100_000).state == "open"
    assert server.pulls[0].body.endswith("…")


def test_failures_name_their_cause(server, forge):
    with pytest.raises(GitError, match=r"head code invalid|source_branch does not exist"):
        forge.open("missing", "main", "Title", "")
    with pytest.raises(GitError, match="refused the token"):
        forge_for(server.url, server.kind, server.read_only_token).open(BRANCH, "main", "Title", "")
    with pytest.raises(GitError, match="no such repository"):
        forge_for(server.url.replace("site", "other"), server.kind, server.token).find(BRANCH)
    server.is_down = True
    with pytest.raises(GitError, match="down or busy"):
        forge.find(BRANCH)


@pytest.mark.parametrize("kind", FORGES)
def test_an_answer_of_another_shape_is_an_error(kind):
    with (
        LoopbackServer(lambda _: json_answer(200, {"echo": "a-secret"})) as server,
        pytest.raises(GitError) as caught,
    ):
        forge_for(f"{server.origin}/a/b", kind, "a-secret").read(1)
    assert (caught.value.code, caught.value.__context__) == ("git_bad_answer", None)


def test_gitea_is_searched_page_by_page_under_its_path():
    def answer(request):
        assert request.path == "/git/api/v1/repos/a/b/pulls"
        number = 4 - int(request.query["page"])
        pull = {"number": number, "html_url": "https://git.example/1", "state": "open", "merged": False}
        pull |= {"head": {"label": f"b{number}", "repo_id": 1}, "base": {"label": "main", "repo_id": 1}}
        return json_answer(200, [pull] if number else [])

    with LoopbackServer(answer) as server:
        forge = forge_for(f"{server.origin}/git/a/b.git", "gitea", "token")
        assert (forge.find("b1").number, forge.find("other")) == (1, None)


def test_a_well_known_host_needs_no_kind():
    for host, kind in {"github.com": "github", "gitlab.com": "gitlab", "codeberg.org": "gitea"}.items():
        assert isinstance(forge_for(f"https://{host}/a/b.git", None, "token"), FORGES[kind])
    with pytest.raises(GitError, match="github, gitlab, gitea"):
        forge_for("https://git.example/a/b.git", None, "token")


def test_each_kind_of_github_has_its_api():
    hosts = ["github.com", "acme.ghe.com", "git.example:8443"]
    assert [api_root(httpx.URL(f"https://{host}/a/b")) for host in hosts] == [
        "https://api.github.com",
        "https://api.acme.ghe.com",
        "https://git.example:8443/api/v3",
    ]


@pytest.fixture(scope="module")
def key():
    return rsa.generate_private_key(65537, 2048)


@pytest.fixture
def pem(key):
    form = serialization.PrivateFormat.TraditionalOpenSSL
    return key.private_bytes(serialization.Encoding.PEM, form, serialization.NoEncryption()).decode()


@pytest.fixture
def github(tmp_path, key):
    with MockGitHub(tmp_path / "site.git", SITE) as server:
        server.install_app(12, key.public_key())
        yield server


def test_an_apps_token_is_kept_until_near_its_expiry(github, pem, clock):
    token = github_app_token(github.url, 12, pem)
    assert dict(Remote(github.url, token).fetch("main")) == SITE
    clock.advance(30 * 60)
    assert github_app_token(github.url, "12", pem) == token
    clock.advance(20 * 60)
    assert github_app_token(github.url, 12, pem) == github.token != token


@pytest.mark.parametrize("line_break", ["\r\n", "\\n"])
def test_a_key_is_read_as_it_was_pasted(github, pem, line_break):
    assert github_app_token(github.url, 12, pem.replace("\n", line_break)) == github.token


def test_an_apps_failures_name_their_cause(github, key, pem):
    with pytest.raises(GitError, match="private key cannot be read") as caught:
        github_app_token(github.url, 12, pem[:200])
    assert caught.value.__context__ is None
    with pytest.raises(GitError, match="Check the App's id"):
        github_app_token(github.url, 13, pem)
    github.install_app(12, key.public_key(), is_installed=False)
    with pytest.raises(GitError, match="not installed on acme/site"):
        github_app_token(github.url, 12, pem)

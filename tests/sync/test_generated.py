"""llms.txt and the JSON-LD data file, on their way into the repository."""

import json

import pytest

from copydesk.errors import BadSettings
from copydesk.files.git.errors import GitError
from copydesk.files.git.remote import Remote
from copydesk.testing import call
from tests.support.desk import settings_for
from tests.support.forges import HttpAnswer, MockGitHub
from tests.support.repositories import SYMLINK
from tests.sync.sites import FILES, A, B, Connected

LLMS = "static/llms.txt"
JSON_LD = "data/jsonld.json"
NAMED = {"GIT_LLMS_TXT_FILE": LLMS, "GIT_JSON_LD_FILE": JSON_LD}
ROUTE = "/api/settings/git/files"


@pytest.fixture
def site(connect):
    site = connect(**NAMED)
    site.sync()
    return site


@pytest.fixture
def github(tmp_path):
    with MockGitHub(tmp_path / "github.git", FILES) as forge:
        yield forge


@pytest.fixture
def reviewed_site(open_desk, github):
    """In pull-request mode, before its first sync."""
    forge = {"GIT_URL": github.url, "GIT_TOKEN": github.token, "GIT_FORGE": "github"}
    desk = open_desk(embedded=True, GIT_FOLDER="content", GIT_MODE="pull-request", **forge | NAMED)
    return Connected(desk, github.repository)


def publish(site, name, **parts):
    document = site.desk.read(name)
    content = {"fields": document["fields"], "body": document["body"]} | parts
    site.desk.save(name, version=document["version"], live=True, **content)


def test_nothing_is_written_unless_it_is_named(connect, repository):
    connect().sync()
    assert repository.files().keys() == FILES.keys()


def test_the_first_sync_adds_both_in_one_commit(site, repository):
    assert [commit.paths for commit in repository.log()[:-1]] == [[JSON_LD, LLMS]]
    assert "[Bikes]" in repository.read(LLMS)
    site.assert_at_rest()


def test_a_publish_is_followed_by_a_commit_of_its_own_only_if_the_text_differs(site, repository):
    site.edit("docs/a", "Write to", "Call", live=True)
    site.sync()
    assert repository.log()[0].paths == [A]

    publish(site, "docs/b", fields={"title": "Chimes"})
    site.sync()
    assert [commit.paths for commit in repository.log()[:2]] == [[LLMS], [B]]
    assert "[Chimes]" in repository.read(LLMS)
    site.assert_at_rest()


def test_a_developers_edit_reaches_it(site, repository):
    repository.remove(B)
    site.sync()
    assert "Bells" not in repository.read(LLMS)
    site.assert_at_rest()


def test_structured_data_reaches_the_data_file_although_no_page_file_changes(site, repository):
    publish(site, "docs/b", seo={"type": "Product", "properties": {"sku": "B7"}})
    site.sync()
    assert repository.log()[0].paths == [JSON_LD]
    assert json.loads(json.loads(repository.read(JSON_LD))["/docs/b/"])["sku"] == "B7"

    publish(site, "docs/b", seo={"type": "Product", "properties": {"sku": "B8"}})
    site.sync()
    assert "B8" in repository.read(JSON_LD)


def test_new_wording_and_new_settings_are_written(site, connect, repository):
    answer = site.desk.chat(call("regenerate_llms_txt", summary="A bicycle workshop."))
    site.desk.confirmed(answer.last)
    site.sync()
    assert "A bicycle workshop." in repository.read(LLMS)

    connect(SITE_NAME="Acme", **NAMED).sync()
    assert repository.read(LLMS).startswith("# Acme")


def test_an_admin_names_them_unless_the_operator_has(connect, repository):
    site = connect(GIT_JSON_LD_FILE=JSON_LD)
    site.sync()
    assert site.desk.send("PATCH", ROUTE, {"jsonLdFile": "data/other.json"}).status_code == 403
    shown = site.desk.ok("PATCH", ROUTE, {"llmsTxtFile": f" /{LLMS} "})
    assert shown["llmsTxtFile"] == {"path": LLMS}
    site.sync()
    assert repository.log()[0].paths == [LLMS]

    site.desk.ok("PATCH", ROUTE, {"llmsTxtFile": ""})
    repository.remove(B)
    site.sync()
    assert "Bells" in repository.read(LLMS)


@pytest.mark.parametrize("theirs", ["Reformatted by a robot.\n", None])
def test_a_developers_change_to_it_stands_until_its_text_changes(site, repository, theirs):
    head = repository.commit({LLMS: theirs})
    site.sync()
    assert repository.head() == head
    repository.edit(B, '"Bells"', '"Chimes"')
    site.sync()
    assert "[Chimes]" in repository.read(LLMS)


def test_an_idle_sync_fetches_nothing(site, monkeypatch):
    monkeypatch.setattr(Remote, "fetch", lambda *_, **__: pytest.fail("It fetched."))
    site.assert_at_rest()


def test_they_stay_due_when_a_developer_pushes_first(connect, repository, monkeypatch):
    push = Remote.push

    def push_second(*arguments, **options):
        monkeypatch.setattr(Remote, "push", push)
        repository.edit(B, '"Bells"', '"Chimes"')
        push(*arguments, **options)

    monkeypatch.setattr(Remote, "push", push_second)
    site = connect(**NAMED)
    site.sync()
    assert LLMS not in repository.files()
    site.sync()
    assert "[Chimes]" in repository.read(LLMS)
    site.assert_at_rest()


@pytest.mark.parametrize(
    ("files", "problem"),
    [
        ({JSON_LD: '{"bell": "12 euros"}'}, "It holds other data"),
        ({JSON_LD: b"\xff not JSON"}, "It holds other data"),
        ({"data": (SYMLINK, "layouts")}, "is in the way"),
    ],
)
def test_someone_elses_file_is_not_replaced(connect, repository, files, problem):
    repository.commit(files)
    site = connect()
    site.desk.ok("PATCH", ROUTE, {"llmsTxtFile": LLMS, "jsonLdFile": JSON_LD})
    site.sync()
    assert repository.log()[0].paths == [LLMS]
    [shown] = site.status()["problems"]
    assert (shown["file"], problem in shown["message"]) == (JSON_LD, True)
    site.assert_at_rest()

    site.desk.ok("PATCH", ROUTE, {"jsonLdFile": ""})
    site.sync()
    assert site.status()["problems"] == []


def test_a_name_that_could_be_another_files_is_refused(connect):
    desk = connect().desk
    refused = {
        "llmsTxtFile": [
            "README.md",
            "content/docs/a.md",
            "hugo.toml",
            "../llms.txt",
            ".git/llms.txt",
            ".github/workflows/llms.txt",
            "layouts/llms.txt",
            "site/_Layouts/llms.txt",
            "static\\llms.txt",
            "static/llms.txt\nX",
        ],
        "jsonLdFile": [
            "package.json",
            "vercel.json",
            "data.json",
            "data/seo.yaml",
            "data/package.json",
            "data/tsconfig.json",
            "data/../hugo.json",
            "config/data/params.json",
            ".github/data/seo.json",
            "themes/acme/data/seo.json",
        ],
    }
    for name, paths in refused.items():
        for path in paths:
            assert desk.send("PATCH", ROUTE, {name: path}).status_code == 400, path
    with pytest.raises(BadSettings, match="COPYDESK_GIT_LLMS_TXT_FILE"):
        settings_for(GIT_LLMS_TXT_FILE=".gitlab-ci.yml")
    desk.ok("PATCH", ROUTE, {"llmsTxtFile": "docs/public/llms.txt", "jsonLdFile": "src/_data/seo/pages.json"})


def test_one_pull_request_is_open_at_a_time(reviewed_site, github):
    reviewed_site.sync()
    assert (len(github.pulls), LLMS in github.repository.files()) == (1, False)
    github.repository.edit(B, '"Bells"', '"Chimes"')
    reviewed_site.sync()
    assert len(github.pulls) == 1

    github.merge(1)
    reviewed_site.sync()
    github.merge(2)
    reviewed_site.sync()
    assert "[Chimes]" in github.repository.read(LLMS)
    reviewed_site.assert_at_rest()
    assert len(github.pulls) == 2


def test_a_closed_pull_request_is_not_opened_again_for_the_same_text(reviewed_site, github):
    reviewed_site.sync()
    github.close(1)
    github.repository.edit(A, "Write to", "Call")
    reviewed_site.sync()
    reviewed_site.assert_at_rest()
    assert len(github.pulls) == 1


def test_a_branch_whose_push_lost_its_answer_gets_its_pull_request(reviewed_site, github):
    github.after_push = lambda: HttpAnswer(502, b"", {})
    with pytest.raises(GitError):
        reviewed_site.sync()
    reviewed_site.sync()
    reviewed_site.assert_at_rest()
    assert (len(github.pulls), len(github.repository.branches())) == (1, 2)

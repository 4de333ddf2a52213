"""A team and its developers work on the Let's Encrypt site, through a real Gitea and a real Hugo."""

import pytest

from tests.support.desk import SECRET
from tests.support.hugo import build, letsencrypt_project
from tests.support.processes import Shell
from tests.support.team import Team

ABOUT = "content/en/about.md"
MOVED = ("content/en/docs/ipv6.md", "content/en/docs/internet-protocol-6.md")
REMOVED = "content/en/docs/glossary.md"


@pytest.mark.long
@pytest.mark.parametrize("mode", ["commit", "pull-request"])
def test_both_sides_edits_reach_the_built_site_and_a_developers_work_holds(
    shared, gitea, open_desk, tmp_path, mode
):
    project = letsencrypt_project(shared, tmp_path / "project")
    files = {
        str(path.relative_to(project)): path.read_bytes() for path in project.rglob("*") if path.is_file()
    }
    repository = gitea.repository(files)
    git = {"GIT_URL": repository.url, "GIT_TOKEN": repository.token, "GIT_FORGE": "gitea"}
    git |= {"GIT_FOLDER": "content", "GIT_MODE": mode}
    team = Team(open_desk(embedded=True, **git))
    variables = git | {"DATA_DIR": str(tmp_path / "data"), "JWT_SECRET": SECRET}
    shell = Shell(tmp_path, **{f"COPYDESK_{name}": value for name, value in variables.items()})
    assert "Pulled 1,276 files" in shell.run("sync")

    asked = {
        "find": "free, automated, and open",
        "replace": "free and open",
        "collection": "pages",
        "locale": "en",
    }
    review = team.keep(
        team.desk.ok("POST", "/api/proposals/replace", asked, role="editor", email="author@example.com")
    )
    assert "about" in team.documents(review)
    repository.edit(ABOUT, "The key principles behind", "The six principles behind")
    shell.run("sync")
    team.publish(review)
    shell.run("sync")
    if mode == "pull-request":
        assert "free and open" not in team.texts("pages/about")[1]
        repository.merge(team.again(review)["pullRequest"]["number"], squash=True)
        shell.run("sync")
    published = repository.head()
    page = (build(repository.checkout()) / "about/index.html").read_text()
    repository.git("clean", "--force", "-d")
    for text in (page, team.texts("pages/about")[1]):
        assert ("free and open" in text, "The six principles behind" in text) == (True, True)

    versions = team.desk.ok("GET", "/api/versions/docs/ipv6-support")["items"]
    repository.revert(published)
    repository.rename(*MOVED)
    head = repository.remove(REMOVED)
    for _ in range(3):
        shell.run("sync")
    assert (repository.head(), team.desk.ok("GET", "/api/sync")["commit"]) == (head, head)
    about = team.texts("pages/about")[1]
    assert ("free, automated, and open" in about, "The six principles behind" in about) == (True, True)
    assert team.desk.ok("GET", "/api/versions/docs/ipv6-support")["items"][1:] == versions
    assert team.texts("docs/glossary") == (None, None)

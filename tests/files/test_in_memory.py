"""The two operations on a plain mapping, as a git sync would call them."""

import subprocess
import sys

import pytest

from copydesk.access import Actor, User
from copydesk.errors import Forbidden, Invalid
from copydesk.operations.export_site import export_site
from copydesk.operations.import_site import import_site
from copydesk.writes.edit import Delete
from tests.files.folders import page
from tests.files.test_addresses import address

OWNER = Actor(User("owner", "owner@example.com", "admin"), "import")
REPOSITORY = {
    "README.md": b"About the repository",
    "site/hugo.toml": b"permalinks.posts = '/read/:filename'",
    "site/content/posts/a.md": page().encode(),
    "site/content/posts/b.md": page().encode(),
    "site/content/posts/photo.jpg": b"\xff\xd8",
    "site/content/.cache/c.md": page().encode(),
    "site/content-old/d.md": page().encode(),
}


def test_a_repository_goes_in_and_an_export_answers_what_to_write_and_remove(repo):
    report = import_site(repo.site, OWNER, REPOSITORY, "site/content")
    assert (report.created, [file for file, _ in report.skipped]) == (
        ["posts/a.md", "posts/b.md"],
        [".cache"],
    )
    assert address(repo.site, repo.get("posts/a")) == "posts/a en /read/a/"
    assert repo.get("posts/a").revision.changed_by == "admin:owner@example.com via import"
    assert repo.site.store.live.generator().name == "hugo"

    repo.edit("posts/a", title="B")
    repo.do("posts/b", Delete())
    files = dict(REPOSITORY)
    plan = export_site(repo.site, OWNER, files, "site/content")
    assert plan.writes == {"site/content/posts/a.md": page("title: B").encode()}
    assert (plan.removals, files) == (["site/content/posts/b.md"], REPOSITORY)


def test_only_markdown_and_configuration_are_read(repo):
    asked = set()

    class Lazy(dict):
        def get(self, key):
            asked.add(key)
            return super().get(key)

    import_site(repo.site, OWNER, Lazy(REPOSITORY), "site/content")
    export_site(repo.site, OWNER, Lazy(REPOSITORY), "site/content")
    assert asked == {"site/hugo.toml", "site/content/posts/a.md", "site/content/posts/b.md"}


def test_a_path_that_leaves_the_folder_is_skipped(repo):
    files = dict.fromkeys(["a.md", "../b.md", "/c.md", "x//d.md", "x/../../e.md"], b"Text")
    assert import_site(repo.site, OWNER, files).created == ["a.md"]
    assert export_site(repo.site, OWNER, {}).writes == {"a.md": b"Text"}


def test_an_import_needs_an_admin_and_some_markdown(repo):
    with pytest.raises(Forbidden):
        import_site(repo.site, Actor(User("e", "e@example.com", "editor"), "import"), REPOSITORY)
    with pytest.raises(Invalid, match=r"docs holds no \.md"):
        import_site(repo.site, OWNER, REPOSITORY, "docs")
    assert repo.site.store.schemas.all() == {}


def test_a_broken_data_file_is_named(repo):
    files = {"docusaurus.config.js": b"", "versions.json": b"[", "docs/a.md": b"Text"}
    assert "versions.json: Its JSON is broken" in import_site(repo.site, OWNER, files).preface[1]


def test_reading_live_pages_loads_no_front_matter_library():
    check = (
        "import sys, copydesk.operations.read_live; sys.exit(bool({'yaml', 'tomlkit'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0

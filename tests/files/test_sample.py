"""Importing into the store that `copydesk dev` filled with the sample site."""

import pytest

from copydesk.demo.sample import add_sample, is_sample
from copydesk.errors import Invalid
from tests.files.folders import page
from tests.files.test_addresses import address

FILES = {"about.md": page(), "untitled.md": "Text\n", "posts/a.md": page("tags: [{a: 1}]")}


def test_a_first_import_takes_the_place_of_the_sample(repo):
    add_sample(repo.site)
    report = repo.bring_in(FILES)
    assert (report.ok, report.preface[0][:23]) == (True, "Removed the sample site")
    assert sorted(repo.site.store.schemas.all()) == ["pages", "posts"]
    assert repo.exported(current=True) == FILES


def test_what_a_person_wrote_stays_and_is_named(repo):
    add_sample(repo.site)
    repo.edit("posts/chain-wear", "Mine")
    repo.edit("pages/mine", title="Mine")
    report = repo.bring_in({"untitled.md": "Text\n", "posts/a.md": page()})
    assert "pages/mine (en), posts/chain-wear (en)" in report.preface[1]
    assert sorted(repo.exported()) == ["mine.md", "posts/a.md", "posts/chain-wear.md", "untitled.md"]
    assert address(repo.site, repo.get("posts/a")) == "posts/a en /posts/a/"


def test_an_import_that_brings_nothing_leaves_the_sample(repo):
    add_sample(repo.site)
    with pytest.raises(Invalid):
        repo.bring_in({"a.txt": ""})
    assert not repo.bring_in({"a.md": page("a: b: c")}).ok
    assert is_sample(repo.site)
    assert repo.get("pages/about").status == "published"


def test_a_collection_that_an_admin_changed_stays(repo):
    add_sample(repo.site)
    schemas = repo.site.store.schemas
    repo.define(changed := schemas.get("faq").model_copy(update={"label": "Ours"}))
    repo.bring_in(FILES)
    assert schemas.get("faq") == changed

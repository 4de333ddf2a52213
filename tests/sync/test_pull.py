"""Developers' work comes in, and no draft or review is dropped on the way."""

import pytest

from copydesk.cli.exporting import export_folder
from copydesk.cli.importing import import_folder
from copydesk.errors import Invalid
from tests.support.team import AUTHOR, COLLEAGUE, PAGE, RENAMED, TODO
from tests.sync.sites import FILES, OTHER, A, B, Connected


def listed(site):
    return [each["slug"] for each in site.desk.ok("GET", "/api/content/docs")["items"]]


def test_the_first_sync_is_the_import(site):
    assert site.desk.live("docs/a")["fields"] == {"title": "Bikes", "date": "2026-03-16"}
    assert (site.texts("docs/a"), site.texts("docs/b")) == ((PAGE, PAGE), (OTHER, OTHER))
    assert len(site.repository.log()) == 1
    site.assert_at_rest()


def test_an_edit_is_merged_into_the_draft_and_into_an_open_review(site):
    review = site.keep(site.rename())
    site.edit("docs/a", None, TODO)
    site.repository.edit(A, "10", "12")
    site.sync()
    assert site.texts("docs/a") == (PAGE.replace("10", "12") + TODO, PAGE.replace("10", "12"))
    site.publish(review)
    site.sync()
    assert site.repository.read(A) == FILES[A].replace(PAGE, RENAMED.replace("10", "12"))
    site.assert_at_rest()


def test_a_revert_holds(site):
    site.edit("docs/a", "10", "99", live=True)
    site.sync()
    site.repository.revert(site.repository.head())
    site.sync()
    assert (site.texts("docs/a"), site.repository.read(A)) == ((PAGE, PAGE), FILES[A])
    site.assert_at_rest()


def test_a_new_file_brings_its_fields_and_its_locale(site):
    site.repository.commit({"content/docs/a.fr.md": "---\ntitle: Vélos\nweight: 3\n---\nBonjour.\n"})
    site.sync()
    assert site.desk.live("docs/a", locale="fr")["fields"] == {"title": "Vélos", "weight": 3}


@pytest.mark.parametrize("price", ["10", "12"])
def test_a_renamed_file_keeps_its_page_and_its_history(site, price):
    site.edit("docs/a", None, TODO)
    site.repository.commit({A: None, "content/docs/bikes.md": FILES[A].replace("10", price)})
    site.sync()
    assert (listed(site), site.texts("docs/a")[0]) == (["a", "b"], PAGE.replace("10", price) + TODO)
    site.desk.publish("docs/a", site.desk.read("docs/a")["version"])
    site.sync()
    assert site.repository.log()[0].paths == ["content/docs/bikes.md"]
    site.assert_at_rest()


def test_a_removed_file_stays_gone_and_only_a_draft_with_work_in_it_stays(site):
    site.edit("docs/b", None, TODO)
    site.repository.commit({A: None, B: None})
    site.sync()
    assert (site.texts("docs/a"), site.texts("docs/b")) == ((None, None), (OTHER + TODO, None))
    site.assert_at_rest()


def test_a_file_that_calls_itself_a_draft_is_not_live_until_it_stops(site):
    site.repository.edit(A, "date:", "draft: true\ndate:")
    site.sync()
    assert site.texts("docs/a") == (PAGE, None)
    site.desk.publish("docs/a", site.desk.read("docs/a")["version"])
    site.sync()
    assert ("draft: false" in site.repository.read(A), site.texts("docs/a")) == (True, (PAGE, PAGE))
    site.assert_at_rest()


def test_a_force_push_is_survived(site):
    start = site.repository.head()
    site.edit("docs/a", "10", "12", live=True)
    site.sync()
    site.repository.force_push(start, {B: FILES[B].replace("ring", "chime")})
    site.sync()
    assert (site.texts("docs/a")[1], site.texts("docs/b")[1]) == (PAGE, OTHER.replace("ring", "chime"))
    site.assert_at_rest()


def test_a_broken_file_fails_alone_and_says_why_until_it_is_mended(site):
    site.repository.commit({A: "---\ntitle: a: b\n---\nNew.\n", B: FILES[B].replace("ring", "chime")})
    site.sync()
    assert [each["file"] for each in site.status()["problems"]] == ["docs/a.md"]
    assert (site.texts("docs/a")[1], "chime" in site.texts("docs/b")[1]) == (PAGE, True)
    site.repository.commit({A: "---\ntitle: ab\n---\nNew.\n"})
    site.sync()
    assert (site.status()["problems"], site.texts("docs/a")[1]) == ([], "New.\n")


def test_a_page_that_someone_has_open_comes_in_when_they_have_finished(site):
    site.desk.ok("PUT", "/api/locks/docs/a", **COLLEAGUE)
    site.repository.edit(A, "10", "12")
    site.sync()
    assert site.texts("docs/a")[1] == PAGE
    site.desk.ok("DELETE", "/api/locks/docs/a", **COLLEAGUE)
    site.sync()
    assert (site.texts("docs/a")[1], site.status()["problems"]) == (PAGE.replace("10", "12"), [])


def test_a_folder_that_has_vanished_removes_no_page(site):
    site.repository.commit({path: None for path in FILES if path.startswith("content/")})
    with pytest.raises(Invalid):
        site.sync()
    assert ("No page was removed" in site.status()["error"], listed(site)) == (True, ["a", "b"])


def test_connecting_another_branch_pushes_nothing_of_the_first(site, connect):
    site.repository.set_branch("next", site.repository.head())
    site.repository.remove(A)
    site.repository.edit(B, "ring", "chime")
    site.sync()
    other = connect(GIT_BRANCH="next")
    other.sync()
    assert (len(site.repository.log("next")), other.texts("docs/a")[1], other.texts("docs/b")[1]) == (
        1,
        PAGE,
        OTHER,
    )


def test_a_sync_needs_no_approval(connect):
    site = connect(REVIEW_APPROVALS=1)
    site.sync()
    site.repository.edit(A, "10", "12")
    site.sync()
    assert site.texts("docs/a")[1] == PAGE.replace("10", "12")


def test_a_site_that_was_imported_is_paired_and_keeps_what_it_never_exported(
    open_desk, connect, repository, tmp_path
):
    for path, text in FILES.items():
        (tmp_path / "clone" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "clone" / path).write_bytes(text.encode())
    before = Connected(open_desk(embedded=True), repository)
    import_folder(before.desk.site, tmp_path / "clone/content")
    before.edit("docs/a", "10", "12", live=True)
    before.desk.save("docs/new", body="New.\n", live=True, **AUTHOR)
    repository.edit(A, "bikes", "tandems")

    site = connect()
    site.sync()
    assert (listed(site), site.status()["conflicts"]) == (["a", "b", "new"], [])
    assert site.texts("docs/a")[1] == PAGE.replace("10", "12").replace("bikes", "tandems")
    export_folder(site.desk.site, tmp_path / "out/content")
    exported = {
        str(path.relative_to(tmp_path / "out")): path.read_bytes() for path in tmp_path.glob("out/**/*.md")
    }
    assert exported == {
        path: data for path, data in repository.files().items() if path.startswith("content/")
    }
    site.assert_at_rest()


def test_a_page_whose_removal_is_reverted_has_its_properties_again(site):
    seo = {"properties": {"headline": "Bikes"}}
    site.desk.save("docs/a", version=1, seo=seo, live=True)
    site.sync()
    removal = site.repository.remove(A)
    site.sync()
    site.repository.revert(removal)
    site.sync()
    assert site.desk.live("docs/a")["seo"] == seo


def test_a_section_that_cascades_draft_takes_its_pages_down_until_it_stops(site):
    section = "content/docs/_index.md"
    site.repository.commit({section: "---\ntitle: Docs\ncascade:\n  draft: true\n---\n"})
    site.sync()
    assert site.texts("docs/a") == (PAGE, None)
    site.assert_at_rest()
    site.repository.edit(section, "true", "false")
    site.sync()
    assert site.texts("docs/a") == (PAGE, PAGE)

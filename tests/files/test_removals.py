"""A developer removes or renames a file."""

import pytest

from copydesk.content.fields import Collection
from copydesk.writes.edit import Delete, Publish
from tests.files.folders import OTHER, TOURS, page, read_files, tours, write_files
from tests.files.undoing import undo_last_change


def pages(repo):
    return sorted(document.ref.slug for document in repo.site.store.mirror.documents())


def test_a_removed_file_stays_gone_until_one_undo_brings_it_back(boats):
    (boats.folder / "tours.md").unlink()
    assert list(dict(boats.export().conflicts)) == ["tours.md"]
    report = boats.bring_in()
    assert (list(dict(report.removed)), report.missing) == (["tours.md"], [])
    assert boats.round_trip() == {"contact.md": OTHER}
    assert pages(boats) == ["contact"]
    undo_last_change(boats.site)
    assert boats.round_trip() == {"contact.md": OTHER, "tours.md": tours()}


def test_the_file_of_a_page_that_was_made_here_stays_gone(boats):
    boats.edit("pages/news", "Made here")
    boats.export()
    (boats.folder / "news.md").unlink()
    assert not boats.export().ok
    assert "news.md" not in boats.round_trip()
    assert boats.get("pages/news").deleted


@pytest.mark.parametrize("matter", ["title: Tours", "draft: true"])
def test_unpublished_work_outlives_its_file(repo, matter):
    repo.bring_in({"tours.md": tours(matter=matter), "contact.md": OTHER})
    repo.reword("pages/tours", "10", "12", publish=False)
    (repo.folder / "tours.md").unlink()
    for _ in range(2):
        assert repo.round_trip() == {"contact.md": OTHER}
    assert (repo.live("pages/tours"), "12" in repo.get("pages/tours").content.body) == (None, True)
    repo.do("pages/tours", Publish())
    assert "12" in repo.round_trip()["tours.md"]


def test_a_page_that_another_refers_to_is_only_taken_down_in_the_same_change(repo):
    see = {"name": "see", "type": "reference", "collection": "pages"}
    repo.define(Collection.parse("pages", {"fields": [see]}))
    files = {"a.md": page("see: tours"), "tours.md": tours(), "contact.md": OTHER}
    repo.bring_in(files)
    for file in ("tours.md", "contact.md"):
        (repo.folder / file).unlink()
    assert list(repo.round_trip()) == ["a.md"]
    assert (pages(repo), repo.live("pages/tours")) == (["a", "tours"], None)
    undo_last_change(repo.site)
    assert repo.round_trip() == files


@pytest.mark.parametrize("winner", ["file", "copydesk"])
def test_a_removal_conflicts_with_an_edit_that_no_export_has_had(boats, winner):
    boats.reword("pages/tours", "10", "12")
    (boats.folder / "tours.md").unlink()
    for report in (boats.bring_in(), boats.export()):
        assert list(dict(report.conflicts)) == ["tours.md"]
    settle = boats.bring_in if winner == "file" else boats.export
    assert settle(overwrite=True).ok
    assert ("tours.md" in boats.round_trip()) == (winner == "copydesk")


@pytest.mark.parametrize("remover", ["developer", "editor"])
def test_a_file_that_is_brought_back_brings_its_page_back(boats, remover):
    if remover == "developer":
        (boats.folder / "tours.md").unlink()
    else:
        boats.do("pages/tours", Delete())
    assert "tours.md" not in boats.round_trip()
    write_files(boats.folder, {"tours.md": tours()})
    assert not boats.export().removed
    assert boats.round_trip()["tours.md"] == tours()
    assert boats.live("pages/tours") == TOURS


@pytest.mark.parametrize("name", ["trips.md", "Tours.md", "tours/index.md", "docs/boat-trips.mdx"])
@pytest.mark.parametrize("changes", [[], [("Dogs", "Cats")]])
def test_a_renamed_file_is_one_page_with_its_history_and_its_edits(boats, name, changes):
    boats.reword("pages/tours", "10", "12")
    boats.reword("pages/tours", "nine", "ten", publish=False)
    (boats.folder / "tours.md").unlink()
    write_files(boats.folder, {name: tours(*changes)})
    boats.export()
    assert set(read_files(boats.folder)) == {"contact.md", name}
    for _ in range(2):
        assert boats.round_trip() == {"contact.md": OTHER, name: tours(("10", "12"), *changes)}
    assert pages(boats) == ["contact", "tours"]
    assert "at ten" in boats.get("pages/tours").content.body


def test_a_conflict_in_a_renamed_file_can_be_settled_by_an_export(boats):
    boats.reword("pages/tours", "10", "12")
    (boats.folder / "tours.md").unlink()
    assert list(dict(boats.bring_in({"trips.md": tours(("10", "15"))}).conflicts)) == ["trips.md"]
    assert boats.export(overwrite=True).ok
    assert boats.round_trip() == {"contact.md": OTHER, "trips.md": tours(("10", "12"))}


def test_the_only_file_of_a_site_can_be_renamed(repo):
    repo.bring_in({"tours.md": tours()})
    (repo.folder / "tours.md").rename(repo.folder / "trips.md")
    assert not repo.export().written
    assert (repo.round_trip(), pages(repo)) == ({"trips.md": tours()}, ["tours"])


def test_a_new_file_that_shares_only_its_keys_with_a_removed_one_is_a_new_page(repo):
    repo.bring_in({"a.md": page("title: A\ndraft: false", "One\n"), "contact.md": OTHER})
    (repo.folder / "a.md").unlink()
    assert repo.bring_in({"b.md": page("title: B\ndraft: false", "Two\n")}).created == ["b.md"]
    assert pages(repo) == ["b", "contact"]


def test_many_bundles_that_move_at_once_keep_their_pages(repo):
    def bundles(folder, ending):
        bodies = {
            number: f"Stop {number} of line {number} has quay {number}. {ending}" for number in range(150)
        }
        return {f"{folder}/s{number}/index.md": page(body=body) for number, body in bodies.items()}

    repo.bring_in(bundles("stops", "Old") | {"contact.md": OTHER})
    (repo.folder / "stops").rename(repo.folder / "quays")
    report = repo.bring_in(bundles("quays", "New"))
    assert (len(report.updated), report.created, report.removed) == (150, [], [])
    assert repo.live("stops/s77") == "Stop 77 of line 77 has quay 77. New"


def test_a_file_that_cannot_be_read_or_is_behind_a_link_is_not_removed(boats, tmp_path):
    boats.bring_in({"docs/a.md": page(), "b.md": page()})
    (boats.folder / "docs").rename(tmp_path / "docs")
    (boats.folder / "docs").symlink_to(tmp_path / "docs")
    report = boats.bring_in({"b.md": page("title: A: B")})
    assert (report.removed, pages(boats)) == ([], ["a", "b", "contact", "tours"])

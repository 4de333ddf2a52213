"""A preview, a build, a clone or a part of the site is no word on what developers did to the real folder."""

import shutil
from dataclasses import replace

import pytest

from copydesk.errors import Invalid, Unavailable
from tests.files.folders import OTHER, TOURS, page, read_files, tours, write_files

PRICE = ("10", "12")
DOGS = ("Dogs", "Cats")


def test_an_export_to_another_folder_leaves_the_base_of_this_one(boats):
    boats.reword("pages/tours", *PRICE)
    boats.edit("pages/news", "Made here")
    preview = boats.exported()
    assert boats.round_trip() == preview


def test_a_part_of_the_site_removes_only_what_was_in_that_part(boats):
    boats.bring_in({"docs/a.md": page(body="One\n"), "docs/b.md": page(body="Two\n")})
    for file in ("docs/b.md", "tours.md"):
        (boats.folder / file).unlink()
    report = replace(boats, folder=boats.folder / "docs").bring_in()
    assert (list(dict(report.removed)), boats.live("pages/tours")) == (["docs/b.md"], TOURS)


def test_a_second_folder_removes_nothing_of_the_first(boats):
    second = replace(boats, folder=boats.folder.with_name("second"))
    second.bring_in({"news.md": page()})
    for report in (second.bring_in(), boats.bring_in()):
        assert (report.removed, bool(report.missing)) == ([], True)
    assert set(boats.exported()) == {"tours.md", "contact.md", "news.md"}


@pytest.mark.parametrize("imported_after_export", [False, True])
@pytest.mark.parametrize("changes", [[], [DOGS]])
def test_an_old_clone_takes_back_no_published_edit(boats, imported_after_export, changes):
    clone = boats.clone("clone")
    boats.reword("pages/tours", *PRICE)
    boats.edit("pages/news", "Made here")
    boats.export()
    if imported_after_export:
        boats.bring_in()
    report = clone.bring_in({"tours.md": tours(*changes)})
    assert report.ok != imported_after_export
    assert ("12" in boats.live("pages/tours"), bool(boats.live("pages/news"))) == (True, True)


def test_a_folder_that_is_behind_another_catches_up(boats):
    clone = boats.clone("clone")
    clone.bring_in()
    (boats.folder / "tours.md").unlink()
    boats.change_file("contact.md", "office", "pier")
    boats.bring_in({"trips.md": tours(DOGS)})
    assert clone.round_trip() == read_files(boats.folder)
    assert clone.round_trip() == boats.round_trip()


def test_an_export_that_arrives_through_another_clone_is_no_conflict(boats):
    clone = boats.clone("clone")
    clone.bring_in()
    boats.reword("pages/tours", *PRICE)
    write_files(clone.folder, boats.round_trip())
    boats.reword("pages/tours", "12", "14")
    assert clone.round_trip()["tours.md"] == tours(("10", "14"))


def test_an_emptied_folder_deletes_nothing_and_is_filled_again(boats):
    files = read_files(boats.folder)
    shutil.rmtree(boats.folder)
    boats.folder.mkdir()
    with pytest.raises(Invalid, match=r"no \.md"):
        boats.bring_in()
    assert boats.export().ok
    assert boats.round_trip() == files

    shutil.rmtree(boats.folder)
    assert boats.bring_in({"news.md": page()}).missing == ["contact.md", "tours.md"]
    assert boats.round_trip() == files | {"news.md": page()}


def test_a_build_that_checks_out_anew_at_one_path_gets_every_edit_with_overwrite(boats):
    for change in (PRICE, DOGS):
        boats.reword("pages/tours", *change)
        build = boats.clone("build")
        assert build.export(overwrite=True).ok
        assert read_files(build.folder) == boats.exported()
        shutil.rmtree(build.folder)


def test_a_store_without_bases_removes_nothing_and_starts_to_keep_them(boats, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("copydesk.store.folder_bases.FolderBases.update", lambda *_: None)
        old = boats.clone("old")
        old.reword("pages/tours", *PRICE)
        old.export()
    (old.folder / "contact.md").unlink()
    old.change_file("tours.md", *DOGS)
    assert old.bring_in().missing == ["contact.md"]
    assert old.round_trip() == {"tours.md": tours(PRICE, DOGS), "contact.md": OTHER}
    (old.folder / "contact.md").unlink()
    assert list(old.round_trip()) == ["tours.md"]


def test_an_export_that_may_only_read_the_store_writes_its_files_and_says_so(boats, monkeypatch):
    def refuse(actions):
        raise Unavailable("Access is denied.")

    boats.reword("pages/tours", *PRICE)
    monkeypatch.setattr(boats.site.store.table, "transact", refuse)
    report = boats.export()
    assert (report.ok, report.written) == (True, ["tours.md"])
    assert "could not be recorded" in report.notes[0].message


def test_a_write_that_fails_leaves_the_base_as_it_was(boats, monkeypatch):
    def refuse(*paths):
        raise PermissionError(13, "Permission denied")

    boats.reword("pages/tours", *PRICE)
    with monkeypatch.context() as patch:
        patch.setattr("os.replace", refuse)
        assert list(dict(boats.export().failed)) == ["tours.md"]
    assert boats.round_trip()["tours.md"] == tours(PRICE)

"""An editor and a developer change the same page."""

import pytest

from copydesk.content.fields import Collection
from copydesk.writes.edit import Publish, Replace
from tests.files.folders import OTHER, TOURS, page, read_files, tours, write_files
from tests.files.undoing import undo_last_change

PRICE = ("10", "12")
TIME = ("nine", "ten")
DOGS = ("Dogs", "Cats")


@pytest.mark.parametrize("imported_between", [False, True])
def test_the_revert_of_an_exported_edit_holds(boats, imported_between):
    boats.reword("pages/tours", *PRICE)
    boats.export()
    if imported_between:
        boats.bring_in()
    write_files(boats.folder, {"tours.md": tours()})
    for _ in range(2):
        assert boats.round_trip()["tours.md"] == tours()
    assert boats.live("pages/tours") == TOURS


def test_a_revert_leaves_a_later_edit_in_another_place(boats):
    boats.reword("pages/tours", *PRICE)
    boats.export()
    boats.reword("pages/tours", *TIME)
    write_files(boats.folder, {"tours.md": tours()})
    assert not boats.export().ok
    assert boats.round_trip()["tours.md"] == tours(TIME)


def test_the_revert_of_an_exported_undo_holds(boats):
    boats.bring_in({"tours.md": tours(PRICE)})
    undo_last_change(boats.site)
    assert boats.round_trip()["tours.md"] == tours()
    write_files(boats.folder, {"tours.md": tours(PRICE)})
    assert boats.round_trip()["tours.md"] == tours(PRICE)


def test_the_revert_of_a_published_draft_takes_it_down(repo):
    files = {"a.md": page("draft: true")}
    repo.bring_in(files)
    repo.do("pages/a", Publish())
    repo.export()
    write_files(repo.folder, files)
    assert repo.round_trip() == files
    assert repo.live("pages/a") is None


def test_export_alone_leaves_a_revert_until_it_is_told(boats):
    boats.reword("pages/tours", *PRICE)
    boats.export()
    write_files(boats.folder, {"tours.md": tours()})
    for _ in range(2):
        assert list(dict(boats.export().conflicts)) == ["tours.md"]
        assert read_files(boats.folder)["tours.md"] == tours()
    assert boats.export(overwrite=True).written == ["tours.md"]
    assert boats.round_trip()["tours.md"] == tours(PRICE)


def test_an_import_merges_into_the_live_version_and_the_draft_apart(boats):
    boats.reword("pages/tours", *PRICE)
    boats.reword("pages/tours", *TIME, publish=False)
    assert boats.bring_in({"tours.md": tours(DOGS, matter="# why\ntitle: Trips")}).updated == ["tours.md"]
    assert boats.round_trip()["tours.md"] == tours(PRICE, DOGS, matter="# why\ntitle: Trips")
    boats.do("pages/tours", Publish())
    assert boats.round_trip()["tours.md"] == tours(PRICE, DOGS, TIME, matter="# why\ntitle: Trips")


def test_one_undo_takes_a_merge_out_of_both(boats):
    boats.reword("pages/tours", *PRICE)
    boats.reword("pages/tours", *TIME, publish=False)
    before = (boats.live("pages/tours"), boats.get("pages/tours").content)
    boats.bring_in({"tours.md": tours(DOGS)})
    undo_last_change(boats.site)
    assert (boats.live("pages/tours"), boats.get("pages/tours").content) == before


def test_a_developer_may_go_on_from_an_exported_edit(boats):
    boats.edit("pages/tours", TOURS + "\nBring a coat")
    boats.edit("pages/news", "Made here")
    boats.export()
    boats.change_file("tours.md", "a coat", "a warm coat and a hat.\n\nAnd boots.")
    boats.change_file("news.md", "here", "here, and there")
    files = read_files(boats.folder)
    assert boats.round_trip() == files
    assert "And boots." in boats.live("pages/tours")
    assert boats.live("pages/news") == "Made here, and there\n"


def test_export_alone_merges_and_the_next_import_brings_in_the_rest(boats):
    boats.reword("pages/tours", *PRICE)
    write_files(boats.folder, {"tours.md": tours(DOGS).replace("\n", "\r\n")})
    merged = tours(PRICE, DOGS).replace("\n", "\r\n")
    for overwrite in (False, False, True):
        assert boats.export(overwrite=overwrite).ok
        assert read_files(boats.folder)["tours.md"] == merged
    assert "Dogs" in boats.live("pages/tours")
    assert boats.round_trip()["tours.md"] == merged
    assert "Cats" in boats.live("pages/tours")


def test_a_draft_that_was_exported_does_not_go_live_with_a_developers_edit(boats):
    boats.reword("pages/tours", *PRICE, publish=False)
    boats.export(current=True)
    boats.change_file("tours.md", *DOGS)
    assert boats.round_trip()["tours.md"] == tours(DOGS)
    assert boats.exported(current=True)["tours.md"] == tours(PRICE, DOGS)


def test_a_developers_edit_goes_live_though_a_draft_has_the_same(boats):
    boats.reword("pages/tours", *PRICE, publish=False)
    boats.change_file("tours.md", *PRICE)
    assert boats.round_trip()["tours.md"] == tours(PRICE)


def test_an_import_of_drafts_merges_and_changes_nothing_live(boats):
    boats.reword("pages/tours", *PRICE)
    live = boats.live("pages/tours")
    (boats.folder / "contact.md").unlink()
    assert boats.bring_in({"tours.md": tours(DOGS)}, drafts=True).missing == ["contact.md"]
    assert boats.live("pages/tours") == live
    assert boats.exported(current=True) == {"tours.md": tours(PRICE, DOGS), "contact.md": OTHER}


def test_a_file_that_stops_being_a_draft_goes_live_without_an_editors_work(repo):
    repo.bring_in({"tours.md": tours(matter="draft: true")})
    repo.reword("pages/tours", *PRICE, publish=False)
    repo.bring_in({"tours.md": tours(DOGS, matter="draft: false")})
    assert repo.exported() == {"tours.md": tours(DOGS, matter="draft: false")}
    assert repo.exported(current=True) == {"tours.md": tours(PRICE, DOGS, matter="draft: false")}


def test_a_merge_keeps_schema_org_properties_and_checks_the_files_values(repo):
    repo.define(Collection.parse("pages", {"fields": [{"name": "size", "type": "select", "options": ["s"]}]}))
    repo.bring_in({"tours.md": tours(matter="size: s")})
    repo.do("pages/tours", Replace(seo={"type": "Article"}, body=TOURS.replace(*PRICE)), Publish())
    assert "size" in repo.bring_in({"tours.md": tours(matter="size: xl")}).failed[0].message
    assert repo.bring_in({"tours.md": tours(DOGS, matter="size: s")}).ok
    assert repo.site.store.live.get(repo.ref("pages/tours")).content.seo == {"type": "Article"}


@pytest.fixture(params=["published page", "draft"])
def clashing(boats, request):
    """Both changed the price, and each changed something else."""
    boats.reword("pages/tours", *TIME)
    boats.reword("pages/tours", *PRICE, publish=request.param != "draft")
    write_files(boats.folder, {"tours.md": tours(("10", "15"), DOGS)})
    boats.change_file("contact.md", "office", "pier")
    return boats, request.param


def test_a_conflict_names_its_place_and_both_wordings_and_holds_up_one_file(clashing):
    boats, side = clashing
    before = boats.get("pages/tours")
    report = boats.bring_in()
    [(file, message)] = report.conflicts
    assert (file, report.updated, boats.get("pages/tours")) == ("tours.md", ["contact.md"], before)
    assert message.endswith(
        "In the body at line 7, the file has “A ticket costs 15 euros.” "
        f"and the {side} has “A ticket costs 12 euros.”."
    )


def test_import_overwrite_takes_the_file_only_where_it_clashes(clashing):
    boats, _ = clashing
    assert boats.bring_in(overwrite=True).ok
    assert boats.round_trip()["tours.md"] == tours(("10", "15"), DOGS, TIME)


def test_export_overwrite_takes_copydesks_side_only_where_it_clashes(clashing):
    boats, side = clashing
    boats.bring_in()
    for _ in range(2):
        assert boats.export(overwrite=True).ok
    assert boats.round_trip()["tours.md"] == (
        tours(DOGS, TIME) if side == "draft" else tours(PRICE, DOGS, TIME)
    )
    assert boats.exported(current=True)["tours.md"] == tours(PRICE, DOGS, TIME)


def test_an_export_names_a_clash_in_a_field(boats):
    boats.edit("pages/tours", title="Trips")
    boats.change_file("tours.md", "Tours", "Cruises")
    [(_, message)] = boats.export().conflicts
    assert "In `title`, the file has “Cruises” and the published page has “Trips”." in message
    assert "Cruises" in read_files(boats.folder)["tours.md"]

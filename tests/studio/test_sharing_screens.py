"""Finding one's way: search, lists, the audit, and the ways back from a deletion."""

import pytest
from playwright.sync_api import expect

from tests.studio.test_accessibility import AXE, FAULTS
from tests.support.studio import DESK, PHONE, answers_held_back, offline
from tests.support.writing import Writing

pytestmark = pytest.mark.long


def test_search_has_the_readers_language_first_each_page_once_and_enter_waits_for_its_words(open_stage):
    stage = open_stage(SITE_LOCALES="en,da,fr")
    for locale in ("da", "en", "fr"):
        stage.save("pages/quiz", {"title": f"Quiz {locale}"}, locale=locale)
    stage.save("pages/dansk", {"title": "Quiz på dansk"}, locale="da")
    tab = stage.open()
    box = tab.dialog.get_by_role("combobox")
    titles = tab.dialog.locator(".result-title")
    for screen, first in [("content/pages", "Quiz en"), ("content/pages?locale=fr", "Quiz fr")]:
        tab.page.keyboard.press("Escape")
        tab.go(screen).page.keyboard.press("ControlOrMeta+k")
        box.fill("quiz")
        expect(titles).to_have_text([first, "Quiz på dansk"])

    with answers_held_back(tab, "/api/search", "GET") as asked:
        box.fill("mudguards")
        box.press("Enter")
        asked()
        expect(tab.heading).to_have_text("Pages")
    expect(tab.field("Tags")).to_have_value("winter\nmaintenance")


def test_search_results_show_words_and_not_their_markup(stage):
    stage.save(
        "pages/a", body='## Zinc\n\nOur <span class="a">**zinc**</span> [bells](/pricing), 2 < 3 <script>'
    )
    stage.save("pages/b", body=f"Zinc [racks](/{'long/' * 60})")
    tab = stage.open("content/pages?q=zinc")
    expect(tab.main).to_contain_text("Zinc Our zinc bells, 2 < 3 <script>")
    tab.page.keyboard.press("ControlOrMeta+k")
    tab.dialog.get_by_role("combobox").fill("zinc racks")
    expect(tab.dialog.locator(".result-snippet")).to_contain_text(["Zinc racks…"])


def test_a_search_result_begins_close_to_its_match(stage):
    stage.save("pages/a", body=f"{'Many words come first. ' * 9}We stock Zinc bells.")
    tab = stage.open("content/pages?q=zinc")
    expect(tab.main).to_contain_text("…We stock Zinc bells.")
    tab.page.keyboard.press("ControlOrMeta+k")
    tab.dialog.get_by_role("combobox").fill('"zinc bells"')
    expect(tab.dialog.locator(".result-snippet")).to_contain_text(["…We stock Zinc bells."])


def test_a_list_sorts_its_search_keeps_the_filter_and_back_keeps_the_place(stage):
    stage.add_pages(40, "A sprocket.")
    stage.publish("pages/page-007", 1)
    tab = stage.open("content/posts")
    tab.field("Sort").select_option("Newest date first")
    posts = stage.ok("GET", "/api/content/posts")["items"]
    by_date = [post["title"] for post in sorted(posts, key=lambda post: post["date"], reverse=True)]
    assert by_date != [post["title"] for post in posts]
    expect(tab.main.locator(".row-title")).to_have_text(by_date)

    rows = tab.go("content/pages").main.get_by_role("listitem")
    tab.press("Published")
    tab.field("Search Pages").fill("sprocket")
    expect(rows).to_have_count(1)
    expect(rows).to_contain_text("Published")
    tab.field("Search Pages").fill("")
    tab.press("Drafts")
    tab.field("Sort").select_option("By title")

    far_down = rows.filter(has_text="page-035").get_by_role("link")
    for go_back in (tab.page.go_back, tab.main.get_by_role("link", name="Pages").click):
        far_down.click()
        expect(tab.heading).to_have_text("A page")
        go_back()
        expect(far_down).to_be_in_viewport()
        expect(tab.button("Drafts")).to_have_attribute("aria-pressed", "true")
        expect(tab.field("Sort")).to_have_value("title")


def test_the_audit_says_that_a_fix_is_only_in_a_draft_until_it_is_published(stage):
    stage.save("pages/dead-end", {"title": "Dead end"}, "See [this](/nowhere).", live=True)
    stage.save("pages/dead-end", body="See nothing.", version=2)
    tab = stage.open("audit")
    still_live = tab.main.get_by_role("region", name="Fixed in a draft, but still live")
    expect(still_live).to_contain_text("/nowhere")

    still_live.get_by_role("link", name="pages/dead-end").click()
    tab.press("Publish…")
    tab.press("Publish", tab.dialog)
    expect(tab.dialog).to_have_count(0)
    expect(tab.go("audit").main).to_contain_text("Pages checked")
    expect(still_live).to_have_count(0)


def test_only_an_admin_is_offered_the_way_back_from_a_deletion_or_an_import(stage):
    before = stage.publish("pages/classes", 1)
    stage.ok("DELETE", "/api/content/pages/classes")
    stage.save("pages/about", body="Edited.", version=1)
    editor = stage.open("changes")
    entries = editor.main.locator(".entry")
    undoable = entries.filter(has=editor.button("Undo…")).locator("strong")
    expect(undoable).to_have_text(["Saved pages/about", "Published pages/classes"])
    expect(entries).to_contain_text(["Deleted pages/classes", "Added the sample site"])
    expect(editor.go("content/pages/classes").main).to_contain_text("An admin can bring it back")
    expect(editor.button("Bring it back…")).to_have_count(0)

    admin = stage.open("content/pages/classes", role="admin")
    expect(admin.main).to_contain_text("admin@example.com deleted pages/classes")
    admin.press("Bring it back…")
    admin.press("Confirm and undo")
    expect(admin.heading).to_have_text(before["fields"]["title"])
    assert stage.live("pages/classes")["body"] == before["body"]


def test_an_empty_collection_is_deleted_and_brought_back(stage):
    stage.with_collections({"drafts": {"label": "Scraps", "fields": [{"name": "title", "type": "text"}]}})
    tab = stage.open("setup/schema?collection=pages", role="admin")
    place = tab.page.get_by_role("navigation", name="Main").get_by_role("link", name="Scraps")
    expect(tab.main).to_contain_text("can be deleted once it is empty")
    tab.go("setup/schema?collection=drafts").press("Delete collection…")
    tab.press("Delete", tab.dialog)
    expect(place).to_have_count(0)

    tab.press(
        "Undo…", tab.go("changes").main.get_by_role("listitem").filter(has_text="Deleted the collection")
    )
    tab.press("Confirm and undo")
    tab.press("Close")
    expect(place).to_be_visible()


@pytest.mark.parametrize(("viewport", "scheme"), [(DESK, "dark"), (PHONE, "light")], ids=["desk", "phone"])
def test_a_clash_a_lock_and_a_deleted_page_have_no_serious_fault(stage, viewport, scheme):
    if not AXE.exists():
        pytest.skip("axe-core is not installed. See `make browser`.")
    stage.save(
        "pages/prices", {"title": "Prices"}, "## Services\n\nIt is £40. See [us](/nowhere).\n", live=True
    )
    stage.ok("DELETE", "/api/content/pages/classes")
    stage.ok("PUT", "/api/locks/pages/about", email="colleague@example.com")
    tab = stage.open(role="admin", viewport=viewport, scheme=scheme)
    tab.page.evaluate(AXE.read_text("utf-8"))
    faults = {}

    def check(name, landmark):
        expect(tab.main).to_contain_text(landmark)
        faults[name] = tab.page.evaluate(FAULTS, "main")

    writing = Writing(tab.go("content/pages/prices"))
    writing.expect_text(stage.read("pages/prices")["body"])
    with offline(tab):  # or typing would take the lock
        writing.fill("## Services\n\nIt is £45. See [us](/nowhere).\n")
        theirs = "## Services\n\nIt is £50. See us.\n"
        stage.save("pages/prices", body=theirs, version=2, email="colleague@example.com")
    tab.press("Save")
    check("clash", "Keep both")
    tab.page.once("dialog", lambda question: question.accept())
    landmarks = {
        "content/pages/about": "colleague@example.com is editing",
        "content/pages/classes": "This document was deleted",
        "content/posts?sort=-date": "chain-wear",
        "audit": "still live",
    }
    for screen, landmark in landmarks.items():
        tab.go(screen)
        check(screen, landmark)

    assert {screen: found for screen, found in faults.items() if found} == {}

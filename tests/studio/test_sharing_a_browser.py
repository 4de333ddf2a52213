"""Unsaved typing outlives its tab, and belongs to whoever typed it."""

from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from tests.support.studio import answers_held_back, wait_until
from tests.support.writing import Writing

pytestmark = pytest.mark.long

ABOUT = "content/pages/about"
NO_FORM_IS_OPEN = "async () => (await navigator.locks.query()).held.length === 0"


def type_and_wait_for_the_copy(tab, label, text):
    tab.field(label).fill(text)
    wait_until(tab, f"() => Object.values(localStorage).some((copy) => copy.includes({text!r}))")


def crash(tab):
    with tab.page.expect_event("crash"), suppress(Error):
        tab.page.goto("chrome://crash")


def lock_holder(stage):
    lock = stage.ok("GET", "/api/locks/pages/about")["lock"]
    return lock and lock["holder"]


def test_typing_survives_a_crash_and_merges_with_what_was_saved_since(stage):
    tab = stage.open("changes")
    doomed = stage.open_beside(tab, ABOUT)
    type_and_wait_for_the_copy(doomed, "Title", "Typed before the crash")
    crash(doomed)
    wait_until(tab, NO_FORM_IS_OPEN)
    stage.save("pages/about", body="Rewritten overnight.", version=1, role="editor")

    tab.go("content/pages").main.get_by_role("status").get_by_role("link", name="pages/about").click()
    expect(tab.main).to_contain_text("Your unsaved typing is back")
    Writing(tab).expect_text("Rewritten overnight.")
    tab.save()
    saved = stage.read("pages/about")
    assert (saved["fields"]["title"], saved["body"]) == ("Typed before the crash", "Rewritten overnight.")
    assert "before the crash" not in tab.page.evaluate("JSON.stringify(localStorage)")


def test_two_tabs_keep_their_typing_apart_and_both_come_back(stage):
    tab = stage.open("changes")
    first = stage.open_beside(tab, ABOUT)
    type_and_wait_for_the_copy(first, "Title", "From the first tab")
    second = stage.open_beside(tab, ABOUT)
    expect(second.field("Title")).to_have_value(stage.read("pages/about")["fields"]["title"])
    type_and_wait_for_the_copy(second, "Description", "From the second tab")
    first.page.close()
    second.page.close()
    wait_until(tab, NO_FORM_IS_OPEN)

    tab.go(ABOUT).press("Add it here")
    expect(tab.field("Title")).to_have_value("From the first tab")
    expect(tab.field("Description")).to_have_value("From the second tab")


def test_a_page_that_was_never_saved_comes_back_and_leaving_on_purpose_discards_it(stage):
    tab = stage.open("changes")
    closed = stage.open_beside(tab, "content/pages/fresh?new=Fresh")
    type_and_wait_for_the_copy(closed, "Description", "Not saved once")
    closed.page.close()
    wait_until(tab, NO_FORM_IS_OPEN)

    expect(tab.go("content/pages/fresh").field("Description")).to_have_value("Not saved once")
    tab.page.once("dialog", lambda question: question.accept())
    expect(tab.go("changes").heading).to_have_text("Changes")
    expect(tab.go("content/pages/fresh").main).to_contain_text("No such document")


def test_a_cancelled_sign_out_keeps_everything_and_a_real_one_frees_the_lock(stage):
    tab = stage.open(ABOUT)
    with tab.page.expect_response(lambda answer: answer.request.method == "PUT"):
        type_and_wait_for_the_copy(tab, "Title", "Worth keeping")
    tab.press("Sign out")
    expect(tab.dialog).to_contain_text("pages/about")
    tab.press("Stay signed in")
    assert lock_holder(stage) == "editor@example.com"
    tab.save()
    assert stage.read("pages/about")["fields"]["title"] == "Worth keeping"

    with tab.page.expect_response(lambda answer: answer.request.method == "PUT"):
        type_and_wait_for_the_copy(tab, "Title", "Private thoughts")
    tab.press("Sign out")
    tab.press("Discard and sign out")
    expect(tab.heading).to_have_text("Sign in to Copydesk")
    assert "Private" not in tab.page.evaluate("JSON.stringify(localStorage)")
    next_editor = stage.open(ABOUT, email="next@example.com")
    expect(next_editor.field("Title")).to_be_editable()
    assert lock_holder(stage) is None


def test_a_lock_is_freed_when_the_page_goes_before_it_hears_that_it_has_it(stage):
    tab = stage.open(ABOUT)
    with answers_held_back(tab, "/api/locks/", "PUT") as asked:
        tab.field("Title").fill("Half a thought")
        asked()
        assert lock_holder(stage) == "editor@example.com"

        with tab.page.expect_response(lambda answer: answer.request.method == "DELETE"):
            tab.page.evaluate("dispatchEvent(new Event('pagehide'))")

        assert lock_holder(stage) is None


def test_signing_out_frees_the_lock_before_the_page_goes(stage):
    tab = stage.open(ABOUT)
    with tab.page.expect_response(lambda answer: answer.request.method == "PUT"):
        type_and_wait_for_the_copy(tab, "Title", "Half a thought")
    tab.intercept_once(stage.address, lambda reload: reload.fulfill(status=204))  # so the page stays

    tab.press("Sign out")
    with tab.page.expect_response(lambda answer: answer.request.method == "DELETE"):
        tab.button("Discard and sign out").click(no_wait_after=True)

    assert lock_holder(stage) is None


def test_the_next_person_to_sign_in_sees_none_of_it_and_its_author_gets_it_back(stage):
    tab = stage.open(ABOUT)
    title = stage.read("pages/about")["fields"]["title"]
    type_and_wait_for_the_copy(tab, "Title", "Private thoughts")

    other = stage.open_beside(tab, "changes")
    other.page.goto(f"{stage.address}#token={stage.token('editor', 'next@example.com')}")
    expect(tab.page.get_by_role("navigation", name="Main")).to_contain_text("next@example.com")
    expect(tab.field("Title")).to_have_value(title)
    expect(other.main).to_contain_text(title)
    expect(other.main).not_to_contain_text("unsaved typing")

    other.page.goto(f"{stage.address}#token={stage.token('editor')}")
    expect(tab.field("Title")).to_have_value("Private thoughts")


def test_typing_follows_a_page_that_moved_before_it_came_back(stage):
    tab = stage.open("changes")
    closed = stage.open_beside(tab, ABOUT)
    type_and_wait_for_the_copy(closed, "Title", "Typed before the move")
    closed.page.close()
    wait_until(tab, NO_FORM_IS_OPEN)
    stage.confirmed(
        stage.ok("POST", "/api/proposals/move", {"collection": "pages", "slug": "about", "to": "us"})
    )

    tab.go(ABOUT).press("Take my typing there")
    expect(tab.main).to_contain_text("Merged with")
    tab.save()
    assert stage.read("pages/us")["fields"]["title"] == "Typed before the move"
    expect(tab.go(ABOUT).main.get_by_role("link", name="Open it there")).to_be_visible()


def test_a_browser_with_no_room_says_so(stage):
    tab = stage.open(ABOUT)
    filling = """() => {
        for (let size = 2 ** 23; size > 8; size /= 2) {
            try { localStorage.setItem(size, "x".repeat(size)) } catch {}
        }
    }"""
    tab.page.evaluate(filling)
    tab.field("Title").fill("Nowhere to go")

    expect(tab.main).to_contain_text("no room for a copy of your typing")
    tab.save()
    expect(tab.main).not_to_contain_text("no room")

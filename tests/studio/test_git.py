"""The repository in Studio: connecting it, the sync's indicator, conflicts, and pull requests."""

import math
import re
from contextlib import suppress

import pytest
from playwright.sync_api import expect

from copydesk.demo.sample.removal import remove_sample
from copydesk.files.git.errors import GitError
from copydesk.operations.connect_git import answer_setup
from copydesk.operations.sync import sync
from tests.support.calls import delete
from tests.support.forges import MockGitHub
from tests.sync.sites import FILES, A, Connected

pytestmark = pytest.mark.long

SUBMITTED = "Submitted as a pull request. The site changes when that is merged."


@pytest.fixture
def github(tmp_path):
    with MockGitHub(tmp_path / "site.git", FILES) as forge:
        yield forge


@pytest.fixture
def connect(open_stage, github):
    def connected(mode="commit"):
        forge = {"GIT_URL": github.url, "GIT_TOKEN": github.token, "GIT_FORGE": "github"}
        stage = open_stage(GIT_FOLDER="content", GIT_MODE=mode, **forge)
        first_sync(stage)
        return Connected(stage, github.repository)

    return connected


def first_sync(stage, **options):
    sync(stage.site, make_room=lambda: remove_sample(stage.site), **options)


def indicator(tab, label):
    return tab.button(f"Repository: {label}")


def save_and_test(stage, tab):
    tab.press("Save and test")
    expect(tab.main).to_contain_text("Testing the connection…")
    answer_setup(stage.site, math.inf)


def test_an_admin_tests_a_repository_connects_it_and_sees_it_come_in(stage, github):
    tab = stage.open("setup/git", role="admin")
    tab.field("Address").fill("git@git.example:owner/site.git")
    tab.press("Save and test")
    expect(tab.field("Address")).to_have_accessible_description(re.compile("Address must start with https"))

    tab.field("Address").fill(github.url)
    tab.field("Content folder").fill("docs")
    tab.field("Access token").fill(github.token)
    save_and_test(stage, tab)
    expect(tab.main).to_contain_text("has no Markdown. There is some in: content.")
    expect(tab.field("Access token")).to_have_value("")
    expect(tab.button("Connect and import")).to_have_count(0)

    tab.field("Content folder").fill("content")
    save_and_test(stage, tab)
    tab.press("Connect and import")
    expect(indicator(tab, "First sync…")).to_be_visible()
    records = stage.site.store.git
    records.save_state(records.state().but(progress=(1200, 3000)))
    expect(tab.main).to_contain_text("Importing 1,200 of 3,000")
    first_sync(stage)
    expect(indicator(tab, "Up to date")).to_be_visible()
    expect(tab.page.get_by_role("link", name="Docs")).to_be_visible()

    tab.press("Make a secret")
    expect(tab.main).to_contain_text("This secret is shown only once.")
    tab.field("llms.txt").fill("hugo.toml")
    tab.press("Save")
    expect(tab.main).to_contain_text("The path must be a file named llms.txt")

    tab.press("Disconnect…")
    tab.press("Disconnect", tab.dialog)
    expect(tab.field("Address")).to_have_value("")
    expect(indicator(tab, "Up to date")).to_have_count(0)


def test_the_indicator_says_what_waits_and_why_and_an_editor_syncs(connect, github):
    site = connect()
    site.edit("docs/a", "10", "12", live=True)
    github.is_down = True
    with suppress(GitError):
        site.sync()
    viewer = site.desk.open(role="viewer")
    indicator(viewer, "Sync failed").click()
    expect(viewer.dialog).to_contain_text("is down or busy")
    expect(viewer.dialog).to_contain_text("1 change is waiting to be pushed to main.")
    expect(viewer.button("Sync now")).to_have_count(0)

    github.is_down = False
    github.repository.commit({"content/docs/broken.md": "---\ntitle: [\n---\n"})
    editor = site.desk.open()
    indicator(editor, "Sync failed").click()
    editor.press("Sync now")
    expect(editor.button("Sync now")).to_have_attribute("aria-busy", "true")
    site.sync()
    expect(editor.dialog).to_contain_text("1 file not synced")
    expect(editor.dialog).to_contain_text("docs/broken.md")
    assert len(editor.sent_to("/api/sync")) == 1


@pytest.mark.parametrize(("live", "other"), [(True, "The editor’s"), (False, "The draft’s")])
def test_a_conflict_leads_to_a_review_that_names_the_developers_wording(connect, live, other):
    site = connect()
    site.edit("docs/a", "10", "12", live=live)
    site.repository.edit(A, "10", "20")
    site.sync()
    tab = site.desk.open("content/docs/a")
    tab.press("Publish…")
    tab.press("Publish", tab.dialog)
    expect(tab.dialog).to_contain_text("would overwrite a developer's edit")
    expect(tab.dialog.get_by_role("link", name="Open the review")).to_be_visible()
    tab.press("Stay here")

    indicator(tab, "1 sync conflict").click()
    tab.dialog.get_by_role("link", name="docs/a.md").click()
    wordings = tab.main.locator(".wording")
    expect(wordings.filter(has_text="The developer’s")).to_contain_text("20")
    expect(wordings.filter(has_text=other)).to_contain_text("12")


def test_a_publish_from_the_form_is_not_called_published_before_the_merge(connect, github):
    site = connect("pull-request")
    site.edit("docs/a", "10", "12")
    tab = site.desk.open("content/docs/a")
    tab.press("Publish…")
    expect(tab.dialog).to_contain_text("This opens a pull request")
    tab.press("Publish", tab.dialog)
    expect(tab.dialog).to_contain_text(SUBMITTED)
    tab.dialog.get_by_role("link", name="Open the review").click()
    expect(tab.main).to_contain_text("Its pull request is still to be opened.")

    site.sync()
    expect(tab.main.get_by_role("link", name="pull request #1")).to_be_visible()
    expect(tab.page.locator("body")).not_to_contain_text("Published")
    github.merge(1)
    site.sync()
    indicator(tab, "1 pull request open").click()
    expect(tab.main).to_contain_text("Published")


@pytest.mark.parametrize("action", ["Unpublish", "Delete"])
def test_taking_a_page_down_leaves_it_in_place_until_the_merge(connect, action):
    tab = connect("pull-request").desk.open("content/docs/a", role="admin")
    tab.press(f"{action}…")
    tab.press(action, tab.dialog)
    expect(tab.dialog).to_contain_text(SUBMITTED)
    tab.press("Stay here")
    expect(tab.heading).to_have_text("Bikes")


def test_a_confirmed_card_is_submitted_and_the_model_is_told_that_it_is_not_live(connect):
    tab = connect("pull-request").desk.open(role="admin")
    tab.ask("Remove the page on bikes.", delete("docs/a"))
    tab.panel.get_by_role("button", name=re.compile("^Confirm")).click()
    expect(tab.reply).to_contain_text(SUBMITTED)
    expect(tab.reply.get_by_role("link", name="Open the review")).to_be_visible()
    expect(tab.button("Undo…")).to_have_count(0)
    tab.ask("Is it gone?")
    assert "not live until its pull request is merged" in repr(tab.model.requests[-1])


def test_publishing_a_review_only_submits_it(connect):
    site = connect("pull-request")
    tab = site.desk.open(f"reviews/{site.keep(site.rename())['id']}")
    tab.press("Publish…")
    tab.dialog.get_by_role("button", name=re.compile("^Confirm")).click()
    expect(tab.page.get_by_text(SUBMITTED)).to_be_visible()
    expect(tab.main).to_contain_text("Nothing is live yet.")
    expect(tab.button("Publish…")).to_have_count(0)

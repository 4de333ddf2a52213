"""What is published reaches the branch as one commit, once."""

from unittest import mock

import pytest

from copydesk.errors import Unavailable
from copydesk.files.git.remote import Remote
from copydesk.store.changes import Changes
from tests.support.repositories import SYMLINK, BareRepository
from tests.support.team import AUTHOR, COLLEAGUE, PAGE, RENAMED, TODO
from tests.sync.sites import FILES, OTHER, A, B


def test_a_review_is_one_commit_of_only_the_edited_lines(connect):
    site = connect(REVIEW_APPROVALS=1)
    site.sync()
    site.edit("docs/a", None, TODO)
    site.publish(site.approve(site.keep(site.rename())))
    assert site.status()["waiting"] == 1
    site.sync()
    commit = site.repository.log()[0]
    assert (commit.title, commit.paths, AUTHOR["email"] in commit.author) == ("The new name", [A], True)
    assert commit.trailers[0] == ("Approved-by", f"colleague <{COLLEAGUE['email']}>")
    assert site.repository.read(A) == FILES[A].replace(PAGE, RENAMED)
    site.assert_at_rest()


def test_each_publish_is_a_commit_and_a_draft_is_none(site):
    site.edit("docs/a", "10", "11", live=True)
    site.edit("docs/b", "ring", "chime", live=True)
    site.edit("docs/a", "11", "12", live=True)
    site.edit("docs/a", None, TODO)
    version = site.desk.read("docs/a")["version"]
    site.sync()
    assert [commit.paths for commit in site.repository.log()[:-1]] == [[A], [B], [A]]
    assert site.repository.read(A) == FILES[A].replace("10", "12")
    assert site.repository.read(B) == FILES[B].replace("ring", "chime")
    assert site.desk.read("docs/a")["version"] == version
    site.assert_at_rest()


def test_pages_are_added_taken_down_and_brought_back(site):
    site.desk.save("docs/new", {"title": "New"}, "New.\n", live=True)
    site.desk.ok("DELETE", "/api/live/docs/a")
    site.desk.ok("DELETE", "/api/content/docs/b")
    deletion = site.desk.ok("GET", "/api/changes")["items"][0]["id"]
    site.sync()
    assert sorted(path for path in site.repository.files() if "docs" in path) == ["content/docs/new.md"]
    assert (site.texts("docs/a"), site.texts("docs/new")) == ((PAGE, None), ("New.\n", "New.\n"))
    site.assert_at_rest()

    site.desk.confirmed(site.desk.ok("POST", f"/api/changes/{deletion}/undo"))
    site.desk.publish("docs/a", site.desk.read("docs/a")["version"])
    site.sync()
    assert (site.repository.read(A), site.repository.read(B)) == (FILES[A], FILES[B])
    site.assert_at_rest()


def test_a_publish_follows_a_file_that_was_renamed_and_edited_meanwhile(site):
    site.edit("docs/a", "10", "12", live=True)
    site.repository.commit({A: None, "content/docs/bikes.md": FILES[A].replace("bikes", "tandems")})
    site.sync()
    both = PAGE.replace("10", "12").replace("bikes", "tandems")
    assert (site.texts("docs/a"), A in site.repository.files()) == ((both, both), False)
    assert site.repository.read("content/docs/bikes.md").endswith(both)
    assert site.desk.live("docs/a")["url"] == "/docs/bikes/"
    site.assert_at_rest()


def test_a_page_has_the_address_of_a_file_that_moved_while_its_publish_waited(site):
    site.edit("docs/a", "10", "12", live=True)
    site.repository.rename(A, "content/guides/a.md")
    site.sync()
    assert site.desk.live("docs/a")["url"] == "/guides/a/"
    site.assert_at_rest()


def test_a_jekyll_draft_becomes_a_post_with_its_edit_after_an_outage(connect, tmp_path):
    files = {"_config.yml": "title: Blog\n", "_drafts/idea.md": f"---\ntitle: Idea\n---\n{PAGE}"}
    blog = BareRepository(tmp_path / "blog.git", files)
    site = connect(GIT_URL=blog.url, GIT_FOLDER="")
    site.sync()
    site.edit("posts/idea", "10", "12", live=True)
    with mock.patch.object(Remote, "push", side_effect=Unavailable("Down.")), pytest.raises(Unavailable):
        site.sync()
    site.sync()
    [post] = blog.files().keys() - {"_config.yml"}
    assert (post.partition("/")[0], site.status()["conflicts"]) == ("_posts", [])
    assert blog.read(post) == files["_drafts/idea.md"].replace("10", "12")


def test_a_change_that_is_completed_during_a_sync_is_still_one_commit(site, monkeypatch):
    site.repository.commit({f"content/docs/{number}.md": FILES[A] for number in range(30)})
    site.sync()
    card = site.act(site.keep(site.rename()), "publish").json()
    with monkeypatch.context() as hurried:
        hurried.setattr("copydesk.operations.confirm._WORKING_SEC", 0)
        assert site.desk.confirm(card, **AUTHOR).json()["remaining"]
    real = Changes.get

    def completed_first(*arguments):
        monkeypatch.setattr(Changes, "get", real)
        site.desk.confirmed(card, **AUTHOR)
        return real(*arguments)

    monkeypatch.setattr(Changes, "get", completed_first)
    site.sync()
    assert len(site.repository.log()[0].paths) == 31
    site.assert_at_rest()


def test_a_push_that_comes_second_is_merged_and_tried_again(site):
    site.edit("docs/a", "10", "12", live=True)
    real = Remote.push

    def overtaken(*arguments, **options):
        if len(site.repository.log()) == 1:
            site.repository.edit(A, "bikes", "tandems")
        real(*arguments, **options)

    with mock.patch.object(Remote, "push", overtaken):
        site.sync()
    assert len(site.repository.log()) == 3
    assert site.repository.read(A) == FILES[A].replace("10", "12").replace("bikes", "tandems")
    site.assert_at_rest()


@pytest.mark.parametrize("arrived", [False, True])
def test_a_push_whose_answer_is_lost_is_committed_once_even_if_it_is_reverted(site, arrived):
    site.edit("docs/a", "10", "12", live=True)
    real = Remote.push

    def cut_off(*arguments, **options):
        if arrived:
            real(*arguments, **options)
        raise Unavailable("The host did not answer.")

    with mock.patch.object(Remote, "push", cut_off), pytest.raises(Unavailable):
        site.sync()
    assert (site.status()["waiting"], site.status()["error"]) == (1, "The host did not answer.")
    if arrived:
        site.repository.revert(site.repository.head())
    site.sync()
    price = "10" if arrived else "12"
    assert (site.repository.read(A), site.texts("docs/a")[1]) == (
        FILES[A].replace("10", price),
        PAGE.replace("10", price),
    )
    assert "error" not in site.status()
    site.assert_at_rest()


def test_nothing_is_written_through_a_symlink(site):
    site.repository.commit({"content/docs/out": (SYMLINK, "../../layouts")})
    site.desk.save("docs/out/evil", live=True)
    site.edit("docs/a", "10", "12", live=True)
    site.sync()
    assert (site.repository.log()[0].paths, site.status()["waiting"]) == ([A], 1)
    assert "may not write" in site.status()["problems"][0]["message"]
    site.desk.ok("DELETE", "/api/live/docs/out/evil")
    site.sync()
    assert site.status()["problems"] == []
    site.assert_at_rest()


@pytest.mark.parametrize(("choice", "price"), [("ours", "12"), ("theirs", "20")])
def test_a_conflict_is_decided_for_its_place_while_the_rest_goes_on(site, choice, price):
    site.desk.save("docs/a", body=RENAMED.replace("10", "12"), version=1, live=True, **AUTHOR)
    site.edit("docs/b", "ring", "chime", live=True)
    site.repository.edit(A, "10", "20")
    site.sync()
    assert [(each["slug"], each["file"]) for each in site.status()["conflicts"]] == [("a", "docs/a.md")]
    assert site.texts("docs/a") == (RENAMED.replace("10", "12"), RENAMED.replace("10", "20"))
    assert site.texts("docs/b")[1] == OTHER.replace("ring", "chime")
    site.assert_at_rest()

    review = site.conflict_review()
    assert review["author"] == AUTHOR["email"]
    site.publish(site.decide(review, choice))
    site.sync()
    assert (site.status()["conflicts"], site.texts("docs/a")) == ([], (RENAMED.replace("10", price),) * 2)
    assert site.repository.read(A) == FILES[A].replace(PAGE, RENAMED.replace("10", price))
    site.assert_at_rest()


def test_a_clash_with_a_draft_leaves_the_draft_its_words_until_it_is_decided(site):
    site.edit("docs/a", "10", "12")
    site.repository.commit({A: FILES[A].replace("10", "20").replace("bikes", "tandems")})
    site.sync()
    merged = PAGE.replace("bikes", "tandems")
    assert site.texts("docs/a") == (merged.replace("10", "12"), merged.replace("10", "20"))
    overwriting = {"basedOnVersion": site.desk.read("docs/a")["version"]}
    assert site.desk.send("PUT", "/api/live/docs/a", overwriting).json()["code"] == "git_conflict"
    site.publish(site.decide(site.conflict_review(), "ours"))
    assert (site.texts("docs/a"), site.status()["conflicts"]) == ((merged.replace("10", "20"),) * 2, [])
    site.assert_at_rest()


def test_an_edit_of_a_page_whose_file_was_removed_is_kept_as_a_draft(site):
    site.edit("docs/a", "10", "12", live=True)
    site.repository.remove(A)
    site.sync()
    assert (site.texts("docs/a"), A in site.repository.files()) == ((PAGE.replace("10", "12"), None), False)
    assert [each["slug"] for each in site.status()["conflicts"]] == ["a"]
    site.assert_at_rest()


def test_a_page_that_was_deleted_comes_back_if_its_file_was_edited_meanwhile(site):
    site.desk.ok("DELETE", "/api/content/docs/a")
    site.repository.edit(A, "10", "20")
    site.sync()
    assert (site.texts("docs/a")[1], len(site.status()["conflicts"])) == (PAGE.replace("10", "20"), 1)
    site.assert_at_rest()

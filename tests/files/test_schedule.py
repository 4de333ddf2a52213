"""A page is public only while its generator would build it. The Hugo cases follow builds by Hugo 0.162."""

import json
import time
from datetime import datetime

import pytest

from copydesk.cli.importing import import_folder
from copydesk.content.fields import Collection
from copydesk.errors import NotFound
from copydesk.operations.read_live import public_pages, read_live
from copydesk.store.site import Site
from copydesk.store.table import Key, Put, Remove
from copydesk.testing import call
from tests.files.folders import page, write_files

HUGO_PAGES = {
    "plain": "date: 2001-01-01",
    "publish-date": "publishDate: 2099-03-01",
    "pubdate": "pubdate: 2099-03-01",
    "published": "published: 2099-03-01",
    "switch": "published: true\ndate: 2099-03-01",
    "date": "Date: March 1, 2099",
    "lastmod": "lastmod: 2099-03-01",
    "event": "date: 2099-03-01\npublishDate: 2001-01-01",
    "blank": 'publishDate: ""\ndate: 2099-03-01',
    "expired": "expiryDate: 2001-01-01",
    "unpublished": "unpublishdate: 2001-01-01",
    "never-expires": "expiryDate: 0001-01-01T00:00:00Z",
    "own-key": "start: 2099-03-01",
    "2099-03-01-named": "title: A",
}
USUAL = {"plain", "event", "never-expires", "own-key", "named"}
EXPIRED = {"expired", "unpublished"}
FUTURE = {"publish-date", "pubdate", "published", "switch", "date", "lastmod", "blank"}


def public(site):
    """The slugs that a visitor can read, on which the list and the single reads must agree."""
    listed = {each.ref for each in public_pages(site)}
    for live in site.store.live.pages():
        if live.ref in listed:
            assert read_live(site, live.ref).ref == live.ref
        else:
            with pytest.raises(NotFound, match="is not live"):
                read_live(site, live.ref)
    return {ref.slug for ref in listed}


def set_clock(monkeypatch, moment):
    monkeypatch.setattr(time, "time", lambda: datetime.fromisoformat(moment).timestamp())


@pytest.mark.parametrize(
    ("configuration", "slugs"),
    [
        ("", USUAL),
        ("buildFuture = true", USUAL | FUTURE),
        ("buildexpired = true", USUAL | EXPIRED),
        ('frontmatter.date = [":filename", ":default"]', USUAL - {"named"}),
        ('frontmatter.date = ["start"]', USUAL - {"own-key"} | {"lastmod"}),
        ('frontmatter.publishDate = ["publishDate"]', USUAL | {"switch", "date", "lastmod", "blank"}),
    ],
)
def test_hugo_holds_back_future_and_expired_pages_and_export_still_writes_them(repo, configuration, slugs):
    files = {f"content/{name}.md": page(matter) for name, matter in HUGO_PAGES.items()}
    assert repo.bring_in(files | {"hugo.toml": configuration}).ok
    assert public(repo.site) == slugs
    assert repo.exported() == files


def test_a_hugo_section_hands_its_dates_down_only_by_a_cascade(repo):
    files = {
        "docs/soon/_index.md": page("date: 2099-03-01"),
        "docs/soon/a.md": page(),
        "docs/later/_index.md": page("cascade: {publishDate: 2099-03-01}"),
        "docs/later/deep/b.md": page("date: 2001-01-01"),
        "docs/later/c.md": page("publishDate: 2001-01-01"),
        "gone/_index.md": page("cascade: [{expiryDate: 2001-01-01}]"),
        "gone/d.md": page(),
    }
    repo.bring_in(files)
    assert public(repo.site) == {"soon/a", "later/c"}


JEKYLL_FILES = {
    "_posts/2001-01-01-old.md": page(),
    "_posts/2099-03-01-named.md": page(),
    "_posts/2001-01-01-dated.md": page("date: 2099-03-01 09:00:00 +0100"),
    "_posts/2099-03-01-backdated.md": page("date: 2001-01-01\nexpiryDate: 2001-01-02"),
    "blog/_posts/2099-03-01-nested.md": page(),
    "_talks/talk.md": page("date: 2099-03-01"),
    "fair.md": page("date: 2099-03-01"),
}


def test_jekyll_holds_back_future_posts_and_documents_but_not_pages(repo):
    repo.bring_in(JEKYLL_FILES | {"_config.yml": ""})
    assert public(repo.site) == {"old", "backdated", "fair"}
    assert len(repo.bring_in({"_config.yml": "future: true"}).unchanged) == len(JEKYLL_FILES)
    assert len(public(repo.site)) == len(JEKYLL_FILES)


def test_a_post_whose_file_is_given_an_earlier_date_becomes_public(repo):
    repo.bring_in({"_posts/2099-03-01-a.md": page()})
    (repo.folder / "_posts/2099-03-01-a.md").rename(repo.folder / "_posts/2001-01-01-a.md")
    assert repo.bring_in().updated == ["_posts/2001-01-01-a.md"]
    assert public(repo.site) == {"a"}


@pytest.mark.parametrize(
    "configuration",
    [
        {"astro.config.mjs": ""},
        {"config.toml": 'base_url = "/"'},
        {"docusaurus.config.js": ""},
        {".eleventy.js": ""},
    ],
)
def test_other_generators_build_every_date(repo, configuration):
    matter = "date: 2099-03-01\npublishDate: 2099-03-01\nexpiryDate: 2001-01-01"
    repo.bring_in(configuration | {"content/blog/a.md": page(matter)})
    assert public(repo.site) == {"a"}


def test_with_no_sign_of_a_generator_only_a_publish_date_holds_a_page_back(repo):
    repo.bring_in({"fair.md": page("date: 2099-03-01"), "secret.md": page("publishDate: 2099-03-01")})
    assert public(repo.site) == {"fair"}


def test_a_site_that_was_never_imported_keeps_its_future_events(repo):
    fields = [{"name": name, "type": "date"} for name in ("date", "publishDate")]
    repo.define(Collection.parse("events", {"fields": fields}))
    repo.edit("events/fair", date="2099-03-01", publishDate="2099-03-01")
    assert (public(repo.site), repo.site.store.live.generator()) == ({"fair"}, None)


@pytest.mark.parametrize("files", [{"_index.md": "", "posts/a.md": ""}, {"_posts/2001-01-01-a.md": ""}])
def test_a_page_that_is_made_or_dated_here_follows_the_same_rules(repo, files):
    repo.bring_in(dict.fromkeys(files, page("date: 2001-01-01")))
    repo.edit("posts/a", date="2099-03-01")
    repo.edit("posts/new", "Text", date="2099-03-01")
    assert public(repo.site) <= {"index"}
    assert len(repo.exported()) == len(files) + 1
    repo.edit("posts/a", date="2002-02-02")
    assert public(repo.site) - {"index"} == {"a"}


def test_a_page_comes_and_goes_with_the_clock_in_the_sites_time_zone(repo, monkeypatch):
    matter = "publishDate: 2099-03-01T09:00:00\nexpiryDate: 2099-03-02T00:00:00Z"
    repo.bring_in({"hugo.toml": "timeZone = 'Asia/Tokyo'", "content/a.md": page(matter)})
    for moment, slugs in [("02-28T23:59:59", set()), ("03-01T00:00:00", {"a"}), ("03-02T00:00:00", set())]:
        set_clock(monkeypatch, f"2099-{moment}Z")
        assert public(repo.site) == slugs, moment


def test_the_live_route_and_llms_txt_notice_a_date_that_passes(open_desk, tmp_path, monkeypatch):
    desk = open_desk(embedded=True)
    matter = "title: Spring sale\npublishDate: 2099-03-01\nexpiryDate: 2099-04-01"
    write_files(tmp_path / "content", {"_index.md": page(), "sale.md": page(matter)})
    import_folder(desk.site, tmp_path / "content")
    proposal = desk.chat(call("regenerate_llms_txt", summary="A shop.")).last
    assert (proposal["status"], "Spring sale" in json.dumps(proposal)) == ("pending", False)
    for day, is_public in [("02-28", False), ("03-01", True), ("04-01", False)]:
        set_clock(monkeypatch, f"2099-{day}T00:00:00Z")
        is_listed = "Spring sale" in desk.send("GET", "/llms.txt", role=None).text
        assert (desk.live("pages/sale") is not None, is_listed) == (is_public, is_public), day


def test_an_unknown_time_zone_is_named(repo):
    report = repo.bring_in({"hugo.toml": "timeZone = 'Mars/Olympus'", "content/a.md": page()})
    assert "time zone Mars/Olympus" in report.preface[1]


def test_a_later_import_that_sees_no_configuration_keeps_the_recorded_rules(repo):
    repo.bring_in({"hugo.toml": "buildFuture = true", "content/_index.md": page("date: 2099-03-01")})
    (repo.folder / "hugo.toml").unlink()
    repo.bring_in()
    assert public(repo.site) == {"index"}


def as_the_first_release_stored_it(site):
    """It recorded no generator, and its index rows held no file or dates."""
    table = site.store.table
    table.transact([Remove(Key("live#generator", "generator"))])
    for row in list(table.query("live#index")):
        data = {
            key: json.loads(row["data"])[key] for key in ("title", "description", "indexable", "own_path")
        }
        table.transact([Put(Key(row["pk"], row["sk"]), {"format": 1, "data": json.dumps(data)})])
    return Site(site.settings)


@pytest.mark.parametrize(
    ("files", "name", "slugs"),
    [
        ({f"{name}.md": page(matter) for name, matter in HUGO_PAGES.items()}, "hugo", USUAL),
        (JEKYLL_FILES, "jekyll", {"old", "backdated", "fair"}),
        ({"blog/a.md": page("pubDate: 2099-03-01")}, "astro", {"a"}),
    ],
)
def test_a_store_that_recorded_no_generator_gets_the_one_that_its_pages_suggest(repo, files, name, slugs):
    repo.bring_in(files)
    site = as_the_first_release_stored_it(repo.site)
    assert (public(site), site.store.live.generator().name) == (slugs, name)

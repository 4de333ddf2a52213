"""An address follows the page's file and present values, wherever it is shown."""

import json
import re
from dataclasses import replace
from itertools import product

import pytest

from copydesk.access import LOCAL_ADMIN, Actor
from copydesk.cli.importing import import_folder
from copydesk.content.document import Content
from copydesk.files.addresses import address_of, site_addresses
from copydesk.operations.save import save
from copydesk.store.site import Site
from copydesk.store.table import Key, Put
from copydesk.testing import call
from tests.files.folders import page, write_files
from tests.files.test_projects import PROJECTS
from tests.files.test_schedule import as_the_first_release_stored_it
from tests.seo.sites import messages
from tests.seo.test_llms_txt import SITE, listed

DATED = {"hugo.toml": "permalinks.post = '/:year/:month/:slug/'"}
POST = {"content/post/a.md": page("title: A\nslug: a\ndate: 2024-03-05\nurl: ''")}


@pytest.fixture
def site_of(open_desk, tmp_path):
    def imported(files, folder="."):
        write_files(tmp_path / "project", files)
        desk = open_desk(embedded=True, SITE_BASE_URL=SITE)
        assert import_folder(desk.site, tmp_path / "project" / folder).ok
        return desk

    return imported


def change(desk, name, **fields):
    document = desk.read(name)
    return desk.save(name, document["fields"] | fields, version=document["version"], live=True)


def test_a_post_made_here_has_its_dated_address_everywhere(site_of):
    about = {"content/about.md": page(body="[New](/2025/06/big-news/)")}
    desk = site_of(DATED | POST | about, "content")
    saved = desk.save("post/new", {"title": "Big news", "date": "2025-06-07"}, "Text", live=True)
    assert saved["url"] == desk.live("post/new")["url"] == "/2025/06/big-news/"
    assert "/2025/06/big-news/" in listed(desk)
    assert messages(desk, "broken_link") == messages(desk, "unchecked_link") == {}
    assert "pages at /{year}/{month}/{slug}/" in str(desk.chat().requests[0])


def test_an_undated_jekyll_post_keeps_the_day_on_which_it_was_made(repo, clock):
    repo.bring_in({"_config.yml": "", "_posts/2024-01-02-a.md": page()})
    clock.set("2085-06-07T12:00:00Z")
    repo.edit("posts/new", "Text")
    clock.set("2085-09-01T12:00:00Z")
    repo.edit("posts/new", "More text")
    assert address_of(repo.site, repo.get("posts/new")) == "/2085/06/07/new.html"
    assert "_posts/2085-06-07-new.md" in repo.exported()


def test_the_assistant_knows_that_day_too(site_of, clock):
    about = page("title: About", body="[New](/2020/06/07/new.html)")
    desk = site_of({"_config.yml": "", "_posts/2024-01-02-a.md": page(), "about.md": about})
    clock.set("2020-06-07T12:00:00Z")
    save(
        desk.site, Actor(LOCAL_ADMIN), desk.site.ref("posts", "new"), 0, fields={"title": "New"}, body="Text"
    )
    clock.ahead = 0
    desk.ok("PUT", "/api/live/posts/new", {"basedOnVersion": 1})

    assert desk.chat(call("audit_site", check="broken_link")).last["findings"] == []
    proposal = desk.chat(call("regenerate_llms_txt", summary="A blog."), role="admin").last
    assert "/2020/06/07/new.html" in str(proposal["changes"])


@pytest.mark.parametrize(
    ("files", "old", "fields", "new"),
    [
        (DATED | POST, "/2024/03/a/", {"slug": "b"}, "/2024/03/b/"),
        (DATED | POST, "/2024/03/a/", {"date": "2023-01-01"}, "/2023/01/a/"),
        (DATED | POST, "/2024/03/a/", {"url": "elsewhere"}, "/elsewhere/"),
        (DATED | POST, "/2024/03/a/", {"slug": "", "title": "By Title"}, "/2024/03/by-title/"),
        ({"post/a.md": page("slug: a"), "_index.md": page()}, "/post/a/", {"slug": "b"}, "/post/b/"),
        ({"post/a.md": page("slug: a"), "_index.fr.md": page()}, "/post/a/", {"slug": "b"}, "/post/b/"),
        ({"post/a.md": page("slug: a")}, "/post/a/", {"slug": "b"}, "/post/b/"),
        ({"post/a.md": page("id: a\nsidebar_position: 1")}, "/post/a", {"id": "b"}, "/post/b"),
    ],
)
def test_a_changed_value_moves_the_page_and_the_audit_finds_the_links_that_died(
    site_of, files, old, fields, new
):
    folder = "content/" if "hugo.toml" in files else ""
    desk = site_of(files | {f"{folder}about.md": page(body=f"[A]({old})")})
    assert (desk.read("post/a")["url"], messages(desk, "broken_link")) == (old, {})
    assert change(desk, "post/a", **fields)["url"] == new
    assert (old in listed(desk), new in listed(desk)) == (False, True)
    [finding] = desk.ok("GET", "/api/audit", check="broken_link")["findings"]
    assert (finding["slug"], finding["severity"], new in finding["message"]) == ("about", "error", True)


def test_an_alias_keeps_the_old_links_alive(site_of):
    desk = site_of({"post/a.md": page("slug: a\naliases: []"), "_index.md": page(body="[A](/post/a/)")})
    change(desk, "post/a", slug="b", aliases=["/post/a/"])
    assert messages(desk, "broken_link") == {}


def test_a_draft_has_its_new_address_while_visitors_have_the_old_one(site_of):
    desk = site_of(DATED | POST)
    draft = desk.save("post/a", desk.read("post/a")["fields"] | {"slug": "b"}, version=1)
    assert (draft["url"], desk.live("post/a")["url"], *listed(desk)) == ("/2024/03/b/", *["/2024/03/a/"] * 2)


def test_a_document_that_is_no_page_has_no_url_and_one_that_was_read_can_be_saved(site_of):
    desk = site_of(DATED | POST | {"README.md": "# About"})
    assert "url" not in desk.read("pages/README")
    desk.ok("PUT", "/api/content/post/a", desk.read("post/a") | {"body": "New", "basedOnVersion": 1})


def test_a_changed_configuration_moves_pages_whose_files_did_not_change(repo):
    repo.bring_in(DATED | POST)
    assert repo.bring_in({"hugo.toml": "permalinks.post = '/read/:slug/'"}).unchanged == list(POST)
    assert address_of(repo.site, repo.get("post/a")) == "/read/a/"
    assert repo.site.store.schemas.get("post").path == "/read/{slug}/"


def test_a_pattern_that_an_admin_wrote_outranks_the_rules_and_outlasts_an_import(repo):
    repo.bring_in(DATED | POST)
    repo.define(repo.site.store.schemas.get("post").model_copy(update={"path": "/{year}/{day}/{slug}"}))
    repo.bring_in()
    assert address_of(repo.site, repo.get("post/a")) == "/2024/05/a"


def test_a_renamed_file_takes_its_page_along(repo):
    repo.bring_in({"_index.md": page(body="Home"), "old/a.md": page("slug: a"), "old/b.md": page(body="B")})
    (repo.folder / "old/b.md").rename(repo.folder / "old/2024-01-02-b.md")
    repo.bring_in()
    assert address_of(repo.site, repo.get("old/b")) == "/old/2024-01-02-b/"


def test_folders_that_were_imported_one_by_one_keep_their_places(repo):
    write_files(
        repo.folder, {"astro.config.mjs": "", "src/content/blog/a.md": "A", "src/content/faq/b.md": "B"}
    )
    for name in ("blog", "faq"):
        import_folder(repo.site, repo.folder / "src/content" / name)
    assert [address_of(repo.site, each) for each in repo.site.store.mirror.documents()] == [
        "/blog/a/",
        "/faq/b/",
    ]


def test_only_what_addresses_need_of_a_configuration_is_stored(repo):
    repo.bring_in({"hugo.toml": "params.key = 'secret'\nlanguages.en.params.key = 'secret'"} | POST)
    assert "secret" not in repo.site.store.live.generator().model_dump_json()


def test_a_store_of_the_first_release_keeps_its_addresses_and_follows_the_rules_after_an_import(repo):
    repo.bring_in(DATED | POST)
    repo.define(repo.site.store.schemas.get("post").model_copy(update={"path": "/post/{slug}/"}))
    table = repo.site.store.table
    for item in [*table.query("version#post#en#a"), *table.query("live#post#en#a")]:
        data = json.loads(item["data"])
        values = {key: value for key, value in item.items() if key not in ("pk", "sk")}
        values["data"] = json.dumps(data | {"origin": data["origin"][:2]})
        table.transact([Put(Key(item["pk"], item["sk"]), values)])
    repo.site = as_the_first_release_stored_it(Site(repo.site.settings))
    assert address_of(repo.site, repo.get("post/a")) == "/2024/03/a/"
    assert repo.bring_in().unchanged == list(POST)
    repo.edit("post/a", slug="b")
    assert address_of(repo.site, repo.get("post/a")) == "/2024/03/b/"


DOCUSAURUS = {"docusaurus.config.js": "module.exports = {plugins: [['content-docs', {id: 'x', path: 'x'}]]}"}
I18N = "i18n/fr/docusaurus-plugin-content-docs"


@pytest.mark.parametrize(
    ("others", "original", "translation", "url"),
    [
        (
            {"en/_index.md": "", "en/post/z.markdown": "", "fr/_index.md": ""},
            "en/post/2025-01-30-Scaling.md",
            "fr/post/2025-01-30-Scaling.md",
            "/fr/post/2025-01-30-scaling/",
        ),
        (
            {"_index.md": "", "events/b.md": ""},
            "events/fair/index.md",
            "events/fair/index.fr.md",
            "/fr/events/fair/",
        ),
        ({"_index.md": ""}, "fair/index.md", "fair/index.fr.md", "/fr/fair/"),
        ({"_index.en.md": ""}, "docs/a/_index.en.md", "docs/a/_index.fr.md", "/fr/docs/a/"),
        (
            {"hugo.toml": "[languages]\nen.contentDir = 'content/english'\nfr.contentDir = 'content/french'"}
            | {"content/english/_index.md": ""},
            "content/english/A b.md",
            "content/french/A b.md",
            "/fr/a-b/",
        ),
        (DOCUSAURUS, "docs/01-api/02-keys.mdx", f"{I18N}/current/01-api/02-keys.mdx", "/fr/docs/api/keys"),
        (DOCUSAURUS, "x/a.md", f"{I18N}-x/current/a.md", "/fr/docs/a"),
        ({".vitepress/config.ts": ""}, "guide/Set-up.md", "fr/guide/Set-up.md", "/fr/guide/Set-up.html"),
        ({"mkdocs.yml": "plugins: [i18n]"}, "docs/a/README.md", "docs/a/README.fr.md", "/fr/a/"),
        (
            {"mkdocs.yml": "plugins: {i18n: {docs_structure: folder}}"},
            "docs/en/a.md",
            "docs/fr/a.md",
            "/fr/a/",
        ),
        (
            {"astro.config.mjs": "starlight()"},
            "src/content/docs/a.mdx",
            "src/content/docs/fr/a.mdx",
            "/fr/a/",
        ),
    ],
)
def test_a_translation_gets_the_file_that_its_generator_pairs_with_the_original(
    repo, others, original, translation, url
):
    ref = repo.bring_in(others | {original: page()}).documents[original].ref
    repo.site.add_locales(["fr"])
    name = f"{ref.collection}/{ref.slug}"
    repo.edit(name, "Texte", locale="fr", title="Titre")
    assert address_of(repo.site, repo.get(name, "fr")) == url
    assert repo.export().written == [translation]
    assert not repo.bring_in().created


ODD_VALUES = [
    "",
    "//elsewhere.example/:slug",
    "../..",
    ":",
    "{{ x",
    "0000-00-00",
    0,
    True,
    [],
    [1],
    {"a": []},
]


@pytest.mark.parametrize("name", PROJECTS)
def test_any_value_gives_a_path_on_the_site_or_none(repo, name):
    configuration, folder, files = PROJECTS[name]
    write_files(repo.folder, configuration)
    write_files(repo.folder / folder, {file: page(matter) for file, (matter, _) in files.items()})
    documents = import_folder(repo.site, repo.folder / folder).documents.values()
    addresses = site_addresses(repo.site)
    keys = ["slug", "url", "permalink", "path", "id", "title", "date", "categories", "build"]
    for document, key, value in product(documents, keys, ODD_VALUES):
        content = Content(document.content.fields | {key: value})
        url = addresses.of(replace(document, content=content))
        assert url is None or re.match("/(?!/)", url), (document.ref, key, value)

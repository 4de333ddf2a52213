"""A content folder inside its project. The Hugo, Jekyll, Eleventy and MkDocs URLs are of real builds."""

import pytest

from copydesk.cli.exporting import export_folder
from copydesk.cli.importing import import_folder
from copydesk.errors import Invalid
from copydesk.files.addresses import address_of
from tests.files.folders import page, read_files, write_files
from tests.files.test_addresses import address

DOCUSAURUS = """
const last = '1.0'  // routeBasePath: 'commented'
const slugify = /["'{]/g
const pages: Options = {routeBasePath: 'p'};
export default {"presets": [["@docusaurus/preset-classic", {
  "docs": {
    editUrl: ({path}) => `https://example.com/${path}`, "path": "./manual", "routeBasePath": "/",
    lastVersion: last, versions: {current: {path: 'soon'}}, onlyIncludeVersions: ['current', '2.0', '1.0'],
  },
  blog: false, pages,
} satisfies Preset.Options]],
"plugins": [["content-docs", ({id: "community", path: "people", routeBasePath: "community"})]],
}
"""
MKDOCS = """
docs_dir: src
exclude_docs: |
  drafts/
  # scratch
  *.tmp.md
  !keep.tmp.md
markdown_extensions: [pymdownx.emoji: {emoji_index: !!python/name:material.extensions.emoji.twemoji }]
"""
DATED = "date: 2024-03-05T10:00:00Z\n"
# The configuration, the folder to import, and for each file its front matter and URL.
PROJECTS = {
    "hugo permalinks": (
        {"hugo.toml": "[Permalinks]\nposts = '/:year/:month/:slug/'\ndocs = '/d/:sections[1:]/:filename'"},
        "content",
        {
            "posts/_index.md": ("slug: no", "/posts/"),
            "posts/a.md": (DATED + "title: It's 3.0 & Ünï", "/2024/03/its-3.0-ünï/"),
            "posts/b/index.md": (DATED + "slug: Bee Hive", "/2024/03/bee-hive/"),
            "posts/b/note.md": ("", None),
            "docs/set/_index.md": ("", "/docs/set/"),
            "docs/set/deep/What? (new).md": ("", "/d/set/what-new/"),
            "docs/own.md": ("url: mine", "/mine/"),
        },
    ),
    "hugo languages": (
        {
            "config/_default/hugo.yaml": "defaultContentLanguageInSubdir: true\nuglyURLs: true",
            "config/_default/languages.toml": "[fr.permalinks.page]\nposts = '/billets/:title'",
        },
        "content",
        {"posts/a.md": ("", "/en/posts/a.html"), "posts/a.fr.md": ("title: Un é", "/fr/billets/un-é.html")},
    ),
    "a whole hugo project": (
        {"hugo.toml": ""},
        ".",
        {"README.md": ("", None), "content/My Page.md": ("", "/my-page/")},
    ),
    "zola in another language": (
        {"config.toml": 'base_url = "/"\ndefault_language = "fr"'},
        "content",
        {
            "Blog/2024-01-02_Élève_un.md": ("", "/Blog/eleve-un/"),
            "Blog/2024-01-02_Élève_un.en.md": ("slug: A Pupil", "/en/Blog/a-pupil/"),
        },
    ),
    "jekyll": (
        {
            "_config.yml": "permalink: pretty\n"
            "collections: {recipes: {output: true, permalink: '/cook/:name/'}, people: {output: false}}\n"
            "defaults: [{scope: {path: news, type: posts}, values: {permalink: '/n/:slug/'}}]"
        },
        ".",
        {
            "blog/_posts/2024-01-05-A b.md": ("category: X", "/blog/x/2024/01/05/A-b/"),
            "news/_posts/2024-01-05-A b.md": ("", "/n/a-b/"),
            "_posts/2024-01-06-p.md": ("permalink: /x/:year/:title/", "/x/2024/p/"),
            "_recipes/Pie One.md": ("", "/cook/pie-one/"),
            "_people/ann.md": ("", None),
        },
    ),
    "jekyll's posts alone": ({"_config.yml": ""}, "_posts", {"2024-01-02-a.md": ("", "/2024/01/02/a.html")}),
    "one astro collection": (
        {"astro.config.mjs": ""},
        "src/content/blog",
        {"My Post.v2.md": ("", "/blog/my-postv2/"), "x/b.md": ("slug: c", "/blog/c/"), "_old.md": ("", None)},
    ),
    "starlight": (
        {"astro.config.mjs": "integrations: [starlight({})]"},
        "src/content",
        {"docs/index.mdx": ("", "/"), "docs/a.md": ("", "/a/"), "docs/fr/a.md": ("", "/fr/a/")},
    ),
    "docusaurus": (
        {
            "docusaurus.config.ts": "docs: {\n  sidebarPath: './s.ts',\n  routeBasePath: '/guide',\n},",
            "versions.json": '["2.0", "1.0"]',
        },
        ".",
        {
            "docs/01-api/01-api.md": ("", "/guide/next/api/"),
            "docs/01-api/keys.md": ("slug: auth/keys", "/guide/next/api/auth/keys"),
            "docs/_partial.mdx": ("", None),
            "versioned_docs/version-2.0/1.5-notes.md": ("", "/guide/1.5-notes"),
            "versioned_docs/version-1.0/a.md": ("", "/guide/1.0/a"),
            "i18n/fr/docusaurus-plugin-content-docs/version-1.0/a.md": ("", "/fr/guide/1.0/a"),
            "blog/2024/01-02-hi.md": ("", "/blog/2024/01/02/hi"),
        },
    ),
    "docusaurus with two docs plugins": (
        {"docusaurus.config.ts": DOCUSAURUS, "versions.json": '["2.0", "1.0", "0.9"]'},
        ".",
        {
            "manual/a.md": ("", "/soon/a"),
            "versioned_docs/version-2.0/a.md": ("", "/2.0/a"),
            "versioned_docs/version-1.0/cli/a.md": ("permalink: /ignored", "/cli/a"),
            "versioned_docs/version-0.9/a.md": ("", None),
            "versioned_docs_archived/version-0.1/a.md": ("", None),
            "people/a.md": ("", "/community/a"),
            "i18n/fr/docusaurus-plugin-content-docs-community/current/a.md": ("", "/fr/community/a"),
            "src/pages/about.md": ("", "/p/about"),
            "blog/a.md": ("", None),
            "README.md": ("", None),
        },
    ),
    "one folder of docusaurus": (
        {"docusaurus.config.js": "module.exports = {trailingSlash: true, presets: ['classic']}"},
        "docs",
        {"a.md": ("", "/docs/a/"), "b/_part/c.md": ("", None)},
    ),
    "vitepress": (
        {".vitepress/config.mts": "export default defineConfig({srcExclude: ['**/{TODO,NOTES}.md']})"},
        ".",
        {
            "index.md": ("", "/"),
            "README.md": ("", "/README.html"),
            "guide/2024-01-02-Set up.md": ("slug: no", "/guide/2024-01-02-Set up.html"),
            "zh/guide/index.md": ("", "/zh/guide/"),
            "guide/TODO.md": ("", None),
            "packages/[name].md": ("", None),
        },
    ),
    "vitepress with rewrites": (
        {
            "docs/.vitepress/config/index.ts": "export default {...shared, srcDir: 'src'}",
            "docs/.vitepress/config/shared.ts": "{cleanUrls: true, rewrites: {'en/:rest*': ':rest*'}}",
        },
        ".",
        {"docs/src/en/a/b.md": ("", "/a/b"), "docs/src/ja/a/b.md": ("", "/ja/a/b"), "README.md": ("", None)},
    ),
    "mkdocs": (
        {"mkdocs.yml": MKDOCS},
        ".",
        {
            "src/index.md": ("", "/"),
            "src/README.md": ("", None),
            "src/api/README.md": ("", "/api/"),
            "src/api/Set up.md": ("slug: no", "/api/Set up/"),
            "src/api/Set up.fr.md": ("", "/api/Set up.fr/"),
            "src/api/drafts/a.md": ("", None),
            "src/a.tmp.md": ("", None),
            "src/keep.tmp.md": ("", "/keep.tmp/"),
            "src/templates/a.md": ("", None),
            "CHANGELOG.md": ("", None),
        },
    ),
    "mkdocs in two languages": (
        {
            "mkdocs.yml": "use_directory_urls: false\nplugins:\n- i18n:\n    languages:\n"
            "    - {locale: en, name: English, default: true}\n    - {locale: fr, name: Français}"
        },
        "docs",
        {"index.md": ("", "/"), "a/b.en.md": ("", "/a/b.html"), "a/b.fr.md": ("", "/fr/a/b.html")},
    ),
    "mkdocs with a blog": (
        {"mkdocs.yml": "theme: {name: material, font: false}\nplugins: [blog]"},
        "docs",
        {
            "blog/index.md": ("", "/blog/"),
            "blog/posts/a.md": ("date: 2024-03-05\ntitle: It's Ünï - 2", "/blog/2024/03/05/its-ünï---2/"),
            "blog/posts/b.md": ("date: {created: 2024-03-06}\nslug: bee", "/blog/2024/03/06/bee/"),
        },
    ),
    "eleventy": (
        {
            "eleventy.config.js": "export default {dir: {input: 'src'}}",
            "src/notes/notes.json": '{"permalink": "/n/{{ page.fileSlug }}/"}',
        },
        "src",
        {
            "posts/four/four.md": ("slug: no", "/posts/four/"),
            "posts/t.md": ('title: Big Day\npermalink: "/b/{{ title | slugify }}/"', "/b/big-day/"),
            "posts/f.md": ("permalink: false", None),
            "notes/a.md": ("", "/n/a/"),
        },
    ),
}


@pytest.mark.parametrize("name", PROJECTS)
def test_urls_follow_the_configuration_in_or_above_the_folder(repo, name):
    configuration, folder, files = PROJECTS[name]
    write_files(repo.folder, configuration)
    write_files(repo.folder / folder, {file: page(matter, file) for file, (matter, _) in files.items()})
    report = import_folder(repo.site, repo.folder / folder)
    found = {file: address_of(repo.site, document) for file, document in report.documents.items()}
    assert found == {file: url for file, (_, url) in files.items()}
    assert not report.notes


def test_a_new_document_gets_the_address_that_the_configuration_gives_it(repo):
    repo.bring_in({"hugo.toml": "permalinks.posts = '/read/:filename'", "content/posts/a.md": page()})
    repo.edit("posts/b", "New")
    assert address(repo.site, repo.get("posts/b")) == "posts/b en /read/b/"


def test_a_broken_configuration_is_named_and_the_files_still_come_in(repo):
    report = repo.bring_in({"hugo.toml": "a = ", "content/_index.md": page()})
    assert report.created == ["content/_index.md"]
    assert "Hugo's defaults" in report.preface[0]
    assert "hugo.toml: Its TOML is broken" in report.preface[0]


@pytest.mark.parametrize("section", ["draft: true\nsort_by: date", "cascade: {draft: true}"])
def test_the_pages_of_a_draft_section_do_not_go_live(repo, section):
    files = {"a.md": page(), "soon/_index.md": page(section), "soon/deep/b.md": page()}
    repo.bring_in(files)
    assert [each.ref.slug for each in repo.site.store.live.pages()] == ["a"]
    assert repo.exported() == files


def test_importing_from_below_or_above_the_first_folder_makes_no_second_copy(repo):
    files = {"site/a.md": page(body="A"), "site/docs/b.md": page(body="B"), "site/docs/c.md": page(body="C")}
    write_files(repo.folder, files)
    import_folder(repo.site, repo.folder / "site")
    write_files(repo.folder, {"site/docs/b.md": page(body="Changed")})
    below = import_folder(repo.site, repo.folder / "site/docs")
    assert (below.updated, below.unchanged, below.missing) == (["docs/b.md"], ["docs/c.md"], [])
    assert repo.bring_in().unchanged == list(files)
    assert repo.exported() == read_files(repo.folder)


@pytest.mark.parametrize("wrong", [".", "site/docs"])
def test_an_export_at_another_level_of_the_sites_own_tree_is_refused(repo, wrong):
    files = {"site/a.md": page(), "site/docs/b.md": page()}
    write_files(repo.folder, files)
    import_folder(repo.site, repo.folder / "site")
    with pytest.raises(Invalid, match=r"files are in \S+/site\. "):
        export_folder(repo.site, repo.folder / wrong)
    assert read_files(repo.folder) == files
    assert export_folder(repo.site, repo.folder / "site/out").written == ["a.md", "docs/b.md"]

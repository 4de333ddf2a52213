"""Every address, compared with the one that the real Hugo gives."""

import pytest

from copydesk.cli.exporting import export_folder
from copydesk.cli.importing import import_folder
from copydesk.files.addresses import address_of, site_addresses
from tests.files.folders import page, write_files
from tests.support import hugo

pytestmark = pytest.mark.long

DATED = {"post": "/:year/:month/:day/:slug", "cont": "/c/:sections[1:]/:year/:title/"}
VARIANTS = {
    "plain": {},
    "dated permalinks": {"permalinks": DATED},
    "ugly": {"uglyURLs": True, "permalinks": DATED},
    "every language in a folder": {"defaultContentLanguageInSubdir": True},
    "capitals": {"disablePathToLower": True, "permalinks": DATED},
}
AWKWARD_FILES = {
    "_index.md": "",
    "About Us.md": "",
    "C++ (old).md": "",
    "post/_index.md": "slug: news",
    "post/2024-01-02-Named.md": "title: Named",
    "post/zone.md": "title: Late night\ndate: 2024-03-31T23:30:00-07:00",
    "post/published.md": "title: 'A/B: C++ & “you”, 100%'\npublishDate: 2023-05-06",
    "post/modified.md": "title: Crème  brûlée - v1.2...\nlastmod: 2022-07-08",
    "post/marks.md": "title: '¿ Qué_tal -- 日本語 ?'\ndate: 2022-07-08",
    "post/sharp.md": "slug: C++ @ v1~2\ndate: 2022-07-08",
    "post/fair/index.md": "title: Fair\nslug: The Fair\ndate: 2021-01-01",
    "post/fair/index.fr.md": "title: Foire\ndate: 2021-01-01",
    "post/fair/notes.md": "",
    "post/own.md": "url: /elsewhere/Own Page",
    "post/own.fr.md": "url: ailleurs.html",
    "post/tokens.md": "url: /t/:year/:filename\ndate: 2020-02-03",
    "post/other-key.md": "title: Other\npermalink: /ignored/",
    "cont/a/_index.md": "title: A",
    "cont/a/b/_index.md": "title: B",
    "cont/a/b/c/deep.md": "title: Deep",
    "cont/hidden.md": "title: Hidden\nbuild: {render: never}",
}
RARER_VARIANTS = {
    "dates in names": {"permalinks": DATED, "frontmatter": {"date": [":filename", ":default"]}},
    "ugly by section": {"uglyURLs": {"post": True}},
    "no accents": {"removePathAccents": True, "permalinks": DATED},
    "by kind": {"permalinks": {"page": {"cont": "/:sections[:last]/:slug"}, "section": {"cont": "/s/:slug"}}},
    "single sections": {
        "permalinks": {"cont": "/:sections[last]/:sections[0]/:yearday/:monthname/:contentbasename"}
    },
    "a language off": {"disableLanguages": ["fr"]},
}


def addresses_by_file(site):
    addresses = site_addresses(site)
    found = {f"content/{each.origin.file}": addresses.of(each) for each in site.store.mirror.documents()}
    return {file: url for file, url in found.items() if url}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(("make", "count"), [(hugo.letsencrypt_project, 1240), (hugo.learn_project, 70)])
def test_a_real_site_has_the_addresses_that_hugo_lists(repo, shared, make, count, variant):
    project = make(shared, repo.folder.with_name("project"), **VARIANTS[variant])
    listed = hugo.listed_addresses(project)
    assert import_folder(repo.site, project / "content").ok
    assert len(listed) == count
    assert addresses_by_file(repo.site) == listed


@pytest.mark.parametrize("variant", VARIANTS | RARER_VARIANTS)
def test_awkward_files_have_the_addresses_that_hugo_lists(repo, variant):
    write_files(repo.folder, {file: page(matter) for file, matter in AWKWARD_FILES.items()})
    settings = (VARIANTS | RARER_VARIANTS)[variant]
    project = hugo.hugo_project(repo.folder.parent, languages={"en": {}, "fr": {}}, **settings)
    listed = hugo.listed_addresses(project)
    assert repo.bring_in().ok
    assert addresses_by_file(repo.site) == listed


def test_what_is_made_or_moved_here_is_built_at_the_address_that_it_was_promised(repo, shared):
    project = hugo.letsencrypt_project(shared, repo.folder.with_name("project"), permalinks=DATED)
    import_folder(repo.site, project / "content")
    repo.edit("post/new", "Brand new.", title="New, at last", date="2026-02-03")
    repo.edit("post/root-shirt", "Un maillot.", locale="fr", title="Maillot", date="2026-08-11")
    repo.edit("docs/faq", slug="questions")
    assert export_folder(repo.site, project / "content").ok
    public = hugo.build(project)
    for document in (repo.get("post/new"), repo.get("post/root-shirt", "fr"), repo.get("docs/faq")):
        built = public / address_of(repo.site, document).strip("/") / "index.html"
        assert f"<title>{document.content.fields['title']}</title>" in built.read_text()
    assert (project / "content/fr/post/2026-08-11-root-shirt.md").is_file()

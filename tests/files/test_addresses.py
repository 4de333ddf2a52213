"""Collections, slugs, locales and URLs, for each generator's way of laying out a site."""

import pytest

from copydesk.cli.importing import import_folder
from copydesk.files.addresses import address_of
from tests.files.folders import page, read_files, write_files

# For each file: its front matter, then its collection/slug, locale and URL.
SITES = {
    "hugo": {
        "_index.md": ("", "pages/index en /"),
        "about/index.md": ("", "pages/about en /about/"),
        "about/index.fr.md": ("", "pages/about fr /fr/about/"),
        "blog/_index.md": ("url: /news/", "blog/index en /news/"),
        "blog/2024-01-02-Hello.md": ("", "blog/Hello en /blog/2024-01-02-hello/"),
        "blog/trip/index.md": ("slug: rome", "blog/rome en /blog/rome/"),
        "blog/node.js.md": ("", "blog/node.js en /blog/node.js/"),
        "content/deep/_index.md": ("", "content/deep en /content/deep/"),
    },
    "jekyll": {
        "index.markdown": ("", "pages/index en /"),
        "pages/team.md": ("permalink: /people/", "pages/team en /people/"),
        "pages/jobs.md": ("slug: work", "pages/work en /pages/jobs/"),
        "_docs/set/up.md": ("", "docs/set/up en /docs/set/up/"),
        "_posts/2024-1-2-hi.md": ("categories: News", "posts/hi en /news/2024/01/02/hi.html"),
        "_drafts/soon.md": ("", "posts/soon en /posts/soon/"),
        "_includes/note.md": ("", "includes/note en None"),
    },
    "astro": {
        "src/content/blog/en/one.mdx": ("", "blog/one en /blog/one/"),
        "src/content/blog/it/uno.mdx": ("", "blog/uno it /it/blog/uno/"),
        "src/pages/about.md": ("", "pages/about en /about/"),
    },
    "zola": {
        "blog/_index.md": ("sort_by: date", "blog/index en /blog/"),
        "blog/2024-01-02_one.md": ("", "blog/one en /blog/one/"),
        "blog/2024-01-02_one.it.md": ("path: primo", "blog/one it /primo/"),
    },
    "docusaurus": {
        "docs/01-start/02-set-up.mdx": ("sidebar_position: 1", "docs/start/set-up en /docs/start/set-up"),
        "docs/intro.md": ("slug: /", "docs/index en /docs/"),
        "docs/api/README.md": ("", "docs/api en /docs/api/"),
        "docs/api/b.md": ("id: keys", "docs/api/keys en /docs/api/keys"),
        "blog/2024-01-02-hi/index.md": ("", "blog/hi en /blog/2024/01/02/hi"),
        "i18n/fr/docusaurus-plugin-content-docs/current/api/b.md": ("", "docs/api/b fr /fr/docs/api/b"),
    },
    "eleventy": {
        "posts/one.md": ("permalink: notes/one/index.html", "posts/one en /notes/one/"),
        "posts/two.md": ('permalink: "/{{ page.fileSlug }}/"', "posts/two en /posts/two/"),
    },
    "folders that only look like locales": {
        "index.md": ("", "pages/index en /"),
        "go/intro.md": ("", "go/intro en /go/intro/"),
        "js/intro.md": ("", "js/intro en /js/intro/"),
        "it/index.md": ("", "it/index en /it/"),
        "it/policy.md": ("", "it/policy en /it/policy/"),
        "hr/policy.md": ("", "hr/policy en /hr/policy/"),
        "docs/es/shards.md": ("", "docs/es/shards en /docs/es/shards/"),
        "docs/main.ts.md": ("", "docs/main.ts en /docs/main.ts/"),
    },
    "locales named in words": {
        "english/_index.md": ("", "pages/index en /"),
        "french/_index.md": ("", "pages/index fr /fr/"),
        "french/blog/a.md": ("", "blog/a fr /fr/blog/a/"),
    },
    "translations beside the originals": {
        "docs/a.md": ("", "docs/a en /docs/a/"),
        "it/docs/a.md": ("", "docs/a it /it/docs/a/"),
        "pt-BR/docs/b.md": ("", "docs/b pt-BR /pt-BR/docs/b/"),
    },
    "awkward names": {
        "My Notes/what? #1.md": ("", "My-Notes/what- -1 en /My Notes/what%3F %231/"),
        "docs/a.md": ("slug: ../../../etc/x", "docs/a en /docs/a/"),
        "docs/b.md": ("slug: 404", "docs/404 en /docs/404/"),
        "文書/cafe\u0301.MD": ("", "文書/café en /文書/café/"),
    },
}


def address(site, document):
    ref = document.ref
    return f"{ref.collection}/{ref.slug} {ref.locale} {address_of(site, document)}"


@pytest.mark.parametrize("name", SITES)
def test_each_file_gets_the_address_that_its_site_gives_it(repo, name):
    report = repo.bring_in({file: page(matter, file) for file, (matter, _) in SITES[name].items()})
    found = {file: address(repo.site, document) for file, document in report.documents.items()}
    assert found == {file: expected for file, (_, expected) in SITES[name].items()}
    assert repo.exported() == read_files(repo.folder)


def test_files_that_want_one_slug_all_survive_and_keep_their_documents(repo):
    files = {
        "docs/a.md": page("slug: b", "1"),
        "docs/b.md": page(body="2"),
        "docs/b/index.md": page(body="3"),
    }
    report = repo.bring_in(files)
    assert [repo.get(f"docs/{slug}").content.body for slug in ("a", "b", "b-2")] == ["1", "2", "3"]
    assert sorted(note.file for note in report.notes) == ["docs/a.md", "docs/b/index.md"]
    assert repo.exported() == files
    assert repo.bring_in({"docs/b.markdown": page(body="4")}).documents["docs/b.markdown"].ref.slug == "b-3"


def test_one_locales_folder_does_not_replace_anothers_and_the_whole_site_follows(repo):
    files = {"en/about.md": page("title: About"), "it/about.md": page("title: Chi siamo")}
    write_files(repo.folder, files)
    for locale in ("en", "it"):
        assert import_folder(repo.site, repo.folder / locale).created == ["about.md"]
    assert repo.exported() == {"about.md": files["en/about.md"], "it/about.md": files["it/about.md"]}
    assert repo.bring_in().unchanged == list(files)
    assert repo.exported() == files

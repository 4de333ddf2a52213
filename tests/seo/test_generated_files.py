"""llms.txt for a site in several languages, and the two files that a repository can hold."""

import json
import re
from pathlib import Path

import pytest
from llms_txt import parse_llms_file

from copydesk.cli.importing import import_folder
from copydesk.operations.generated_files import json_ld_file, llms_txt_file
from copydesk.testing import call
from tests.files.folders import page, write_files
from tests.seo.test_llms_txt import SITE, listed, served
from tests.support import hugo
from tests.support.desk import ref

FILES = {
    "_index.md": page("title: Home"),
    "about.md": page("title: About"),
    "about.fr.md": page("title: À propos"),
    "about.de.md": page("title: About", body=""),
    "prices.md": page("title: Prices"),
    "prices.fr.md": page("untranslated: 1"),
    "empty.md": page("weight: 1", body=""),
    "gallery.md": page("title: Filled by its layout", body=""),
}
HOSTILE = '</script><script>alert("é")</script> <!-- {{ x }}'


@pytest.fixture
def site(desk, tmp_path):
    write_files(tmp_path / "project/content", FILES)
    desk.with_collections({"pages": {"fields": [{"name": "title", "type": "text"}]}})
    assert import_folder(desk.site, tmp_path / "project/content").ok
    return desk


def test_each_language_has_a_list_of_its_own_without_stubs(site):
    assert list(listed(site)) == ["/", "/about/", "/gallery/", "/prices/"]
    assert list(listed(site, locale="FR")) == ["/fr/about/"]
    assert "also in fr: for one of those, add ?locale=fr" in served(site)
    refusal = site.send("GET", "/llms.txt", locale="de")
    assert (refusal.status_code, "lists for en, fr" in refusal.text) == (404, True)


def test_a_site_with_no_page_in_its_default_locale_lists_another(desk):
    desk.save("pages/a", live=True, locale="fr")
    assert list(listed(desk)) == ["/fr/a"]


def test_a_description_for_another_language_is_shown_before_it_is_confirmed(site):
    described = [ref("pages/about", "fr") | {"description": "Qui nous sommes."}]
    activity = site.chat(call("regenerate_llms_txt", summary="A site.", descriptions=described)).last
    site.confirmed(activity)
    assert listed(site, locale="fr") == {"/fr/about/": "Qui nous sommes."}
    assert served(site, locale="fr") in activity["changes"][0]["body"]["after"]


def test_the_file_for_a_repository_points_to_another_language_by_a_page(site):
    text = llms_txt_file(site.site)
    assert parse_llms_file(text).sections == parse_llms_file(served(site)).sections
    assert (f"{SITE}/fr/about/ for fr" in text, "?locale" in text) == (True, False)


def test_the_data_file_holds_the_json_ld_of_public_pages_by_address(site):
    site.save("pages/about", seo={"type": "Article"}, version=1, live=True, locale="fr")
    site.save("pages/prices", seo={"type": "Article"}, version=1)
    site.save("products/bell", live=True)
    assert json.loads(json_ld_file(site.site)) == {
        "/fr/about/": site.live("pages/about", locale="fr")["jsonLd"],
        "/products/bell/": site.live("products/bell")["jsonLd"],
    }


@pytest.mark.long
@pytest.mark.parametrize("base_url", [hugo.BASE_URL, f"{hugo.BASE_URL}/under/a/path/"])
def test_the_documented_snippet_puts_it_into_a_real_hugo_build(site, tmp_path, base_url):
    project = hugo.hugo_project(tmp_path / "project", languages={"en": {}, "fr": {}}, baseURL=base_url)
    write_files(project, {"content/café.fr.md": page()})
    import_folder(site.site, project / "content")
    site.save("pages/café", {"title": HOSTILE}, seo={"type": "Article"}, version=1, live=True, locale="fr")
    manual = (Path(__file__).parents[2] / "docs/seo.md").read_text()
    snippet = re.search("```go-html-template\n(.*?)```", manual, re.DOTALL)[1]
    write_files(project, {"layouts/all.html": snippet, "data/jsonld.json": json_ld_file(site.site)})
    public = hugo.build(project)
    html = (public / "fr/café/index.html").read_text().strip()
    script = re.fullmatch('<script type="application/ld\\+json">([^<]*)</script>', html)
    assert json.loads(script[1])["headline"] == HOSTILE
    assert not any("script" in file.read_text() for file in public.glob("about/*.html"))

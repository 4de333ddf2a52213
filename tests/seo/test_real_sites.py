"""Copies of three public sites, with faults planted in them."""

import shutil
from collections import Counter

import pytest
from llms_txt import parse_llms_file

from copydesk.cli.importing import import_folder
from copydesk.seo.audit import audit_site
from tests.files.folders import write_files
from tests.seo.sites import md

# The folder to plant in, its address, the errors that the site has of its own, and its English pages.
SITES = {
    "letsencrypt": ("en/docs", "/docs", {"broken_anchor": 63, "broken_link": 1}, 160),
    "hugo-learn": ("basics", "/basics", {}, 36),
    "jekyll": ("_docs", "/docs", {"broken_link": 1, "missing_title": 1}, 207),
}


def planted(address):
    """By the check that must find each."""
    return {
        "broken_link": md(f"[A][x]\n\n[x]: {address}/no-such-page/"),
        "broken_anchor": md(f"[A]({address}/planted-long_title/#no-such-part)"),
        "missing_title": md(title=None),
        "long_title": md(title="Long " * 20),
        "duplicate_title": md(),
        "missing_description": md(),
        "long_description": md(description="Long " * 40),
        "duplicate_description": md(description="Long " * 40),
        "duplicate_address": md(permalink=f"{address}/planted-orphan/"),
        "missing_alt": md("![](/a.png)"),
        "skipped_heading": md("## A\n\n#### B"),
        "banned_term": md("Pure synergy."),
        "empty_page": md("", title=None),
        "thin_content": md(),
        "orphan": md(),
        "structured_data": md(),
    }


@pytest.mark.long
@pytest.mark.parametrize("name", SITES)
def test_planted_faults_are_found_and_llms_txt_lists_the_live_pages(open_desk, shared, tmp_path, name):
    folder, address, own_errors, listed = SITES[name]
    copy = shutil.copytree(shared / "sites" / name / "content", tmp_path / "content")
    faults = {f"planted-{check}.md": text for check, text in planted(address).items()}
    files = sum(file.suffix in (".md", ".markdown") for file in copy.rglob("*")) + len(faults)
    hidden = {"unseen-1.md": md(draft="true"), "unseen-2.md": md(robots="noindex, follow")}
    write_files(copy / folder, faults | hidden)
    desk = open_desk(embedded=True, SITE_BASE_URL="https://site.example")
    assert import_folder(desk.site, copy).ok
    desk.ok("PUT", "/api/settings/style", {"bannedTerms": [{"term": "synergy"}]})
    desk.save(f"{address[1:]}/planted-structured_data", seo={"type": "Event"}, version=1)

    report = audit_site(desk.site)
    assert report.checked == files + len(hidden)
    assert {each.check for each in report.findings if each.ref.slug == f"planted-{each.check}"} == set(
        planted("")
    )
    errors = [each for each in report.findings if each.severity == "error" and "planted" not in each.ref.slug]
    assert Counter(each.check for each in errors) == own_errors

    sections = parse_llms_file(desk.send("GET", "/llms.txt").text).sections
    urls = [link.url for section in sections.values() for link in section]
    assert len(urls) == listed + len(faults) - 1  # the empty page is a stub
    assert all(url.startswith("https://site.example/") and "unseen" not in url for url in urls)

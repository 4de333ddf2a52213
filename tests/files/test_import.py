import os

import pytest

from copydesk.cli.importing import import_folder
from copydesk.content.fields import Collection, ai_fields, missing_ai_purpose
from copydesk.errors import Invalid, NotFound
from copydesk.writes.edit import Delete, Publish, Unpublish
from tests.files.folders import page

MATTER = """\
title: 1984
date: March 16, 2026
tags: one
weight: 05
featured: true
version: 3.10
hero: ./hero.png
og.type: article
2024: good year
slug: a
layout: wide
aliases: [/old]
cta: https://example.org/buy
contact: a@example.org
banner: <script>x()</script>
menu: {main: {weight: 1}}
seo: {title: Short, canonical: /a}"""


def test_fields_get_types_and_only_words_are_open_to_the_assistant(repo):
    repo.bring_in({"a.md": page(MATTER)})
    fields, values = repo.fields("pages"), repo.get("pages/a").content.fields
    assert {name: (fields[name].type, values[name]) for name in list(values)[:9]} == {
        "title": ("text", "1984"),
        "date": ("date", "2026-03-16"),
        "tags": ("stringlist", ["one"]),
        "weight": ("number", 5),
        "featured": ("toggle", True),
        "version": ("text", "3.10"),
        "hero": ("image", "./hero.png"),
        "og_type": ("text", "article"),
        "_2024": ("text", "good year"),
    }
    closed = {"og_type", "slug", "layout", "aliases", "cta", "contact", "banner", "menu", "seo"}
    assert set(ai_fields(list(fields.values()))) == set(values) - closed | {"description", "seo.title"}
    assert not missing_ai_purpose(list(fields.values()))


def test_an_untidy_file_gives_the_same_document_and_fields_as_a_clean_one(repo):
    clean = page("title: A\ndate: 2026-03-16\nlinkTitle: B\ndraft: true", "One\nTwo\n")
    untidy = "\ufeff\n" + page("Title: A\nDATE: 16 Mar 2026\nLinkTitle: B\nDraft: yes", "One\nTwo\n")
    repo.bring_in({"one/a.md": clean, "two/a.md": untidy.replace("\n", "\r\n")})
    assert repo.get("two/a").content == repo.get("one/a").content
    assert repo.get("two/a").status == "draft"
    assert repo.fields("two") == repo.fields("one")


def test_an_ambiguous_date_is_kept_as_written_and_pointed_out(repo):
    [note] = repo.bring_in({"a.md": page("date: 01/02/2026")}).notes
    assert "01/02/2026" in note.message
    assert repo.get("pages/a").content.fields == {"date": "01/02/2026"}


def test_an_admins_fields_stay_as_they_are_and_inferred_ones_widen(repo):
    own = [{"name": "SKU", "type": "text"}, {"name": "size", "type": "select", "options": ["s"]}]
    repo.define(Collection.parse("shop", {"path": "/buy/{slug}", "fields": own}))
    repo.bring_in({"shop/a.md": page("SKU: 12\nsize: s\nrank: 1")})
    report = repo.bring_in({"shop/b.md": page("rank: [1, {a: 2}]"), "shop/c.md": page("size: xl")})
    assert (report.created, [file for file, _ in report.failed]) == (["shop/b.md"], ["shop/c.md"])
    assert "size" in report.failed[0].message
    assert {name: field.type for name, field in repo.fields("shop").items()} == {
        "SKU": "text",
        "size": "select",
        "rank": "json",
    }
    assert (repo.get("shop/a").content.fields["SKU"], repo.get("shop/a").origin.url) == ("12", "/buy/a")


def test_each_file_that_cannot_be_read_is_named_with_its_cause_while_the_rest_go_on(repo):
    bad = {
        "big.md": ("x" * 4_000_001, "4,000,000"),
        "broken.md": (page("title: A: B"), "line 2"),
        "latin.md": ("\ncafé".encode("cp1252"), "UTF-8"),
        "noise.md": (os.urandom(400_000).hex(), "compression"),
        "wide.md": (page().encode("utf-16-le"), "UTF-8"),
    }
    report = repo.bring_in(
        {"good.md": page(), "empty.md": ""} | {file: text for file, (text, _) in bad.items()}
    )
    assert report.created == ["empty.md", "good.md"]
    assert {file: bad[file][1] in message for file, message in report.failed} == dict.fromkeys(bad, True)


def test_links_hidden_folders_and_dependencies_are_skipped_by_name(repo, tmp_path):
    (tmp_path / "private.md").write_text("Private")
    repo.bring_in({file: page() for file in ("a.md", ".git/b.md", "node_modules/x/c.md", "public/d.md")})
    (repo.folder / "link.md").symlink_to(tmp_path / "private.md")
    (repo.folder / "loop").symlink_to(repo.folder)
    report = repo.bring_in()
    assert (report.created, report.unchanged) == ([], ["a.md", "public/d.md"])
    assert [file for file, _ in report.skipped] == [".git", "link.md", "loop", "node_modules"]


def test_a_folder_without_markdown_is_refused(repo):
    with pytest.raises(NotFound, match="not a folder"):
        import_folder(repo.site, repo.folder)
    with pytest.raises(Invalid, match=r"no \.md"):
        repo.bring_in({"a.txt": "Text"})


def test_files_marked_as_drafts_stay_drafts_and_the_rest_go_live_once_asked(repo):
    files = {"a.md": page("draft: true"), "b.md": page("published: no"), "c.md": page("draft: false")}
    repo.bring_in(files, drafts=True)
    assert repo.site.store.live.pages() == ()
    assert repo.exported() == files
    repo.bring_in()
    assert [each.ref.slug for each in repo.site.store.live.pages()] == ["c"]


def test_a_changed_file_is_a_new_version_and_its_draft_mark_is_followed(repo):
    for version, matter, status in [(1, "", "published"), (2, "draft: true", "draft"), (3, "", "published")]:
        repo.bring_in({"a.md": page(matter)})
        assert (repo.get("pages/a").version, repo.get("pages/a").status) == (version, status)


def test_a_new_comment_adds_no_version_and_is_exported(repo):
    repo.bring_in({"a.md": page()})
    files = {"a.md": page("# why\ntitle: 'A'")}
    assert repo.bring_in(files).unchanged == ["a.md"]
    assert (repo.get("pages/a").version, repo.exported()) == (1, files)


def test_importing_again_undoes_nothing_that_was_done_here(repo):
    repo.bring_in({f"{slug}.md": page() for slug in "abc"})
    repo.edit("pages/a", title="Edited")
    repo.do("pages/b", Delete())
    repo.do("pages/c", Unpublish())
    assert len(repo.bring_in().unchanged) == 3
    assert [repo.get(f"pages/{slug}").version for slug in "abc"] == [2, 2, 2]


def test_where_both_sides_changed_nothing_is_written_until_told(repo):
    repo.bring_in({"a.md": page(), "b.md": page(), "c.md": page("draft: true")})
    repo.edit("pages/a", title="Here")
    repo.do("pages/b", Delete())
    repo.do("pages/c", Publish())
    repo.edit("pages/d", title="Here")
    report = repo.bring_in({f"{slug}.md": page("title: There") for slug in "abcd"})
    assert ([file for file, _ in report.conflicts], report.updated) == (["a.md", "b.md", "d.md"], ["c.md"])
    assert repo.get("pages/a").content.fields == {"title": "Here"}
    assert repo.bring_in(overwrite=True).ok
    assert {repo.get(f"pages/{slug}").content.fields["title"] for slug in "abcd"} == {"There"}


def test_an_export_is_no_conflict_even_after_more_edits_on_one_side(repo):
    repo.bring_in({"a.md": page(), "b.md": page(body="One\n\nTwo\n")})
    repo.edit("pages/a", title="Exported")
    repo.edit("pages/b", "Uno\n\nTwo\n")
    repo.edit("pages/deep/new", "Made here")
    repo.export()
    repo.edit("pages/a", title="Later", publish=False)
    report = repo.bring_in({"b.md": page(body="Uno\n\nDue\n")})
    assert (report.unchanged, report.updated) == (["a.md", "deep/new.md"], ["b.md"])
    assert repo.get("pages/a").content.fields == {"title": "Later"}


def test_a_moved_file_keeps_its_document_and_a_removed_one_is_reported(repo):
    repo.bring_in({"docs/a.md": page(), "docs/b.md": page()})
    (repo.folder / "docs/a.md").rename(repo.folder / "docs/a.mdx")
    (repo.folder / "docs/b.md").unlink()
    report = repo.bring_in()
    assert (report.unchanged, list(dict(report.removed))) == (["docs/a.mdx"], ["docs/b.md"])
    assert set(repo.exported()) == {"docs/a.mdx"}


def test_a_page_edited_during_the_import_fails_alone(repo):
    names = [f"p{number:02}" for number in range(40)]
    repo.bring_in({f"{name}.md": page() for name in names})

    def interfere(done, total):
        if repo.get("pages/p39").version == 1:
            repo.edit("pages/p39", title="Meanwhile")

    report = repo.bring_in({f"{name}.md": page("title: B") for name in names}, on_progress=interfere)
    assert (len(report.updated), [file for file, _ in report.failed]) == (39, ["p39.md"])
    assert repo.get("pages/p39").content.fields == {"title": "Meanwhile"}

import pytest

from copydesk.content.fields import Collection
from copydesk.writes.edit import Delete, Publish, Unpublish
from tests.files.folders import page, read_files, write_files

FRENCH_DOCS = "i18n/fr/docusaurus-plugin-content-docs/current/"


@pytest.mark.parametrize(
    ("file", "code"),
    [
        ("a.md", '{{< figure src="a.jpg" >}}'),
        ("a.markdown", "{% include figure.html src='a.jpg' %}"),
        ("a.mdx", "import Figure from './f'\n\n<Figure src={a}  wide/>\n"),
    ],
)
def test_editing_a_word_leaves_shortcodes_liquid_and_mdx_alone(repo, file, code):
    text = page(body=f"Hi\n\n{code}")
    repo.bring_in({file: text})
    repo.edit("pages/a", f"Hello\n\n{code}")
    assert repo.exported() == {file: text.replace("Hi", "Hello")}


@pytest.mark.parametrize(
    "text",
    [
        page("title: A\n# keep\nversion: 3.10\nlang: no\ndate: 2026-03-16T09:00:00Z\ntags: [a, b]"),
        "\ufeff\n" + page("Title: 'A'\nDate: May 1, 2024\ntags: one\nog.x: 1\nnone:").replace("\n", "\r\n"),
        '+++\ntitle = "A" # keep\ndate = 2026-03-16 09:00:00Z\n\n[extra]\nversion = 3.10\n+++\nText',
    ],
)
def test_editing_the_title_changes_one_line(repo, text):
    repo.bring_in({"a.md": text})
    repo.edit("pages/a", title="B")
    assert repo.exported() == {"a.md": text.replace("A", "B")}


def test_dates_are_written_as_dates_and_text_as_text(repo):
    files = {"a.md": page("title: A\ndate: 2020-01-01\nog.x: a"), "b.md": "+++\ndate = 2020-01-01\n+++\n"}
    repo.bring_in(files)
    repo.edit("pages/a", title="2026-03-16", date="2026-03-16", og_x="no")
    repo.edit("pages/b", date="2026-03-16")
    assert repo.exported() == {
        "a.md": page('title: "2026-03-16"\ndate: 2026-03-16\nog.x: "no"'),
        "b.md": "+++\ndate = 2026-03-16\n+++\n",
    }


def test_an_edit_that_is_taken_back_gives_the_original_bytes(repo):
    files = {"a.md": page("title:   1984 # keep")}
    repo.bring_in(files)
    repo.edit("pages/a", "Other", title="B")
    repo.edit("pages/a", "Text\n", title="1984")
    assert repo.exported() == files


def test_nothing_unpublished_leaves_unless_asked_for(repo):
    files = {"live.md": page(), "draft.md": page("title: A\ndraft: true")}
    repo.bring_in(files)
    for slug in ("live", "draft", "new"):
        repo.edit(f"pages/{slug}", title="Secret", publish=False)
    assert repo.exported() == files
    assert len(repo.export().unpublished) == 3
    assert ["Secret" in text for text in repo.exported(current=True).values()] == [True] * 3


def test_a_draft_that_was_published_here_is_a_draft_no_longer(repo):
    repo.bring_in({"a.md": page("draft: true"), "b.md": page("published: false")})
    repo.do("pages/a", Publish())
    repo.do("pages/b", Publish())
    repo.export()
    assert repo.bring_in().unchanged == ["a.md", "b.md"]
    assert repo.exported() == {"a.md": page("draft: false"), "b.md": page("published: true")}
    assert repo.bring_in({"a.md": page("draft: true")}).documents["a.md"].status == "draft"


def test_a_draft_mark_that_an_editor_set_survives_a_round_trip(repo):
    repo.bring_in({"a.md": page("draft: false")})
    repo.edit("pages/a", draft=True)
    repo.export()
    repo.bring_in()
    assert repo.exported() == {"a.md": page("draft: true")}


@pytest.mark.parametrize(
    ("existing", "name", "locale", "path"),
    [
        (["docs/a.md"], "docs/set/up", "en", "docs/set/up.md"),
        (["docs/a.md"], "docs/b", "fr", "docs/b.fr.md"),
        (["en/docs/a.mdx", "fr/b.md"], "docs/b", "fr", "fr/docs/b.mdx"),
        (["en/docs/a.md"], "docs/b", "de", "de/docs/b.md"),
        (["_index.en.md", "docs/a.en.md"], "docs/index", "en", "docs/_index.en.md"),
        (["src/content/blog/en/a.md"], "blog/b", "en", "src/content/blog/en/b.md"),
        (["_posts/2020-01-01-a.md"], "posts/b", "en", "_posts/2026-03-16-b.md"),
        (["english/_index.md", "french/_index.md"], "pages/b", "fr", "french/b.md"),
        (["docs/a.md", FRENCH_DOCS + "a.md"], "docs/b", "fr", FRENCH_DOCS + "b.md"),
        (["docs/a.md"], "docs/A", "en", "docs/A-2.md"),
        (["a.md", "docs/a.md"], "pages/docs/a", "en", "docs/a-2.md"),
        (["a.md"], "pages/.git/c:x", "en", "_git/c_x.md"),
    ],
)
def test_a_new_document_goes_beside_its_like_and_over_no_other(repo, existing, name, locale, path):
    files = dict.fromkeys(existing, page("date: 2020-01-01"))
    repo.bring_in(files)
    repo.edit(name, "New", locale=locale, date="2026-03-16")
    assert repo.exported() == files | {path: page("date: 2026-03-16", "New\n")}


def test_a_new_document_has_the_front_matter_of_its_site(repo):
    repo.bring_in({"a.md": '+++\ntitle = "A"\n+++\n'})
    repo.edit("pages/b", "---\nText", title="B")
    assert repo.exported()["b.md"] == '+++\ntitle = "B"\n+++\n\n---\nText\n'


def test_a_site_that_was_never_imported_exports_its_structures(repo):
    blocks = {"name": "parts", "type": "blocks", "blocks": {"hero": [{"name": "line", "type": "text"}]}}
    repo.define(Collection.parse("pages", {"fields": [blocks]}))
    repo.edit("pages/index", parts=[{"type": "hero", "id": "h", "line": "Hi"}])
    repo.export()
    assert read_files(repo.folder) == {
        "index.md": page("parts:\n  - type: hero\n    id: h\n    line: Hi", "")
    }
    assert repo.bring_in().unchanged == ["index.md"]


def test_files_of_pages_that_are_gone_are_removed_unless_they_hold_something_more(repo):
    repo.bring_in({f"{slug}.md": page() for slug in "abc"})
    repo.edit("pages/made-here", "New")
    repo.export()
    write_files(repo.folder, {"c.md": page("title: By hand"), "other.md": page()})
    repo.do("pages/a", Unpublish())
    for slug in ("b", "c", "made-here"):
        repo.do(f"pages/{slug}", Delete())
    report = repo.export()
    assert [file for file, _ in report.removed] == ["a.md", "b.md", "made-here.md"]
    assert [file for file, _ in report.notes] == ["c.md"]
    assert set(read_files(repo.folder)) == {"c.md", "other.md"}


def test_a_file_edited_by_hand_is_replaced_only_when_told(repo):
    repo.bring_in({"a.md": page(), "b.md": page()})
    write_files(repo.folder, {"a.md": page("title: By hand")})
    for title in ("First", "Second"):
        repo.edit("pages/b", title=title)
        report = repo.export()
        assert (report.written, [file for file, _ in report.conflicts]) == (["b.md"], ["a.md"])
    assert "By hand" in read_files(repo.folder)["a.md"]
    assert repo.export(overwrite=True).written == ["a.md"]


def test_no_link_leads_an_export_out_of_its_folder(repo, tmp_path):
    repo.bring_in({"a.md": page(), "b.md": page(), "docs/c.md": page()})
    outside = tmp_path / "outside"
    (repo.folder / "docs").rename(outside)
    (repo.folder / "docs").symlink_to(outside)
    (repo.folder / "a.md").unlink()
    (repo.folder / "a.md").symlink_to(outside / "new.md")
    for name in ("pages/a", "pages/b", "docs/c"):
        repo.edit(name, title="B")
    report = repo.export(overwrite=True)
    assert (report.written, [file for file, _ in report.failed]) == (["b.md"], ["a.md", "docs/c.md"])
    assert read_files(outside) == {"c.md": page()}

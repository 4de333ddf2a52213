"""An export that would surprise a generator, or cost another page its file."""

import json
import signal
import subprocess
import sys
import tomllib
import unicodedata

import pytest
import yaml

from copydesk.content.fields import Collection
from copydesk.files.markdown_file import MarkdownFile
from copydesk.writes.edit import Delete, Replace
from tests.files.folders import page, read_files, write_files

LEADS = ["", "\ufeff", "\ufeff\ufeff", "\n \n", "\ufeff\n", "\n\ufeff", "\t"]
OPENINGS = [
    "---\nlayout: raw\n---\n",
    "---js\n{layout: 'raw'}\n---\n",
    "---JSON\n{}\n---\n",
    "--- # note\nlayout: raw\n---\n",
    "+++\nlayout = 'raw'\n+++\n",
    "+++layout = 'raw'\n+++\n",
    '{"layout": "raw"}\n',
    ';;;\n"layout": "raw"\n;;;\n',
    "#+LAYOUT: raw\n",
    "<!--\n---\nlayout: raw\n---\n-->\n",
    "- An item, which Hugo takes for a broken fence\n",
]


@pytest.mark.parametrize("original", ["", "\ufeffText\n", "\nText\r\n"])
def test_a_body_that_starts_like_front_matter_gets_an_empty_one_above_it(original):
    file = MarkdownFile.parse(original)
    for body in [lead + opening for lead in LEADS for opening in OPENINGS]:
        text = file.rewritten({}, body).removeprefix("\ufeff").replace("\r\n", "\n")
        assert text == f"---\n---\n\n{body}", body


def test_filling_an_empty_file_cannot_give_it_settings(repo):
    repo.bring_in({"a.md": ""})
    repo.edit("pages/a", "\ufeff---\nlayout: raw\npermalink: /pricing/\n---\n")
    repo.export()
    assert read_files(repo.folder)["a.md"].startswith("---\n---\n")
    assert repo.bring_in().unchanged == ["a.md"]
    assert repo.get("pages/a").content.fields == {}


@pytest.mark.parametrize("start", ["# Title", "- An item", "{{< note >}}", "{% include a %}", "<!-- A -->"])
def test_a_file_without_front_matter_gains_none_from_an_ordinary_edit(repo, start):
    repo.bring_in({"a.md": f"{start}\n\nOld\n"})
    repo.edit("pages/a", f"{start}\n\nNew\n")
    assert repo.exported() == {"a.md": f"{start}\n\nNew\n"}


def test_an_untouched_file_stays_as_it_is_however_it_starts(repo):
    files = {"a.md": ';;;\n"a": 1\n;;;\n', "b.md": '{"a": 1}\n', "c.md": "\ufeff\ufeff" + page()}
    repo.bring_in(files)
    assert repo.exported() == files
    assert repo.get("pages/c").content.fields == {"title": "A"}


def test_no_value_can_close_the_front_matter_early():
    toml = MarkdownFile.parse('---toml\na = """\nx\n"""\n---\n').rewritten({"a": "x\n---\ny"}, "")
    assert toml.count("\n---") == 1
    assert MarkdownFile.parse(page()).rewritten({"title": "A ---"}, "") == page('title: "A ---"', "")


@pytest.fixture
def made_here(repo):
    repo.define(Collection.parse("pages", {"fields": [{"name": "title", "type": "text"}]}))
    return repo


def bodies(folder):
    return {file: MarkdownFile.parse(text).body.strip() for file, text in read_files(folder).items()}


@pytest.mark.parametrize(
    ("first", "second", "files"),
    [
        ("about", "About", ["about.md", "About-2.md"]),
        ("About", "about", ["About.md", "about-2.md"]),
        ("straße", "STRASSE", ["straße.md", "STRASSE-2.md"]),
        ("team/ann", "Team/ann", ["team/ann.md", "Team/ann-2.md"]),
    ],
)
def test_a_name_that_collides_takes_a_number_and_no_file_ever_moves(made_here, first, second, files):
    repo = made_here
    repo.edit(f"pages/{first}", "First")
    repo.export()
    repo.edit(f"pages/{second}", "Second")
    assert repo.export().written == files[1:]
    assert bodies(repo.folder) == dict(zip(files, ["First", "Second"], strict=True))
    assert repo.exported() == read_files(repo.folder)

    repo.do(f"pages/{first}", Delete())
    repo.edit(f"pages/{second}", "Edited")
    repo.export()
    assert bodies(repo.folder) == {files[1]: "Edited"}
    repo.do(f"pages/{second}", Delete())
    repo.export()
    assert read_files(repo.folder) == {}


def test_two_slugs_that_give_one_file_name_keep_their_files(made_here):
    for slug in ("a_b", "a:b"):
        made_here.edit(f"pages/{slug}", slug)
        made_here.export()
    assert bodies(made_here.folder) == {"a_b.md": "a_b", "a_b-2.md": "a:b"}
    made_here.do("pages/a_b", Delete())
    assert made_here.export().ok
    assert bodies(made_here.folder) == {"a_b-2.md": "a:b"}


def test_a_page_named_like_a_numbered_file_does_not_take_it(made_here):
    for slug in ("about", "About", "About-2"):
        made_here.edit(f"pages/{slug}", slug)
        assert not made_here.export().removed
    assert bodies(made_here.folder) == {"about.md": "about", "About-2.md": "About", "About-2-2.md": "About-2"}
    assert made_here.exported() == read_files(made_here.folder)


@pytest.mark.parametrize(("old", "new"), [("About", "about"), ("faq-2", "faq")])
def test_a_page_that_was_copied_and_deleted_leaves_its_name_free(made_here, old, new):
    made_here.edit(f"pages/{old}", "Text")
    made_here.export()
    made_here.edit(f"pages/{new}", "Text")
    made_here.do(f"pages/{old}", Delete())
    made_here.export()
    assert bodies(made_here.folder) == {f"{new}.md": "Text"}


def test_a_new_page_keeps_clear_of_a_file_that_was_never_imported(made_here):
    theirs = {"about.md": page(), unicodedata.normalize("NFD", "café.md"): page()}
    write_files(made_here.folder, theirs)
    made_here.edit("pages/About", "New")
    made_here.edit("pages/café", "New")
    assert made_here.export(overwrite=True).written == ["About-2.md", "café-2.md"]
    assert theirs.items() <= read_files(made_here.folder).items()


def test_a_new_page_keeps_clear_of_an_imported_name_in_another_unicode_form(repo):
    decomposed = unicodedata.normalize("NFD", "café.md")
    repo.bring_in({decomposed: page("slug: coffee")})
    repo.edit("pages/café", "New")
    assert set(repo.exported()) == {decomposed, "café-2.md"}


def test_a_file_that_a_checkout_spells_in_another_form_is_not_written_twice(repo):
    decomposed = unicodedata.normalize("NFD", "café.md")
    repo.bring_in({"café.md": page()})
    (repo.folder / "café.md").rename(repo.folder / decomposed)
    repo.edit("pages/café", title="B")
    repo.export()
    assert read_files(repo.folder) == {decomposed: page("title: B")}


KILLED_EXPORT = """
import os, signal, sys
from copydesk.cli.main import main
os.replace = lambda *paths: os.kill(os.getpid(), signal.SIGKILL)
sys.argv[1:] = ["export", "content"]
main()
"""


def test_an_export_clears_up_after_one_that_was_killed(repo, tmp_path, monkeypatch):
    files = {"docs/a.md": page(), "docs/.copydesk-notes": "Mine"}
    repo.bring_in(files)
    repo.edit("docs/a", title="B")
    monkeypatch.setenv("COPYDESK_DATA_DIR", str(repo.site.settings.data_dir))
    killed = subprocess.run([sys.executable, "-c", KILLED_EXPORT], cwd=tmp_path, check=False)
    assert killed.returncode == -signal.SIGKILL
    assert len(read_files(repo.folder).items() - files.items()) == 1
    assert repo.export().ok
    assert read_files(repo.folder) == files | {"docs/a.md": page("title: B")}


LEAVES = [
    {"name": "note", "type": "text"},
    {"name": "day", "type": "date"},
    {"name": "link", "type": "url"},
    {"name": "mail", "type": "email"},
    {"name": "photo", "type": "image"},
    {"name": "size", "type": "select", "options": ["s"]},
    {"name": "rank", "type": "number"},
    {"name": "tags", "type": "stringlist"},
]
NESTING = [
    {"name": "inner", "type": "group", "fields": LEAVES},
    {"name": "rows", "type": "list", "fields": LEAVES},
]
FILLED = {"day": "2026-03-16", "link": "/a", "mail": "a@b.example", "photo": "a.png", "size": "s"}
FILLED |= {"rank": 1, "tags": ["a"], "note": "Words"}
CLEARED = dict.fromkeys(FILLED, "") | {"rank": None, "tags": []}


def toml_of(values):
    def lines(table):
        return "".join(f"{key} = {json.dumps(table[key])}\n" for key in FILLED if key in table)

    return f"{lines(values)}\n[inner]\n{lines(values['inner'])}\n[[rows]]\n{lines(values['rows'][0])}"


LANGUAGES = {
    "yaml": (lambda values: f"---\n{yaml.safe_dump(values)}---\n", lambda text: yaml.safe_load(text[4:-4])),
    "toml": (lambda values: f"+++\n{toml_of(values)}+++\n", lambda text: tomllib.loads(text[4:-4])),
    "json": (lambda values: json.dumps(values, indent=2) + "\n", json.loads),
}


def everywhere(values):
    return values | {"inner": dict(values), "rows": [dict(values)]}


@pytest.fixture
def typed(repo):
    repo.define(Collection.parse("pages", {"fields": LEAVES + NESTING}))
    return repo


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_cleared_value_loses_its_key_unless_it_is_text(typed, language):
    write, read = LANGUAGES[language]
    assert typed.bring_in({"a.md": write(everywhere(FILLED))}).ok
    typed.edit("pages/a", **everywhere(CLEARED))
    assert not typed.export().notes
    assert read(read_files(typed.folder)["a.md"]) == everywhere({"note": ""})
    assert typed.bring_in().unchanged == ["a.md"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_value_that_was_empty_in_the_file_keeps_its_bytes(typed, language):
    write, _ = LANGUAGES[language]
    blank = {"day": "", "link": "", "size": "", "tags": [], "note": "Old"}
    text = write(everywhere(blank))
    assert typed.bring_in({"a.md": text}).ok
    typed.edit("pages/a", **everywhere(CLEARED | {"note": "New"}) | {"rows": [blank | {"note": "New"}]})
    assert typed.exported() == {"a.md": text.replace("Old", "New")}


def test_a_group_goes_with_its_last_value_and_a_new_file_gets_no_blank_key(typed):
    typed.bring_in({"a.md": page("note: A\ninner:\n  day: 2026-03-16")})
    typed.edit("pages/a", inner={"day": ""})
    typed.edit("pages/b", "Text", day="", inner={"link": ""}, rows=[{"day": "2026-03-16", "link": ""}])
    assert typed.exported() == {"a.md": page("note: A"), "b.md": page("rows:\n  - day: 2026-03-16")}


def test_clearing_the_only_key_leaves_front_matter_that_is_still_read_as_such(typed):
    files = {"a.md": '{\n"day": "2026-03-16"\n}\n\nText\n', "b.md": "+++\nday = 2026-03-16\n+++\n"}
    typed.bring_in(files)
    for slug in "ab":
        typed.edit(f"pages/{slug}", day="")
    assert typed.exported() == {"a.md": "---\n---\n\nText\n", "b.md": "+++\n+++\n"}


def test_a_cleared_value_is_no_conflict_when_its_file_is_edited_further(typed):
    typed.bring_in({"a.md": page("note: A\nday: 2026-03-16")})
    typed.edit("pages/a", day="")
    assert typed.bring_in({"a.md": page("note: B")}).updated == ["a.md"]


def test_front_matter_that_cannot_be_edited_in_place_says_what_it_loses(repo):
    repo.bring_in({"a.md": page("# why\ntitle: &t A\nheading: *t\ndate: 2026-03-16")})
    repo.do("pages/a", Replace(fields={"heading": "A", "date": "2026-03-16"}))
    [note] = repo.export(current=True).notes
    assert ("without its comments" in note.message, "*t" in note.message) == (True, True)
    assert read_files(repo.folder) == {"a.md": page("heading: A\ndate: 2026-03-16")}


def test_json_stays_json_where_a_value_changes_its_kind():
    text = '{\n  "a": 1,\n  "b": [],\n  "c": {"x": null, "v": 3.10}\n}\n'
    edited = MarkdownFile.parse(text).rewritten({"a": "one", "b": ["two"], "c": {"v": "3.10", "y": "z"}}, "")
    assert edited == '{\n  "a": "one",\n  "b": ["two"],\n  "c": {"v": 3.10, "y": "z"}\n}\n'

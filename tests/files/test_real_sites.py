import pytest

from copydesk.cli.importing import import_folder
from copydesk.content.fields import missing_ai_purpose
from copydesk.files.markdown_file import MarkdownFile
from copydesk.settings import Settings
from copydesk.store.site import Site
from tests.files.folders import read_files


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "count", "locales", "example"),
    [
        ("letsencrypt", 1276, 31, ("docs/certificate-compatibility", "pt-br")),
        ("hugo-learn", 70, 3, ("basics/installation", "fr")),
        ("jekyll", 207, 1, ("posts/jekyll-1-0-0-released", "en")),
    ],
)
def test_a_real_site_comes_back_byte_for_byte(repo, shared, name, count, locales, example):
    folder = shared / "sites" / name / "content"
    report = import_folder(repo.site, folder)
    assert (len(report.created), report.failed, report.skipped) == (count, [], [])
    assert len(repo.site.locales()) == locales
    assert repo.get(*example).status == "published"
    assert not any(missing_ai_purpose(each.fields) for each in repo.site.store.schemas.all().values())
    assert len(import_folder(repo.site, folder).unchanged) == count
    changes = repo.site.store.changes.newest(offset=0, limit=5)
    assert [change.count for change in changes] == [count, len(repo.site.store.schemas.all())]
    assert repo.exported() == read_files(folder)


@pytest.mark.long
def test_a_new_title_changes_one_line_of_every_real_file_that_has_one(shared):
    files = [
        MarkdownFile.parse(path.read_bytes().decode()) for path in shared.glob("sites/*/content/**/*.m*")
    ]
    titled = [file for file in files if "title" in file.values]
    assert len(titled) > 1100
    for file in titled:
        text = file.rewritten(file.values | {"title": "It's: new"}, file.body)
        assert MarkdownFile.parse(text).values == file.values | {"title": "It's: new"}
        assert sum(old != new for old, new in zip(file.text.split("\n"), text.split("\n"), strict=True)) == 1


def test_a_round_trip_on_dynamodb(repo, dynamo, shared):
    repo.site = Site(Settings(table=dynamo.name), dynamo)
    folder = shared / "sites/hugo-learn/content"
    files = {name: text for name, text in read_files(folder).items() if name.startswith("basics/")}
    assert repo.bring_in(files).created == sorted(files)
    repo.edit("basics/installation", title="Mise en place", locale="fr")
    edited = "basics/installation/_index.fr.md"
    assert repo.exported() == files | {edited: files[edited].replace("Installation", "Mise en place", 1)}

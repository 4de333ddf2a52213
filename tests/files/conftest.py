import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from copydesk.access import LOCAL_ADMIN, Actor
from copydesk.cli.exporting import export_folder
from copydesk.cli.importing import import_folder
from copydesk.operations.save_rules import save_schema
from copydesk.settings import Settings
from copydesk.store.site import Site
from copydesk.writes.commit import commit_plan
from copydesk.writes.edit import Edit, Publish, Replace
from copydesk.writes.planner import Planner
from tests.files.folders import OTHER, read_files, tours, write_files

SECRET = "a secret that signs the proposals of these tests"


@dataclass
class Repo:
    """An empty site, a content folder, and what an editor does between the two. Names are collection/slug."""

    site: Site
    folder: Path

    def bring_in(self, files=None, **options):
        write_files(self.folder, files or {})
        return import_folder(self.site, self.folder, **options)

    def export(self, **options):
        """Over the folder that was imported."""
        return export_folder(self.site, self.folder, **options)

    def exported(self, **options):
        """The files of an export to a new folder."""
        target = self.folder.with_name(f"export-{len(list(self.folder.parent.iterdir()))}")
        assert export_folder(self.site, target, **options).ok
        return read_files(target)

    def ref(self, name, locale=None):
        return self.site.ref(*name.split("/", 1), locale)

    def get(self, name, locale=None):
        return self.site.store.documents.latest(self.ref(name, locale))

    def live(self, name):
        """The live body, or None."""
        document = self.site.store.live.get(self.ref(name))
        return document.content.body if document else None

    def reword(self, name, old, new, **options):
        self.edit(name, self.get(name).content.body.replace(old, new), **options)

    def change_file(self, file, old, new):
        text = read_files(self.folder)[file]
        assert old in text
        write_files(self.folder, {file: text.replace(old, new)})

    def round_trip(self):
        """Imports and exports without a conflict, and gives the folder's files."""
        for report in (self.bring_in(), self.export()):
            assert (report.conflicts, report.failed) == ([], [])
        return read_files(self.folder)

    def clone(self, name):
        """The same site with a copy of the folder."""
        return Repo(self.site, shutil.copytree(self.folder, self.folder.with_name(name)))

    def do(self, name, *steps, locale=None):
        latest = self.get(name, locale)
        change = Edit(ref=self.ref(name, locale), based_on=latest.version if latest else 0, steps=steps)
        commit_plan(self.site, Planner(self.site, Actor(LOCAL_ADMIN)).plan(change))

    def edit(self, name, body=None, *, publish=True, locale=None, **fields):
        latest = self.get(name, locale)
        replace = Replace(fields=(latest.content.fields if latest else {}) | fields, body=body)
        self.do(name, replace, *[Publish()] * publish, locale=locale)

    def define(self, collection):
        save_schema(self.site, Actor(LOCAL_ADMIN), collection)

    def fields(self, collection):
        return {field.name: field for field in self.site.store.schemas.get(collection).fields}


@pytest.fixture
def repo(tmp_path):
    return Repo(
        Site(Settings(data_dir=tmp_path / "store", auth={"jwt_secret": SECRET})), tmp_path / "content"
    )


@pytest.fixture
def boats(repo):
    """Two imported pages."""
    assert repo.bring_in({"tours.md": tours(), "contact.md": OTHER}).ok
    return repo

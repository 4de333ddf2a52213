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
from tests.files.folders import read_files, write_files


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
    return Repo(Site(Settings(data_dir=tmp_path / "store")), tmp_path / "content")

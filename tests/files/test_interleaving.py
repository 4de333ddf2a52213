"""Editors and developers work at random, among imports and exports that may be killed."""

import itertools
import os
import random
import re
import shutil
from contextlib import contextmanager, suppress

import pytest

from copydesk.files.markdown_file import MarkdownFile
from copydesk.settings import Settings
from copydesk.store.site import Site
from copydesk.writes.edit import Delete, MergeVersions
from tests.files.conftest import Repo
from tests.files.folders import page, read_files, tours, write_files

pytestmark = pytest.mark.long

# Each party has its own paragraphs, so that no conflict is real.
PARAGRAPHS = {"editor": (0, 3), "developer": (1, 4), "drafter": (2,)}


class Killed(BaseException):
    pass


@contextmanager
def killed_at(repo, number):
    """Stops the work before that write to the store or the disk. The list gets an item if it did."""
    writes = itertools.count()
    kills = []

    def mortal(write):
        def call(*arguments):
            if next(writes) >= number:
                kills.append(number)
                raise Killed
            return write(*arguments)

        return call

    table = repo.site.store.table
    with pytest.MonkeyPatch.context() as patch, suppress(Killed):
        patch.setattr(table, "transact", mortal(table.transact))
        patch.setattr(os, "replace", mortal(os.replace))
        patch.setattr(os, "unlink", mortal(os.unlink))
        yield kills


def body_of(name):
    return "\n\n".join(f"{name}p{n} has {name}w{n} and {name}x{n} of {name}y{n}." for n in range(5)) + "\n"


class Crew:
    """Each edit adds a marker word. `live` and `drafted` are the markers that each page must end with."""

    def __init__(self, repo, seed):
        self.repo = repo
        self.random = random.Random(seed)
        self.numbers = itertools.count()
        self.live = {}
        self.drafted = {}
        for _ in range(3):
            self.add_file()
        self.bring_in()

    def marked(self, text, name, party):
        marker = f"mark{next(self.numbers)}z"
        (self.drafted if party == "drafter" else self.live)[name].add(marker)
        word = f"{name}p{self.random.choice(PARAGRAPHS[party])} "
        assert word in text
        return text.replace(word, f"{word}{marker} ")

    def new_name(self):
        name = f"n{next(self.numbers)}"
        self.live[name] = set()
        self.drafted[name] = set()
        return name

    def some_file(self):
        file, text = self.random.choice(sorted(read_files(self.repo.folder).items()))
        return file, text, MarkdownFile.parse(text).values["title"]

    def some_page(self):
        pages = [
            each
            for each in self.repo.site.store.mirror.documents()
            if each.content.fields["title"] in self.live
        ]
        document = self.random.choice(sorted(pages, key=lambda each: each.ref))
        return document, f"pages/{document.ref.slug}", document.content.fields["title"]

    def add_file(self):
        name = self.new_name()
        write_files(self.repo.folder, {f"{name}.md": page(f"title: {name}", body_of(name))})

    def edit_file(self):
        file, text, name = self.some_file()
        write_files(self.repo.folder, {file: self.marked(text, name, "developer")})

    def rename_file(self):
        file, _, _ = self.some_file()
        (self.repo.folder / file).rename(self.repo.folder / f"moved{next(self.numbers)}.md")

    def revert_export(self):
        self.repo.round_trip()
        files = read_files(self.repo.folder)
        markers = {name: set(words) for name, words in self.live.items()}
        self.publish_edit()
        self.export()
        write_files(self.repo.folder, files)
        self.live = markers
        self.export()
        self.bring_in()  # before an editor builds on the reverted word, which would be a real conflict

    def remove_file(self):
        if len(self.repo.round_trip()) > 2:
            file, _, name = self.some_file()
            (self.repo.folder / file).unlink()
            del self.live[name]

    def add_page(self):
        name = self.new_name()
        self.repo.edit(f"pages/{name}", body_of(name), title=name)

    def save_draft(self):
        document, address, name = self.some_page()
        self.repo.edit(address, self.marked(document.content.body, name, "drafter"), publish=False)

    def publish_edit(self):
        """As a review does, it leaves the rest of the draft unpublished."""
        document, address, name = self.some_page()
        self.repo.edit(address, self.marked(document.content.body, name, "editor"), publish=False)
        self.repo.do(address, MergeVersions(live=(document.version, document.version + 1)))

    def bring_in(self):
        with killed_at(self.repo, self.random.randrange(6)):
            self.repo.bring_in()
        report = self.repo.bring_in()
        assert (report.conflicts, report.failed) == ([], [])

    def export(self):
        """It may ask for an import first."""
        with killed_at(self.repo, self.random.randrange(6)):
            self.repo.export()
        assert not self.repo.export().failed

    def preview(self):
        self.repo.exported(current=self.random.random() < 0.5)

    def work(self, steps):
        usual = [self.edit_file, self.publish_edit, self.save_draft, self.bring_in, self.export]
        rare = [
            self.add_file,
            self.add_page,
            self.rename_file,
            self.remove_file,
            self.revert_export,
            self.preview,
        ]
        for _ in range(steps):
            self.random.choice(usual * 3 + rare)()


def markers_by_title(texts):
    files = [MarkdownFile.parse(text) for text in texts]
    markers = {file.values["title"]: sorted(re.findall(r"mark\d+z", file.body)) for file in files}
    assert len(markers) == len(files)
    return markers


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "8"))))
def test_folder_and_live_content_end_equal_and_no_word_is_lost(repo, seed):
    crew = Crew(repo, seed)
    crew.work(steps=40)
    files = repo.round_trip()
    assert markers_by_title(files.values()) == {name: sorted(words) for name, words in crew.live.items()}
    live = [repo.site.store.live.get(each.ref) for each in repo.site.store.live.pages()]
    assert sorted(each.content.body for each in live) == sorted(
        MarkdownFile.parse(text).body for text in files.values()
    )
    drafts = markers_by_title(repo.exported(current=True).values())
    for name, words in crew.drafted.items():
        assert words | crew.live.get(name, set()) <= set(drafts.get(name, ()))
    assert repo.round_trip() == files


def busy_site(folder):
    """With a merge, a rename, a new file, a removal, a deletion and a new page to pass on."""
    repo = Repo(Site(Settings(data_dir=folder / "store")), folder / "content")
    names = ["renamed", "removed", "deleted", "drafted", *(f"n{number}" for number in range(16))]
    repo.bring_in({"tours.md": tours()} | {f"{name}.md": page(body=body_of(name)) for name in names})
    repo.reword("pages/tours", "10", "12")
    repo.reword("pages/tours", "deck.", "deck.\n\nBring a coat.")
    repo.reword("pages/tours", "nine", "ten", publish=False)
    repo.reword("pages/drafted", "has", "had", publish=False)
    repo.do("pages/deleted", Delete())
    repo.edit("pages/made", "Made here")
    repo.change_file("tours.md", "deck.", "deck.\n\nSo are cats.")
    for name in names[4:]:
        repo.change_file(f"{name}.md", "has", "got")
    (repo.folder / "renamed.md").rename(repo.folder / "moved.md")
    for name in ("removed", "drafted"):
        (repo.folder / f"{name}.md").unlink()
    write_files(repo.folder, {"new.md": page()})
    return repo


def state_of(repo):
    documents = repo.site.store.mirror.documents()
    return read_files(repo.folder), {
        each.ref: (each.version, each.live_version, each.content) for each in documents
    }


def emptied_site(folder):
    repo = Repo(Site(Settings(data_dir=folder / "store")), folder / "content")
    repo.bring_in({f"{name}.md": page(body=body_of(name)) for name in "abc"})
    shutil.rmtree(repo.folder)
    return repo


def site_renamed_in_a_clone(folder):
    repo = emptied_site(folder)
    repo.export()
    clone = repo.clone("clone")
    clone.bring_in()
    (clone.folder / "a.md").rename(clone.folder / "moved.md")
    clone.bring_in()
    return repo


@pytest.mark.parametrize(
    ("prepare", "command"),
    [
        (busy_site, Repo.bring_in),
        (busy_site, Repo.export),
        (emptied_site, Repo.export),
        (site_renamed_in_a_clone, Repo.export),
    ],
)
def test_a_kill_at_any_point_and_another_run_end_in_the_same_state(tmp_path, prepare, command):
    outcomes = []
    for number in itertools.count():
        repo = prepare(tmp_path / str(number))
        with killed_at(repo, number) as kills:
            command(repo)
        if kills:
            command(repo)
        after_command = state_of(repo)
        repo.round_trip()
        outcomes.append((after_command, state_of(repo)))
        if not kills:
            break
    assert len(outcomes) > 3
    assert outcomes == [outcomes[-1]] * len(outcomes)

"""Whatever both sides do, and wherever a sync dies, the branch and the live site end up the same."""

import random
from contextlib import contextmanager, suppress
from unittest import mock

import pytest

from copydesk.cli.exporting import export_folder
from copydesk.files.git.remote import Remote
from tests.support.team import AUTHOR


class Killed(BaseException):
    """Nothing catches it, and nothing is written after it."""


@contextmanager
def dying(site, after):
    """The process dies just before its nth write to the table or the branch, or just after a push."""
    table = site.desk.site.store.table
    left = [after]

    def counted(write):
        def doomed(*arguments, **options):
            if "lease" in repr(arguments[0]):
                return write(*arguments, **options)
            left[0] -= 1
            if left[0] < 0:
                raise Killed
            return write(*arguments, **options)

        return doomed

    with (
        mock.patch.object(table, "transact", counted(table.transact)),
        mock.patch.object(Remote, "push", counted(Remote.push)),
        suppress(Killed),
    ):
        yield


class Story:
    """Each edit adds a word of its own, so that it can be looked for afterwards."""

    def __init__(self, site, seed):
        self.site = site
        self.dice = random.Random(seed)
        self.words = []

    def word(self):
        self.words.append(f"w{len(self.words)}x")
        return self.words[-1]

    def edited(self, text):
        lines = text.splitlines(keepends=True)
        place = self.dice.choice([index for index, line in enumerate(lines) if line.rstrip().endswith(".")])
        lines[place] = lines[place].replace(" ", f" {self.word()} ", 1)
        return "".join(lines)

    def page(self):
        slug = self.dice.choice(self.site.desk.ok("GET", "/api/content/docs")["items"])["slug"]
        return f"docs/{slug}", self.site.desk.read(f"docs/{slug}")

    def file(self):
        return self.dice.choice(sorted(path for path in self.site.repository.files() if "docs/" in path))

    def editor_saves(self):
        name, page = self.page()
        return name, self.site.desk.save(
            name, body=self.edited(page["body"]), version=page["version"], **AUTHOR
        )

    def editor_publishes(self):
        name, page = self.editor_saves()
        answer = self.site.desk.send(
            "PUT", f"/api/live/{name}", {"basedOnVersion": page["version"]}, **AUTHOR
        )
        assert answer.status_code == 200 or answer.json()["code"] == "git_conflict"

    def editor_adds(self):
        word = self.word()
        self.site.desk.save(f"docs/e{word}", body=f"An editor's {word} page.\n", live=True)

    def developer_edits(self):
        path = self.file()
        self.site.repository.commit({path: self.edited(self.site.repository.read(path))})

    def developer_adds(self):
        word = self.word()
        self.site.repository.commit(
            {f"content/docs/d{word}.md": f"---\ntitle: {word}\n---\nNew and {word} here.\n"}
        )

    def developer_renames(self):
        self.site.repository.rename(self.file(), f"content/docs/r{self.dice.randrange(10**6)}.md")

    def sync_dies(self):
        with dying(self.site, self.dice.randrange(14)):
            self.site.sync()

    def play(self, moves):
        usual = [self.editor_publishes, self.developer_edits, self.sync_dies]
        rare = [
            self.editor_saves,
            self.editor_adds,
            self.developer_adds,
            self.developer_renames,
            self.site.sync,
        ]
        for _ in range(moves):
            self.dice.choice(usual * 3 + rare)()


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(2, 12))]
)
def test_both_sides_end_the_same_and_no_word_is_lost_or_doubled(site, tmp_path, seed):
    story = Story(site, seed)
    story.play(40)
    site.sync()
    site.assert_at_rest()

    export_folder(site.desk.site, tmp_path / "out/content")
    live = {
        str(path.relative_to(tmp_path / "out")): path.read_bytes() for path in tmp_path.glob("out/**/*.md")
    }
    assert live == {
        path: data for path, data in site.repository.files().items() if path.startswith("content/")
    }

    slugs = [each["slug"] for each in site.desk.ok("GET", "/api/content/docs")["items"]]
    bodies = [body or "" for slug in slugs for body in site.texts(f"docs/{slug}")]
    assert [word for word in story.words if not any(word in body for body in bodies)] == []
    assert [word for word in story.words if any(body.count(word) > 1 for body in bodies)] == []
    changes = [dict(commit.trailers).get("Copydesk-Change") for commit in site.repository.log()]
    assert len(set(filter(None, changes))) == len(list(filter(None, changes)))

import pytest

from copydesk.files.git.snapshot import CommitMessage
from tests.support.repositories import BareRepository

SITE = {"hugo.toml": b"title = 'Site'\n", "content/a.md": b"A\n", "content/docs/b.md": b"B\n"}


def message(title="Edit a page", author="editor@example.com", trailers=()):
    return CommitMessage(title, author, trailers, 1_800_000_000.5)


@pytest.fixture
def repository(tmp_path):
    return BareRepository(tmp_path / "site.git", SITE)

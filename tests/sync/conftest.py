import pytest

from tests.support.repositories import BareRepository
from tests.sync.sites import FILES, Connected


@pytest.fixture
def repository(tmp_path):
    return BareRepository(tmp_path / "site.git", FILES)


@pytest.fixture
def connect(open_desk, repository):
    """`connect(REVIEW_APPROVALS=1)`: the site on that repository, as after a restart with those settings."""

    def connected(**variables):
        usual = {"GIT_URL": repository.url, "GIT_FOLDER": "content"}
        return Connected(open_desk(embedded=True, **usual | variables), repository)

    return connected


@pytest.fixture
def site(connect):
    """After its first sync."""
    site = connect()
    site.sync()
    return site

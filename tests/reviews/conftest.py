import pytest

from tests.support.team import PAGE, Team


@pytest.fixture
def team(open_desk):
    """Two live pages that name Acme, on a site that needs no approvals."""
    desk = open_desk(embedded=True).with_collections()
    for slug in "ab":
        desk.save(f"pages/{slug}", body=PAGE, live=True)
    return Team(desk)


@pytest.fixture
def strict(team, open_desk):
    """The same site after a restart, with one approval needed."""
    return Team(open_desk(embedded=True, REVIEW_APPROVALS=1))

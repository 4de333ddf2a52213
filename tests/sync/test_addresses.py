"""A pull reads only what changed, and every page keeps the address that its generator would build."""

from tests.files.folders import page


def test_a_new_configuration_moves_pages_and_a_later_pull_forgets_nothing(site):
    site.repository.commit({"content/docs/deep/_index.md": page(), "content/docs/deep/c.md": page(body="C")})
    site.sync()
    site.repository.commit({"hugo.toml": "permalinks.docs = '/read/:sections[last]/:filename'"})
    site.sync()
    assert site.desk.live("docs/deep/c")["url"] == "/read/deep/c/"
    site.repository.commit({"content/about.md": page()})
    site.sync()
    assert site.desk.live("docs/deep/c")["url"] == "/read/deep/c/"

"""A small Hugo site in a repository, and a team whose Copydesk is connected to it."""

from copydesk.operations.sync import sync
from copydesk.operations.sync_status import sync_status
from tests.support.team import PAGE, Team

A = "content/docs/a.md"
B = "content/docs/b.md"
OTHER = "Bells ring.\n\nLamps shine at night.\n"
FILES = {
    "hugo.toml": 'baseURL = "https://site.example/"\n',
    "README.md": "Not content.\n",
    "content/_index.md": "---\ntitle: Home\n---\nWelcome.\n",
    A: f"---\ntitle:   'Bikes'   # kept\ndate: 2026-03-16\n---\n{PAGE}",
    B: '+++\r\ntitle = "Bells"\r\n+++\r\n' + OTHER.replace("\n", "\r\n"),
}


class Connected(Team):
    def __init__(self, desk, repository):
        super().__init__(desk)
        self.repository = repository

    def sync(self):
        return sync(self.desk.site)

    def status(self):
        return sync_status(self.desk.site).to_json()

    def conflict_review(self):
        [conflict] = self.status()["conflicts"]
        return self.again({"id": conflict["reviewId"]})

    def decide(self, review, choice):
        [document] = self.documents(review).values()
        choices = {clash["place"]: choice for clash in document["conflicts"]}
        return self.act(review, "resolve", ref=document["ref"], choices=choices).raise_for_status().json()

    def assert_at_rest(self):
        """Two more syncs change nothing on either side."""
        before = self.repository.head(), self.desk.ok("GET", "/api/changes", limit=1)
        self.sync()
        self.sync()
        assert (self.repository.head(), self.desk.ok("GET", "/api/changes", limit=1)) == before
        assert (self.status()["commit"], self.status()["waiting"]) == (self.repository.head(), 0)

"""A content team at one desk: an author, a colleague, and the reviews between them."""

from copydesk.operations.publish_due import publish_due
from tests.support.desk import ref

AUTHOR = {"role": "editor", "email": "author@example.com"}
COLLEAGUE = {"role": "editor", "email": "colleague@example.com"}
ADMIN = {"role": "admin", "email": "admin@example.com"}

PAGE = "Acme makes bikes.\n\nThey cost 10 euros.\n\nWrite to Acme.\n"
RENAMED = PAGE.replace("Acme", "Zenith")
TODO = "\nTODO, do not publish.\n"


class Team:
    def __init__(self, desk):
        self.desk = desk

    def rename(self, find="Acme", replace="Zenith"):
        return self.desk.ok("POST", "/api/proposals/replace", {"find": find, "replace": replace}, **AUTHOR)

    def keep(self, card, who=AUTHOR, **more):
        asked = {"title": "The new name", "token": card["pending"]["token"]} | more
        return self.desk.ok("POST", "/api/reviews", asked, **who)

    def act(self, review, action, who=AUTHOR, **more):
        body = {"revision": review["revision"]} | more
        return self.desk.send("POST", f"/api/reviews/{review['id']}/{action}", body, **who)

    def leave_out(self, review, *names, who=COLLEAGUE):
        body = {"revision": review["revision"], "skip": [ref(name) for name in names]}
        return self.desk.ok("PATCH", f"/api/reviews/{review['id']}", body, **who)

    def approve(self, review, who=COLLEAGUE):
        return self.act(review, "approve", who).raise_for_status().json()

    def publish(self, review, who=AUTHOR, **more):
        card = self.act(review, "publish", who, **more)
        assert card.status_code == 200, card.text
        return self.desk.confirmed(card.json(), **who)

    def again(self, review):
        return self.desk.ok("GET", f"/api/reviews/{review['id']}", role="viewer")

    def documents(self, review):
        items = self.desk.ok("GET", f"/api/reviews/{review['id']}/documents", role="viewer")["items"]
        return {each["ref"]["slug"] if "ref" in each else each["subject"]: each for each in items}

    def edit(self, name, old, new, *, live=False):
        """A colleague edits the draft. With no `old`, the text is added at its end."""
        document = self.desk.read(name)
        body = document["body"].replace(old, new) if old else document["body"] + new
        self.desk.save(name, body=body, version=document["version"], live=live, **COLLEAGUE)

    def texts(self, name):
        """The draft's body and the live one."""
        return tuple(
            document and document["body"] for document in (self.desk.read(name), self.desk.live(name))
        )

    def tick(self):
        publish_due(self.desk.site)

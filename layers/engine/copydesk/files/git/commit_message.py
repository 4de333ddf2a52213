"""What a commit says about itself: its title, its author, its trailers and its time."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from dulwich.objects import Commit, ObjectID

from copydesk.errors import Invalid
from copydesk.files.git.inert import inert_line, inert_title, one_line

COMMITTER = "Copydesk <copydesk@copydesk.invalid>"
_LONGEST_TITLE = 200
_LONGEST_ADDRESS = 254
_TRAILER_NAME = re.compile(r"[A-Za-z][A-Za-z0-9-]*")
_NOT_IN_AN_ADDRESS = re.compile(r"[<>\[\]\s]")


@dataclass(frozen=True)
class CommitMessage:
    """The title, the address and the trailers' values can be any text. `at` is in seconds since 1970."""

    title: str
    author_email: str
    trailers: Sequence[tuple[str, str]]
    at: float

    def commit(self, tree: str, parent: str | None) -> Commit:
        """The same message, tree and parent always give the same commit."""
        commit = Commit()
        commit.tree = ObjectID(tree.encode())
        commit.parents = [ObjectID(parent.encode())] if parent else []
        commit.author = self._author().encode()
        commit.committer = COMMITTER.encode()
        commit.author_time = commit.commit_time = int(self.at)
        commit.author_timezone = commit.commit_timezone = 0
        commit.message = self._text().encode()
        return commit

    def _author(self) -> str:
        address = _NOT_IN_AN_ADDRESS.sub("", one_line(self.author_email))[:_LONGEST_ADDRESS]
        name = address.partition("@")[0].strip(".,:;\"'\\") or "Editor"
        return f"{name} <{address}>"

    def _text(self) -> str:
        lines = [inert_title(self.title, _LONGEST_TITLE)]
        if self.trailers:
            lines.append("")
        for name, value in self.trailers:
            if not _TRAILER_NAME.fullmatch(name):
                raise Invalid(f"{name!r} cannot name a trailer. Use letters, digits and hyphens.")
            lines.append(f"{name}: {inert_line(value)}")
        return "\n".join(lines) + "\n"

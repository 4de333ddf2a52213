"""A bare repository, and what a developer does to it. It needs no git program and none of Copydesk's code."""

import stat
from pathlib import Path
from typing import NamedTuple

from dulwich.diff_tree import tree_changes
from dulwich.index import commit_tree
from dulwich.object_store import iter_tree_contents
from dulwich.objects import Blob, Commit
from dulwich.repo import Repo

FILE = 0o100644
EXECUTABLE = 0o100755
SYMLINK = 0o120000
SUBMODULE = 0o160000
DEVELOPER = "Developer <developer@example.com>"


class Logged(NamedTuple):
    id: str
    message: str
    author: str
    committer: str
    parents: list[str]
    paths: list[str]

    @property
    def title(self):
        return self.message.partition("\n")[0]

    @property
    def trailers(self):
        lines = self.message.partition("\n\n")[2].splitlines()
        return [tuple(line.split(": ", 1)) for line in lines]


def encoded(text):
    return text.encode() if isinstance(text, str) else text


class BareRepository:
    """Give `url` to Copydesk. Each method that commits returns the commit's id.

    A file's content is text, bytes, None to remove it, or a pair of a mode and content.
    """

    def __init__(self, path, files=None, branch="main"):
        self.path = Path(path)
        self.url = str(path)
        self.branch = branch
        self.path.mkdir(parents=True, exist_ok=True)
        Repo.init_bare(self.path, default_branch=branch.encode()).close()
        if files:
            self.commit(files, "Start the site")

    def head(self, branch=None):
        return self.branches().get(branch or self.branch)

    def branches(self):
        with Repo(self.path) as repo:
            return {name.decode(): tip.decode() for name, tip in repo.refs.as_dict(b"refs/heads").items()}

    def files(self, at=None):
        """The regular files of a branch or a commit, as bytes."""
        with Repo(self.path) as repo:
            return {
                path.decode(errors="surrogateescape"): repo[blob].data
                for path, (mode, blob) in self._entries(at).items()
                if stat.S_ISREG(mode)
            }

    def read(self, path, at=None):
        with Repo(self.path) as repo:
            return repo[self._entries(at)[path.encode()][1]].data.decode()

    def mode(self, path, at=None):
        return self._entries(at)[encoded(path)][0]

    def log(self, at=None):
        """The commits along first parents, newest first."""
        commits = []
        commit_id = self._resolve(at)
        with Repo(self.path) as repo:
            while commit_id:
                commit = repo[commit_id.encode()]
                parents = [parent.decode() for parent in commit.parents]
                paths = sorted(path.decode(errors="surrogateescape") for path in self._changes(commit_id))
                people = (commit.author.decode(), commit.committer.decode())
                commits.append(Logged(commit_id, commit.message.decode(), *people, parents, paths))
                commit_id = parents[0] if parents else None
        return commits

    def commit(self, files, message="Edit the site", branch=None):
        """A branch that does not exist yet starts from the main one."""
        parent = self.head(branch) or self.head()
        return self._commit(self._stored(files), message, branch, [parent] if parent else [])

    def edit(self, path, old, new, branch=None):
        text = self.read(path, branch)
        assert old in text, f"{path} does not hold {old!r}."
        return self.commit({path: text.replace(old, new, 1)}, f"Edit {path}", branch)

    def remove(self, path, branch=None):
        return self.commit({path: None}, f"Remove {path}", branch)

    def rename(self, old, new, branch=None):
        changes = {old.encode(): None, new.encode(): self._entries(branch)[old.encode()]}
        return self._commit(changes, f"Rename {old}", branch, [self.head(branch)])

    def revert(self, commit, branch=None):
        """Puts back whole files, so none of them may have changed since."""
        entries = self._entries(branch)
        changes = {}
        for path, (before, after) in self._changes(commit).items():
            assert entries.get(path) == after, f"{path} has changed since."
            changes[path] = before
        return self._commit(changes, f"Revert {commit}", branch, [self.head(branch)])

    def force_push(self, onto=None, files=None, branch=None):
        """Resets the branch to `onto`, and commits `files` there. Without `onto`, history starts afresh."""
        if onto and not files:
            self.set_branch(branch or self.branch, onto)
            return onto
        changes = {} if onto else self._entries(branch)
        changes |= self._stored(files or {})
        return self._commit(changes, "Rewrite history", branch, [onto] if onto else [])

    def merge(self, branch, into=None, squash=False):
        """Merges whole files, so none may have changed on both sides."""
        ours = self._entries(into)
        theirs = self._entries(branch)
        known = self._ancestors(self.head(into))
        base = self._entries(next(commit.id for commit in self.log(branch) if commit.id in known))
        changes = {}
        for path in base.keys() | theirs.keys():
            if theirs.get(path) not in (base.get(path), ours.get(path)):
                assert ours.get(path) == base.get(path), f"{path} has changed on both sides."
                changes[path] = theirs.get(path)
        parents = [self.head(into)] if squash else [self.head(into), self.head(branch)]
        return self._commit(changes, f"Merge {branch}", into, parents)

    def set_branch(self, branch, commit):
        """None deletes the branch."""
        with Repo(self.path) as repo:
            if commit is None:
                del repo.refs[f"refs/heads/{branch}".encode()]
            else:
                repo.refs[f"refs/heads/{branch}".encode()] = commit.encode()

    def _resolve(self, at):
        return self.head(at) or at

    def _ancestors(self, commit):
        with Repo(self.path) as repo:
            return {entry.commit.id.decode() for entry in repo.get_walker([commit.encode()])}

    def _entries(self, at):
        commit = self._resolve(at)
        if commit is None:
            return {}
        with Repo(self.path) as repo:
            entries = iter_tree_contents(repo.object_store, repo[commit.encode()].tree)
            return {entry.path: (entry.mode, entry.sha) for entry in entries}

    def _changes(self, commit_id):
        """Each path that a commit changed, with its entry before and after."""
        changes = {}
        with Repo(self.path) as repo:
            commit = repo[commit_id.encode()]
            before = repo[commit.parents[0]].tree if commit.parents else None
            for change in tree_changes(repo.object_store, before, commit.tree, change_type_same=True):
                sides = [side and (side.mode, side.sha) for side in (change.old, change.new)]
                changes[(change.new or change.old).path] = sides
        return changes

    def _stored(self, files):
        changes = {}
        blobs = {}
        for path, content in files.items():
            if content is None:
                changes[encoded(path)] = None
                continue
            mode, data = content if isinstance(content, tuple) else (FILE, content)
            blob = Blob.from_string(encoded(data))
            blobs[blob.id] = (blob, None)
            changes[encoded(path)] = (mode, blob.id)
        with Repo(self.path) as repo:
            repo.object_store.add_objects(list(blobs.values()))
        return changes

    def _commit(self, changes, message, branch, parents):
        entries = self._entries(parents[0]) if parents else {}
        entries |= changes
        listed = [(path, entry[1], entry[0]) for path, entry in entries.items() if entry]
        commit = Commit()
        commit.parents = [parent.encode() for parent in parents]
        commit.author = commit.committer = DEVELOPER.encode()
        commit.author_time = commit.commit_time = 1_700_000_000
        commit.author_timezone = commit.commit_timezone = 0
        commit.message = f"{message}\n".encode()
        with Repo(self.path) as repo:
            commit.tree = commit_tree(repo.object_store, listed)
            repo.object_store.add_object(commit)
        self.set_branch(branch or self.branch, commit.id.decode())
        return commit.id.decode()

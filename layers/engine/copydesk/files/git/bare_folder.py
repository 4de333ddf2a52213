"""Reads and writes a bare repository on this machine. Its hooks are not run."""

import os
import stat
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from dulwich.errors import NotGitRepository
from dulwich.file import FileLocked
from dulwich.objects import ZERO_SHA, Commit, ObjectID, ShaFile, Tree
from dulwich.refs import Ref
from dulwich.repo import Repo

from copydesk.files.git.errors import GitError, bad_answer
from copydesk.files.git.objects import GitObject, Objects
from copydesk.files.git.transport import PushRefusal


class BareFolder:
    """The `GitTransport` for a path."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def branches(self, prefix: str) -> dict[str, str]:
        with self._open() as repository:
            heads = repository.refs.as_dict(Ref(b"refs/heads"))
        named = {name.decode(errors="replace"): commit.decode() for name, commit in heads.items()}
        return {name: commit for name, commit in named.items() if name.startswith(prefix)}

    def read_commits(self, commit: str, depth: int, into: Objects) -> None:
        with self._open() as repository:
            shallow = repository.get_shallow()
            waiting = [(commit, 1)]
            for object_id, generation in waiting:
                if object_id in into:
                    continue
                found = _copy(repository, object_id, into).parsed()
                if not isinstance(found, Commit):
                    raise bad_answer(f"{object_id} is not a commit")
                if generation == 1:
                    _copy_trees(repository, found.tree.decode(), into)
                if generation < depth and found.id not in shallow:
                    waiting += [(parent.decode(), generation + 1) for parent in found.parents]

    def read_blobs(self, ids: Collection[str], into: Objects) -> None:
        with self._open() as repository:
            for object_id in ids:
                _copy(repository, object_id, into)

    def check_writable(self) -> None:
        with self._open():
            if not all(os.access(self._path / part, os.W_OK) for part in ("objects", "refs")):
                raise PermissionError("it is read-only")

    def move(
        self, branch: str, old: str | None, new: str, objects: Collection[GitObject]
    ) -> PushRefusal | None:
        ref = Ref(f"refs/heads/{branch}".encode())
        expected = ObjectID(old.encode()) if old else ZERO_SHA
        with self._open() as repository:
            for item in objects:
                repository.object_store.add_object(item.parsed())
            try:
                is_moved = repository.refs.set_if_equals(ref, expected, ObjectID(new.encode()))
            except FileLocked:
                return PushRefusal("another program has locked the branch")
        return None if is_moved else PushRefusal("failed to update ref")

    @contextmanager
    def _open(self) -> Iterator[Repo]:
        try:
            with Repo(self._path) as repository:
                # Moving a branch under a working copy would make its files look like a revert.
                if not repository.bare or repository.get_config().get_boolean("core", "bare") is False:
                    raise GitError(
                        f"{self._path} is a working copy. Give the address that it pushes to, or make a "
                        "bare repository with `git clone --bare`.",
                        code="git_address",
                    )
                yield repository
        except NotGitRepository:
            message = "There is no repository at that path. Give a bare one, or an https:// address."
            raise GitError(message, code="git_no_repository") from None
        except OSError as error:
            message = f"{self._path} cannot be used ({error}). Check its permissions and its disk."
            raise GitError(message, code="git_refused") from error


def _copy(repository: Repo, object_id: str, into: Objects) -> GitObject:
    try:
        item = GitObject(*repository.object_store.get_raw(ObjectID(object_id.encode())))
    except KeyError:
        raise bad_answer(f"it lacks the object {object_id}") from None
    into.make_room(len(item.data))
    into.add(item)
    return item


def _copy_trees(repository: Repo, top: str, into: Objects) -> None:
    waiting = [top]
    while waiting:
        object_id = waiting.pop()
        if object_id not in into:
            waiting += _subtrees(_copy(repository, object_id, into).parsed())


def _subtrees(tree: ShaFile) -> list[str]:
    if not isinstance(tree, Tree):
        raise bad_answer("a folder in it is damaged")
    return [entry.sha.decode() for entry in tree.iteritems() if stat.S_ISDIR(entry.mode)]

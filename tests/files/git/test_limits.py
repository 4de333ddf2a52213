"""Packs that are too large, damaged or oddly ordered, from a server that speaks version 2."""

import hashlib
import itertools
import random
import struct
import tracemalloc
import zlib
from contextlib import contextmanager

import pytest
from dulwich.object_format import SHA1
from dulwich.objects import Blob, Tree
from dulwich.pack import REF_DELTA, create_delta, pack_object_header
from dulwich.protocol import pkt_line

from copydesk.files.git import smart_http, snapshot
from copydesk.files.git.remote import GitError, Remote
from tests.files.git.conftest import message
from tests.support.forges import HttpAnswer, LoopbackServer

PAGE = Blob.from_string(b"A page of some length. " * 20)
EDITED = Blob.from_string(PAGE.data + b"And more.")


def entry(kind, data, base=None, size=None):
    return bytes(pack_object_header(kind, base, size or len(data), SHA1)) + zlib.compress(data)


def whole(*objects):
    return [entry(item.type_num, item.as_raw_string()) for item in objects]


def delta(instructions):
    return entry(REF_DELTA, instructions, PAGE.sha().digest())


def pack(entries, count=None):
    data = b"PACK" + struct.pack(">II", 2, count or len(entries)) + b"".join(entries)
    return data + hashlib.sha1(data).digest()


def tree_of(mode, **children):
    tree = Tree()
    for name, child in children.items():
        tree.add(name.encode(), mode, child.id)
    return tree


TREE = tree_of(0o100644, page=PAGE, edited=EDITED)
COMMIT = message().commit(TREE.id.decode(), None)
EDIT = delta(b"".join(create_delta(PAGE.data, EDITED.data)))


@contextmanager
def serving(packs, commit=COMMIT):
    """A server that answers each fetch with the next pack, given as its bytes or as their pieces."""
    packs = iter(packs)

    def answer(request):
        if request.method == "GET":
            lines = [b"version 2\n", b"ls-refs\n", b"fetch=shallow filter\n"]
        elif b"command=ls-refs" in request.body:
            lines = [commit.id + b" refs/heads/main\n"]
        else:
            data = next(packs)
            pieces = [data] if isinstance(data, bytes) else data
            lines = itertools.chain([b"packfile\n"], (b"\x01" + piece for piece in pieces))
        body = itertools.chain(map(pkt_line, lines), [b"0000"])
        return HttpAnswer(200, body, {"Content-Type": "application/x-git-upload-pack-result"})

    with LoopbackServer(answer) as server:
        yield Remote(f"{server.origin}/a/b.git"), server.requests


def test_wanted_files_come_in_one_request_even_when_a_delta_is_before_its_base():
    with serving([pack(whole(COMMIT, TREE)), pack([EDIT, *whole(PAGE)])]) as (remote, requests):
        files = remote.fetch("main")
        assert b"filter blob:none" in requests[-1].body
        requests.clear()
        assert "page" in files
        files.prefetch(["page", "edited", "missing"])
        assert dict(files) == {"page": PAGE.data, "edited": EDITED.data}
        assert len(requests) == 1
        remote.head("main")
        assert len(requests) == 2


ZEROS = bytes(20_000_000)
BASE_SIZE = b"\xcc\x03"
ONE_GIGABYTE = b"\x80\x80\x80\x80\x04"
COPY_THE_BASE = b"\xb0\xcc\x01"


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda: pack([entry(3, ZEROS, size=10**9)]), "git_too_large"),
        (lambda: pack([entry(3, ZEROS, size=10)]), "git_bad_answer"),
        (lambda: pack([*whole(PAGE), delta(BASE_SIZE + ONE_GIGABYTE + COPY_THE_BASE)]), "git_too_large"),
        (
            lambda: pack([*whole(PAGE), delta(BASE_SIZE + b"\x0a" + COPY_THE_BASE * 100_000)]),
            "git_bad_answer",
        ),
        (lambda: pack([], count=10**9), "git_too_large"),
    ],
    ids=["a blob", "a blob that lies", "a delta", "a delta that lies", "a count"],
)
def test_a_bomb_is_refused_before_it_is_expanded(make, code):
    with serving([make()]) as (remote, _):
        tracemalloc.start()
        try:
            with pytest.raises(GitError) as caught:
                remote.fetch("main")
            _, peak = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
    assert caught.value.code == code
    assert peak < len(ZEROS) / 2


def test_an_endless_answer_is_cut_off(monkeypatch):
    monkeypatch.setattr(smart_http, "MOST_BYTES", 1_000_000)
    start = b"PACK" + struct.pack(">II", 2, 1) + b"\x31\x78\x01"
    empty_blocks = itertools.repeat(b"\x00\x00\x00\xff\xff" * 10_000)
    with (
        serving([itertools.chain([start], empty_blocks)]) as (remote, _),
        pytest.raises(GitError, match="over 1 MB"),
    ):
        remote.fetch("main")


def test_a_few_trees_that_stand_for_billions_of_files_are_refused(monkeypatch):
    monkeypatch.setattr(snapshot, "MOST_PATHS", 2000)
    trees = [TREE]
    for _ in range(40):
        trees.append(tree_of(0o40000, a=trees[-1], b=trees[-1]))
    commit = message().commit(trees[-1].id.decode(), None)
    with (
        serving([pack(whole(commit, *trees))], commit) as (remote, _),
        pytest.raises(GitError, match="2,000 files"),
    ):
        remote.fetch("main")


def test_a_damaged_pack_gives_an_error_or_the_right_files():
    good = pack([*whole(COMMIT, TREE, PAGE), EDIT])
    chance = random.Random(0)
    damaged = []
    for at in range(0, len(good), 5):
        damaged += [good[:at], good[:at] + chance.randbytes(1) + good[at + 1 :]]
    refused = 0
    with serving(damaged) as (remote, _):
        for _ in damaged:
            try:
                assert dict(remote.fetch("main")) == {"page": PAGE.data, "edited": EDITED.data}
            except GitError:
                refused += 1
    assert refused > len(damaged) * 0.9

"""Which file of the repository is which document, and which blob of it has come in.

Files are spread over buckets, and one small item has each bucket's digest. So finding what a commit changed
reads that item and the few buckets that differ, however large the site is, and needs no git history.
"""

import hashlib
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple, TypeAlias

from copydesk.batches import batched
from copydesk.content.document import Ref
from copydesk.store.items import ItemKind
from copydesk.store.table import Key, Remove, Table, transact_in_batches

# The blob of a file that has to be looked at again, whatever the branch has.
UNSEEN = ""

_MANIFEST = ItemKind(format=1)
_PARTITION = "git#files"
_DIGESTS_KEY = Key(_PARTITION, "digests")
_BUCKETS = 256
_BUCKETS_AT_ONCE = 32


class KnownFile(NamedTuple):
    """`ref` is None for a file that could never be read."""

    blob: str
    ref: Ref | None


_Bucket: TypeAlias = dict[str, KnownFile]


class Manifest:
    """Only the sync that holds the lease writes it."""

    def __init__(self, table: Table) -> None:
        self._table = table

    def differing(self, blobs: Mapping[str, str]) -> dict[str, KnownFile | None]:
        """The files that are new, changed or gone in `blobs`, each with what is known of it."""
        present: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for file, blob in blobs.items():
            present[_bucket_of(file)][file] = blob
        digests = self._digests()
        names = [name for name in {*digests, *present} if digests.get(name) != _digest(present[name])]
        found = {}
        for name, bucket in self._buckets(names).items():
            for file in {*bucket, *present[name]}:
                known = bucket.get(file)
                if known is None or known.blob != blobs.get(file):
                    found[file] = known
        return dict(sorted(found.items()))

    def update(self, files: Mapping[str, KnownFile | None]) -> None:
        """None forgets a file."""
        by_bucket: defaultdict[str, list[str]] = defaultdict(list)
        for file in files:
            by_bucket[_bucket_of(file)].append(file)
        for names in batched(by_bucket, _BUCKETS_AT_ONCE):
            buckets = self._buckets(names)
            for name, bucket in buckets.items():
                for file in by_bucket[name]:
                    known = files[file]
                    if known:
                        bucket[file] = known
                    else:
                        bucket.pop(file, None)
            self._store(buckets)

    def mark_unseen(self, files: Collection[str]) -> None:
        """Each stays its document's file."""
        unseen: dict[str, KnownFile] = {}
        for bucket in self._buckets(set(map(_bucket_of, files))).values():
            unseen |= {file: KnownFile(UNSEEN, known.ref) for file, known in bucket.items() if file in files}
        self.update(unseen)

    def clear(self) -> None:
        keys = [Key(_PARTITION, item["sk"]) for item in self._table.query(_PARTITION)]
        transact_in_batches(self._table, map(Remove, keys))

    def _digests(self) -> dict[str, str]:
        item = self._table.get(_DIGESTS_KEY)
        return dict(_MANIFEST.data_of(item)) if item else {}

    def _buckets(self, names: Iterable[str]) -> dict[str, _Bucket]:
        buckets: dict[str, _Bucket] = {name: {} for name in names}
        for item in self._table.get_many([Key(_PARTITION, name) for name in buckets]):
            for file, (blob, ref, *_) in _MANIFEST.data_of(item).items():
                buckets[item["sk"]][file] = KnownFile(blob, Ref(*ref) if ref else None)
        return buckets

    def _store(self, buckets: Mapping[str, _Bucket]) -> None:
        """The buckets and their digests are one transaction."""
        digests = self._digests()
        for name, bucket in buckets.items():
            digests[name] = _digest({file: known.blob for file, known in bucket.items()})
        puts = [_MANIFEST.put(Key(_PARTITION, name), bucket) for name, bucket in buckets.items()]
        self._table.transact([*puts, _MANIFEST.put(_DIGESTS_KEY, digests)])


def _bucket_of(file: str) -> str:
    return f"{zlib.crc32(file.encode()) % _BUCKETS:02x}"


def _digest(blobs: Mapping[str, str]) -> str:
    listing = "\0".join(f"{file}\0{blob}" for file, blob in sorted(blobs.items()))
    return hashlib.sha256(listing.encode()).hexdigest()[:16]

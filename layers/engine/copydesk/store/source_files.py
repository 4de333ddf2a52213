"""Imported files as they came in, so that an export can give them back byte for byte."""

from dataclasses import dataclass

from copydesk.content.document import Ref
from copydesk.store.items import data_of, name_of, pack, put, ref_named, unpack
from copydesk.store.table import Item, Key, Put, Table


@dataclass(frozen=True)
class SourceFile:
    """`version` is the one that importing this text made."""

    ref: Ref
    file: str
    text: str
    version: int
    draft: bool = False


class SourceFiles:
    def __init__(self, table: Table) -> None:
        self._table = table

    def get(self, ref: Ref) -> SourceFile | None:
        item = self._table.get(Key("origin", name_of(ref)))
        return _source_file(item) if item else None

    def all(self) -> list[SourceFile]:
        return list(map(_source_file, self._table.query("origin")))

    def put(self, source: SourceFile) -> None:
        """For a file whose text changed while its content did not."""
        self._table.transact([keep_source(source)])


def keep_source(source: SourceFile) -> Put:
    data = {"file": source.file, "version": source.version, "draft": source.draft}
    return put(Key("origin", name_of(source.ref)), data, when=(), **pack(source.text))


def _source_file(item: Item) -> SourceFile:
    return SourceFile(ref_named(item["sk"]), text=unpack(item), **data_of(item))

"""Recognises a site's files from a folder above or below the one that was imported."""

from collections import Counter
from collections.abc import Collection
from pathlib import PurePosixPath


def way_down_to(folder: PurePosixPath, files: Collection[str], imported: Collection[str]) -> str:
    """`docs/` if `folder` is the docs folder of an earlier import, and its `files` came in with that."""
    names = folder.relative_to(folder.anchor).parts
    best_way = ""
    most = 0
    for start in range(len(names) + 1):
        way = "".join(f"{name}/" for name in names[start:])
        count = _count_imported(way, files, imported)
        if count > most:
            best_way = way
            most = count
    return best_way


def way_down_from(files: Collection[str], imported: Collection[str]) -> str:
    """`content/` if `files` hold most of an earlier import in that folder, and not at their own level."""
    ways: Counter[str] = Counter()
    for file in files:
        rest = file
        while "/" in rest:
            rest = rest.partition("/")[2]
            if rest in imported:
                ways[file.removesuffix(rest)] += 1
    if not ways:
        return ""
    [(way, count)] = ways.most_common(1)
    if count > len(imported) / 2 and count > _count_imported("", files, imported):
        return way
    return ""


def _count_imported(way: str, files: Collection[str], imported: Collection[str]) -> int:
    return len([file for file in files if way + file in imported])

"""A site's files, seen from a folder above or below the one that was imported."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path


def way_down_to(folder: Path, files: Collection[str], imported: Collection[str]) -> str:
    """`docs/` if `folder` is the docs folder of an earlier import, and its `files` came in with that."""
    names = folder.resolve().parts[1:]
    ways = ["".join(f"{name}/" for name in names[start:]) for start in range(len(names) + 1)]
    matches = {way: sum(way + file in imported for file in files) for way in ways}
    return max(ways, key=matches.__getitem__) if any(matches.values()) else ""


def way_down_from(files: Collection[str], imported: Collection[str]) -> str:
    """`content/` if `files` hold most of an earlier import in that folder, and not at their own level."""
    starts = ((file, index + 1) for file in files for index, letter in enumerate(file) if letter == "/")
    ways = Counter(file[:start] for file, start in starts if file[start:] in imported)
    way, count = ways.most_common(1)[0] if ways else ("", 0)
    return way if count > len(imported) / 2 and count > sum(file in imported for file in files) else ""

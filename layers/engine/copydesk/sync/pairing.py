"""Which document each new or changed file is. A file that was renamed keeps its document."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from rapidfuzz import fuzz

from copydesk.content.document import Ref
from copydesk.files.reading import FolderContents, PageFile
from copydesk.store.manifest import KnownFile
from copydesk.store.site import Store
from copydesk.store.source_files import SourceFile

# As in git, a file that has kept most of its text was renamed and not replaced.
_ALIKE_PERCENT = 60
_MAX_COMPARISONS = 20_000


def pair_files(
    store: Store,
    contents: FolderContents,
    changed: Sequence[PageFile],
    known: Mapping[str, KnownFile | None],
    present: set[str],
) -> dict[Ref, PageFile]:
    """`known` has each changed and each removed file, and `present` is every file of the folder."""
    pairs: dict[Ref, PageFile] = {}
    newcomers = []
    for file in changed:
        entry = known[file.file]
        if entry and entry.ref and entry.ref not in pairs:
            pairs[entry.ref] = file
        else:
            newcomers.append(file)

    gone_refs = [entry.ref for file, entry in known.items() if entry and entry.ref and file not in present]
    gone = [source for source in map(store.source_files.get, gone_refs) if source and source.ref not in pairs]
    pairs |= _renames(gone, newcomers)

    taken = {file.file for file in pairs.values()}
    # Of two files that want one slug, the one whose own name it is goes first.
    for file in sorted(
        newcomers, key=lambda file: contents.first_wish(file).slug != "/".join(file.parts.names)
    ):
        if file.file not in taken:
            free = (
                ref
                for ref in contents.wishes(file)
                if ref not in pairs and _is_free(store, ref, file, present)
            )
            pairs[next(free)] = file
    return pairs


def _is_free(store: Store, ref: Ref, file: PageFile, present: set[str]) -> bool:
    source = store.source_files.get(ref)
    return source is None or source.file == file.file or source.file not in present


def _renames(gone: Sequence[SourceFile], newcomers: Sequence[PageFile]) -> dict[Ref, PageFile]:
    """The surest pairs first: those with the same text, then those with the same name or most alike."""
    renames: dict[Ref, PageFile] = {}
    claimed = set()
    for _, source, file in sorted(_candidates(gone, newcomers), key=lambda each: each[0], reverse=True):
        if source.ref not in renames and file.file not in claimed:
            renames[source.ref] = file
            claimed.add(file.file)
    return renames


def _candidates(
    gone: Sequence[SourceFile], newcomers: Sequence[PageFile]
) -> list[tuple[tuple[float, bool], SourceFile, PageFile]]:
    """Past a limit, only files that share their text or their name are compared."""
    compares_all = len(gone) * len(newcomers) <= _MAX_COMPARISONS
    by_clue: defaultdict[str, list[PageFile]] = defaultdict(list)
    for file in newcomers:
        by_clue[file.markdown.text].append(file)
        by_clue[_name(file.file)].append(file)
    candidates = []
    for source in gone:
        others = newcomers if compares_all else by_clue[source.text] + by_clue[_name(source.file)]
        for file in others:
            if file.page.locale != source.ref.locale:
                continue
            score = fuzz.ratio(source.text.split(), file.markdown.text.split(), score_cutoff=_ALIKE_PERCENT)
            if score:
                candidates.append(((score, _name(source.file) == _name(file.file)), source, file))
    return candidates


def _name(file: str) -> str:
    return PurePosixPath(file).name

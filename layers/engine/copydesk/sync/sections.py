"""A section's own page can make drafts of the pages below it, whose files then do not change."""

from collections.abc import Mapping

from copydesk.errors import Invalid, TooLarge
from copydesk.files.keys import draft_switches
from copydesk.files.markdown_file import MarkdownFile
from copydesk.files.tree import FileTree
from copydesk.store.manifest import KnownFile
from copydesk.store.site import Store


def is_section(file: str) -> bool:
    return file.rpartition("/")[2].startswith("_index.")


def below_changed_sections(
    store: Store, tree: FileTree, present: set[str], stale: Mapping[str, KnownFile | None]
) -> set[str]:
    """The unchanged files under each section that passes something else down than it did."""
    unchanged = present.difference(stale)
    found: set[str] = set()
    for section in filter(is_section, stale):
        folder = section.removesuffix(section.rpartition("/")[2])
        below = [file for file in unchanged if file.startswith(folder)]
        if not below:
            continue
        known = stale[section]
        source = store.source_files.get(known.ref) if known and known.ref else None
        try:
            before = _passed_down(source.text if source else "")
            after = _passed_down(tree.text(section) if section in present else "")
        except (Invalid, TooLarge):  # the pull lists it with the cause
            continue
        if before != after:
            found.update(below)
    return found


def _passed_down(text: str) -> tuple[bool, object]:
    """Zola passes down a section's own `draft`, and Hugo what its `cascade` says."""
    values = MarkdownFile.parse(text).values
    return bool(draft_switches(values)), values.get("cascade")

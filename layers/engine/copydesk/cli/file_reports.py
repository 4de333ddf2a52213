"""Prints the reports of import and export in a terminal."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Sized
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress

from copydesk.cli.output import say
from copydesk.files.tree import FileRemark


def say_remarks(**groups: Sequence[FileRemark]) -> None:
    """Prints each remark after the name of its group."""
    for label, remarks in groups.items():
        for file, message in sorted(remarks):
            say(f"{label:<8} {file}: {message}")


def tally(always: Mapping[str, Sized], if_any: Mapping[str, Sized]) -> str:
    """The closing line, with a count for each word."""
    counts = [f"{len(files):,} {word}" for word, files in always.items()]
    counts += [f"{len(files):,} {word}" for word, files in if_any.items() if files]
    return f"Files: {', '.join(counts)}."


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function that takes how many are done, and of how many. Only a terminal shows it."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task(label, total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)

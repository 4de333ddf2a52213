"""Prints text from a model, a document or a file's name so that none of it acts as a control sequence."""

import re

import typer

_CONTROL = re.compile(
    r"""
      [\x00-\x08\x0b-\x1f\x7f-\x9f]  # control characters, other than a tab and a line break
    | [\u202a-\u202e\u2066-\u2069]   # what changes the direction of the text after it
    """,
    re.VERBOSE,
)


def inert(text: str) -> str:
    """`text` with each control character spelled out, as in `\\x1b`."""
    return _CONTROL.sub(_spelled_out, text.replace("\r\n", "\n"))


def say(line: str) -> None:
    """Prints one line, though a file's name may hold a line break, controls, or bytes that are not text."""
    one_line = inert(line).replace("\n", "\\n")
    typer.echo(one_line.encode(errors="backslashreplace"))


def _spelled_out(control: re.Match[str]) -> str:
    return ascii(control[0]).strip("'")

"""What the operations that take a model's words share.

Each of them saves nothing. It returns a `Write` for its caller to submit, or one of the results here.
"""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from copydesk.content.document import Document
from copydesk.wire import JsonObject

# Takes instructions and untrusted material, and gives the model's answer.
AskModel: TypeAlias = Callable[[str, JsonObject], Awaitable[str]]


@dataclass(frozen=True)
class TextToCopy:
    """Text that no field can take, for a person to use by hand. Each item is a label and its text."""

    title: str
    items: Sequence[tuple[str, str]]
    reason: str
    about: Sequence[Document]


@dataclass(frozen=True)
class NothingToPropose:
    """A document was read, and there is nothing to change in it."""

    document: Document
    reason: str

"""What the assistant may save without a confirm. Whatever is not named here is proposed."""

from typing import Literal, TypeAlias

from copydesk.settings import WritePolicy
from copydesk.writes.effects import Effect

# How a document stands in this request: the request created it, it is (or can still become) the request's one
# document, or another one is.
Standing: TypeAlias = Literal["created", "the_one", "another"]

_SAVED: dict[WritePolicy, dict[Standing, set[Effect]]] = {
    "drafts": {
        "created": {"fill", "first_section", "add_section", "replace"},
        "the_one": {"create", "fill", "first_section"},
        "another": set(),
    },
    "staged": {
        "created": {"first_section", "add_section"},
        "the_one": {"create", "first_section", "add_section"},
        "another": {"create", "first_section", "add_section"},
    },
}


def allows_without_confirm(policy: WritePolicy, standing: Standing, effects: frozenset[Effect]) -> bool:
    """Whether edits of this kind may be saved at once. The guard must still find their text harmless."""
    return bool(effects) and effects <= _SAVED[policy][standing]

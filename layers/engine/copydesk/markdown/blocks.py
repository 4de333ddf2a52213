"""markdown-it, set up for block structure alone. It is slow to import, so import this module late."""

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

_LEAVES = frozenset({"paragraph_open", "heading_open", "html_block", "fence", "code_block", "definition"})
_LOOKS_AHEAD_PER_LINE = 8


class _Parser(MarkdownIt):
    """A definition is one whatever its target, `javascript:` included."""

    def validateLink(self, url: str) -> bool:  # noqa: N802
        return True

    def normalizeLink(self, url: str) -> str:  # noqa: N802
        return url


class _Leaves(list[Token]):
    """Dropping the other tokens as they come saves most of the memory that a long list would take."""

    def append(self, token: Token) -> None:
        if token.type in _LEAVES:
            super().append(token)


def _has_looked_ahead_enough(state: StateBlock, _line: int, _end: int, silent: bool) -> bool:
    """Each quotation looks ahead over the unmarked lines after it, which can add up to quadratic time."""
    if not silent:
        return False
    state.env["looks"] += 1
    return bool(state.env["looks"] > _LOOKS_AHEAD_PER_LINE * len(state.bMarks))


_PARSER = _Parser("commonmark", {"inline_definitions": True, "maxNesting": 40})
_PARSER.block.ruler.push("look_ahead", _has_looked_ahead_enough, {"alt": ["blockquote"]})


def leaf_tokens(text: str) -> list[Token]:
    return _PARSER.block.parse(text, _PARSER, {"looks": 0}, _Leaves()) or []

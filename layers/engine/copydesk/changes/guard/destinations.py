"""Everywhere that a paragraph could send a visitor: link targets, and addresses that stand in its text."""

import re
from collections.abc import Iterable, Iterator

from copydesk.changes.guard.bare_addresses import Mention, bare_addresses
from copydesk.changes.guard.inert_code import FILLER
from copydesk.changes.guard.targets import destination, without_entities

# What follows `](` or `]:` may be a target, even where our parser sees no link.
_TARGET_OPENER = re.compile(r"(?P<footnote>\[\^[^\[\]]*+)?\](?P<mark>[(:])[ \t\n>]*+")
_ANGLED = re.compile(r"<(?P<target>(?:[^>\\]|\\.)*+)", re.DOTALL)
_UP_TO_A_USER_NAME = re.compile(r"(?i:https?:)?//[^/?#\"'@]*+@[^\s/]*+")
_PARENTHESIS = re.compile(r"\\.|[()]", re.DOTALL)
_TITLE = re.compile(r"""[ \t\n]["'(]""")
_AUTOLINK = re.compile(r"<([A-Za-z][A-Za-z0-9+.-]*+:[^ \t\n<>]*+|[^\s<>@]++@[^\s<>@]++(?=>))")
_ATTRIBUTE = re.compile(
    r"""\b(href|src|srcset|poster|action|cite)\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]++)""", re.IGNORECASE
)


def destinations_in(text: str) -> list[Mention]:
    """Each one as often as it is found."""
    return [*outside(_possible_targets(text)), *bare_addresses(text)]


def outside(targets: Iterable[str]) -> Iterator[Mention]:
    """Those of the targets that are not relative."""
    for target in targets:
        if place := destination(target):
            yield Mention(place, target)


def _possible_targets(text: str) -> Iterator[str]:
    yield from _markdown_targets(text)
    for name, value in _ATTRIBUTE.findall(text):
        target = without_entities(value.strip(value[0]) if value[0] in "\"'" else value)
        if name.lower() == "srcset":
            yield from target.replace(",", " ").split()
        else:
            yield target
    for address in _AUTOLINK.findall(text):
        yield address if ":" in address else f"mailto:{address}"


def _markdown_targets(text: str) -> Iterator[str]:
    openers = list(_TARGET_OPENER.finditer(text))
    for index, opener in enumerate(openers):
        # Stopping after the next opener keeps the work linear. A host that holds one is not plain.
        end = openers[index + 1].end() if index + 1 < len(openers) else len(text)
        rest = text[opener.end() : end]
        if angled := _ANGLED.match(rest):
            yield angled["target"]
            continue
        is_inline = opener["mark"] == "("
        rest = _up_to_the_closing_parenthesis(rest) if is_inline else rest.partition("\n")[0]
        rest = _TITLE.split(rest, maxsplit=1)[0].rstrip(f" \t\n{FILLER}")
        is_a_sentence = opener["footnote"] and not is_inline and " " in rest
        if not is_a_sentence:
            yield from _ends_of_target(rest)


def _ends_of_target(rest: str) -> Iterator[str]:
    """CommonMark ends a target at white space. kramdown reads on, and so may reach another host."""
    first_word = re.split(r"[ \t\n]", rest, maxsplit=1)[0]
    yield first_word if destination(first_word) else rest
    yield rest.partition(" ")[0]
    if with_user_name := _UP_TO_A_USER_NAME.match(rest):
        yield with_user_name[0]


def _up_to_the_closing_parenthesis(text: str) -> str:
    depth = 0
    for found in _PARENTHESIS.finditer(text):
        if found[0] == "(":
            depth += 1
        elif found[0] == ")":
            if depth == 0:
                return text[: found.start()]
            depth -= 1
    return text

"""Reads YAML front matter into a tree that remembers where each value stands in the text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import yaml

from copydesk.errors import Invalid, TooLarge
from copydesk.files.scalars import number_or_text
from copydesk.wire import Json, JsonObject

MAX_DEPTH = 30
MAX_EXPANDED_SIZE = 1_000_000
TOO_DEEP = f"Its front matter nests more than {MAX_DEPTH} deep."

_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_ANCHORS_AND_TAGS = re.compile(r"(?:[&!]\S*\s+)*")


@dataclass
class YamlNode:
    """A value and its place in the text, which starts after any anchor or tag."""

    value: Json
    start: int
    end: int
    # "" for a plain scalar, another scalar's indicator (' " | >), "flow", "block" or "alias".
    style: str
    # A scalar's text, before it is taken for a number or a word such as `true`.
    spelling: str = ""
    # A list's items, or a mapping's keys and values in turn.
    children: list["YamlNode"] = field(default_factory=list)
    # In characters, with aliases expanded.
    size: int = 1
    depth: int = 0

    @property
    def entries(self) -> list[tuple["YamlNode", "YamlNode"]]:
        """A mapping's keys, each with its value."""
        return list(zip(self.children[::2], self.children[1::2], strict=True))


def read_yaml(text: str, first_line: int = 1) -> YamlNode | None:
    """None where there is nothing but comments. An error counts lines from `first_line`."""
    try:
        return _TreeBuilder(text).document()
    except yaml.MarkedYAMLError as error:
        # A quote that never closes is noticed at the end, and is mended where it opens.
        mark = error.context_mark if "quoted" in str(error.context) else error.problem_mark
        line = first_line + (mark.line if mark else 0)
        raise Invalid(f"Its YAML front matter is broken at line {line}: {error.problem}.") from None
    except yaml.YAMLError:
        raise Invalid("Its YAML front matter holds a control character.") from None


class _TreeBuilder:
    """Builds from the parser's events, as the library's own tree forgets where an alias stood."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.events: Iterator[Any] = yaml.parse(text, yaml.CBaseLoader)
        self.anchors: dict[str, YamlNode] = {}

    def document(self) -> YamlNode | None:
        roots = [self.node(event, 0) for event in self.events if isinstance(event, yaml.NodeEvent)]
        if len(roots) > 1:
            raise Invalid("Its front matter holds more than one YAML document.")
        return roots[0] if roots else None

    def node(self, event: Any, level: int) -> YamlNode:
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event)
        node = self.scalar(event) if isinstance(event, yaml.ScalarEvent) else self.container(event, level)
        if node.depth > MAX_DEPTH:
            raise TooLarge(TOO_DEEP)
        if node.size > MAX_EXPANDED_SIZE:
            raise TooLarge(f"Its YAML aliases expand to more than {MAX_EXPANDED_SIZE:,} characters.")
        self.anchors[event.anchor] = node
        return node

    def alias(self, event: Any) -> YamlNode:
        if event.anchor not in self.anchors:
            raise Invalid(f"Its front matter has no anchor for *{event.anchor}. Put the value in quotes.")
        start = event.start_mark.index
        end = event.end_mark.index
        return replace(self.anchors[event.anchor], start=start, end=end, style="alias", children=[])

    def scalar(self, event: Any) -> YamlNode:
        start = self.start_of(event)
        end = event.end_mark.index
        if event.style in ("|", ">"):  # the parser counts the blank lines after a block as part of it
            end = start + len(self.text[start:end].rstrip())
        spelling = event.value
        is_text = event.style or str(event.tag).endswith(":str")
        value = spelling if is_text else _WORDS.get(spelling.lower(), number_or_text(spelling))
        return YamlNode(value, start, end, event.style or "", spelling, size=1 + len(spelling))

    def container(self, opening: Any, level: int) -> YamlNode:
        if level > MAX_DEPTH:
            raise TooLarge(TOO_DEEP)
        node = YamlNode(None, self.start_of(opening), 0, "flow" if opening.flow_style else "block")
        for event in self.events:
            if isinstance(event, yaml.CollectionEndEvent):
                break
            node.children.append(self.node(event, level + 1))
        node.end = event.end_mark.index if opening.flow_style else node.children[-1].end
        node.size += sum(child.size for child in node.children)
        node.depth = 1 + max((child.depth for child in node.children), default=0)
        if isinstance(opening, yaml.MappingStartEvent):
            node.value = _mapping(node)
        else:
            node.value = [child.value for child in node.children]
        return node

    def start_of(self, event: Any) -> int:
        start: int = event.start_mark.index
        if not (event.anchor or event.tag):
            return start
        properties = _ANCHORS_AND_TAGS.match(self.text, start, event.end_mark.index)
        return properties.end() if properties else start


def _mapping(node: YamlNode) -> JsonObject:
    """A repeated key counts as its last value, as in Jekyll."""
    inherited: JsonObject = {}
    own: JsonObject = {}
    for key, child in node.entries:
        if isinstance(key.value, dict | list):
            raise Invalid("Its front matter has a key that is not text. Put {{ template tags }} in quotes.")
        parents = child.value if isinstance(child.value, list) else [child.value]
        is_merge = key.spelling == "<<" and not key.style
        if is_merge and all(isinstance(parent, dict) for parent in parents):
            for parent in reversed(parents):
                inherited.update(parent)
        else:
            own[key.spelling] = child.value
    return inherited | own

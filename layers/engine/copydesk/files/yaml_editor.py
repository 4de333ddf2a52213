"""Changes YAML by position, so that whatever was not edited keeps its bytes."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher

from copydesk.errors import CopydeskError
from copydesk.files.yaml_reader import Node, read_yaml
from copydesk.files.yaml_spelling import block_lines, escaped, flow_entry, inline, is_nested, is_plain_text
from copydesk.markdown.splices import Splice, spliced
from copydesk.wire import Json, JsonObject, dumps, same


def edit_yaml(text: str, wanted: JsonObject) -> str:
    """The gentlest edit that reads back as `wanted`. Writing it all anew is the last resort."""
    for keep_wrapping in (True, False):
        with suppress(CopydeskError):
            edited = text
            for _ in range(3):  # editing an anchor's value changes its aliases, which the next pass mends
                root = read_yaml(edited)
                if same(root.value if root else {}, wanted):
                    return edited
                edited = _Editor(edited, keep_wrapping).apply(root, wanted)
    return _indented(wanted, 0)


@dataclass
class _Editor:
    text: str
    keep_wrapping: bool

    def apply(self, root: Node | None, wanted: JsonObject) -> str:
        if root is None:
            return self.text + _indented(wanted, 0)
        if not root.children:
            return self.text[: root.start] + inline(wanted) + self.text[root.end :]
        splices = self.flow_edits(root, wanted) if root.style == "flow" else self.mapping_edits(root, wanted)
        return spliced(self.text, sorted(splices, key=lambda splice: splice[:2]))

    def edits(self, node: Node, wanted: Json, after: int, *, in_flow: bool = False) -> Iterator[Splice]:
        """`after` is where the colon or dash that introduces the node ends."""
        if same(node.value, wanted):
            return
        if not (node.children and type(node.value) is type(wanted)):
            yield self.replacement(node, wanted, after, in_flow)
        elif node.style == "flow":
            yield from self.flow_edits(node, wanted)
        elif not wanted:
            yield self.replacement(node, wanted, after, in_flow)
        elif isinstance(wanted, dict):
            yield from self.mapping_edits(node, wanted)
        else:
            yield from self.list_edits(node, wanted)

    def mapping_edits(self, node: Node, wanted: JsonObject) -> Iterator[Splice]:
        for key, child in node.entries:
            if key.spelling in wanted:
                yield from self.edits(child, wanted[key.spelling], self.text.find(":", key.end) + 1)
            elif key.spelling in node.value:
                yield self.removal(key.start, child.end)
        own = {key.spelling for key, _ in node.entries}
        inherited = {name for name in node.value if name in wanted and same(node.value[name], wanted[name])}
        if added := {name: value for name, value in wanted.items() if name not in own | inherited}:
            end = self.line_end(node.end)
            yield Splice(end, end, _indented(added, self.column(node.children[0].start)))

    def list_edits(self, node: Node, wanted: list[Json]) -> Iterator[Splice]:
        items = node.children
        dashes = [self.dash_after(start) for start in (node.start, *(item.end for item in items[:-1]))]
        for old, new in _changed_runs(node.value, wanted):
            for index, position in zip(old, new, strict=False):
                yield from self.edits(items[index], wanted[position], dashes[index] + 1)
            for index in old[len(new) :]:
                yield self.removal(dashes[index], items[index].end)
            if added := [wanted[position] for position in new[len(old) :]]:
                column = self.column(dashes[0])
                at = self.line_end(items[old.stop - 1].end) if old.stop else dashes[0] - column
                yield Splice(at, at, _indented(added, column))

    def flow_edits(self, node: Node, wanted: Json) -> Iterator[Splice]:
        """Members that stay keep their spelling, and new ones follow the first one's quotes and spacing."""
        is_mapping = isinstance(wanted, dict)
        members = node.entries if is_mapping else [(child, child) for child in node.children]
        if node.value.keys() == wanted.keys() if is_mapping else len(node.value) == len(wanted):
            for index, (key, child) in enumerate(members):
                value = wanted.get(key.spelling, child.value) if is_mapping else wanted[index]
                yield from self.edits(child, value, child.start, in_flow=True)
            return
        style = members[0][0].style
        if is_mapping:
            new = [(dumps([key, value]), flow_entry(key, value, style)) for key, value in wanted.items()]
        else:
            new = [(dumps([value, value]), inline(value, style, in_flow=True)) for value in wanted]
        old = {dumps([key.value, child.value]): self.text[key.start : child.end] for key, child in members}
        start = members[0][0].start
        lead = self.text[start - self.column(start) : start]
        separator = ", " if lead.strip() else f",\n{lead}"
        yield Splice(start, members[-1][1].end, separator.join(old.get(*member) for member in new))

    def replacement(self, node: Node, wanted: Json, after: int, in_flow: bool) -> Splice:
        if is_nested(wanted) and not in_flow and node.style != "flow":
            return Splice(after, node.end, "\n" + _indented(wanted, self.indent_below(after)).rstrip("\n"))
        spelled = inline(wanted, node.style, in_flow=in_flow)
        if node.style == "block" or node.start == node.end:
            return Splice(after, node.end, f" {spelled}")
        if self.keep_wrapping and isinstance(wanted, str):
            spelled = _reworded(self.text[node.start : node.end], node, wanted) or spelled
        return Splice(node.start, node.end, spelled)

    def removal(self, start: int, end: int) -> Splice:
        """Whole lines, except for a dash that the first of them shares with its list."""
        line_start = start - self.column(start)
        if self.text[line_start:start].strip():
            return Splice(start, self.line_end(end) - 1, "")
        return Splice(line_start, self.line_end(end), "")

    def dash_after(self, position: int) -> int:
        marks = re.compile(r"#.*|-").finditer(self.text, position)
        return next((mark.start() for mark in marks if mark[0] == "-"), position)

    def column(self, position: int) -> int:
        return position - self.text.rfind("\n", 0, position) - 1

    def indent_below(self, position: int) -> int:
        line = self.text[position - self.column(position) : position]
        return len(line) - len(line.lstrip(" -")) + 2

    def line_end(self, position: int) -> int:
        return self.text.find("\n", position) + 1 or len(self.text)


def _indented(value: Json, columns: int) -> str:
    return "".join(f"{' ' * columns}{line}\n" for line in block_lines(value))


def _changed_runs(old: list[Json], new: list[Json]) -> list[tuple[range, range]]:
    opcodes = SequenceMatcher(None, list(map(dumps, old)), list(map(dumps, new))).get_opcodes()
    return [(range(a, b), range(c, d)) for tag, a, b, c, d in opcodes if tag != "equal"]


def _reworded(source: str, node: Node, wanted: str) -> str | None:
    """A text that is wrapped over several lines, with only the changed words replaced."""
    indent = re.search(r"\n( *)\S", source)
    if not indent or not wanted.strip() or not (node.style or is_plain_text(wanted)):
        return None
    start = indent.end(1) if node.style in ("|", ">") else len(node.style)
    end = len(source) - (node.style in ("'", '"'))
    words = re.compile(r"([ \t\n]+)").split
    spelled, old, new = words(source[start:end]), words(node.spelling.strip()), words(wanted.strip())
    if len(spelled) != len(old):
        return None
    line_break = ("\n" if node.style == "|" else "\n\n") + indent[1]
    for before, after in reversed(_changed_runs(old, new)):
        text = escaped("".join(new[after.start : after.stop]), node.style)
        spelled[before.start : before.stop] = [re.sub(r"(?m)^ +\n", "\n", text.replace("\n", line_break))]
    return source[:start] + "".join(spelled) + source[end:]

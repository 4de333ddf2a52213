"""Changes YAML, and JSON, by position, so that whatever was not edited keeps its bytes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from copydesk.errors import Invalid
from copydesk.files.alignment import changed_runs
from copydesk.files.layout import LayoutCannotStay
from copydesk.files.yaml_reader import YamlNode, read_yaml
from copydesk.files.yaml_spelling import block, escaped, flow_entry, inline, is_nested, is_plain_text
from copydesk.markdown.splices import Splice, spliced
from copydesk.wire import Json, JsonObject, dumps, same

# Editing an anchor's value changes its aliases, which the next pass puts back.
_MAX_PASSES = 3
_COMMENT_OR_DASH = re.compile(r"#.*|-")
_CONTINUATION = re.compile(r"\n(?P<indent> *)\S")
_SPACES = re.compile(r"([ \t\n]+)")


def edit_yaml(text: str, wanted: JsonObject, *, as_json: bool = False) -> str:
    """The text, edited until it reads as `wanted`. Raises LayoutCannotStay if no edit in place does."""
    root = read_yaml(text)
    for _ in range(_MAX_PASSES):
        text = _YamlEditor(text, as_json).edited(root, wanted)
        try:
            root = read_yaml(text)
        except Invalid as error:
            raise LayoutCannotStay(f"Edited in place, it could not be read: {error.message}") from None
        if same(root.value if root else {}, wanted):
            return text
    raise LayoutCannotStay("Edited in place, it would read as other values, as when `<<` brings a key back.")


@dataclass
class _YamlEditor:
    """One pass over a text. Its methods give the splices that turn a node's value into the wanted one."""

    text: str
    as_json: bool

    def edited(self, root: YamlNode | None, wanted: JsonObject) -> str:
        if root is None and self.as_json:
            return self.text + inline(wanted, '"') + "\n"
        if root is None:
            return self.text + (block(wanted) if wanted else "")
        if not root.children:
            return self.text[: root.start] + inline(wanted, self.quotes(root)) + self.text[root.end :]
        splices = self.flow_edits(root, wanted) if root.style == "flow" else self.mapping_edits(root, wanted)
        return spliced(self.text, sorted(splices, key=lambda splice: (splice.start, splice.end)))

    def edits(self, node: YamlNode, wanted: Json, after: int, *, in_flow: bool = False) -> Iterator[Splice]:
        """`after` is where the colon or dash that introduces the node ends."""
        if same(node.value, wanted):
            return
        keeps_its_kind = bool(node.children) and type(node.value) is type(wanted)
        if keeps_its_kind and node.style == "flow":
            yield from self.flow_edits(node, wanted)
        elif not (keeps_its_kind and wanted):
            yield self.replacement(node, wanted, after, in_flow)
        elif isinstance(wanted, dict):
            yield from self.mapping_edits(node, wanted)
        else:
            yield from self.list_edits(node, wanted)

    def mapping_edits(self, node: YamlNode, wanted: JsonObject) -> Iterator[Splice]:
        added = dict(wanted)
        for key, child in node.entries:
            added.pop(key.spelling, None)
            if key.spelling in wanted:
                colon = self.text.find(":", key.end)
                yield from self.edits(child, wanted[key.spelling], colon + 1)
            elif key.spelling in node.value:
                yield self.removal(key.start, child.end)
        for name, inherited in node.value.items():
            if name in added and same(inherited, added[name]):
                del added[name]
        if added:
            end = self.line_end(node.end)
            yield Splice(end, end, block(added, self.column(node.children[0].start)))

    def list_edits(self, node: YamlNode, wanted: list[Json]) -> Iterator[Splice]:
        items = node.children
        dashes = [self.dash_after(node.start)] + [self.dash_after(item.end) for item in items[:-1]]
        column = self.column(dashes[0])
        for old, new in changed_runs(list(map(dumps, node.value)), list(map(dumps, wanted))):
            for index, position in zip(old, new, strict=False):
                yield from self.edits(items[index], wanted[position], dashes[index] + 1)
            for index in old[len(new) :]:
                yield self.removal(dashes[index], items[index].end)
            added = [wanted[position] for position in new[len(old) :]]
            if added:
                at = self.line_end(items[old.stop - 1].end) if old.stop else dashes[0] - column
                yield Splice(at, at, block(added, column))

    def flow_edits(self, node: YamlNode, wanted: Json) -> Iterator[Splice]:
        """Edits between brackets or braces."""
        if isinstance(wanted, dict):
            yield from self.flow_mapping_edits(node, wanted)
        elif len(node.value) == len(wanted):
            for child, value in zip(node.children, wanted, strict=True):
                yield from self.edits(child, value, child.start, in_flow=True)
        else:
            spellings = {dumps(child.value): self.text[child.start : child.end] for child in node.children}
            quotes = self.quotes(node.children[0])
            items = [spellings.get(dumps(value)) or inline(value, quotes, in_flow=True) for value in wanted]
            yield self.flow_members(node, items)

    def flow_mapping_edits(self, node: YamlNode, wanted: JsonObject) -> Iterator[Splice]:
        if node.value.keys() == wanted.keys():
            for key, child in node.entries:
                yield from self.edits(child, wanted.get(key.spelling, child.value), child.start, in_flow=True)
            return
        kept = {}
        for key, child in node.entries:
            if key.spelling in wanted:
                kept[key.spelling] = self.edited_entry(key, child, wanted[key.spelling])
        quotes = self.quotes(node.children[0])
        entries = [kept.get(key) or flow_entry(key, value, quotes) for key, value in wanted.items()]
        yield self.flow_members(node, entries)

    def edited_entry(self, key: YamlNode, child: YamlNode, wanted: Json) -> str:
        """The text of a key and its value between braces, with the wanted value."""
        splices = []
        for start, end, text in self.edits(child, wanted, child.start, in_flow=True):
            splices.append(Splice(start - key.start, end - key.start, text))
        return spliced(self.text[key.start : child.end], splices)

    def flow_members(self, node: YamlNode, members: list[str]) -> Splice:
        """Puts these between the brackets: on one line, or a line each if the first had its own."""
        start = node.children[0].start
        lead = self.text[start - self.column(start) : start]
        separator = ", " if lead.strip() else f",\n{lead}"
        return Splice(start, node.children[-1].end, separator.join(members))

    def replacement(self, node: YamlNode, wanted: Json, after: int, in_flow: bool) -> Splice:
        if is_nested(wanted) and not in_flow and node.style != "flow":
            lines = block(wanted, self.indent_below(after))
            return Splice(after, node.end, "\n" + lines.rstrip("\n"))
        spelled = inline(wanted, self.quotes(node), in_flow=in_flow)
        if node.style == "block" or node.start == node.end:
            return Splice(after, node.end, f" {spelled}")
        if isinstance(wanted, str) and not in_flow:
            spelled = self.reworded(node, wanted, after) or spelled
        return Splice(node.start, node.end, spelled)

    def reworded(self, node: YamlNode, wanted: str, after: int) -> str | None:
        """A wrapped text with only its changed words replaced, or None if its wrapping cannot hold them."""
        source = _with_words_replaced(self.text[node.start : node.end], node, wanted)
        if source is None:
            return None
        line = self.text[after - self.column(after) : node.start]
        ending = self.text[node.end : self.line_end(node.end)]
        return source if _ends_in(line + source + ending, wanted) else None

    def removal(self, start: int, end: int) -> Splice:
        """Whole lines, except for a dash that the first of them shares with its list."""
        line_start = start - self.column(start)
        if self.text[line_start:start].strip():
            return Splice(start, self.line_end(end) - 1, "")
        return Splice(line_start, self.line_end(end), "")

    def quotes(self, model: YamlNode) -> str:
        return '"' if self.as_json else model.style

    def dash_after(self, position: int) -> int:
        for mark in _COMMENT_OR_DASH.finditer(self.text, position):
            if mark[0] == "-":
                return mark.start()
        return position

    def column(self, position: int) -> int:
        return position - self.text.rfind("\n", 0, position) - 1

    def indent_below(self, position: int) -> int:
        line = self.text[position - self.column(position) : position]
        return len(line) - len(line.lstrip(" -")) + 2

    def line_end(self, position: int) -> int:
        line_break = self.text.find("\n", position)
        return len(self.text) if line_break < 0 else line_break + 1


def _with_words_replaced(source: str, node: YamlNode, wanted: str) -> str | None:
    continuation = _CONTINUATION.search(source)
    fits_the_style = bool(node.style) or is_plain_text(wanted)
    if not (continuation and wanted.strip() and fits_the_style):
        return None
    start = continuation.end("indent") if node.style in ("|", ">") else len(node.style)
    end = len(source) - 1 if node.style in ("'", '"') else len(source)
    spelled = _SPACES.split(source[start:end])
    old = _SPACES.split(node.spelling.strip())
    new = _SPACES.split(wanted.strip())
    if len(spelled) != len(old):  # an escape stands for a space
        return None
    line_break = "\n" if node.style == "|" else "\n\n"
    for run in reversed(changed_runs(old, new)):
        words = escaped("".join(new[run.new.start : run.new.stop]), node.style)
        words = words.replace("\n", line_break + continuation["indent"])
        spelled[run.old.start : run.old.stop] = [re.sub(r"(?m)^ +\n", "\n", words)]
    return source[:start] + "".join(spelled) + source[end:]


def _ends_in(lines: str, wanted: str) -> bool:
    """Whether these lines are YAML with one value, and that is the wanted text."""
    try:
        node = read_yaml(lines)
    except Invalid:
        return False
    while node and node.children:
        node = node.children[-1]
    return node is not None and node.value == wanted

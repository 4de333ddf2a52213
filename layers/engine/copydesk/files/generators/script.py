"""Reads the literal values out of a JavaScript or TypeScript configuration, without running it."""

import re
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from copydesk.wire import Json, JsonObject

_TOKEN = re.compile(
    r"""
      (?P<comment> //[^\n]*+ | /\* .*? (?:\*/|\Z) )
    | (?P<text> "(?:[^"\\\n]|\\.)*+"? | '(?:[^'\\\n]|\\.)*+'? | `(?:[^`\\]|\\.)*+`? )
    # A regular expression may hold quotes and brackets. It stands where a value can, unlike a division.
    | (?P<pattern> (?: (?<=[=(,:]) | (?<=[=(,:][ ]) ) / (?: \[[^\]\n]{0,200}+\] | \\. | [^/\n] ){1,300}+ / )
    | (?P<word> \.\.\. | [\w$]++ | \S )
    """,
    re.VERBOSE | re.DOTALL,
)
_OPENERS = ("{", "[", "(")
_CLOSERS = ("}", "]", ")")
_AFTER_A_VALUE = ("as", "satisfies")
# How many words and signs back the name of a constant is looked for, past its type.
_LONGEST_DECLARATION = 16
_NEXT_STATEMENT = (";", "const", "let", "var", "export", "function", "import", "module")


class _Literal(NamedTuple):
    """A string, or whatever stood in a pair of brackets. Its value is None if only running would tell."""

    value: Json
    opener: str = ""


# A word or a sign stands for itself.
_Term: TypeAlias = str | _Literal


class Script:
    """The objects and arrays that a script spells out, with its constants filled in."""

    def __init__(self, text: str) -> None:
        self.objects: list[JsonObject] = []
        self.arrays: list[list[Json]] = []
        self._constants: JsonObject = {"true": True, "false": False}
        self._read(text)

    def option(self, name: str) -> Json:
        """The first value that any object has under this key."""
        return next((each[name] for each in self.objects if each.get(name) is not None), None)

    def text_option(self, name: str) -> str | None:
        value = self.option(name)
        return value if isinstance(value, str) else None

    def _read(self, text: str) -> None:
        groups: list[tuple[str, list[_Term]]] = [("", [])]
        for token in _TOKEN.finditer(text):
            opener, terms = groups[-1]
            if token["text"]:
                is_computed = token[0].startswith("`") and "${" in token[0]
                terms.append(_Literal(None if is_computed else token[0][1:-1]))
            elif token[0] in _OPENERS:
                groups.append((token[0], []))
            elif token[0] in _CLOSERS and opener:
                groups.pop()
                groups[-1][1].append(_Literal(self._bracketed(opener, terms), opener))
            elif not token["comment"]:
                if token[0] in _NEXT_STATEMENT or token[0] in _AFTER_A_VALUE:
                    self._note_constant(terms)
                terms.append(token[0])
        self._bracketed("{", groups[0][1])  # for a file that is only a list of options

    def _note_constant(self, terms: list[_Term]) -> None:
        """For terms that end in `const name = value`, perhaps with a type or a call around the value."""
        recent = terms[-_LONGEST_DECLARATION:]
        starts = [position for position, term in enumerate(recent) if term == "const"]
        match recent[starts[-1] + 1 :] if starts else []:
            case [str(name), *_, "=", _Literal(value)] | [str(name), *_, "=", str(), _Literal(dict(value))]:
                self._constants[name] = value

    def _bracketed(self, opener: str, terms: list[_Term]) -> Json:
        entries = list(_between_commas(terms))
        if opener == "{":
            self.objects.append(self._object(entries))
            return self.objects[-1]
        values = [self._value(entry) for entry in entries]
        if opener == "[":
            self.arrays.append(values)
            return values
        return values[0] if len(values) == 1 else None

    def _object(self, entries: list[list[_Term]]) -> JsonObject:
        values = {}
        for entry in entries:
            match entry:
                case [str(key) | _Literal(str(key), ""), ":", *terms]:
                    values[key] = self._value(terms)
                case [str(key)]:
                    values[key] = self._constants.get(key)
                case ["...", str(name)] if isinstance(self._constants.get(name), dict):
                    values |= self._constants[name]
        return values

    def _value(self, terms: list[_Term]) -> Json:
        if len(terms) > 1 and terms[1] in _AFTER_A_VALUE:
            terms = terms[:1]
        match terms:
            case [_Literal(value)] | ["require", ".", "resolve", _Literal(value)]:
                return value
            case [str(name)]:
                return self._constants.get(name)
        return None


def _between_commas(terms: list[_Term]) -> Iterator[list[_Term]]:
    entry: list[_Term] = []
    for term in [*terms, ","]:
        if term != ",":
            entry.append(term)
        elif entry:
            yield entry
            entry = []

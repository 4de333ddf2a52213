"""What a tool is. It reads through a view and returns data: an answer, or changes that it would like made."""

import inspect
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias, get_type_hints

from pydantic import BaseModel

from copydesk.access import Role
from copydesk.content.document import Document
from copydesk.operations.site_view import SiteView
from copydesk.providers.base import ToolSpec
from copydesk.tools.reading import Reading
from copydesk.wire import Json, JsonObject, Shape
from copydesk.writes.request import Write


class Plain(str):
    """Our own words to the model. Every other string in a result is framed as untrusted."""


@dataclass(frozen=True)
class Answer:
    """`data` is for the model. The rest is for the user, and `proposal` is text to use by hand."""

    summary: str
    data: JsonObject = field(default_factory=dict)
    documents: Sequence[Document] = ()
    findings: list[JsonObject] | None = None
    proposal: JsonObject | None = None


@dataclass(frozen=True)
class ToolContext:
    """`enrich(instructions, material)` asks the site's enrichment model, with the material framed."""

    site: SiteView
    reading: Reading
    enrich: Callable[[str, JsonObject], Awaitable[str]]


Run: TypeAlias = Callable[[ToolContext, Any], Answer | Write | Awaitable[Answer | Write]]


@dataclass(frozen=True)
class Tool:
    name: str
    label: str
    description: str
    role: Role
    arguments: type[BaseModel]
    run: Run

    @cached_property
    def spec(self) -> ToolSpec:
        schema = self.arguments.model_json_schema()
        parameters = _simplified(schema, schema.get("$defs", {}))
        parameters.pop("description", None)
        return ToolSpec(self.name, self.description, parameters)


def tool(label: str, *, role: Role = "viewer") -> Callable[[Run], Tool]:
    """Make a tool of `function(context, arguments)`. The model reads its name, docstring and types."""

    def declare(run: Run) -> Tool:
        arguments = get_type_hints(run)[list(inspect.signature(run).parameters)[1]]
        return Tool(run.__name__, label, " ".join((run.__doc__ or label).split()), role, arguments, run)

    return declare


class NoArguments(Shape):
    pass


def _simplified(schema: JsonObject, definitions: JsonObject) -> JsonObject:
    """Without references, titles and null branches it costs fewer tokens, and every vendor takes it."""
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]] | {
            k: schema[k] for k in schema if k != "$ref"
        }
    branches = [branch for branch in schema.get("anyOf", ()) if branch.get("type") != "null"]
    if len(branches) == 1:
        return _simplified(branches[0] | {key: schema[key] for key in schema if key != "anyOf"}, definitions)
    kept: dict[str, Json] = {
        key: value
        for key, value in schema.items()
        if key not in ("title", "$defs")
        and value is not None
        and (key, value) != ("additionalProperties", False)
    }
    if "properties" in kept:
        kept["properties"] = {
            name: _simplified(part, definitions) for name, part in kept["properties"].items()
        }
    if "items" in kept:
        kept["items"] = _simplified(kept["items"], definitions)
    if branches:
        kept["anyOf"] = [_simplified(branch, definitions) for branch in branches]
    return kept

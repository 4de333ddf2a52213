"""Reduces a tool's parameters to the JSON Schema that every vendor takes.

What is dropped is only a hint to the model: the server checks the arguments against the whole schema.
"""

from copydesk.wire import Json, JsonObject

# Keywords that hold no schema of their own, and are kept as they are.
_PLAIN_KEYWORDS = {
    "type",
    "description",
    "enum",
    "required",
    "minimum",
    "maximum",
    "minItems",
    "maxItems",
    "minLength",
    "maxLength",
}
# Models that all refer to each other would otherwise be written out once for each order of them.
_MAX_INLINED_REFERENCES = 200


def portable(parameters: JsonObject) -> JsonObject:
    """The same parameters without references, titles, or keywords that some vendor refuses."""
    reduced = _Reducer(parameters).reduced(parameters)
    if "properties" in reduced:
        return {"type": "object", **reduced}
    return {"type": "object", **reduced, "properties": {}}


class _Reducer:
    def __init__(self, root: JsonObject) -> None:
        self._root = root
        self._open_references: list[str] = []
        self._inlined = 0

    def reduced(self, schema: JsonObject) -> JsonObject:
        match schema:
            case {"$ref": str(reference), **beside}:
                return self._inline(reference, beside)
            case {"allOf": [dict(only)], **beside}:
                return self.reduced(only | beside)

        kept = {keyword: value for keyword, value in schema.items() if keyword in _PLAIN_KEYWORDS}
        if "const" in schema:
            kept["enum"] = [schema["const"]]
        if choices := schema.get("anyOf") or schema.get("oneOf"):
            kept["anyOf"] = [self._part(choice) for choice in choices]
        return kept | self._object_keywords(schema) | self._array_keywords(schema)

    def _part(self, schema: Json) -> Json:
        """Reduce a schema inside another, which may also be `true` or `false`."""
        return self.reduced(schema) if isinstance(schema, dict) else schema

    def _inline(self, reference: str, beside: JsonObject) -> JsonObject:
        target = self._target(reference)
        if reference in self._open_references or self._inlined >= _MAX_INLINED_REFERENCES:
            return self.reduced(_outline(target) | beside)
        self._inlined += 1
        self._open_references.append(reference)
        inlined = self.reduced(target | beside)
        self._open_references.pop()
        return inlined

    def _target(self, reference: str) -> JsonObject:
        target = self._root
        for step in reference.split("/")[1:]:
            target = target[step]
        return target

    def _object_keywords(self, schema: JsonObject) -> JsonObject:
        kept: JsonObject = {}
        if "properties" in schema:
            properties = schema["properties"].items()
            kept["properties"] = {name: self._part(_without_null(each)) for name, each in properties}

        if patterned := schema.get("patternProperties"):
            kept["additionalProperties"] = self._part(_any_of(list(patterned.values())))
        elif "additionalProperties" in schema:
            kept["additionalProperties"] = self._part(schema["additionalProperties"])
        elif schema.get("type") == "object" and "properties" not in schema and schema is not self._root:
            # Unless this is said, Gemini leaves the object empty.
            kept["additionalProperties"] = True
        return kept

    def _array_keywords(self, schema: JsonObject) -> JsonObject:
        if places := schema.get("prefixItems"):
            return {"items": self._part(_any_of(places))}
        if "items" in schema:
            return {"items": self._part(schema["items"])}
        return {}


def _outline(schema: JsonObject) -> JsonObject:
    """What stands for a schema that is not written out again, such as one that holds itself."""
    outline = {"type": schema["type"]} if "type" in schema else {}
    if keys := schema.get("properties"):
        outline["description"] = f"An object with the keys {', '.join(keys)}."
    if schema.get("type") == "array":
        outline["items"] = {}
    return outline


def _any_of(choices: list[Json]) -> Json:
    if all(choice == choices[0] for choice in choices):
        return choices[0]
    return {"anyOf": choices}


def _without_null(schema: Json) -> Json:
    """An argument that is not wanted can be left out, and small models misread "this or null"."""
    match schema:
        case {"anyOf": list(choices), **beside}:
            others = [choice for choice in choices if choice != {"type": "null"}]
            if len(others) == 1 and isinstance(others[0], dict):
                return others[0] | beside
            return {"anyOf": others or choices, **beside}
    return schema

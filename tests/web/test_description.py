"""The OpenAPI description is enough to generate a client."""


def is_untyped(schema, schemas):
    if "$ref" in schema:
        return is_untyped(schemas[schema["$ref"].rpartition("/")[2]], schemas)
    return not (
        schema.get("type") == "string" or schema.get("properties") or "oneOf" in schema or "anyOf" in schema
    )


def test_every_operation_describes_its_answer(open_desk):
    description = open_desk(embedded=True).ok("GET", "/api/openapi.json")
    schemas = description["components"]["schemas"]
    untyped = []
    for path, operations in description["paths"].items():
        for method, operation in operations.items():
            answers = operation["responses"]["200"]["content"].values()
            if any(is_untyped(answer.get("schema", {}), schemas) for answer in answers):
                untyped.append(f"{method} {path}")
    assert untyped == []
    assert [name for name in schemas if "copydesk__" in name] == [], "two types share a name"

"""Describes a collection's field tree to the model, in one line for each field."""

from collections.abc import Iterator, Sequence

from copydesk.content.fields import Collection, Field
from copydesk.wire import dumps


def heading_of(collection: Collection) -> str:
    facts = []
    if collection.label:
        facts.append(collection.label)
    if collection.path is False:
        facts.append("has no pages")
    elif collection.path:
        facts.append(f"pages at {collection.path}")
    if collection.schema_type:
        facts.append(f"Schema.org type {collection.schema_type}")
    if not facts:
        return collection.name
    return f"{collection.name} ({'; '.join(facts)})"


def outline(collection: Collection) -> str:
    return "\n".join([heading_of(collection), *_lines(collection.fields, "")])


def names_only(collection: Collection) -> str:
    names = ", ".join(field.name for field in collection.fields)
    return f"{heading_of(collection)}: {names}"


def _lines(fields: Sequence[Field], indent: str) -> Iterator[str]:
    for field in fields:
        rules = ", ".join(_rules(field))
        yield f"{indent}- {field.name}: {rules}.{_purpose(field)}"
        if field.editable:
            yield from _lines(field.fields or (), indent + "  ")
            for block_type, children in (field.blocks or {}).items():
                yield f"{indent}  - block type {block_type}:"
                yield from _lines(children, indent + "    ")


def _rules(field: Field) -> Iterator[str]:
    yield f"reference to {field.collection}" if field.collection else field.type
    if not field.editable:
        yield "CLOSED"
        return
    if field.required:
        yield "required"
    if field.options:
        yield f"one of {dumps(field.options)}"
    if limit := field.descriptor.max_chars:
        yield f"at most {limit} visible characters"
    if keep := field.descriptor.keep:
        yield f"must keep {' and '.join(keep)}"


def _purpose(field: Field) -> str:
    purpose = field.descriptor.purpose or field.help or field.label
    if not purpose or not field.editable:
        return ""
    return " " + " ".join(purpose.split())

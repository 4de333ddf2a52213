import json

import pytest

from copydesk.content.fields import Collection
from copydesk.content.schema_changes import carried, field_changes
from copydesk.errors import Invalid


def field(name, kind="text", **parts):
    return {"name": name, "type": kind, **parts}


def changes(old, new, renames=None):
    before, after = (Collection.parse("pages", {"fields": fields}) for fields in (old, new))
    return field_changes(before, after, renames or {})


def test_renames_carry_values_at_every_depth_and_keep_the_order_of_keys():
    def schema(title, cta, label, question, headline):
        blocks = {"hero": [field(headline)], "quote": [field("headline")]}
        return [
            field(title),
            field(cta, "group", fields=[field(label)]),
            field("faq", "list", fields=[field(question), field("answer")]),
            field("sections", "blocks", blocks=blocks),
        ]

    def values(title, cta, label, question, headline):
        return {
            title: "T",
            "orphan": 1,
            cta: {label: "Go"},
            "faq": [{question: "Q", "answer": "A"}, {"answer": "B"}, "not an item"],
            "sections": [{"type": "hero", headline: "H", "id": "1"}, {"type": "quote", "headline": "Q"}],
        }

    old = ("title", "cta", "label", "question", "headline")
    new = ("name", "button", "text", "asked", "heading")
    paths = ("title", "cta", "cta.label", "faq.*.question", "sections.hero.headline")
    found = changes(schema(*old), schema(*new), dict(zip(paths, new, strict=True)))
    stored = values(*old)

    assert [(change.path, change.action) for change in found] == [(path, "rename") for path in paths]
    assert all(change.touches(stored) and not change.touches({}) for change in found)
    assert json.dumps(carried(stored, found)) == json.dumps(values(*new))
    assert stored == values(*old)


def test_two_fields_can_swap_names():
    found = changes(
        [field("a"), field("b", "number")], [field("b"), field("a", "number")], {"a": "b", "b": "a"}
    )
    assert carried({"a": "one", "b": 2}, found) == {"b": "one", "a": 2}


def test_a_rename_never_overwrites_a_value():
    found = changes([field("a")], [field("b")], {"a": "b"})
    assert carried({"a": "kept", "b": ""}, found) == carried({"b": "kept", "a": None}, found) == {"b": "kept"}
    for values in ({"a": "one", "b": 0}, {"b": False, "a": "one"}):
        with pytest.raises(Invalid, match="a cannot be renamed to b, since a value is already stored"):
            carried(values, found)


@pytest.mark.parametrize(
    ("renames", "message"),
    [
        ({"z": "c"}, "z cannot be renamed: it is not a field"),
        ({"a": "z"}, "the new schema has no such field"),
        ({"a": "c", "b": "c"}, "a and b cannot both be renamed to c"),
    ],
)
def test_a_rename_must_lead_from_one_field_to_another(renames, message):
    with pytest.raises(Invalid, match=message):
        changes([field("a"), field("b")], [field("c")], renames)


@pytest.mark.parametrize(
    ("old", "new", "value", "expected"),
    [
        ("text", "stringlist", "a, b", ["a, b"]),
        ("stringlist", "text", ["a"], "a"),
        ("stringlist", "text", ["a", "b"], ["a", "b"]),
        ("number", "text", 12, "12"),
        ("number", "stringlist", 1.5, ["1.5"]),
        ("text", "number", "12", 12),
        ("text", "number", "", None),
        ("text", "toggle", "false", False),
        ("number", "toggle", 1, 1),
        ("toggle", "number", True, True),
        *(("text", "number", kept, kept) for kept in ("012", "1.50", "1e3", " 12", "NaN", "9" * 20, "true")),
        ("text", "json", "12", "12"),
        ("text", "date", "soon", "soon"),
        ("markdown", "richtext", "Write to <help@towpath.example>", "Write to <help@towpath.example>"),
    ],
)
def test_a_retyped_value_is_converted_only_if_it_must_be_and_nothing_is_lost(old, new, value, expected):
    [change] = changes([field("a", old)], [field("a", new)])
    assert change.touches({"a": value})
    assert not change.touches({"a": None})
    assert json.dumps(carried({"a": value}, [change])) == json.dumps({"a": expected})


def test_a_group_becomes_a_list_of_one_while_its_fields_are_renamed_and_retyped():
    old = [field("offer", "group", fields=[field("cost")])]
    new = [field("offers", "list", fields=[field("price", "number")])]
    found = changes(old, new, {"offer": "offers", "offer.cost": "price"})
    assert carried({"offer": {"cost": "12", "orphan": 1}}, found) == {"offers": [{"price": 12, "orphan": 1}]}


@pytest.mark.parametrize(
    ("old", "new", "touched", "untouched", "opening"),
    [
        ([field("a")], [], {"a": 0}, {"a": ""}, "a is removed. Its values in 2 documents stay stored"),
        (
            [field("a", "select", options=["x", "y"])],
            [field("a", "select", options=["y"])],
            {"a": "x"},
            {"a": "y"},
            "The option “x” is removed from a, and is chosen in 2 documents.",
        ),
        (
            [field("a", "blocks", blocks={"x": [], "y": []})],
            [field("a", "blocks", blocks={"y": []})],
            {"a": [{"type": "x"}]},
            {"a": [{"type": "y"}]},
            "The block type x is removed from a.",
        ),
        ([field("a")], [field("a", required=True)], {}, {"a": "x"}, "a becomes required, and is empty in 2"),
        (
            [field("g", "group", fields=[field("a")])],
            [field("g", "group", fields=[field("a"), field("b", required=True)])],
            {"g": {"a": "x"}},
            {"g": {"a": ""}},
            "g.b becomes required",
        ),
        (
            [field("a", "reference", collection="people")],
            [field("a", "reference", collection="teams")],
            {"a": "x"},
            {},
            "a changes from reference to people to reference to teams",
        ),
    ],
)
def test_other_changes_are_told_and_leave_the_values_stored(old, new, touched, untouched, opening):
    [change] = changes(old, new)
    assert change.touches(touched)
    assert not change.touches(untouched)
    assert change.sentence(2).startswith(opening)
    assert carried(touched, [change]) == touched


def test_labels_order_and_new_optional_fields_change_no_value():
    assert (
        changes([field("a"), field("b")], [field("b", label="B"), field("a"), field("c")], {"a": "a"}) == []
    )

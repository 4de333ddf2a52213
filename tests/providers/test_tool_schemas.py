"""What models are told of a site's own tool, whatever types its arguments have."""

from typing import Annotated

import pytest
from pydantic import BaseModel, RootModel, StringConstraints, create_model

from copydesk import Answer, Tool, create_app
from copydesk.wire import dumps
from tests.support.desk import settings_for
from tests.support.vendors import Say


class Price(BaseModel):
    amount: int


class Menu(BaseModel):
    title: str
    children: list["Menu"] = []


PRICE = {"type": "object", "required": ["amount"], "properties": {"amount": {"type": "integer"}}}


def tool_taking(arguments, name="own_tool"):
    return Tool(name, "Own", "Does it.", "viewer", arguments, lambda _, given: Answer(repr(given)))


def schema_of(annotation):
    return tool_taking(create_model("Arguments", value=annotation)).spec.parameters["properties"]["value"]


def test_every_vendor_takes_a_tool_whose_arguments_hold_themselves(vendor, open_desk):
    nested = {"title": "a", "children": [{"title": "b", "children": [{"title": "deepest"}]}]}
    vendor.script(Say(calls=[("own_tool", nested)]), Say("Done."))
    variables = {name.removeprefix("COPYDESK_"): value for name, value in vendor.environ.items()}
    desk = open_desk(
        embedded=True, tools=[tool_taking(Menu)], ASSISTANT_PROVIDER=vendor.provider, **variables
    )

    answer = desk.chat()

    assert (vendor.refusals, answer.reason, answer.statuses) == ([], "end_turn", ["done"])
    assert "deepest" in answer.last["summary"]


def test_a_model_inside_itself_is_described_by_its_keys():
    inner = schema_of(Menu)["properties"]["children"]["items"]
    assert (inner["type"], inner["description"]) == ("object", "An object with the keys title, children.")


@pytest.mark.parametrize(
    ("annotation", "expected"),
    [
        (dict[str, Price], {"type": "object", "additionalProperties": PRICE}),
        (dict[str, Price] | None, {"type": "object", "additionalProperties": PRICE}),
        (
            dict[Annotated[str, StringConstraints(pattern="^a")], Price],
            {"type": "object", "additionalProperties": PRICE},
        ),
        (tuple[Price, Price], {"type": "array", "minItems": 2, "maxItems": 2, "items": PRICE}),
        (Price | str | None, {"anyOf": [PRICE, {"type": "string"}]}),
    ],
)
def test_a_model_keeps_its_schema_wherever_it_is_nested(annotation, expected):
    assert schema_of(annotation) == expected


def test_models_that_all_hold_each_other_give_a_schema_of_bounded_size():
    names = [f"Node{number}" for number in range(9)]
    fields = {name.lower(): (f"{name} | None", None) for name in names}
    models = {name: create_model(name, **fields) for name in names}
    models["Node0"].model_rebuild(_types_namespace=models)
    assert len(dumps(tool_taking(models["Node0"]).spec.parameters)) < 400_000


@pytest.mark.parametrize("unfit", [tool_taking(Price, "größe"), tool_taking(RootModel[list[Price]])])
def test_a_tool_that_vendors_would_refuse_stops_start_up(unfit, tmp_path):
    with pytest.raises(ValueError, match="must be"):
        create_app(settings_for(DATA_DIR=tmp_path), tools=[unfit])

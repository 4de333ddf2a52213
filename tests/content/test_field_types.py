from typing import get_args

import pytest

from copydesk.content.fields import Field, FieldType
from copydesk.content.validation import is_valid_value

CHILDREN = [{"name": "a", "type": "text"}]
PARTS = {
    "group": {"fields": CHILDREN},
    "list": {"fields": CHILDREN},
    "blocks": {"blocks": {"hero": CHILDREN}},
    "select": {"options": ["a"]},
    "reference": {"collection": "people"},
}


@pytest.mark.parametrize("kind", get_args(FieldType))
def test_every_type_has_a_validator_and_only_the_shapeless_take_anything(kind):
    field = Field.model_validate({"name": "value", "type": kind, **PARTS.get(kind, {})})
    assert is_valid_value(field, None)
    assert is_valid_value(field, [[1]]) == (kind in ("json", "seoPreview"))

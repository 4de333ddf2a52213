"""What a release stored opens whole in every later one. These files are never made again: add a new one."""

import base64
import json
from pathlib import Path

import pytest

from copydesk.cli.exporting import export_folder
from copydesk.store.table import Key, Put

FORMAT = 1


def stored(number):
    return json.loads((Path(__file__).parent / f"format-{number}.json").read_bytes())


def load(desk, items):
    for item in items:
        values = {
            name: base64.b64decode(v["base64"]) if isinstance(v, dict) else v for name, v in item.items()
        }
        desk.site.store.table.transact([Put(Key(item["pk"], item["sk"]), values)])


def part_of(answer, then):
    """The answer without the keys that have been added since."""
    if isinstance(then, dict):
        return {key: part_of(answer[key], then[key]) for key in then}
    return [part_of(*pair) for pair in zip(answer, then, strict=True)] if isinstance(then, list) else answer


@pytest.mark.parametrize("embedded", [True, False])
@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_store_of_each_format_opens_whole(open_desk, tmp_path, number, embedded):
    desk, then = open_desk(embedded=embedded, SITE_BASE_URL="https://site.example"), stored(number)
    load(desk, then["items"])
    for route, answer in then["answers"].items():
        assert part_of(desk.ok("GET", route), answer) == answer, route
    assert desk.read("pages/long")["body"] == "Long. " * 30_000
    assert "> A saved summary of the site." in desk.send("GET", "/llms.txt").text
    assert "openai" in [each["provider"] for each in desk.ok("GET", "/api/assistant")["providers"]]
    export_folder(desk.site, tmp_path / "out")
    assert {name: (tmp_path / "out" / name).read_bytes().decode() for name in then["files"]} == then["files"]
    assert desk.save("pages/gone")["version"] == 3


def test_an_item_from_a_newer_release_is_refused_and_not_misread(open_desk):
    desk = open_desk(embedded=True)
    load(desk, [item | {"format": FORMAT + 1} for item in stored(FORMAT)["items"]])
    answer = desk.send("GET", "/api/content/pages/about")
    assert (answer.status_code, "newer Copydesk" in answer.text) == (503, True)


def with_a_later_key(value):
    """In every object that Copydesk defines. The keys of the others are names or users' own."""
    if isinstance(value, list):
        return [with_a_later_key(each) for each in value]
    if not isinstance(value, dict):
        return value
    inner = {
        key: each if key in ("blocks", "providers") else with_a_later_key(each) for key, each in value.items()
    }
    return inner | {"addedLater": 1}


def test_keys_that_a_later_release_adds_are_ignored(open_desk):
    desk, then = open_desk(embedded=True, SITE_BASE_URL="https://site.example"), stored(FORMAT)
    later = [
        item | {"data": json.dumps(with_a_later_key(json.loads(item["data"])))} for item in then["items"]
    ]
    load(desk, later)
    for route, answer in then["answers"].items():
        assert part_of(desk.ok("GET", route), answer) == answer, route
    assert "Über uns" in desk.send("GET", "/llms.txt").text
    assert "openai" in [each["provider"] for each in desk.ok("GET", "/api/assistant")["providers"]]


@pytest.mark.parametrize("route", ["/api/schema/pages", "/api/settings/style"])
def test_the_first_save_of_a_rule_that_had_no_history_can_be_undone(open_desk, route):
    desk = open_desk(embedded=True)
    load(desk, stored(1)["items"])
    before = desk.ok("GET", route)
    edited = {"label": "Edited"} if "schema" in route else {"text": "Edited"}
    desk.ok("PUT", route, before | edited | {"basedOnVersion": before["version"]})
    change = desk.ok("GET", "/api/changes")["items"][0]
    desk.confirmed(desk.ok("POST", f"/api/changes/{change['id']}/undo"))
    assert desk.ok("GET", route) == before | {"version": 3}

"""Installs the package in docs/adding-a-provider.md, and talks through it."""

import re
import sys
import tomllib
from pathlib import Path

import pytest

from copydesk.providers.setup import Setup
from tests.providers.asking import Chat, calls_of, catalogue
from tests.support.vendors import Raw
from tests.support.vendors.server import Vendor, require

PAGE = (Path(__file__).parents[2] / "docs" / "adding-a-provider.md").read_text("utf-8")
CODE = dict(re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL))


class AcmeMock(Vendor):
    provider = "acme"

    def check(self, request):
        require(request.headers["x-acme-key"] == self.key, "Wrong key", 401)
        require(
            all(turn["ticket"] == {"n": 1} for turn in request.body["turns"] if "model" in turn), "No ticket"
        )

    def results(self, body):
        return [text for turn in body["turns"] for text in turn.get("results", {}).values()]


def answer(text, *calls):
    return Raw({"text": text, "calls": calls, "ticket": {"n": 1}, "cut": False})


@pytest.fixture
def module(tmp_path, monkeypatch):
    """The package, laid out as pip would leave it."""
    ((group, points),) = tomllib.loads(CODE["toml"])["project"]["entry-points"].items()
    record = tmp_path / "copydesk_acme-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: copydesk-acme\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text(f"[{group}]\nacme = {points['acme']}\n")
    (tmp_path / "copydesk_acme.py").write_text(CODE["python"])
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path / "copydesk_acme.py"
    sys.modules.pop("copydesk_acme", None)


def test_the_example_holds_a_conversation_and_gets_retries_for_free(module, serve):
    call = {"id": "1", "name": "list_all", "arguments": {}}
    vendor = serve(AcmeMock, answer("", call), Raw({}, 429), answer("Three pages."))
    chat = Chat(vendor)

    assert calls_of(chat.ask()) == [("list_all", {})]
    assert chat.answer("a, b, c").message.text == "Three pages."
    assert (vendor.requests[-1].results, vendor.requests[-1].body["model"]) == (["a, b, c"], "acme-1")
    assert len(chat.waits) == 1


def test_an_installed_provider_appears_in_setup(module):
    acme = Setup(catalogue({"COPYDESK_ASSISTANT_PROVIDER": "acme"}), {}).view().to_json()["providers"][-1]
    assert (acme["label"], acme["on"], acme["defaultModel"]) == ("Acme", False, "acme-1")
    assert "COPYDESK_LLM_ACME_API_KEY" in acme["problem"]


def test_a_broken_package_leaves_the_other_providers_working(module):
    module.write_text("import a_library_that_is_missing")
    view = (
        Setup(catalogue({"COPYDESK_LLM_ACME_API_KEY": "a", "COPYDESK_LLM_GEMINI_API_KEY": "g"}), {})
        .view()
        .to_json()
    )
    assert view["assistant"]["provider"] == "gemini"
    assert "a_library_that_is_missing" in view["providers"][-1]["problem"]

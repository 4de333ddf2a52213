"""/api/settings/llm"""

import pytest

from tests.support.vendors import AnthropicMock, BedrockMock, OpenAIMock, Raw, Say

ROUTE = "/api/settings/llm"
CHECK = Say(calls=[("check_connection", {})])


def save(desk, name, **values):
    return listed(desk.ok("PUT", ROUTE, {"providers": {name: values}}), name)


def listed(view, name):
    return next(each for each in view["providers"] if each["provider"] == name)


def test_a_pasted_key_makes_the_assistant_work_and_is_never_seen_again(desk_with, serve, tmp_path, caplog):
    desk = desk_with()
    vendor = serve(AnthropicMock, CHECK, Say("ok"), Say("Hello."))
    assert "No AI provider" in desk.ok("GET", ROUTE)["assistant"]["error"]

    saved = save(desk, "anthropic", apiKey=f" {vendor.key}\n", baseUrl=f"{vendor.url}/")
    trial = desk.ok("POST", f"{ROUTE}/test", {"provider": "anthropic"})

    assert (saved["on"], saved["key"], saved["baseUrl"]) == (True, "saved", vendor.url)
    assert (trial["ok"], trial["message"]) == (True, "claude-sonnet-5-6 called a tool and answered.")
    assert desk.chat().text == "Hello."
    stored = desk.site.store.preferences.get("llm")
    shown = str([saved, trial, desk.ok("GET", ROUTE), desk.ok("GET", "/api/assistant")]) + caplog.text
    assert vendor.key not in shown + str(stored)
    assert stored["providers"]["anthropic"]["sealedKey"] not in shown


@pytest.mark.parametrize("request_line", ["GET ", "PUT ", "DELETE ", "POST /test"])
def test_only_an_admin_is_let_in(desk_with, request_line):
    method, suffix = request_line.split(" ")
    desk = desk_with()
    assert [desk.send(method, ROUTE + suffix, {}, role=role).status_code for role in (None, "editor")] == [
        401,
        403,
    ]


def test_what_is_left_out_is_kept_and_blank_clears(desk_with):
    desk = desk_with()
    save(desk, "openai", apiKey="one", model="gpt-6-luna")
    kept = save(desk, "openai", baseUrl="https://api.openai.com/v1/", enabled=True)
    assert (kept["key"], kept["model"]) == ("saved", "gpt-6-luna")
    assert save(desk, "openai", apiKey="", model=None).keys().isdisjoint({"key", "model"})


def test_changing_the_base_url_drops_the_key(desk_with, serve):
    desk = desk_with()
    first = serve(OpenAIMock)
    second = serve(OpenAIMock)
    save(desk, "openai", apiKey=first.key, baseUrl=first.url)

    assert "key" not in save(desk, "openai", baseUrl=second.url)
    assert desk.ok("POST", f"{ROUTE}/test")["code"] == "llm_credential_missing"
    assert second.requests == []


def test_switching_provider_hands_over_no_key(desk_with, serve):
    desk = desk_with()
    anthropic = serve(AnthropicMock, Say("A"))
    openai = serve(OpenAIMock, Say("O"), Say("O"))
    for vendor in (anthropic, openai):
        save(desk, vendor.provider, apiKey=vendor.key, baseUrl=vendor.url)
    assert desk.chat(provider="openai").text == "O"
    desk.ok("PUT", ROUTE, {"provider": "openai"})
    assert desk.chat().text == "O"
    save(desk, "openai", enabled=False)
    assert desk.chat().text == "A"
    assert anthropic.key not in str(openai.requests)
    assert openai.key not in str(anthropic.requests)


def test_forgetting_one_provider_keeps_the_others(desk_with):
    desk = desk_with()
    desk.ok(
        "PUT",
        ROUTE,
        {"provider": "gemini", "providers": {"gemini": {"apiKey": "g"}, "openai": {"apiKey": "o"}}},
    )
    view = desk.ok("DELETE", ROUTE, provider="gemini")
    assert ("provider" in view, view["assistant"]["provider"]) == (False, "openai")
    assert "error" in desk.ok("DELETE", ROUTE)["assistant"]


def test_bedrock_is_off_until_someone_saves_it(desk_with):
    desk = desk_with()
    assert not listed(desk.ok("GET", ROUTE), "bedrock")["on"]
    bedrock = save(desk, "bedrock", region="eu-west-1")
    assert (bedrock["on"], bedrock["defaultModel"]) == (True, "eu.anthropic.claude-haiku-5-5")


def test_what_the_deployment_sets_is_shown_as_fixed(desk_with):
    view = desk_with({"LLM_OPENAI_API_KEY": "from-env", "ASSISTANT_PROVIDER": "openai"}).ok("GET", ROUTE)
    openai = listed(view, "openai")
    assert (openai["key"], openai["fixed"], openai["editable"]) == (
        "environment",
        ["apiKey", "baseUrl"],
        ["model"],
    )
    assert view["pinned"] == "openai"
    assert "from-env" not in str(view)


def test_a_bad_edit_names_its_place_repeats_no_key_and_saves_nothing(desk_with):
    desk = desk_with({"LLM_OPENROUTER_API_KEY": "from-env"})
    for name, key, value in [
        ("openai", "apiKey", "sk-secret with a space"),
        ("openai", "apiKey", "sk-secret…"),
        ("openai", "apiKey", "sk-secret" * 1000),
        ("openai", "baseUrl", "file:///etc/passwd"),
        ("openai", "baseUrl", "https://user:sk-secret@example.com"),
        ("openai", "baseUrl", "http://127.0.0.1/?x="),
        ("openai", "baseUrl", "http://127.0.0.1:99999"),
        ("openai", "baseUrl", "http://[::1"),
        ("openai", "model", "two words"),
        ("openai", "sealedKey", "sk-secret"),
        ("openrouter", "baseUrl", "https://example.com"),
        ("bedrock", "baseUrl", "https://example.com"),
        ("bedrock", "region", "example.com/"),
        ("ollama", "contextSize", -1),
        ("claude-code", "apiKey", "sk-secret"),
    ]:
        answer = desk.send("PUT", ROUTE, {"providers": {"gemini": {"apiKey": "fine"}, name: {key: value}}})
        assert answer.status_code in (400, 422), (key, value)
        assert f"providers.{name}.{key}" in answer.json()["error"]
        assert "sk-secret" not in answer.text
    for edit in ({"provider": "claude-code"}, {"provider": "nobody"}, {"providers": {"nobody": {}}}):
        assert "one of anthropic, openai" in desk.send("PUT", ROUTE, edit).json()["error"]
    assert desk.site.store.preferences.get("llm") == {}


@pytest.mark.parametrize(
    ("steps", "ok", "words"),
    [
        ([Say("Hello")], False, "did not call the tool"),
        ([Raw({"message": "Not authorized"}, 403)], False, "refused the credential"),
        ([CHECK, Raw({"message": "Lost signature"}, 400)], False, "Lost signature"),
    ],
)
def test_the_test_says_what_went_wrong(desk_with, serve, steps, ok, words):
    trial = desk_with(serve(BedrockMock, *steps).environ).ok("POST", f"{ROUTE}/test", {})
    assert (trial["ok"], trial["provider"]) == (ok, "bedrock")
    assert words in trial["message"]


def capped_at_8192(step):
    def answer(request):
        if request.body["max_output_tokens"] > 8192:
            return Raw({"error": {"message": "max_tokens is too large: at most 8192."}}, 400)
        return step

    return answer


@pytest.mark.parametrize(
    ("limit", "ok", "words"), [(16_000, False, "maxTokens"), (8000, True, "called a tool")]
)
def test_the_test_asks_for_as_many_tokens_as_a_chat(desk_with, serve, limit, ok, words):
    vendor = serve(OpenAIMock, capped_at_8192(CHECK), capped_at_8192(Say("ok")))
    trial = desk_with(vendor.environ | {"ASSISTANT_LIMITS_MAX_TOKENS": limit}).ok("POST", f"{ROUTE}/test")
    assert (trial["ok"], words in trial["message"]) == (ok, True)


@pytest.mark.parametrize(
    "steps",
    [
        [Say(calls=[("another_tool", {})]), Say("ok")],
        [Say(stop="max_tokens")],
        [CHECK, Say(stop="refusal")],
    ],
)
def test_the_test_fails_unless_the_model_calls_the_tool_and_finishes(desk_with, serve, steps):
    assert not desk_with(serve(AnthropicMock, *steps).environ).ok("POST", f"{ROUTE}/test")["ok"]


def last_test(desk):
    return listed(desk.ok("GET", ROUTE), "openai").get("lastTest")


@pytest.mark.parametrize("change", ["apiKey", "model", "baseUrl"])
def test_a_refused_key_is_remembered_until_the_settings_change(desk_with, serve, change):
    desk = desk_with()
    vendor = serve(OpenAIMock)
    tested = {"apiKey": "a-wrong-key", "model": "gpt-6-luna", "baseUrl": vendor.url}
    save(desk, "openai", **tested)
    assert last_test(desk) is None

    trial = desk.ok("POST", f"{ROUTE}/test", {"provider": "openai"})
    desk.ok("PUT", ROUTE, {"provider": "openai", "providers": {"gemini": {"apiKey": "g"}}})

    assert (trial["ok"], trial["code"]) == (False, "auth")
    assert last_test(desk_with()) == trial
    assert "a-wrong-key" not in str(desk.site.store.preferences.get("llm-tests"))
    assert "lastTest" not in save(desk, "openai", **tested | {change: f"{tested[change]}/other"})
    assert "lastTest" not in save(desk, "openai", **tested)


def test_a_result_does_not_outlive_a_key_that_the_deployment_replaces(desk_with, serve):
    vendor = serve(OpenAIMock, CHECK, Say("ok"))
    desk = desk_with(vendor.environ)
    desk.ok("POST", f"{ROUTE}/test")
    assert last_test(desk)["ok"]
    assert last_test(desk_with(vendor.environ | {"COPYDESK_LLM_OPENAI_API_KEY": "another"})) is None


def test_a_key_that_is_saved_during_a_test_is_kept_and_does_not_get_its_result(desk_with, serve):
    desk = desk_with()
    vendor = serve(OpenAIMock)

    def saving_meanwhile(_request):
        save(desk, "openai", apiKey="newer", model="gpt-6-luna")
        return Raw({"error": {"message": "No."}}, 401)

    vendor.script(saving_meanwhile)
    save(desk, "openai", apiKey=vendor.key, baseUrl=vendor.url)
    assert desk.ok("POST", f"{ROUTE}/test")["code"] == "auth"

    openai = listed(desk.ok("GET", ROUTE), "openai")
    assert (openai["model"], "lastTest" in openai) == ("gpt-6-luna", False)

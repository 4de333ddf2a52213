"""Which provider answers, with which model, and where its key may go."""

import subprocess
import sys

import pytest

from copydesk.errors import BadSettings, Unavailable
from copydesk.providers.base import AssistantMessage, Reply
from copydesk.providers.setup import Setup
from tests.providers.asking import Chat, catalogue
from tests.support.vendors import AnthropicMock, BedrockMock, OpenAIMock, OpenRouterMock, Say

KEYS = {"KRANTHO_LLM_GEMINI_API_KEY": "g", "COPYDESK_LLM_OPENAI_API_KEY": "o"}
TOKEN = {"COPYDESK_LLM_CLAUDE_CODE_OAUTH_TOKEN": "token"}
PROXY = "https://proxy.example/v1"


def named(provider, model=""):
    return {"COPYDESK_ASSISTANT_PROVIDER": provider, "COPYDESK_ASSISTANT_MODEL": model}


def chosen(model):
    return model.provider.name, model.config.model, model.config.api_key, model.credential


def refused(ask, *arguments):
    with pytest.raises(Unavailable) as raised:
        ask(*arguments)
    return f"{raised.value.code}: {raised.value.message}"


class Echo:
    name = label = "echo"

    def is_configured(self, config):
        return True

    async def reply(self, request, config):
        yield Reply(AssistantMessage("echo"))


@pytest.mark.parametrize(
    ("environ", "stored", "expected"),
    [
        (KEYS, {}, ("openai", "gpt-6.1-terra", "o", "api_key")),
        (KEYS, {"provider": "gemini"}, ("gemini", "gemini-4-hydrogen", "g", "api_key")),
        (KEYS, {"provider": "anthropic"}, ("openai", "gpt-6.1-terra", "o", "api_key")),
        (KEYS, {"provider": "uninstalled"}, ("openai", "gpt-6.1-terra", "o", "api_key")),
        (
            KEYS,
            {"provider": "openai", "providers": {"openai": {"enabled": False}, "gemini": {"model": "small"}}},
            ("gemini", "small", "g", "api_key"),
        ),
        (
            KEYS | named("", "large"),
            {"providers": {"openai": {"model": "small"}}},
            ("openai", "large", "o", "api_key"),
        ),
        (
            KEYS | named("gemini"),
            {"providers": {"gemini": {"model": "small"}}},
            ("gemini", "small", "g", "api_key"),
        ),
        (KEYS | named("ollama", "qwen3"), {}, ("ollama", "qwen3", None, "none")),
        (KEYS | {"COPYDESK_LLM_OLLAMA_MODEL": "qwen3"}, {}, ("openai", "gpt-6.1-terra", "o", "api_key")),
        ({"COPYDESK_LLM_OLLAMA_MODEL": "qwen3"}, {}, ("ollama", "qwen3", None, "none")),
        (named("bedrock"), {}, ("bedrock", "us.anthropic.claude-haiku-5-5", None, "iam_role")),
        (
            {"COPYDESK_LLM_BEDROCK_REGION": "eu-north-1"},
            {},
            ("bedrock", "eu.anthropic.claude-haiku-5-5", None, "iam_role"),
        ),
    ],
)
def test_the_assistants_model(environ, stored, expected):
    assert chosen(catalogue(environ).for_assistant(stored)) == expected


@pytest.mark.parametrize(
    ("environ", "stored", "expected"),
    [
        ({}, {}, "llm_unconfigured: No AI provider is set up"),
        (TOKEN, {}, "llm_unconfigured: No AI provider is set up"),
        (
            KEYS,
            {"providers": {name: {"enabled": False} for name in ("openai", "gemini")}},
            "llm_unconfigured",
        ),
        ({}, {"provider": "openrouter"}, "llm_credential_missing: OpenRouter has no key"),
        (KEYS | named("anthropic"), {}, "llm_credential_missing: Anthropic has no key"),
        (
            {"COPYDESK_LLM_OPENAI_API_KEY": "sk-1 2"},
            {},
            "llm_credential_missing: COPYDESK_LLM_OPENAI_API_KEY has a space",
        ),
        (named("ollama"), {}, "llm_unconfigured: Ollama needs a model"),
        (named("openai-compatible", "m"), {}, "llm_unconfigured: OpenAI-compatible server needs a base URL"),
        ({"COPYDESK_LLM_BEDROCK_REGION": "ap-south-1"}, {}, "llm_unconfigured: Amazon Bedrock needs a model"),
        (TOKEN | named("claude-code"), {}, "llm_unconfigured: claude-code is refused in production"),
    ],
)
def test_what_is_missing_is_named(environ, stored, expected):
    assert refused(catalogue(environ).for_assistant, stored).startswith(expected)


def test_an_unknown_provider_stops_start_up_and_names_the_choices():
    with pytest.raises(
        BadSettings, match=r"COPYDESK_ASSISTANT_PROVIDER.*'antropic'.*anthropic, openai, gemini"
    ):
        catalogue(named("antropic"))


def test_the_assistants_settings_leave_enrichment_alone():
    model = catalogue(KEYS | named("gemini", "large")).for_enrichment(
        {"providers": {"openai": {"model": "small"}}}
    )
    assert chosen(model) == ("openai", "small", "o", "api_key")


def test_a_key_that_cannot_be_read_is_an_error_and_not_a_reason_to_use_another_vendor():
    stored = {
        "provider": "anthropic",
        "providers": {"anthropic": {"sealedKey": "sealed under a lost secret"}},
    }
    assert "Enter it again" in refused(catalogue(KEYS).for_assistant, stored)


def test_a_misspelt_variable_is_pointed_out():
    assert "settings for antropic" in refused(
        catalogue({"COPYDESK_LLM_ANTROPIC_API_KEY": "a"}).for_assistant, {}
    )


def test_a_users_pick_runs_its_own_model_and_must_be_on():
    models = catalogue(KEYS | named("gemini", "large"))
    assert [each.name for each in models.available({})] == ["gemini", "openai"]
    assert chosen(models.for_assistant({}, "openai")) == ("openai", "gpt-6.1-terra", "o", "api_key")
    assert models.for_assistant({}, "gemini").config.model == "large"
    for pick in ("anthropic", "bedrock", "ollama", "claude-code", "no such thing"):
        assert refused(models.for_assistant, {}, pick).startswith("llm_unconfigured: That AI is not set up")


def test_a_provider_handed_to_the_app_comes_first():
    assert catalogue(KEYS, [Echo()]).for_assistant({}).provider.name == "echo"


def test_setup_leaves_out_a_provider_that_is_off_and_has_nothing_to_enter():
    off = Echo()
    off.editable = ()
    off.is_configured = lambda config: False
    listed = {each["provider"] for each in Setup(catalogue(TOKEN, [off]), {}).view().to_json()["providers"]}
    assert "anthropic" in listed
    assert listed.isdisjoint({"echo", "claude-code"})


def test_the_deployments_key_never_goes_to_an_address_from_setup():
    stored = {"providers": {"openai": {"baseUrl": PROXY}}}
    assert "is not sent to a base URL" in refused(catalogue(KEYS | named("openai")).for_assistant, stored)
    fixed = catalogue(KEYS | {"COPYDESK_LLM_OPENAI_BASE_URL": "https://own.example"}).for_assistant(stored)
    assert (fixed.config.base_url, fixed.config.api_key) == ("https://own.example", "o")


def test_a_saved_key_opens_only_for_its_provider_its_address_and_its_secret():
    saved = {"sealedKey": catalogue({}).vault.seal("sk-saved", "openai", PROXY), "baseUrl": PROXY}
    stored = {"providers": {"openai": saved}}
    rotated = {"COPYDESK_JWT_SECRET": "n" * 32}
    for environ in ({}, rotated | {"COPYDESK_AUTH_PREVIOUS_JWT_SECRET": "s" * 32}):
        assert catalogue(environ).for_assistant(stored).config.api_key == "sk-saved"
    for environ, providers in [
        ({}, {"openrouter": saved}),
        ({}, {"openai": saved | {"baseUrl": "https://other.example"}}),
        ({"COPYDESK_LLM_OPENAI_BASE_URL": "https://other.example"}, {"openai": saved}),
        (rotated, {"openai": saved}),
    ]:
        assert "Enter it again" in refused(catalogue(environ).for_assistant, {"providers": providers})


def test_a_subscription_token_is_used_only_when_named_and_with_its_pinned_model():
    assert catalogue(TOKEN, development=True).available({}) == []
    for environ, words in [
        (TOKEN | named("claude-code", "claude-opus-5-6"), "runs only claude-haiku-4-5-20251001"),
        (named("claude-code") | {"COPYDESK_LLM_CLAUDE_CODE_API_KEY": "key"}, "OAUTH_TOKEN"),
    ]:
        assert words in refused(catalogue(environ, development=True).for_assistant, {})


def test_a_subscription_request_does_not_pose_as_anthropics_own_client(serve):
    vendor = serve(AnthropicMock, Say("Hi"))
    vendor.key = "token"
    chat = Chat(vendor)
    environ = TOKEN | named("claude-code") | {"COPYDESK_LLM_CLAUDE_CODE_BASE_URL": vendor.url}
    chat.model = catalogue(environ, development=True).for_assistant({})
    chat.ask()
    (request,) = vendor.requests
    assert (chat.model.credential, request.body["model"]) == ("oauth_token", "claude-haiku-4-5-20251001")
    assert (request.headers["user-agent"], request.headers["anthropic-beta"]) == (
        "copydesk",
        "oauth-2025-04-20",
    )
    assert request.body["system"][0]["text"] == "You edit a site."


@pytest.mark.parametrize(
    ("mock", "model", "mark", "count"),
    [
        (AnthropicMock, None, b"cache_control", 2),
        (OpenAIMock, None, b"prompt_cache_key", 1),
        (OpenRouterMock, None, b"cache_control", 1),
        (OpenRouterMock, "mistralai/mistral-large", b"cache_control", 0),
        (BedrockMock, None, b"cachePoint", 2),
        (BedrockMock, "us.amazon.nova-pro-v1:0", b"cachePoint", 1),
        (
            BedrockMock,
            "arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/a1",
            b"cachePoint",
            0,
        ),
    ],
)
def test_caching_is_asked_for_where_the_model_has_it(serve, mock, model, mark, count):
    vendor = serve(mock, Say("Hi"))
    Chat(vendor, model).ask()
    assert vendor.requests[0].content.count(mark) == count


def test_bedrock_also_takes_an_api_key(serve):
    vendor = serve(BedrockMock, Say("Hi"))
    vendor.key = "bedrock-key"
    chat = Chat(vendor)
    assert (chat.ask().message.text, chat.model.credential) == ("Hi", "api_key")


def test_an_operators_profile_overrides_the_shipped_ones(serve):
    vendor = serve(AnthropicMock, Say("Hi"))
    profiles = """[
        {"models": ["claude-sonnet-*"], "cache": false, "maxTokens": 900},
        {"providers": ["anthropic"], "body": {"output_config": {"effort": "low"}}},
        {"providers": ["openai"], "maxTokens": 1}
    ]"""
    Chat(vendor, COPYDESK_MODEL_PROFILES=profiles).ask()
    body = vendor.requests[0].body
    assert (body["max_tokens"], body["output_config"], "cache_control" in body) == (
        900,
        {"effort": "low"},
        False,
    )


@pytest.mark.parametrize("profiles", ["profiles.json", '{"cache": true}', '[{"cahce": true}]'])
def test_a_bad_profile_stops_start_up(profiles):
    with pytest.raises(BadSettings, match="COPYDESK_MODEL_PROFILES"):
        catalogue({"COPYDESK_MODEL_PROFILES": profiles})


def test_choosing_a_model_imports_no_other_adapter_and_nothing_heavy():
    script = """if True:
        import sys
        from copydesk.keyring import Keyring
        from copydesk.providers.selection import Catalogue, Settings
        settings = Settings(llm={"anthropic": {"apiKey": "key"}})
        Catalogue(settings, Keyring(settings.auth)).for_assistant({})
        print(*sys.modules)
    """
    modules = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "copydesk.providers.anthropic" in modules
    assert modules.isdisjoint({"botocore", "cryptography", "copydesk.providers.gemini"})

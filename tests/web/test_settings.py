import pytest

from copydesk import CopydeskError, Settings


@pytest.fixture
def load(tmp_path):
    def loaded(text="", **environ):
        (tmp_path / "copydesk.toml").write_text(text, "utf-8")
        return Settings.load(environ, file=tmp_path / "copydesk.toml")

    return loaded


def test_the_assistant_is_off_by_default_with_its_stated_limits(load):
    assistant = load().assistant
    assert (assistant.enabled, assistant.role, assistant.confirm_ttl_sec) == (False, "editor", 600)
    assert list(assistant.limits.to_json().values()) == [8, 16, 16_000, 200_000, 40, 60_000, 12_000, 30, 0, 0]


def test_the_environment_wins_over_its_alias_and_the_file(load):
    settings = load(
        "\ufeff[assistant.limits]\r\nmaxTurns = 3\r\nmax_tool_calls = 4\r\nmaxTokens = 5\r\n",
        KRANTHO_ASSISTANT_LIMITS_MAX_TURNS="6",
        COPYDESK_ASSISTANT_LIMITS_MAX_TURNS="7",
        KRANTHO_ASSISTANT_LIMITS_MAX_TOKENS="8",
        COPYDESK_LLM_OPENAI_COMPATIBLE_MODEL="m",
    )
    limits = settings.assistant.limits
    assert (limits.max_turns, limits.max_tool_calls, limits.max_tokens) == (7, 4, 8)
    assert settings.llm["openai-compatible"].model == "m"


@pytest.mark.parametrize(
    ("name", "value", "allowed"),
    [
        ("COPYDESK_AUTH_MODE", "basic", "'token', 'oidc' or 'none'"),
        ("COPYDESK_ASSISTANT_CONFIRM_TTL_SEC", "3601", "3600"),
        ("COPYDESK_LLM_OLLAMA_BASE_URL", "http://127.0.0.1:99999", "65535"),
        ("COPYDESK_JWT_SECRET", "too-short", "32 characters"),
    ],
)
def test_a_bad_value_names_its_variable_and_what_is_allowed(load, name, value, allowed):
    with pytest.raises(CopydeskError, match=f"{name}.*{allowed}") as refusal:
        load(**{name: value})
    assert value not in str(refusal.value)


def test_a_deployment_cannot_claim_to_be_development(load):
    assert not load("development = true", COPYDESK_DEVELOPMENT="true").development

"""A provider's key given as the ARN of a Secrets Manager secret, on moto."""

import secrets

import botocore.session
import pytest

from tests.support.vendors import AnthropicMock, OpenAIMock, Say

ANTHROPIC_KEY = "COPYDESK_LLM_ANTHROPIC_API_KEY"
QUESTION = {"messages": [{"role": "user", "content": "Hello"}]}


@pytest.fixture
def arn_of(moto, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", moto)
    client = botocore.session.get_session().create_client("secretsmanager")
    return lambda text: client.create_secret(Name=secrets.token_hex(8), SecretString=text)["ARN"]


@pytest.mark.parametrize("spelling", ["%s\n", '{"apiKey": "%s"}'])
def test_the_vendor_gets_the_secrets_value(desk_with, serve, arn_of, spelling):
    vendor = serve(AnthropicMock, Say("Hello."))
    desk = desk_with(vendor.environ | {ANTHROPIC_KEY: arn_of(spelling % vendor.key)})
    assert desk.chat().text == "Hello."
    assert vendor.key not in str([desk.ok("GET", "/api/assistant"), desk.ok("GET", "/api/settings/llm")])


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        (lambda arn_of: arn_of("a").replace(":secret:", ":secret:gone"), "does not exist"),
        (lambda arn_of: arn_of('{"a": "1", "b": "2"}'), "one name with its value"),
        (
            lambda _: "arn:aws:ssm:us-east-1:123456789012:parameter/key",
            "not that of a Secrets Manager secret",
        ),
    ],
)
def test_a_secret_that_cannot_be_read_stops_its_own_provider_alone(desk_with, serve, arn_of, broken, cause):
    first = serve(AnthropicMock)
    other = serve(OpenAIMock, Say("Hello."))
    desk = desk_with(first.environ | other.environ | {ANTHROPIC_KEY: broken(arn_of)})

    status = desk.ok("GET", "/api/assistant")
    refusal = desk.send("POST", "/api/assistant/chat", QUESTION)
    listed = desk.ok("GET", "/api/settings/llm")["providers"]

    assert (status["configured"], [each["provider"] for each in status["providers"]]) == (False, ["openai"])
    assert (refusal.status_code, refusal.json()["code"]) == (503, "llm_credential_missing")
    assert all(cause in text and ANTHROPIC_KEY in text for text in (status["error"], listed[0]["problem"]))
    assert "end_turn" in desk.send("POST", "/api/assistant/chat", QUESTION | {"provider": "openai"}).text
    assert (len(first.requests), len(other.requests)) == (0, 1)

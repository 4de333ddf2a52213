"""Secrets given by ARN, and what a rotation keeps and ends."""

import time

import pytest

from copydesk.keyring import GRACE_SEC
from tests.support.calls import publish
from tests.support.vendors import AnthropicMock

ME = "/api/me"


@pytest.fixture
def instance(account, open_desk):
    """Each call starts another instance of one deployment, with a cache of its own."""
    secrets = {"JWT_SECRET": account.signing_secret, "AUTH_ENCRYPTION_SECRET": account.encryption_secret}
    return lambda **more: open_desk(embedded=True, **secrets | more)


def status(desk, headers):
    return desk.http.get(ME, headers=headers).status_code


def test_a_sign_in_outlives_one_rotation_but_not_two(account, instance):
    old = instance().headers()
    account.rotate(account.signing_secret)
    assert status(instance(), old) == 200
    account.rotate(account.signing_secret)
    assert status(instance(), old) == 401


def test_the_previous_secret_lapses_after_a_day(account, instance, clock):
    desk = instance()
    old = desk.site.keyring.signing_secrets()
    account.rotate(account.signing_secret)
    clock.advance(GRACE_SEC - 60)
    assert desk.site.keyring.signing_secrets()[1:] == old
    clock.advance(120)
    assert old[0] not in desk.site.keyring.accepted_secrets()


def test_a_warm_instance_takes_what_another_signed_just_after_a_rotation(account, instance, clock):
    for_token = instance()
    for_proposal = instance().with_collections()
    for_proposal.save("pages/about")
    for_token.ok("GET", ME)
    account.rotate(account.signing_secret)
    clock.advance(3)
    fresh = instance()
    assert status(for_token, fresh.headers()) == 200
    for_proposal.confirmed(fresh.chat(publish("pages/about")).last)


def test_a_proposal_made_before_a_rotation_can_be_confirmed_after_it(account, instance):
    desk = instance().with_collections()
    desk.save("pages/about")
    proposal = desk.chat(publish("pages/about")).last
    account.rotate(account.signing_secret)
    instance().confirmed(proposal)


def test_neither_good_nor_forged_tokens_cost_a_call_each(instance, monkeypatch):
    from moto.secretsmanager.models import SecretsManagerBackend

    calls = []
    real = SecretsManagerBackend.get_secret_value
    desk = instance()
    forged = instance(JWT_SECRET="another secret that is long enough").headers()
    good = desk.headers()
    status(desk, good)
    monkeypatch.setattr(
        SecretsManagerBackend, "get_secret_value", lambda *a, **k: calls.append(1) or real(*a, **k)
    )
    now = time.time() + 3
    monkeypatch.setattr("time.time", lambda: now)
    assert ([status(desk, good) for _ in range(3)], calls) == ([200] * 3, [])
    assert [status(desk, forged) for _ in range(5)] == [401] * 5
    assert len(calls) == 2  # one second look: the current version and the previous


def test_a_saved_provider_key_survives_any_number_of_rotations(account, instance, clock):
    with AnthropicMock() as vendor:
        saved = {"anthropic": {"apiKey": vendor.key, "baseUrl": vendor.url}}
        instance().ok("PUT", "/api/settings/llm", {"providers": saved})
        for secret in [account.signing_secret] * 3 + [account.encryption_secret]:
            account.rotate(secret)
        clock.advance(400 * GRACE_SEC)
        instance().ok("POST", "/api/settings/llm/test", {"provider": "anthropic"})
    assert vendor.key in str(vendor.requests[0].headers)


@pytest.mark.parametrize("saved", ["sk-1", "sk-1\n", '{"ANTHROPIC_API_KEY": "sk-1"}'])
def test_a_provider_key_is_read_as_the_console_or_a_shell_saves_it(account, instance, saved):
    desk = instance(LLM_ANTHROPIC_API_KEY=account.new_secret(saved))
    assert desk.site.keyring.reveal(desk.site.settings.llm["anthropic"].api_key) == "sk-1"


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("hunter2", "at least 32 characters"),
        ('{"a": "hunter2", "b": "c"}', "one name"),
        (None, "does not exist"),
    ],
)
def test_an_unusable_signing_secret_is_named_and_signs_nobody_in(account, instance, value, message):
    arn = account.new_secret(value) if value else account.signing_secret.replace("secret-", "gone-")
    answer = instance(JWT_SECRET=arn).http.get(ME, headers={"authorization": "Bearer a.b.c"})
    assert (answer.status_code, answer.json()["code"]) == (503, "bad_settings")
    assert message in answer.text
    assert "hunter2" not in answer.text
    assert "123456789012" not in answer.text
    if value:
        account.rotate(arn)
        instance(JWT_SECRET=arn).ok("GET", ME)


def test_a_provider_key_that_cannot_be_read_is_a_problem_that_setup_shows(account, instance):
    desk = instance(LLM_OPENAI_API_KEY=account.signing_secret.replace("secret-", "gone-"))
    providers = {each["provider"]: each for each in desk.ok("GET", "/api/settings/llm")["providers"]}
    assert "does not exist" in providers["openai"]["problem"]

"""`--stack` and `copydesk doctor`."""

import json
from contextlib import ExitStack

import pytest
from fastapi import FastAPI
from fastapi.responses import PlainTextResponse
from typer.testing import CliRunner

from copydesk import Settings, create_app
from copydesk.cli.main import commands
from copydesk.cli.serving import served
from copydesk.errors import CopydeskError
from copydesk.providers.base import ProviderError
from copydesk.publisher import tick
from copydesk.store.site import Site
from copydesk.store.table import Key, Put, Remove
from copydesk.testing import ScriptedProvider, access_token
from tests.support.desk import SECRET, Desk, settings_for
from tests.support.forges import MockGitHub
from tests.sync.sites import FILES


def run(*arguments):
    return CliRunner().invoke(commands, arguments, catch_exceptions=False)


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda app: stack.enter_context(served(app))


def create_stack(account, name, outputs, variables=None):
    """moto knows neither SAM nor Function URLs, so it is given the outputs and the api function alone."""
    if variables:
        role = account.client("iam").create_role(RoleName=name, AssumeRolePolicyDocument="{}")["Role"]["Arn"]
        account.client("lambda").create_function(
            FunctionName=outputs["ApiFunction"],
            Role=role,
            Code={"ZipFile": b"PK\x05\x06" + bytes(18)},
            Environment={"Variables": variables},
        )
    body = {"Resources": {}, "Outputs": {key: {"Value": value} for key, value in outputs.items()}}
    account.client("cloudformation").create_stack(StackName=name, TemplateBody=json.dumps(body))


@pytest.mark.long
def test_a_stacks_name_is_enough_to_fill_it_sign_in_and_check_it(account, serve, tmp_path, monkeypatch):
    parameters = {"EnableAssistant": "false", "DefaultLocale": "de"}
    variables = account.template(**parameters).function("Api")["Environment"]
    confirm = serve(create_app(Settings.load(variables), function="confirm"))
    variables = account.template({"Confirm": f"{confirm}/"}, **parameters).function("Api")["Environment"]
    api = serve(create_app(Settings.load(variables), function="api"))
    outputs = account.template({"Api": f"{api}/"}, **parameters).outputs() | {"ApiFunction": "site-api"}
    create_stack(account, "site", outputs, variables)
    (tmp_path / "hallo.md").write_text("---\ntitle: Hallo\n---\nText.\n")
    monkeypatch.setenv("COPYDESK_TABLE", "some-other-table")

    assert run("import", str(tmp_path), "--stack", "site").exit_code == 0
    assert list(account.table.query("version#pages#de#hallo"))
    link = run("token", "--stack", "site", "--email", "me@example.com", "--role", "editor", "--link").stdout
    assert link.startswith(f"{api}/studio/#token=")
    assert (
        "me@example.com is signed in as editor"
        in run("doctor", "--url", api, "--token", link.split("=")[1]).stdout
    )
    checked = run("doctor", "--stack", "site")
    assert (checked.exit_code, checked.stdout.count("✓"), checked.stdout.count("assistant is off")) == (
        0,
        6,
        2,
    )


@pytest.mark.long
def test_a_stack_is_synced_with_the_token_that_only_its_publisher_can_open(account, tmp_path, monkeypatch):
    template = account.template()
    variables = template.function("Api")["Environment"] | {"COPYDESK_PUBLISHER_FUNCTION": ""}
    create_stack(account, "synced", template.outputs() | {"ApiFunction": "synced-api"}, variables)
    publisher = Site(Settings.load(template.function("Publisher")["Environment"]))
    with MockGitHub(tmp_path / "site.git", FILES) as forge, Desk(Settings.load(variables)) as desk:
        with monkeypatch.context() as on_lambda:
            on_lambda.setenv("AWS_LAMBDA_FUNCTION_NAME", "synced-api")
            tick(publisher)
            desk.ok("PUT", "/api/settings/git", {"url": forge.url, "folder": "content", "token": forge.token})
            tick(publisher)
            test = desk.ok("GET", "/api/settings/git")["test"]
            desk.ok("POST", "/api/settings/git/connect", {"testId": test["id"]})

        assert "Pulled 3 files" in run("sync", "--stack", "synced").stdout
        assert "Acme makes" in desk.live("docs/a")["body"]


@pytest.mark.parametrize(
    ("name", "message"), [("absent", "in us-east-1: .*absent"), ("other", "not a finished")]
)
def test_a_wrong_stack_is_named_with_where_it_was_looked_for(account, name, message):
    if name == "other":
        create_stack(account, name, {"Unrelated": "value"})
    with pytest.raises(CopydeskError, match=message):
        run("token", "--stack", name, "--email", "me@example.com", "--role", "admin")


def deployment(serve, folder, model, front=lambda app: app, **chats_own):
    def app(function, **more):
        return create_app(settings_for(DATA_DIR=folder, **more), function=function, providers=[model])

    chat = serve(front(app("chat", **chats_own)))
    confirm = serve(app("confirm"))
    urls = {"URLS_CHAT": f"{chat}/api/assistant/chat", "URLS_CONFIRM": f"{confirm}/api/proposals/confirm"}
    return serve(app("api", **urls))


def badly_fronted(app):
    """As a URL that buffers, and that has CORS of its own."""

    async def front(scope, receive, send):
        messages = []

        async def hold(message):
            messages.append(message)

        await app(scope, receive, hold)
        messages[0]["headers"].append((b"access-control-allow-origin", b"*"))
        for message in messages:
            await send(message)

    return front


def findings(url, *options):
    result = run("doctor", "--url", url, *options)
    failed = dict(line[2:].split(": ", 1) for line in result.stdout.splitlines() if line.startswith("✗"))
    assert result.exit_code == bool(failed)
    return failed, result.stdout


def test_doctor_passes_a_sound_deployment(serve, tmp_path):
    url = deployment(serve, tmp_path, ScriptedProvider("OK"))
    failed, printed = findings(f"{url}/studio/#/audit", "--token", access_token(settings_for()))
    assert (failed, printed.count("✓")) == ({}, 8)


def test_doctor_notices_a_publisher_that_never_ran_that_fails_or_that_has_stopped(serve, tmp_path, clock):
    settings = settings_for(DATA_DIR=tmp_path, ASSISTANT_ENABLED="false")
    url = serve(create_app(settings))
    site = Site(settings)

    def verdict():
        _, printed = findings(url, "--token", access_token(settings))
        return " ".join(printed.split())

    assert "- Publisher: It has not run yet" in verdict()
    late = Put(Key("due", "gone"), {"format": 1, "data": '{"due": 0}'})
    site.store.table.transact([late])
    assert "✗ Publisher: It has never run, and 1 review should be live" in verdict()
    tick(site)
    assert "✗ Publisher: Its last run failed at: publishing" in verdict()
    site.store.table.transact([Remove(late.key)])
    tick(site)
    assert "✓ Publisher" in verdict()
    clock.advance(361)
    assert "✗ Publisher: It has not run since" in verdict()


def test_doctor_names_each_fault_of_an_unsound_one(serve, tmp_path):
    model = ScriptedProvider(ProviderError("The key was refused.", code="auth"))
    astray = {"JWT_SECRET": "a secret that only chat signs with", "AUTH_PREVIOUS_JWT_SECRET": SECRET}
    url = deployment(serve, tmp_path, model, badly_fronted, **astray)
    failed, _ = findings(url, "--token", access_token(settings_for()))
    assert list(failed) == ["Browser access", "Streaming", "Confirm", "Provider"]
    for message, words in zip(
        failed.values(), ("*, *", "a lump", "signature", "key was refused"), strict=True
    ):
        assert words in message


def test_doctor_blames_a_function_that_does_not_start_and_not_cors_or_the_address(serve, tmp_path):
    crashed = PlainTextResponse("Internal Server Error", 502)
    url = deployment(serve, tmp_path, ScriptedProvider(), lambda app: crashed)
    failed, _ = findings(url, "--token", access_token(settings_for()))
    assert all("502" in message for message in failed.values())
    assert all("its log" in failed[check] for check in ("Browser access", "Provider"))


def test_doctor_stops_at_a_wrong_address_or_a_missing_sign_in(serve, tmp_path):
    assert list(findings(serve(FastAPI()))[0]) == ["API"]
    url = serve(create_app(settings_for(DATA_DIR=tmp_path)))
    assert "need --token" in findings(url)[0]["Sign-in"]
    assert list(findings(url, "--token", "stale")[0]) == ["Sign-in"]
    for options in (["--url", "http://127.0.0.1:80x"], ["--url", url, "--token", "“quoted”"]):
        with pytest.raises(CopydeskError, match=options[-2]):
            run("doctor", *options)

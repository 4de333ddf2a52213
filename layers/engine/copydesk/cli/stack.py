"""Finds a deployment's settings and address by its stack's name, with the caller's AWS credentials."""

import os
from functools import cache
from pathlib import Path
from typing import Any

from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, NoRegionError

from copydesk.aws import new_client
from copydesk.errors import BadSettings, NotFound, Unavailable
from copydesk.settings import Settings

_CONFIG = Config(connect_timeout=5, read_timeout=15, retries={"mode": "standard"})


def stack_settings(stack: str) -> Settings:
    """The api function's own settings, with no local file or variable mixed in."""
    function = _call("lambda", "get_function_configuration", FunctionName=_outputs(stack)["ApiFunction"])
    if "Variables" not in function.get("Environment", {}):
        raise Unavailable(f"The settings of {stack} cannot be read. Your AWS identity may lack kms:Decrypt.")
    variables = function["Environment"]["Variables"]
    # Only the publisher is told of this secret, and `copydesk sync` does the publisher's work.
    variables["COPYDESK_GIT_SEALING_SECRET"] = _outputs(stack).get("GitSealingSecretArn", "")
    return Settings.load(variables, file=Path(os.devnull))


def stack_url(stack: str) -> str:
    return _outputs(stack)["StudioUrl"].removesuffix("/studio/")


@cache
def _outputs(stack: str) -> dict[str, str]:
    found = _call("cloudformation", "describe_stacks", StackName=stack)["Stacks"][0]
    outputs = {each["OutputKey"]: each["OutputValue"] for each in found.get("Outputs", ())}
    if outputs.keys() >= {"ApiFunction", "StudioUrl"}:
        return outputs
    raise NotFound(f"{stack} is not a finished deployment of Copydesk. Its status is {found['StackStatus']}.")


def _call(service: str, operation: str, **request: str) -> Any:
    try:
        client = new_client(service, _CONFIG)
        return getattr(client, operation)(**request)
    except NoRegionError:
        raise BadSettings("Set AWS_DEFAULT_REGION to the region of the stack.") from None
    except ClientError as error:
        reason = str(error.response["Error"].get("Message")).rstrip(".")
        raise Unavailable(
            f"AWS answered, in {client.meta.region_name}: {reason}. "
            "AWS_PROFILE and AWS_DEFAULT_REGION choose the account and the region."
        ) from None
    except BotoCoreError as error:
        raise Unavailable(f"AWS cannot be asked about the stack: {error}.") from None

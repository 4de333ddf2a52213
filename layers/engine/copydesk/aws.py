"""Makes clients of AWS services. botocore is slow to import, so import this module only where it is used."""

from typing import Any

import botocore.session
from botocore.config import Config
from botocore.loaders import create_loader

# A loader lists every service and parses every endpoint once, which is a twentieth of a cold start.
_MODELS = create_loader()


def new_client(service: str, config: Config, region: str | None = None) -> Any:
    """Each client has a session of its own, since a session is not safe to share between threads."""
    session = botocore.session.get_session()
    session.register_component("data_loader", _MODELS)
    return session.create_client(service, region, config=config)

"""Measurements, and runs that are too long for the test suite. docs/performance.md has the method."""

import os
import warnings

warnings.filterwarnings("ignore", "Using `httpx` with `starlette.testclient`")

# Nothing here may find real credentials, or look for them.
for name in [name for name in os.environ if name.startswith(("AWS_", "COPYDESK_", "KRANTHO_"))]:
    del os.environ[name]
OFFLINE = {
    "AWS_ACCESS_KEY_ID": "none",
    "AWS_SECRET_ACCESS_KEY": "none",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_EC2_METADATA_DISABLED": "true",
    # botocore refuses this, so a service that was given no stand-in is never looked for on AWS.
    "AWS_ENDPOINT_URL": "no stand-in",
    "NO_PROXY": "127.0.0.1",
}
os.environ.update(OFFLINE)

"""commonmark.js, marked, MDX and gray-matter, run over files. `make readers` installs them."""

import json
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

SITE = "https://site.example"
_SCRIPT = Path(__file__).with_name("read.mjs")
_INSTALLED = Path(__file__).parents[3] / ".tools" / "readers"

needs_readers = pytest.mark.skipif(
    not (shutil.which("node") and (_INSTALLED / "node_modules").is_dir()),
    reason="The outside Markdown readers are not installed. Run `make readers`.",
)


def read(texts):
    """What is live in each text. Node looks for packages in the folder where it runs the script."""
    command = ["node", "--input-type=module", "--eval", _SCRIPT.read_text()]
    done = subprocess.run(command, cwd=_INSTALLED, input=json.dumps(texts), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def news(before, after):
    """The hosts, code and keys in one result of `read` that another lacks."""
    known_hosts = {"site.example"}
    for finding in before:
        known_hosts.add(finding.partition(" host: ")[2])
    found = []
    for finding in Counter(after) - Counter(before):
        kind, _, detail = finding.partition(": ")
        is_known_host = kind.endswith("host") and detail in known_hosts
        if not is_known_host and kind != "mdx refused":
            found.append(finding)
    return found

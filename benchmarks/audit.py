"""The audit of a real site: Let's Encrypt's, in every language"""

import json
import sys
from collections.abc import Iterator

from benchmarks import servers
from benchmarks.figures import Figure, timed
from benchmarks.servers import Variables

SITE = servers.ROOT.parent / "shared/sites/letsencrypt/content"
RUNS = 3


def measure() -> Iterator[Figure]:
    if not SITE.is_dir():
        print(f"  Not measured: {SITE} is not here.")
        return
    files = len([file for file in SITE.rglob("*") if file.suffix in (".md", ".markdown")])
    with servers.embedded_store() as store:
        elapsed, _ = timed(_command, store, "import", str(SITE))
        yield Figure(f"copydesk import, {files:,} files", elapsed, "ms", note="one run")
        runs = [timed(_command, store, "audit", "--json") for _ in range(RUNS)]
    for _, output in runs:
        report = json.loads(output)
        assert report["checked"] == files, report["checked"]
        assert "broken_link" in {finding["check"] for finding in report["findings"]}
    yield Figure.median(
        "copydesk audit, from the start of its process", [each for each, _ in runs], at_most=10_000
    )


def _command(store: Variables, *arguments: str) -> str:
    with servers.running([sys.executable, "-m", "copydesk", *arguments], store) as process:
        return process.communicate()[0]

"""Runs the named benchmarks, or all of them, and fails if a target is missed."""

import argparse
import os
import subprocess
import sys
from importlib import import_module

BENCHMARKS = (
    "chat",
    "start",
    "scale",
    "replace",
    "text",
    "guard",
    "files",
    "merge",
    "sync",
    "prompt",
    "audit",
    "writing",
    "jobs",
    "translation",
    "routes",
)


def run(name: str) -> bool:
    benchmark = import_module(f"benchmarks.{name}")
    print(f"\n{benchmark.__doc__} (load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores)")
    is_met = True
    for figure in benchmark.measure():
        print(figure, flush=True)
        is_met &= not figure.missed
    return is_met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    names = parser.parse_args().names or BENCHMARKS
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark named {min(unknown)}; choose from {', '.join(BENCHMARKS)}")
    if len(names) == 1:
        sys.exit(not run(names[0]))
    # A process for each, since what one leaves in memory would slow the next one's garbage collection.
    if short := [name for name in names if subprocess.call([sys.executable, "-m", "benchmarks", name])]:
        sys.exit(f"\nA target was missed, or a check failed, in: {', '.join(short)}.")


if __name__ == "__main__":
    main()

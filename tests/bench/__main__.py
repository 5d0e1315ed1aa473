"""Measures Vitrine beside its peers. docs/performance.md describes the method."""

import argparse
import tempfile
from pathlib import Path

from bench import boot, growth, in_browser, on_host, on_kms, remote

BENCHMARKS = {"kmscube": on_kms.kmscube, "textbook": on_host.textbook, "glmark2": on_host.glmark2,
              "commands": growth.commands, "daemon": growth.daemon, "drivers": growth.drivers,
              "formats": growth.formats, "push": remote.push, "poll": remote.poll,
              "boot": boot.boot, "model-viewer": in_browser.model_viewer}


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("names", nargs="+", choices=BENCHMARKS)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    for name in arguments.names:
        with tempfile.TemporaryDirectory() as folder:
            BENCHMARKS[name](Path(folder), arguments.rounds)


main()

"""Reads the last good sources as docs/running.md describes them, with none of Vitrine's code."""

import os
from pathlib import Path
from urllib.parse import unquote_to_bytes


def read_generation(folder: Path) -> dict[str, bytes]:
    """Each file's name and bytes, the config first."""
    header, *lines = (folder / "sources").read_text().splitlines()
    assert header == "vitrine-sources 1"
    files = {}
    for line in lines:
        kind, digest, size, *_, name, _listing = line.split(" ")
        if kind == "file":
            data = (folder / digest).read_bytes()
            assert len(data) == int(size), f"{folder}/{digest} is cut off"
            files[os.fsdecode(unquote_to_bytes(name))] = data
    return files


def read_generations(store: Path) -> list[dict[str, bytes]]:
    """The newest first."""
    numbers = [int(path.parent.name) for path in store.glob("*/sources")
               if path.parent.name.isdigit()]
    return [read_generation(store / str(number)) for number in sorted(numbers, reverse=True)]

"""Folders that are slow to make and are kept between runs."""

import fcntl
import hashlib
import shutil
import sys
from pathlib import Path
from typing import Callable

from rig import paths


def cached(name: str, recipe: object, fill: Callable[[Path], None]) -> Path:
    """The folder that `fill` makes, made once for each `recipe` however many processes ask."""
    digest = hashlib.sha256(repr(recipe).encode()).hexdigest()[:10]
    folder = paths.CACHE / f"{name}-{digest}"
    paths.CACHE.mkdir(parents=True, exist_ok=True)
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            print(f"Preparing {folder} (only once)", file=sys.stderr, flush=True)
            partial = Path(f"{folder}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            fill(partial)
            partial.rename(folder)
    return folder

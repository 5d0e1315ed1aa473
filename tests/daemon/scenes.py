"""Small sets of files, by name, with the config first."""

import shutil
from pathlib import Path

from rig import paths
from rig.content import picture, plain, save
from rig.headless import Headless

Files = dict[str, bytes]
BAD = b"[object]\nshape = cueb\n"
TRIANGLE = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


def bare(color: str) -> Files:
    return {"vitrine.ini": plain(color).encode()}


def framed(color: str, name: str = "art/logo.png") -> Files:
    """Its config is the same whatever the colour."""
    return {"vitrine.ini": f"[image]\nfile = {name}\n".encode(), name: picture(color)}


def start_with(daemon: Headless, files: Files) -> str:
    """Returns the revision."""
    save(daemon.etc, files)
    daemon.start()
    return str(daemon.wait_until_shown(files)["revision"])


def with_loader(folder: Path, script: str) -> Path:
    """A copy of the program, whose loader first runs these shell commands."""
    (folder / "bin").mkdir()
    loader = folder / "bin/vitrine-load"
    loader.write_text(f'#!/bin/sh\n{script}\nexec {paths.BUILD}/vitrine-load "$@"\n')
    loader.chmod(0o755)
    return Path(shutil.copy(paths.VITRINE, folder / "bin"))

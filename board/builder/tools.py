"""Running programs, and working on folders of files."""

import datetime
import shutil
import subprocess
from pathlib import Path
from typing import Iterable, Optional

from rig import paths

BOARD = paths.SOURCE / "board"


def run(*command: object, cwd: Optional[Path] = None, stdin: Optional[str] = None) -> str:
    """Returns the command's output, or raises CalledProcessError."""
    return subprocess.check_output([str(word) for word in command], cwd=cwd, input=stdin, text=True)


def this_month() -> str:
    """Part of the cache's key for an image's packages, so that they have recent security fixes."""
    return f"{datetime.date.today():%Y-%m}"


def empty_folder(path: Path) -> Path:
    shutil.rmtree(path, ignore_errors=True)
    path.mkdir(parents=True)
    return path


def copy_over(source: Path, target: Path) -> None:
    """Copies a folder's contents, replacing files and links, with modes that no umask decides."""
    if source.is_dir():
        run("cp", "-RP", "--remove-destination", f"{source}/.", target)
        for path in source.rglob("*"):
            if not path.is_symlink():
                mode = 0o755 if path.stat().st_mode & 0o100 else 0o644
                (target / path.relative_to(source)).chmod(mode)


def matching(root: Path, patterns: Iterable[str]) -> set[Path]:
    return {path for pattern in patterns for path in root.glob(pattern)}


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def elf_files(root: Path) -> list[Path]:
    """The programs and shared libraries under `root`."""
    def is_elf(path: Path) -> bool:
        with open(path, "rb") as file:
            return file.read(4) == b"\x7fELF"

    return [path for path in sorted(root.rglob("*"))
            if not path.is_symlink() and path.is_file() and is_elf(path)]


def needed_libraries(path: Path) -> list[str]:
    lines = run("readelf", "--dynamic", path).splitlines()
    return [line.split("[")[1].rstrip("]") for line in lines if "(NEEDED)" in line]

"""Where the sources, the build, the downloads and the outside test files are."""

import os
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BUILD", SOURCE / "build")).resolve()
CACHE = Path(os.environ.get("CACHE", BUILD / "cache")).resolve()
CORPUS = Path(os.environ.get("CORPUS", SOURCE.parent / "shared")).resolve()
VITRINE = BUILD / "vitrine"


def corpus_files(pattern: str) -> list[Path]:
    """The corpus files that match a glob; none where there is no corpus."""
    return sorted(CORPUS.glob(pattern))


def make_path(path: Path) -> Path:
    """A path as `make` spells it by default, which its dependency files must agree with."""
    return path.relative_to(SOURCE) if path.is_relative_to(SOURCE) else path


def preload(name: str, build: Path = BUILD) -> Path:
    """The library that is built from tests/preload/NAME.c."""
    return build / f"tests/preload/{name}.so"

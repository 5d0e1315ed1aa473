"""Fixtures for every folder of tests."""

import subprocess
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Callable, Iterator

import pytest

from rig import paths
from rig.guest import Card, Guest
from rig.program import Vitrine


@pytest.fixture
def vitrine(tmp_path: Path) -> Vitrine:
    """The built program, working in the test's own folder."""
    return Vitrine(tmp_path)


@pytest.fixture(scope="session")
def vitrine_load() -> Path:
    return paths.BUILD / "vitrine-load"


@pytest.fixture(scope="session")
def corpus() -> Path:
    """The folder of outside scenes and models. A test that asks for it skips where it is absent."""
    if not (paths.CORPUS / "models").is_dir():
        pytest.skip(f"NOT TESTED: no corpus at {paths.CORPUS}; name it with CORPUS=FOLDER")
    return paths.CORPUS


@pytest.fixture(scope="session")
def readable_surface_samples() -> None:
    """For pictures that are antialiased in GLES 2's way, which llvmpipe cannot always give back."""
    version = subprocess.run(["dpkg-query", "--show", "--showformat=${Version}", "libegl-mesa0"],
                             capture_output=True, text=True).stdout
    if version.startswith("25."):
        pytest.skip("NOT TESTED: llvmpipe in Mesa 25 refuses to read a multisampled pbuffer")


@pytest.fixture
def boot(tmp_path: Path) -> Iterator[Callable[..., Guest]]:
    """`boot(*cards, **options)` starts a Guest in the test's folder, which ends with the test."""
    with ExitStack() as guests:
        def start(*cards: Card, **options: Any) -> Guest:
            return guests.enter_context(Guest(tmp_path, cards or [Card()], **options))

        yield start

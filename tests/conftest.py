"""Fixtures for every folder of tests."""

from pathlib import Path

import pytest

from rig import paths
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

"""Fixtures for the tests of images, which `make test-image` has built."""

import functools
from pathlib import Path
from typing import Callable, Iterator

import pytest

from builder.tools import run
from image.kiosk import Card, published_image


@pytest.fixture(scope="session")
def image(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Callable[[str], Path]]:
    """`image(board)` is the published image, checked and unpacked as a user would."""
    folder = tmp_path_factory.mktemp("images")

    @functools.cache
    def unpack(board: str) -> Path:
        published, disk = published_image(board), folder / f"{board}.img"
        run("sh", "-c", 'cd "${1%/*}" && sha256sum -c "$1.sha256" && xz -T0 -dc "$1" >"$2"',
                  "sh", published, disk)
        return disk

    yield unpack
    for disk in folder.iterdir():
        disk.unlink()


@pytest.fixture
def flash(image: Callable[[str], Path], tmp_path: Path) -> Iterator[Callable[[str], Card]]:
    """`flash(board)` is a fresh card."""
    yield lambda board: Card(image(board), tmp_path)
    (tmp_path / "card.img").unlink(missing_ok=True)

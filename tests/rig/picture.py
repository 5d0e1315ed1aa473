"""Pictures as arrays of rows of 8-bit RGB pixels, and how far two of them differ."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Picture = NDArray[np.uint8]


def read_picture(path: Path) -> Picture:
    with Image.open(path) as image:
        return np.array(image.convert("RGB"), dtype=np.uint8)


def write_picture(picture: Picture, path: Path) -> None:
    Image.fromarray(picture).save(path)


def _unmatched(picture: Picture, other: Picture, tolerance: int, slack: int) -> NDArray[np.bool_]:
    """Marks the pixels of `picture` that have no like pixel in `other` within `slack`."""
    height, width = picture.shape[:2]
    padded = np.pad(other, ((slack, slack), (slack, slack), (0, 0)), "edge").astype(np.int16)
    unmatched = np.ones((height, width), dtype=bool)
    for y, x in np.ndindex(2 * slack + 1, 2 * slack + 1):
        unmatched &= np.abs(padded[y:y + height, x:x + width] - picture).max(axis=2) > tolerance
    return unmatched


def difference(first: Picture, second: Picture, tolerance: int = 2, slack: int = 1) -> float:
    """The share of pixels that differ by over `tolerance`; edges may lie `slack` pixels off."""
    if first.shape != second.shape:
        return 1.0
    return float(np.mean(_unmatched(first, second, tolerance, slack)
                         | _unmatched(second, first, tolerance, slack)))


def matches(first: Picture, second: Picture) -> bool:
    """Whether two pictures are the same but for rounding: at most 0.03% of pixels differ."""
    return difference(first, second) <= 0.0003

"""Measures what a picture shows."""

from typing import NamedTuple, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rig.picture import Picture

Mask = NDArray[np.bool_]

BLACK = "[scene]\nbackground = black\n"
# A pure blue ball, which white and grey captions are easy to tell from.
BALL = "[object]\nshape = sphere\ncolor = blue\n"


class Box(NamedTuple):
    """The far edges are excluded."""
    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def of(self, picture: Picture) -> Picture:
        return picture[self.top:self.bottom, self.left:self.right]

    def overlaps(self, other: "Box") -> bool:
        return (self.left < other.right and other.left < self.right
                and self.top < other.bottom and other.top < self.bottom)


def near(picture: Picture, color: Sequence[int], tolerance: int = 60) -> Mask:
    mask: Mask = np.abs(picture.astype(int) - color).max(axis=2) <= tolerance
    return mask


def bounds(mask: Mask) -> Box:
    rows, columns = np.nonzero(mask)
    assert rows.size, "nothing of that colour is in the picture"
    return Box(int(columns.min()), int(rows.min()), int(columns.max()) + 1, int(rows.max()) + 1)


def ink(picture: Picture) -> Mask:
    """Where the red channel is bright: white or red text, on black or beside the blue ball."""
    return picture[..., 0] > 127


def count_lines(mask: Mask) -> int:
    return int(np.sum(np.diff(np.r_[0, mask.any(axis=1)]) == 1))


def luminance(pixels: ArrayLike) -> NDArray[np.float64]:
    """WCAG 2's relative luminance."""
    value = np.asarray(pixels) / 255
    light = np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)
    return np.asarray(light @ [0.2126, 0.7152, 0.0722])

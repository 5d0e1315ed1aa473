"""The default camera, and the built-in shapes' outlines."""

import math

import numpy as np
import pytest

HEAD = "[display]\nantialias = off\n[scene]\nbackground = black\n"


def margins(picture):
    """The empty share of the picture at its left, right, top and bottom."""
    rows, columns = np.nonzero(picture.any(axis=2))
    height, width = picture.shape[:2]
    return (columns.min() / width, 1 - (columns.max() + 1) / width,
            rows.min() / height, 1 - (rows.max() + 1) / height)


@pytest.mark.parametrize("size", ["320x180", "180x320", "90x400"])
@pytest.mark.parametrize("text", [
    "[object]\nshape = cube\nspin = 45\n",
    "[object]\nvertices = 3 0 0, 4 0 0, 4 1 0\nspin = 45\nspin_axis = 0 0 1\n",
    "[object]\nshape = cube\nscale = 2 0.2 0.2\ngrid = 1 3 1\nspin = 45\nspin_axis = 0 0 1\n",
], ids=["cube", "off its axis", "grid"])
def test_turning_objects_stay_in_view_and_no_farther(vitrine, size, text):
    config = vitrine.write(HEAD + text)
    closest = min(min(margins(vitrine.render(config, size, time))) for time in range(8))
    assert 0 < closest < 0.12


@pytest.mark.parametrize("shape, front, above", [
    ("cube", 4, 4), ("sphere", math.pi, math.pi), ("cylinder", 4, math.pi), ("cone", 2, math.pi),
])
def test_shapes_span_minus_one_to_one(vitrine, shape, front, above):
    for rotation, area in (("0 0 0", front), ("90 0 0", above)):
        picture = vitrine.render(vitrine.write(
            f"{HEAD}[camera]\nprojection = none\n"
            f"[object]\nshape = {shape}\nscale = 0.5\nrotation = {rotation}\n"), "200x200")
        assert margins(picture) == pytest.approx((0.25,) * 4, abs=0.006)
        assert picture.any(axis=2).sum() / 50**2 == pytest.approx(area, rel=0.01)


def test_built_in_scene_is_a_turning_cube_of_six_colours(vitrine):
    pictures = [vitrine.render(None, "160x120", time) for time in range(0, 12, 2)]
    assert all(tuple(picture[0, 0]) == (0x20, 0x24, 0x28) for picture in pictures)
    assert (pictures[0] != pictures[1]).any()
    _, counts = np.unique(np.reshape(pictures, (-1, 3)), axis=0, return_counts=True)
    assert 6 <= (counts > 500).sum() <= 7  # with the background; the bottom may never show

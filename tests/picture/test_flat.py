"""Primitives in clip coordinates, where the right pixels can be counted by hand."""

import numpy as np
import pytest

SIDE = 40
# Pixel centres: columns 10 and 29, and rows 10 and 29, clockwise from the top left.
SQUARE = "layout = xy\nvertices = -0.475 0.475, 0.475 0.475, 0.475 -0.475, -0.475 -0.475\n"
HALF = "layout = xy\nvertices = -0.5 0.5, 0.5 0.5, 0.5 -0.5, -0.5 -0.5\n"
EDGES = {"top": (10, 20), "right": (20, 29), "bottom": (29, 20), "left": (20, 10)}


@pytest.fixture
def draw(vitrine):
    def run(text, antialias="off", side=SIDE):
        return vitrine.render(vitrine.write(
            f"[display]\nantialias = {antialias}\n[scene]\nbackground = black\n"
            f"[camera]\nprojection = none\n[object]\n{text}"), f"{side}x{side}")
    return run


def lit(picture):
    return picture.any(axis=2)


def block(top, left, side):
    mask = np.zeros((SIDE, SIDE), dtype=bool)
    mask[top:top + side, left:left + side] = True
    return mask


@pytest.mark.parametrize("text", [
    "indices = 0 1 2 0 2 3", "indices = 0 1 2 3 2 0", "indices = 0 1 2 0 2 3\ndraw = arrays",
    "primitive = triangle_fan", "primitive = triangle_strip\nindices = 0 1 3 2",
    "primitive = triangle_strip\nindices = 0 1 3 2\ndraw = arrays",
])
def test_rectangle_has_exactly_the_colour_written(draw, text):
    picture = draw(f"{HALF}color = #3399fe\n{text}\n")
    assert (lit(picture) == block(10, 10, 20)).all()
    assert (picture[10:30, 10:30] == (0x33, 0x99, 0xfe)).all()


@pytest.mark.parametrize("text, edges", [
    ("primitive = lines", "top bottom"),
    ("primitive = line_strip", "top right bottom"),
    ("primitive = line_loop", "top right bottom left"),
    ("primitive = line_strip\nfirst = 1\ncount = 2", "right"),
    ("primitive = lines\nindices = 0 3", "left"),
])
def test_lines_join_the_right_corners(draw, text, edges):
    mask = lit(draw(f"{SQUARE}{text}\n"))
    assert [name for name, at in EDGES.items() if mask[at]] == edges.split()
    assert abs(mask.sum() - 19 * len(edges.split())) <= 2


def test_line_width(draw):
    mask = lit(draw(f"{SQUARE}primitive = lines\nline_width = 3\n"))
    assert list(np.flatnonzero(mask[:, 20])) == [9, 10, 11, 28, 29, 30]


def test_points_are_squares(draw):
    expected = block(8, 8, 5) | block(8, 27, 5) | block(27, 8, 5) | block(27, 27, 5)
    assert (lit(draw(f"{SQUARE}primitive = points\npoint_size = 5\n")) == expected).all()


def test_wireframe_shows_edges_and_no_faces(draw):
    mask = lit(draw(f"{SQUARE}indices = 0 1 2 0 2 3\nwireframe = on\n"))
    assert all(mask[at] for at in EDGES.values()) and mask[20, 20]
    assert not mask[12:18, 22:28].any() and not mask[22:28, 12:18].any()


def test_later_object_covers_an_earlier_one_in_the_same_plane(draw):
    fan = f"{HALF}primitive = triangle_fan\n"
    picture = draw(f"{fan}color = red\n[object]\n{fan}scale = 0.5\ncolor = blue\n")
    assert tuple(picture[20, 20]) == (0, 0, 255) and tuple(picture[11, 11]) == (255, 0, 0)


@pytest.mark.parametrize("antialias, greys", [("off", 2), ("on", 5), ("auto", 5)])
@pytest.mark.parametrize("gles", ["2.0", "3.0"])
def test_antialiasing_takes_four_samples(request, vitrine, draw, gles, antialias, greys):
    if gles == "2.0" and antialias != "off":
        request.getfixturevalue("readable_surface_samples")
    vitrine.environment["MESA_GLES_VERSION_OVERRIDE"] = gles
    picture = draw("layout = xy\nvertices = -0.9 -0.8, 0.9 -0.3, 0.1 0.9\n", antialias)
    assert len(np.unique(picture)) == greys
    assert picture.mean() / 255 == pytest.approx(1.28 / 4, abs=0.005)


def test_mesh_of_70000_vertices_is_whole(draw):
    # One small triangle round the centre of each pixel, in a colour that names its column.
    side = 153
    rows, columns = np.mgrid[:side, :side].reshape(2, -1, 1)
    x = (columns + [0.1, 0.9, 0.5]) * 2 / side - 1
    y = (rows + [0.1, 0.1, 0.9]) * 2 / side - 1
    vertices = np.stack([x, y, columns / 255 + 0 * x, 1 + 0 * x, 0 * x], axis=2).reshape(-1, 5)
    assert len(vertices) > 70000
    text = ("layout = xy rgb\nvertices = " + " ".join(f"{value:.5f}" for value in vertices.ravel())
            + "\nindices = " + " ".join(map(str, reversed(range(len(vertices))))) + "\n")
    picture = draw(text, side=side)
    assert (picture[..., 0] == np.arange(side)).all() and (picture[..., 1] == 255).all()

"""Triangles in space, against the ray tracer."""

import itertools
import random
from dataclasses import replace

import numpy as np
import pytest

from rig.picture import difference
from rig.tracer import Camera, Solid, cube, floats, trace

SIZE = (240, 180)
FACES = [(1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1), (1, 1, 0, 1), (1, 0, 1, 1), (0, 1, 1, 1)]
CUBE = "[object]\nshape = cube\nface_colors = red lime blue yellow magenta cyan\n"
EYE = Camera((3, 3, 5))
EYE_TEXT = "[camera]\neye = 3 3 5\ntarget = 0 0 0\n"
# Mesa as a Pi 3 has it: GLES 2.0, with no instancing.
PLAIN_GLES2 = {
    "MESA_GLES_VERSION_OVERRIDE": "2.0",
    "MESA_EXTENSION_OVERRIDE": "-GL_EXT_instanced_arrays -GL_ANGLE_instanced_arrays "
                               "-GL_EXT_discard_framebuffer -GL_OES_element_index_uint",
}


def words(values):
    return " ".join(str(value) for value in np.ravel(values))


@pytest.fixture(params=["full", "gles2"])
def driver(request, vitrine):
    vitrine.environment.update(PLAIN_GLES2 if request.param == "gles2" else {})


@pytest.fixture
def check(vitrine):
    def run(text, solids, camera=None, time=0):
        config = vitrine.write("[display]\nantialias = off\n[scene]\nbackground = #333\n" + text)
        drawn = vitrine.render(config, "%dx%d" % SIZE, time)
        expected = trace(solids, SIZE, (0.2, 0.2, 0.2), camera)
        assert (expected != 51).any(axis=2).mean() > 0.02
        assert difference(drawn, expected) <= 0.0003
    return run


@pytest.mark.parametrize("draw", ["indexed", "arrays"])
@pytest.mark.parametrize("time", [0, 2, 4.5])
def test_cube_turns_counter_clockwise(check, draw, time):
    check(CUBE + f"spin = 50\nspin_axis = 1 1 0\ndraw = {draw}\n",
          [cube(FACES).turned(50 * time, (1, 1, 0))], time=time)


@pytest.mark.parametrize("days", [1, 50, 400, 500])
def test_motion_is_as_fine_after_years(check, days):
    time = days * 86400 + 1 / 60
    check(CUBE + "spin = 90\n", [cube(FACES).turned(90 * time % 360, (0, 1, 0))], time=time)


def test_scale_rotation_spin_and_position_apply_in_that_order(check):
    solid = (cube(FACES).scaled((1, 0.5, 0.25)).turned(20, (1, 0, 0)).turned(40, (0, 1, 0))
             .turned(60, (0, 0, 1)).turned(30, (0, 1, 0)).moved((0.5, 0.2, 0)))
    check(EYE_TEXT + CUBE + "scale = 1 0.5 0.25\nrotation = 20 40 60\nspin = 15\n"
          "position = 0.5 0.2 0\n", [solid], EYE, time=2)


def test_mirrored_cube_shows_its_outside(check):
    check(EYE_TEXT + CUBE + "scale = -1 1 1\n", [cube(FACES).scaled((-1, 1, 1))], EYE)


def test_cube_in_clip_coordinates_shows_the_faces_of_lower_z(check):
    solid = cube(FACES).scaled(0.4).turned(30, (1, 0, 0)).turned(30, (0, 1, 0))
    check("[camera]\nprojection = none\n" + CUBE + "scale = 0.4\nrotation = 30 30 0\n",
          [solid.scaled((SIZE[0] / SIZE[1], 1, -1))], Camera((0, 0, 1), fov=90, orthographic=True))


@pytest.mark.parametrize("text, camera", [
    ("eye = 3 3 5\nprojection = orthographic", replace(EYE, orthographic=True)),
    ("eye = 3 3 5\nfov = 70\nup = 1 0 0", replace(EYE, fov=70, up=(1, 0, 0))),
    ("eye = 3 3 5\nnear = 5.6", replace(EYE, near=5.6)),
    ("eye = 0.3 0.2 0.5\nfov = 100", Camera((0.3, 0.2, 0.5), fov=100)),
    ("eye = 0 8 0", Camera((0, 8, 0), up=(0, 0, -1))),
], ids=["orthographic", "fov and up", "cut open", "inside", "from above"])
def test_camera(check, text, camera):
    check(f"[camera]\n{text}\n" + CUBE, [cube(FACES)], camera)


def test_objects_pass_through_each_other_under_the_default_camera(check):
    check(CUBE + "position = -1 0 0\nrotation = 0 30 0\n" + CUBE
          + "position = 1 0.3 0\nscale = 1.5 0.4 0.4\n",
          [cube(FACES).turned(30, (0, 1, 0)).moved((-1, 0, 0)),
           cube(FACES).scaled((1.5, 0.4, 0.4)).moved((1, 0.3, 0))])


@pytest.mark.parametrize("seed", range(4))
def test_cube_stays_closed_however_it_is_wound(check, seed):
    chance = random.Random(seed)
    solid = cube(FACES)
    corners = floats([triangle[::chance.choice((1, -1))] for triangle in solid.corners])
    rows = np.concatenate([corners, solid.colors[..., :3]], axis=2)
    check(EYE_TEXT + f"[object]\nlayout = xyz rgb\nvertices = {words(rows)}\nspin = 70\n",
          [solid.turned(70 * seed, (0, 1, 0))], EYE, time=seed)


@pytest.mark.parametrize("seed", range(4))
def test_random_triangles_with_an_index_range(check, seed):
    chance = np.random.default_rng(seed)
    points = chance.uniform(-1.3, 1.3, (12, 3)).round(2)
    colors = chance.integers(0, 6, (12, 3)) / 5
    triangles = list(itertools.combinations(range(12), 3))
    indices = chance.permutation(triangles)[:10]
    shown = indices[2:8]
    check(EYE_TEXT + f"[object]\nvertices = {words(points)}\nvertex_colors = {words(colors)}\n"
          f"indices = {words(indices)}\nfirst = 6\ncount = 18\n",
          [Solid(points[shown], np.insert(colors, 3, 1, axis=1)[shown])], EYE)


def test_position_colours_are_clamped_after_they_are_interpolated(check):
    corners = cube(FACES).corners
    check(EYE_TEXT + "[object]\nshape = cube\nvertex_colors = position\n",
          [Solid(corners, np.insert(corners, 3, 1, axis=2))], EYE)


def test_glass_cube_shows_its_far_faces(check):
    check(EYE_TEXT + "[object]\nshape = cube\n"
          "face_colors = #ff000099 lime #0000ff66 #ffff0099 magenta #00ffffcc\n",
          [cube(floats(FACES) * [(1, 1, 1, alpha) for alpha in (0.6, 1, 0.4, 0.6, 1, 0.8)])], EYE)


def test_blended_objects_are_drawn_from_far_to_near(check):
    places = [(1, "#ff000099", (1, 0, 0, 0.6)), (-1, "#00ff0099", (0, 1, 0, 0.6)),
              (0, "blue", (0, 0, 1, 1))]
    check("[camera]\neye = 1 1 7\n" + "".join(
        f"[object]\nshape = cube\nscale = 0.7 0.7 0.2\nposition = {z / 2} 0 {z}\ncolor = {name}\n"
        for z, name, _ in places),
        [cube([color] * 6).scaled((0.7, 0.7, 0.2)).moved((z / 2, 0, z)) for z, _, color in places],
        Camera((1, 1, 7)))


def test_opaque_faces_of_an_open_blended_mesh_hide_what_is_behind(check):
    solid = cube([(1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 0.6), (1, 1, 0, 1), (1, 0, 1, 1), FACES[5]])
    solid = Solid(solid.corners[:10], solid.colors[:10])
    rows = np.concatenate([solid.corners, solid.colors], axis=2)
    check(EYE_TEXT + f"[object]\nlayout = xyz rgba\nvertices = {words(rows)}\n", [solid], EYE)


@pytest.mark.parametrize("draw", ["indexed", "arrays"])
def test_grid_copies_turn_in_place(check, driver, draw):
    one = cube(FACES).scaled(0.25).turned(40, (0, 1, 0))
    check(EYE_TEXT + CUBE + "scale = 0.25\nspin = 20\ngrid = 3 2 2\nspacing = 0.8\n"
          f"position = 0.1 0 0\ndraw = {draw}\n",
          [one.moved((x + 0.1, y, z)) for x in (-0.8, 0, 0.8) for y in (-0.4, 0.4)
           for z in (-0.4, 0.4)], EYE, time=2)


@pytest.mark.parametrize("columns, rows", [(100, 100), (3000, 2), (2, 3000)])
def test_large_grid_has_every_copy_once(vitrine, driver, columns, rows):
    # Each copy covers one pixel of a block of 2 by 2, and a second coat would make it brighter.
    config = vitrine.write(
        "[display]\nantialias = off\n[scene]\nbackground = black\n[camera]\nprojection = none\n"
        f"[object]\nshape = cube\ncolor = #ffffff40\n"
        f"scale = {0.5 / columns:.9f} {0.5 / rows:.9f} 0.1\n"
        f"position = {0.5 / columns:.9f} {0.5 / rows:.9f} 0\ngrid = {columns} {rows} 1\n"
        f"spacing = {2 / columns:.9f} {2 / rows:.9f} 1\n")
    drawn = vitrine.render(config, f"{2 * columns}x{2 * rows}")[..., 0].astype(int)
    expected = np.tile([[0, 112], [0, 0]], (rows, columns))  # two faces at a quarter each
    assert np.abs(drawn - expected).max() <= 1

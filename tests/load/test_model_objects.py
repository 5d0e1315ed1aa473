"""How models, lighting and textures reach a scene from the config."""

import re
import subprocess

import numpy
from PIL import Image

from rig.picture import matches

# A 2 x 2 square, far from its own origin.
SQUARE = "v 99 49 7\nv 101 49 7\nv 101 51 7\nv 99 51 7\nf 1 2 3 4\n"
STAGE = "[display]\nantialias = off\n[scene]\nbackground = black\n[camera]\neye = 0 0 8\n" \
        "target = 0 0 0\n[object]\n"


def outline(vitrine, keys, time=0):
    picture = vitrine.render(vitrine.write(STAGE + keys), "100x100", time)
    assert picture.any()
    return numpy.where(picture.any(axis=2, keepdims=True), 255, picture)


def test_a_model_turns_about_its_middle(vitrine):
    vitrine.write(SQUARE, "square.obj")
    place = "scale = 1 0.5 1\nspin = 30\nspin_axis = 0 0 1\nposition = 0.5 0 0\n"
    assert matches(outline(vitrine, "model = square.obj\n" + place, 1),
                   outline(vitrine, "shape = plane\n" + place, 1))


def test_up_axis_stands_a_model_up(vitrine):
    vitrine.write("v 0 5 0\nv 2 5 0\nv 1 5 2\nf 1 2 3\n", "cad.obj")
    assert matches(outline(vitrine, "model = cad.obj\nup_axis = z\n"),
                   outline(vitrine, "vertices = -1 -1 0, 1 -1 0, 0 1 0\n"))


def test_a_texture_is_upright_on_shapes_and_typed_vertices(vitrine):
    quarters = numpy.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [40, 80, 120]]], numpy.uint8)
    Image.fromarray(quarters.repeat(32, 0).repeat(32, 1)).save(vitrine.folder / "t.png")
    typed = "layout = xy uv\nprimitive = triangle_strip\n" \
            "vertices = -1 1 0 0, 1 1 1 0, -1 -1 0 1, 1 -1 1 1\n"
    for keys in ("shape = plane\n", "shape = cube\n", typed):
        picture = vitrine.render(vitrine.write(STAGE + keys + "texture = t.png\n"), "100x100")
        assert abs(picture[38:63:24, 38:63:24].astype(int) - quarters).max() <= 1, keys


def test_a_model_in_many_scenes_is_stored_once(vitrine, vitrine_load):
    points = numpy.random.default_rng(1).random((3000, 3))
    vitrine.write("".join("v %f %f %f\n" % tuple(point) for point in points)
                  + "".join(f"f {n + 1} {n + 2} {n + 3}\n" for n in range(0, 3000, 3)), "a.obj")

    def size(scenes):
        path = vitrine.write("".join(f"[scene]\n[object]\nmodel = a.obj\nspin = {n}\n"
                                     for n in range(scenes)))
        with open(vitrine.folder / "show", "wb") as show:
            subprocess.run([vitrine_load, "show", path], stdout=show, check=True)
        return (vitrine.folder / "show").stat().st_size
    assert size(20) < 1.5 * size(1)


def test_each_missing_file_is_blamed_on_its_line(vitrine):
    vitrine.write("[object]\nmodel = a.glb\n[object]\nshape = cube\ntexture = b.png\n")
    result = vitrine("check", "vitrine.ini")
    assert result.returncode == 1
    assert re.fullmatch(r"vitrine.ini:2: .*a\.glb.*\nvitrine.ini:5: .*b\.png.*\n", result.stderr)


def test_a_model_or_a_folder_stands_for_a_config(vitrine):
    (vitrine.folder / "hall").mkdir()
    assert "no model" in vitrine("check", "hall").stderr
    model = vitrine.write(SQUARE, "hall/SQUARE.OBJ")
    vitrine.write(SQUARE, "hall/two.obj")
    assert not matches(vitrine.render(model, "100x100", 0), vitrine.render(model, "100x100", 3))
    assert vitrine("check", "hall/").stdout.count("2 triangles") == 2

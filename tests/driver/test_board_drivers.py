"""What whole scenes ask of the boards' own drivers, counted call by call."""

import pytest
from PIL import Image

from rig.calls import named, split_frames
from rig.drivers import DRIVERS, RENDERERS, run_on_driver
from rig.meshes import write_scan

pytestmark = pytest.mark.parametrize("driver", DRIVERS)

PRIMITIVES = "triangles triangle_strip triangle_fan lines line_strip line_loop points".split()


def draw(vitrine, driver, config, frames=3, known=None):
    """The calls of each frame, once the driver has been seen to take them without a word.

    `known` is part of a line that may be printed all the same.
    """
    result = run_on_driver(vitrine, driver, "bench", vitrine.write(config), "--size", "1280x720",
                           "--frames", frames)
    assert [line for line in result.complaints if not known or known not in line] == []
    assert result.returncode == 0
    assert RENDERERS[driver] in result.stdout
    assert named(result.calls, "error") + named(result.calls, "indices-from-client-memory") == []
    assert all(bits != "32" for _, _, _, bits in named(result.calls, "draw"))
    return split_frames(result.calls)


def steady_draws(frames):
    """The last frame's draws. Frames after the first may not allocate, upload or ask anything."""
    assert {call[0] for frame in frames[1:] for call in frame} <= {"clear", "draw"}
    return named(frames[-1], "draw")


def vertices_drawn(draws):
    return sum(int(count) * int(instances) for _, count, instances, _ in draws)


def test_ten_thousand_cubes_take_sixteen_draws_at_most(vitrine, driver):
    config = ("[object]\nshape = cube\ngrid = 25 20 20\nspin = 30\n"
              "face_colors = red lime blue yellow cyan white\n")
    draws = steady_draws(draw(vitrine, driver, config))
    assert len(draws) <= 16
    assert vertices_drawn(draws) == 10000 * 36
    assert any(int(instances) > 1 for _, _, instances, _ in draws) == (driver == "v3d")


def test_scan_of_half_a_million_triangles_is_split_for_short_indices(vitrine, driver):
    write_scan(vitrine.folder / "scan.ply", 500000)
    draws = steady_draws(draw(vitrine, driver, "[object]\nmodel = scan.ply\nspin = 30\n"))
    # The loader keeps 150,000 triangles, which still have some 75,000 vertices.
    assert vertices_drawn(draws) == pytest.approx(3 * 150000, rel=0.01)
    assert len(draws) == 2


def test_every_kind_of_object_is_drawn_with_no_slow_path(vitrine, driver):
    Image.new("RGBA", (100, 60), "#ff800080").save(vitrine.folder / "picture.png")
    objects = [
        *(f"vertices = 0 0 0, 1 0 0, 1 1 0, 0 1 0, 0 2 0, 1 2 0\nindices = 0 1 2 3 4 5\n"
          f"primitive = {primitive}" for primitive in PRIMITIVES),
        "shape = cube\ndraw = arrays\nvertex_colors = position",
        "shape = sphere\nlighting = on\ntexture = picture.png",
        "shape = torus\ncolor = #ffffff80",
        "shape = cone\nwireframe = on\ngrid = 2 2 1",
    ]
    config = ("[scene]\nbackground = red black\n[text]\ntext = Hello\n[image]\nfile = picture.png\n"
              + "".join(f"[object]\n{keys}\nspin = 30\n" for keys in objects))
    assert len(steady_draws(draw(vitrine, driver, config))) >= len(objects)


def test_fade_between_scenes_is_drawn(vitrine, driver):
    scene = "[scene]\nduration = 0.1\nfade = 0.05\n[object]\nspin = 30\nshape = "
    # vc4 cannot sample an antialiased picture, so during a fade it copies that once more a frame.
    frames = draw(vitrine, driver, f"{scene}cube\n{scene}sphere\n", frames=12,
                  known="shadow texture due to raster layout" if driver == "vc4" else None)
    assert {len(named(frame, "draw")) for frame in frames[1:]} == {1, 3}


def test_corpus_models_are_drawn(vitrine, driver, corpus):
    rows = (corpus / "models/MANIFEST.tsv").read_text().splitlines()[1:]
    config = "".join(f"[object]\nmodel = {corpus}/models/{row.split(chr(9))[0]}\nspin = 30\n"
                     for row in rows)
    # The loader warns that one model comes without its materials.
    frames = draw(vitrine, driver, config, known="fat_pipe.mtl")
    assert len(named(frames[-1], "draw")) >= len(rows)

"""The boards' drivers make no pixels, so llvmpipe is made to lack what vc4 and lima lack."""

import pytest

from rig import paths
from rig.calls import named, read_calls
from rig.picture import difference

GLES2_ONLY = {"MESA_GLES_VERSION_OVERRIDE": "2.0",
              "MESA_EXTENSION_OVERRIDE": "-GL_EXT_instanced_arrays -GL_ANGLE_instanced_arrays"}


def check_same_picture(vitrine, config):
    file = vitrine.write(config)
    expected = vitrine.render(file, time=0.7)
    assert difference(expected, vitrine.render(file, time=0.2)) > 0.005

    log = vitrine.folder / "calls.log"
    vitrine.environment.update(GLES2_ONLY, LD_PRELOAD=str(paths.preload("gl_spy")),
                               WRAP_LOG=str(log))
    assert difference(vitrine.render(file, time=0.7), expected) <= 0.0003
    assert {instances for _, _, instances, _ in named(read_calls(log), "draw")} == {"1"}


def test_batched_grid_looks_like_the_instanced_one(vitrine):
    check_same_picture(vitrine, "[object]\nshape = cube\nvertex_colors = position\n"
                                "grid = 30 20 10\nspin = 60\n")


@pytest.mark.parametrize("model", ["Fox/Fox.glb", "RiggedFigure/RiggedFigure.gltf"])
def test_skinning_on_the_cpu_looks_like_the_shaders(vitrine, corpus, model):
    check_same_picture(vitrine, f"[object]\nmodel = {corpus}/models/{model}\ngrid = 2 1 1\n")

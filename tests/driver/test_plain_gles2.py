"""Pictures with llvmpipe held to GLES 2.0 and no extensions, which is less than any board has.

The boards' drivers make no pixels, so this is where the paths of vc4 and lima are looked at.
"""

import shutil

import pytest

from rig import paths
from rig.calls import named, read_calls
from rig.picture import difference, matches

# The year empties the list of extensions, and the override also takes these out of the driver.
# OES_texture_npot has to stay there: without it Mesa refuses sizes that GLES 2.0 allows.
PLAIN_GLES2 = {
    "MESA_GLES_VERSION_OVERRIDE": "2.0",
    "MESA_EXTENSION_MAX_YEAR": "1990",
    "MESA_EXTENSION_OVERRIDE": "-GL_OES_standard_derivatives -GL_OES_texture_3D "
                               "-GL_OES_texture_float -GL_OES_texture_half_float "
                               "-GL_OES_vertex_half_float -GL_EXT_texture_rg",
}
SIZE = "480x270"
# The two ways of antialiasing mirror each other's pattern of samples.
CRISP = "[display]\nantialias = off\n"


def render_plainly(vitrine, file, time):
    log = vitrine.folder / "calls.log"
    usual = vitrine.environment
    vitrine.environment = {**usual, **PLAIN_GLES2, "LD_PRELOAD": str(paths.preload("gl_spy")),
                           "WRAP_LOG": str(log)}
    picture = vitrine.render(file, SIZE, time)
    vitrine.environment = usual
    calls = read_calls(log)
    assert named(calls, "optional") == []
    assert {instances for _, _, instances, _ in named(calls, "draw")} == {"1"}
    return picture


def check_same_motion(vitrine, config):
    file = vitrine.write(CRISP + config)
    expected = vitrine.render(file, SIZE, 0.7)
    assert not matches(expected, vitrine.render(file, SIZE, 0.2))
    assert matches(render_plainly(vitrine, file, 0.7), expected)


def test_batched_grid_looks_like_the_instanced_one(vitrine):
    check_same_motion(vitrine, "[object]\nshape = cube\nvertex_colors = position\n"
                               "grid = 30 20 10\nspin = 60\n")


@pytest.mark.parametrize("model", ["Fox/Fox.glb", "RiggedFigure/RiggedFigure.gltf",
                                   "AnimatedMorphCube/AnimatedMorphCube.gltf"])
def test_copies_of_a_model_skinned_or_morphed_on_the_cpu(vitrine, corpus, model):
    check_same_motion(vitrine, f"[object]\nmodel = {corpus}/models/{model}\ngrid = 2 1 1\n")


@pytest.mark.parametrize("model", ["AlphaBlendModeTest/AlphaBlendModeTest.glb",
                                   "BoxTexturedNonPowerOfTwo/BoxTexturedNonPowerOfTwo.gltf",
                                   "TextureSettingsTest/TextureSettingsTest.glb"])
def test_materials(vitrine, corpus, model):
    check_same_motion(vitrine, f"[object]\nmodel = {corpus}/models/{model}\nspin = 30\n")


EXAMPLES = pytest.mark.parametrize("example, time", [
    pytest.param("primitives.ini", 2, id="lines and points"),
    pytest.param("shapes.ini", 2, id="solids"),
    pytest.param("ripple/vitrine.ini", 2, id="custom shaders"),
    pytest.param("museum/vitrine.ini", 2, id="model, gradient and captions"),
    pytest.param("shop/vitrine.ini", 12.5, id="pictures in a fade"),
])


def crisp_copy(vitrine, example):
    file = shutil.copytree(paths.SOURCE / "examples", vitrine.folder / "examples") / example
    text = file.read_text()
    file.write_text(text.replace("[display]\n", CRISP) if "[display]\n" in text else CRISP + text)
    return file


@EXAMPLES
def test_examples_crisp(vitrine, example, time):
    file = crisp_copy(vitrine, example)
    assert matches(render_plainly(vitrine, file, time), vitrine.render(file, SIZE, time))


@EXAMPLES
def test_examples_antialiased(readable_surface_samples, vitrine, example, time):
    file = paths.SOURCE / "examples" / example
    smooth = render_plainly(vitrine, file, time)
    one_sample = 64
    assert difference(smooth, vitrine.render(file, SIZE, time), one_sample) <= 0.0003
    assert not matches(render_plainly(vitrine, crisp_copy(vitrine, example), time), smooth)

"""Antialiasing on a Pi 4 or 5 must be resolved by the tile hardware."""

from rig.drivers import run_on_driver


def test_v3d_needs_no_shader_to_resolve_samples(vitrine):
    def shaders(antialias):
        config = vitrine.write(f"[display]\nantialias = {antialias}\n[camera]\neye = 0 1 9\n"
                               "[object]\nshape = cube\nspin = 30\n")
        result = run_on_driver(vitrine, "v3d", "bench", config, "--frames", 3, slow_paths=False)
        assert result.returncode == 0
        return sum("FRAGMENT shader" in line for line in result.complaints)

    vitrine.environment["V3D_DEBUG"] = "shaderdb"
    plain = shaders("off")
    assert shaders("on") == plain
    vitrine.environment["MESA_EXTENSION_OVERRIDE"] = "-GL_MESA_framebuffer_flip_y"
    assert shaders("on") > plain

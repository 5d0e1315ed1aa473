"""A fine mesh with no map is lit at its vertices, which must look like lighting each pixel."""

import numpy as np
import pytest

from rig.gltf_file import Gltf


def lumpy_ring(open_part):
    """A closed ring, or its lower half, of some 50,000 triangles."""
    around, across = np.meshgrid(*(np.arange(count) / count * 2 * np.pi for count in (256, 96)))
    tube = 0.4 + 0.03 * np.sin(9 * around) * np.sin(3 * across)
    reach = 1 + tube * np.cos(across)
    points = np.stack([reach * np.cos(around), tube * np.sin(across), reach * np.sin(around)], -1)
    a = np.arange(around.size).reshape(around.shape)
    b, c, d = (np.roll(a, shift, (0, 1)) for shift in ((-1, 0), (-1, -1), (0, -1)))
    return points.reshape(-1, 3), np.stack([a, b, c, a, c, d], -1)[48 if open_part else 0:].ravel()


def render(vitrine, open_part, camera, roughness, mode):
    gltf = Gltf()
    material = gltf.add("materials", alphaMode=mode, doubleSided=True, pbrMetallicRoughness={
        "baseColorFactor": [0.7, 0.4, 0.2, 1], "metallicFactor": 0, "roughnessFactor": roughness})
    gltf.root(mesh=gltf.mesh(*lumpy_ring(open_part), material=material))
    gltf.save(vitrine.folder / "ring.glb")
    return vitrine.render(vitrine.write(f"[camera]\n{camera}\n[object]\nmodel = ring.glb\n"))


def differences(vitrine, *how):
    """A mask hides nothing of an opaque colour, but has each pixel lit."""
    masked, plain = (render(vitrine, *how, mode).astype(int) for mode in ("MASK", "OPAQUE"))
    assert masked.std(axis=(0, 1)).max() > 10
    return np.abs(masked - plain).max(axis=2)


@pytest.mark.parametrize("open_part, camera", [
    (False, "eye = 0 2 3"), (False, "eye = 0 2 3\nnear = 3.2"), (True, "eye = 0 2 3"),
], ids=["closed", "cut open", "open"])
def test_it_looks_the_same_from_either_side(vitrine, open_part, camera):
    apart = differences(vitrine, open_part, camera, 0.6)
    assert 0 < apart.mean() < 0.3 and np.percentile(apart, 99.5) <= 4


def test_a_polished_one_keeps_its_sharp_highlights(vitrine):
    assert differences(vitrine, False, "eye = 0 2 3", 0.2).max() <= 1

"""Heavy models: what they take to load, and what is left of them."""

import subprocess

import numpy as np
import pytest

from loading import load
from rig import paths
from rig.gltf_file import Gltf
from rig.meshes import make_scan, write_scan


@pytest.mark.parametrize("form", ["glb", "obj", "ply", "stl"])
@pytest.mark.parametrize("triangles, limit", [(500_000, 256_000_000), (2_000_000, 1_000_000_000)])
def test_a_scan_loads_within_its_memory(tmp_path, form, triangles, limit):
    path = write_scan(tmp_path / f"scan.{form}", triangles, textured=True)
    result = load(path, gpu_mebibytes=128, limit_bytes=limit)
    path.unlink()
    assert 100_000 <= result.count("triangle") <= 400_000
    assert form == "stl" or result.mebibytes() > 85  # the whole texture is there


def test_a_scan_fits_a_small_board(tmp_path):
    path = write_scan(tmp_path / "scan.glb", 500_000)
    assert 21 < load(path, gpu_mebibytes=28, max_texture=2048).mebibytes() <= 28
    assert load(path, gpu_mebibytes=2).mebibytes() <= 2


def test_many_triangles_at_one_vertex_take_no_longer(tmp_path):
    gltf = Gltf()
    gltf.root(mesh=gltf.mesh(indices=[0, 1, 2] + [0] * 300_000, material=gltf.material()))
    result = load(gltf.save(tmp_path / "m.glb"))
    assert result.status == 0 and result.seconds < 5


def test_what_cannot_fit_is_refused_with_the_limit(tmp_path):
    gltf = Gltf()
    loose = np.random.default_rng(1).random((90_000, 3))
    gltf.root(mesh=gltf.mesh(loose, None, mode=1))
    result = load(gltf.save(tmp_path / "m.glb"), gpu_mebibytes=1)
    assert result.status == 1 and "m.glb" in result.messages
    assert "over the limit of 1.0 MiB" in result.messages


@pytest.mark.parametrize("lighting", ["off", "on"])
def test_typed_meshes_count_together_and_each_once(vitrine, lighting):
    def cloud(seed):
        numbers = " ".join(map(str, np.random.default_rng(seed).integers(0, 999, 3 * 45_000)))
        return f"[object]\nvertices = {numbers}\nprimitive = points\nlighting = {lighting}\n"

    assert load(vitrine.write(cloud(1) * 2), gpu_mebibytes=1).mebibytes() > 0.5
    result = load(vitrine.write(cloud(1) + cloud(2)), gpu_mebibytes=1)
    assert result.status == 1
    assert "vitrine.ini:6: " in result.messages and "limit of 1 MiB" in result.messages


def render(vitrine, settings):
    config = vitrine.write(f"[display]\nantialias = on\n[object]\n{settings}\n")
    return vitrine.render(config, "640x360").astype(int)


def test_a_simplified_scan_looks_like_the_whole(vitrine):
    """A mesh that morphs is left whole, so that gives the reference."""
    scan = make_scan(300_000)
    normals = np.zeros_like(scan.positions)
    a, b, c = scan.positions[scan.faces].transpose(1, 0, 2)
    np.add.at(normals, scan.faces, np.cross(b - a, c - a)[:, None])
    pictures = []
    for more, whole in (({}, False), ({"targets": [{}]}, True)):
        gltf = Gltf()
        gltf.root(mesh=gltf.mesh(scan.positions, scan.faces, {"NORMAL": gltf.accessor(normals)},
                                 material=gltf.material((0.3, 0.3, 0.3, 1)), **more))
        path = gltf.save(vitrine.folder / "m.glb")
        assert (load(path, "640x360").count("triangle") == len(scan.faces)) == whole
        pictures.append(render(vitrine, "model = m.glb"))
    difference = np.abs(pictures[0] - pictures[1]).max(axis=2)
    assert difference.mean() < 0.5 and (difference > 16).mean() < 0.002


def test_simplifying_keeps_a_painting_on_a_flat_wall(vitrine):
    side = 400
    y, x = np.mgrid[-1:1:side * 1j, -1:1:side * 1j]
    at = np.arange(side * side).reshape(side, side)
    a, b, c, d = at[:-1, :-1], at[:-1, 1:], at[1:, 1:], at[1:, :-1]
    rings = (np.hypot(x, y) * 12 % 1 < 0.5).reshape(-1, 1) * [1, 0.5, 0]
    pictures = []
    for more in ({}, {"targets": [{}]}):
        gltf = Gltf()
        gltf.root(mesh=gltf.mesh(np.stack([x, y, 0 * x], -1).reshape(-1, 3),
                                 np.stack([a, b, c, a, c, d], -1),
                                 {"COLOR_0": gltf.accessor(rings)}, **more))
        path = gltf.save(vitrine.folder / "m.glb")
        assert more or load(path, "640x360").count("triangle") <= 150_000
        pictures.append(render(vitrine, "model = m.glb\nlighting = off"))
    assert (np.abs(pictures[0] - pictures[1]).max(axis=2) > 32).mean() < 0.001


def test_a_dense_cloud_is_thinned(tmp_path):
    gltf = Gltf()
    gltf.root(mesh=gltf.mesh(np.random.default_rng(1).random((2_000_000, 3)), None, mode=0))
    assert load(gltf.save(tmp_path / "m.glb")).count("point") == pytest.approx(1080 ** 2, abs=2)


def test_a_camera_placed_by_hand_keeps_more_detail(vitrine):
    write_scan(vitrine.folder / "scan.stl", 500_000)
    far, near = (load(vitrine.write(f"{camera}[object]\nmodel = scan.stl\n")).count("triangle")
                 for camera in ("", "[camera]\neye = 0 0 1.3\n"))
    assert far <= 150_000 and near > 400_000


def test_the_daemon_links_no_import_library():
    def libraries(program):
        return subprocess.run(["ldd", program], capture_output=True, text=True, check=True).stdout

    daemon, loader = libraries(paths.VITRINE), libraries(paths.BUILD / "vitrine-load")
    for name in ("draco", "meshoptimizer", "jansson", "png", "jpeg", "webp"):
        assert f"lib{name}" in loader and f"lib{name}" not in daemon

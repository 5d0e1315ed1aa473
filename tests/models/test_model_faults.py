"""Damaged and outsized files are refused by name and cause, within 5 seconds and 2 GiB."""

import os
import struct
import subprocess

import numpy as np
import pytest

from loading import load
from rig import paths
from rig.gltf_file import SQUARE, SQUARE_UVS, Gltf, picture_bytes
from rig.meshes import stl_bytes, write_scan

CORNERS = "v 0 0 0\nv 1 0 0\nv 1 1 0\n"
PLY = "ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty float y\n"
FACES = "element face 1\nproperty list uchar int vertex_indices\nend_header\n"


def assert_refused(path, *words):
    result = load(path)
    assert result.seconds < 5
    assert result.status == 1, result.output
    for word in (path.name, *words):
        assert word in result.messages


@pytest.mark.parametrize("name, content, words", [
    ("m.obj", "", "is empty"),
    ("m.obj", "<html>Not found</html>\n", "no triangles, lines or points"),
    ("m.obj", CORNERS.encode("utf-16"), "UTF-16"),
    ("m.obj", CORNERS + "f 1 2 4\n", "m.obj:4: refers to vertex 4, but there are 3"),
    ("m.obj", CORNERS + "f 0 1 2\n", "m.obj:4: refers to vertex 0"),
    ("m.obj", "v 0 0 0\r\nv 1,5 0 0\r\n", 'm.obj:2: "1,5" stands where a coordinate should be'),
    ("m.obj", CORNERS + "v nan 0 0\nf 1 2 4\n", "not a number"),
    ("m.obj", CORNERS + "f 1 2", "cut off"),
    ("m.obj", CORNERS + "vt 0 0\nf 1/1 2/1 3", "cut off"),
    ("m.obj", CORNERS + "v 1 1 0.2", "cut off"),
    ("m.obj", CORNERS + "cstype bspline\nsurf 0 1 0 1 1 2 3\n", "free-form"),
    ("m.stl", "solid a\nfacet normal 0 0 1\nouter loop\n" + CORNERS.replace("v", "vertex")
     + "endloop\nendfacet\n", "cut off"),
    ("m.stl", stl_bytes(np.zeros((9, 3, 3)), b"solid a\n")[:-60], "cut off after 7 of its 9"),
    ("m.stl", bytes(80) + b"\xff" * 54, "cut off"),
    ("m.ply", "solid", "not a PLY file"),
    ("m.ply", PLY.format(3), "cut off"),
    ("m.ply", PLY.format(3) + FACES + "0 0\n1 0\n1 1\n3 0 1", "face 1 of 1: is cut off"),
    ("m.ply", PLY.format(3) + FACES + "0 0\n1 0\n1 1\n3 0 1 3\n", "m.ply:12: face 1 of 1: refers"),
    ("m.ply", PLY.format(4_000_000_000) + FACES, "limit of 30000000 vertices"),
    ("m.ply", PLY.format(3) + "property real z\n", 'm.ply:6: "real" stands where a type'),
    ("m.gltf", '{"asset": {"version": "1.0"}}', "version 1.0"),
    ("m.gltf", '{\n"asset": {"vers', "m.gltf:2: is cut off"),
    ("m.gltf", '{"asset": {"version": "2.0"}}', "no triangles, lines or points"),
    ("m.gltf", "[" * 100_000, "depth"),
    ("m.gltf", "[" + "{}," * 3_000_000, "limit of 4000000 JSON values"),
    ("m.glb", "version https://git-lfs.github.com/spec/v1\n", "is not glTF"),
], ids=lambda value: value if isinstance(value, str) and 0 < len(value) < 25 else "")
def test_bad_files(tmp_path, name, content, words):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    assert_refused(tmp_path / name, words)


@pytest.mark.parametrize("form", ["glb", "ply", "stl"])
def test_a_binary_file_cut_anywhere(tmp_path, form):
    path = write_scan(tmp_path / f"scan.{form}", 100, textured=True)
    whole = path.read_bytes()
    for size in (5, 11, 90, len(whole) // 2, len(whole) - 1):
        path.write_bytes(whole[:size])
        assert_refused(path, "cut off")


def test_a_huge_concave_face(tmp_path):
    count = 60_000
    points = "".join(f"v {i} {1 + i % 2} 0\n" for i in range(count)) + f"v {count / 2} -1 0\n"
    (tmp_path / "m.obj").write_text(points + "f " + " ".join(map(str, range(1, count + 2))) + "\n")
    assert_refused(tmp_path / "m.obj", "limit")


def test_a_pipe_an_unknown_format_and_an_outsized_file(tmp_path):
    os.mkfifo(tmp_path / "pipe.glb")
    assert_refused(tmp_path / "pipe.glb", "pipe")
    with open(tmp_path / "huge.stl", "wb") as file:
        file.truncate((1 << 30) + 1)
    assert_refused(tmp_path / "huge.stl", "limit of 1024 MiB")
    (tmp_path / "m.fbx").write_text("Kaydara")
    (tmp_path / "m.ini").write_text("[object]\nmodel = m.fbx\n")
    assert_refused(tmp_path / "m.ini", "m.fbx", ".glb, .gltf, .obj, .ply or .stl")


def chain(gltf, length):
    first = len(gltf.json["nodes"])
    gltf.json["nodes"] += [{"children": [first + i + 1]} for i in range(length)] + [{}]


def blank(gltf, count, shape="VEC3", component_type=5126):
    """An accessor of zeros, which takes no room in the file."""
    return gltf.add("accessors", count=count, type=shape, componentType=component_type)


def instances(gltf, mesh, count):
    gltf.root(mesh=mesh, extensions={
        "EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": blank(gltf, count)}}})


def moving_nodes(gltf, count):
    gltf.clip(0, "translation", [0, 1], [[0, 0, 0], [1, 0, 0]])
    gltf.json["animations"][0]["channels"] = [
        {"sampler": 0, "target": {"node": gltf.root(mesh=0), "path": "translation"}}
        for _ in range(count)]


def textured(gltf, data):
    gltf.root(mesh=gltf.mesh(attributes={"TEXCOORD_0": gltf.accessor(SQUARE_UVS)},
                             material=gltf.material(texture={"index": gltf.texture(data)})))


def packed_view(gltf, count):
    gltf.json["bufferViews"][0]["extensions"] = {"EXT_meshopt_compression": {
        "buffer": 0, "byteLength": 48, "byteStride": 256, "count": count, "mode": "ATTRIBUTES"}}


def sparse(gltf, count):
    return gltf.add("accessors", count=count, type="VEC3", componentType=5126, sparse={
        "count": 1, "indices": {"bufferView": 1, "componentType": 5125},
        "values": {"bufferView": 0}})


def draco(gltf, start):
    """Data whose accessors own up to four vertices."""
    gltf.root(mesh=gltf.mesh(extensions={"KHR_draco_mesh_compression": {
        "bufferView": gltf.view(b"DRACO\2" + start + bytes(99)), "attributes": {"POSITION": 0}}}))


def flat_webp(side):
    """Pixels of one colour take no bits, so any size will do in the header."""
    data = picture_bytes(np.zeros((1, 1, 3)), "WEBP")
    return data[:21] + struct.pack("<I", (side - 1) * (1 + (1 << 14))) + data[25:]


BILLION = b"\x80\x94\xeb\xdc\x03"  # as Draco writes it
GLTF_FAULTS = {
    "the model unpacks to more than": lambda g: g.root(mesh=g.mesh(
        indices=None, attributes={"POSITION": sparse(g, 3_000_000)},
        targets=[{"POSITION": sparse(g, 29_000_000)} for _ in range(9)])),
    "has all its vertices in one spot": lambda g: g.json["accessors"][0].pop("bufferView"),
    "limit of 30000000 vertices": lambda g: draco(g, b"\3\0\0\0\0" + struct.pack("<I", 10**9)),
    "of 20000000 triangles; simplify": lambda g: draco(g, b"\2\1\1\0\0\0\3" + BILLION),
    "the limit of 20000000 triangles": lambda g: draco(g, b"\2\1\0\0\0" + BILLION + b"\3"),
    "16383x16383 pixels is over the limit": lambda g: textured(g, flat_webp(16383)),
    "2200 million pixels": lambda g: [textured(g, flat_webp(16000)) for _ in range(9)],
    "requires the extension KHR_texture_basisu":
        lambda g: g.json.update(extensionsRequired=["KHR_materials_unlit", "KHR_texture_basisu"]),
    "form a cycle": lambda g: g.json["nodes"].extend([{"children": [2]}, {"children": [1]}]),
    "already has a parent": lambda g: g.json["nodes"].extend([{"children": [0]}] * 2),
    "deeper than the limit of 1000": lambda g: chain(g, 1000),
    "nodes[1]: refers to meshes[7], but there are 1": lambda g: g.root(mesh=7),
    "index 4 is past its 4 vertices": lambda g: g.root(mesh=g.mesh(indices=[0, 1, 4])),
    "accessors[0]: its 5 elements run past": lambda g: g.json["accessors"][0].update(count=5),
    "outside buffers[0]": lambda g: g.json["bufferViews"][0].update(byteOffset=4_000_000_000),
    "NORMAL has only 3": lambda g: g.root(mesh=g.mesh(attributes={"NORMAL": blank(g, 3)})),
    "a position is not a number": lambda g: g.root(mesh=g.mesh(SQUARE * np.nan)),
    "move it beyond the limit": lambda g: g.root(mesh=g.mesh(SQUARE * 1e9), scale=[1e9] * 3),
    "uses joint 3, but its skin has 1": lambda g: g.root(
        skin=g.add("skins", joints=[0]), mesh=g.mesh(attributes={
            "JOINTS_0": g.accessor([[3] * 4] * 4, "uint8"),
            "WEIGHTS_0": g.accessor([[1] * 4] * 4)})),
    "rising order": lambda g: g.clip(0, "scale", [1, 0], [[1, 1, 1]] * 2),
    "do not fit its 2 times": lambda g: g.clip(0, "scale", [0, 1], [[1, 1, 1]]),
    "Draco data is damaged": lambda g: g.root(mesh=g.mesh(extensions={
        "KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {}}})),
    "EXT_meshopt_compression data is damaged": lambda g: packed_view(g, 4),
    "unpacks to more than the limit of 1024 MiB": lambda g: packed_view(g, 1_000_000_000),
    "limit of 20000000 triangles": lambda g: g.root(
        mesh=g.mesh(indices=None, attributes={"POSITION": blank(g, 3_000_000_000)})),
    "limit of 1000000 times": lambda g: instances(g, 0, 50_000_000),
    "limit of 20000 draw calls": lambda g: moving_nodes(g, 20_001),
    "limit of 256 morph targets": lambda g: g.root(mesh=g.mesh(targets=[{}] * 257)),
    "images[0]: ": lambda g: textured(g, picture_bytes(np.indices((64, 64)).sum(0))[:-40]),
    "is an address": lambda g: g.json.update(buffers=[{"uri": "https://example.org/a.bin"}]),
}


@pytest.mark.parametrize("words", GLTF_FAULTS)
def test_bad_gltf(tmp_path, words):
    gltf = Gltf()
    gltf.root(mesh=gltf.mesh())
    GLTF_FAULTS[words](gltf)
    assert_refused(gltf.save(tmp_path / "m.glb"), words)


def test_a_cut_off_buffer_file(tmp_path):
    gltf = Gltf()
    gltf.root(mesh=gltf.mesh())
    path = gltf.save(tmp_path / "m.gltf", "m.bin")
    os.truncate(tmp_path / "m.bin", 50)
    assert_refused(path, "m.bin is cut off after 50 of its 72 bytes")


def test_every_missing_file_is_listed_at_once(tmp_path):
    gltf = Gltf()
    gltf.json["buffers"] = [{"uri": "one.bin"}, {"uri": "two.bin"}]
    gltf.add("images", uri="three.png")
    path = gltf.save(tmp_path / "m.gltf")
    subprocess.run(["sh", "-c", '"$0" check "$1" 3>"$2"', paths.BUILD / "vitrine-load", path,
                    tmp_path / "list"], capture_output=True)
    for name in (b"one.bin", b"two.bin", b"three.png"):
        assert name in (tmp_path / "list").read_bytes()

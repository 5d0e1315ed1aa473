"""A surface with no texture is lit so that its shape can be read."""

import base64
import json

import numpy as np
import pytest

HEAD = "[scene]\nbackground = black\n[object]\n"


def ridges():
    """A sheet facing the camera, in ridges that lean 30 degrees to either side."""
    rows, columns = np.mgrid[:41, :41]
    points = np.stack([columns, rows, np.abs(columns % 10 - 5) * 0.577], axis=2).reshape(-1, 3)
    corners = (rows * 41 + columns)[:-1, :-1].reshape(-1, 1)
    return points.astype("<f4"), (corners + [0, 1, 42, 0, 42, 41]).reshape(-1, 3).astype("<u2")


def as_obj(points, triangles):
    return ("".join("v %f %f %f\n" % tuple(point) for point in points)
            + "".join("f %d %d %d\n" % tuple(triangle + 1) for triangle in triangles))


def as_gltf(points, triangles):
    data = points.tobytes() + triangles.tobytes()
    return json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": len(points)},
            {"bufferView": 0, "componentType": 5123, "type": "SCALAR", "count": triangles.size,
             "byteOffset": points.nbytes}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data), "uri": "data:application/octet-stream;base64,"
                     + base64.b64encode(data).decode()}]})


@pytest.mark.parametrize("name, encode", [("scan.obj", as_obj), ("scan.gltf", as_gltf)])
def test_bare_scan_shows_its_ridges(vitrine, name, encode):
    vitrine.write(encode(*ridges()), name)
    across = vitrine.render(vitrine.write(f"{HEAD}model = {name}\n"), "200x200")[100, 50:150, 1]
    assert 90 < across.min() < across.max() - 40 and across.max() < 235


def test_lit_white_cube_is_not_washed_out(vitrine):
    picture = vitrine.render(
        vitrine.write(f"{HEAD}shape = cube\nlighting = on\nrotation = 0 -35 0\n"), "200x200")
    top, front, right = (int(picture[at][1]) for at in ((50, 100), (110, 70), (110, 145)))
    assert 200 < top < 245 and 200 < front < 245 and 90 < right < front - 40

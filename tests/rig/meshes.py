"""Makes what a scanner would: a lumpy, slightly noisy ball, in each format."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rig.gltf_file import Gltf, picture_bytes


@dataclass
class Scan:
    positions: NDArray[np.float32]
    uvs: NDArray[np.float32]
    faces: NDArray[np.uint32]


@functools.lru_cache(maxsize=1)
def make_scan(triangles: int) -> Scan:
    rows = round((triangles / 4) ** 0.5 + 0.49)
    u, v = np.meshgrid(np.linspace(0, 1, 2 * rows + 1), np.linspace(0, 1, rows + 1))
    down, around = np.pi * (0.001 + 0.998 * v), 2 * np.pi * (u % 1)
    noise = np.random.default_rng(1).normal(0, 0.0001, u.shape)
    noise[:, -1] = noise[:, 0]
    radius = 1 + noise + np.sin(down) * (0.1 * np.sin(5 * down) * np.sin(4 * around)
                                         + 0.006 * np.sin(61 * down) * np.sin(53 * around))
    positions = np.stack([radius * np.sin(down) * np.sin(around), radius * np.cos(down),
                          radius * np.sin(down) * np.cos(around)], -1)
    at = np.arange(u.size, dtype=np.uint32).reshape(u.shape)
    a, b, c, d = at[:-1, :-1], at[1:, :-1], at[1:, 1:], at[:-1, 1:]
    return Scan(positions.reshape(-1, 3).astype(np.float32),
                np.stack([u, v], -1).reshape(-1, 2).astype(np.float32),
                np.stack([a, b, c, a, c, d], -1).reshape(-1, 3))


@functools.lru_cache(maxsize=1)
def make_texture() -> bytes:
    """A JPEG 4096 pixels square."""
    wave = (128 + 100 * np.sin(np.arange(4096) / 40)).astype(np.uint8)
    pixels = np.full((4096, 4096, 3), 120, np.uint8)
    pixels[..., 0], pixels[..., 1] = wave, wave[:, None]
    return picture_bytes(pixels, "JPEG")


def _lines(pattern: str, numbers: NDArray[Any], digits: int) -> bytes:
    """Fills each {} with a row's next whole number; formatting them one by one is too slow."""
    pieces = pattern.split("{}")
    template = ("0" * digits).join(pieces).encode()
    text = np.tile(np.frombuffer(template, np.uint8), (len(numbers), 1))
    end = 0
    for piece, column in zip(pieces, numbers.T.astype(np.uint32)):
        end += len(piece) + digits
        for place in range(digits):
            column, digit = np.divmod(column, 10)
            text[:, end - 1 - place] = digit + ord("0")
    return text.tobytes()


def _write_obj(scan: Scan, path: Path) -> None:
    path.with_name("scan.mtl").write_text("newmtl skin\nKd 1 1 1\nmap_Kd scan.jpg\n")
    path.with_name("scan.jpg").write_bytes(make_texture())
    uvs = np.abs(scan.uvs - [0, 1]).clip(0, 0.9999999)
    with path.open("wb") as file:
        file.write(b"mtllib scan.mtl\nusemtl skin\n")
        file.write(_lines("v 0.{} 0.{} 0.{}\n", (scan.positions / 4 + 0.5) * 1e7, 7))
        file.write(_lines("vt 0.{} 0.{}\n", uvs * 1e7, 7))
        file.write(_lines("f {}/{} {}/{} {}/{}\n", scan.faces.repeat(2, axis=1) + 1, 7))


def _write_ply(scan: Scan, path: Path, textured: bool) -> None:
    fields = [("a", "u1"), ("corners", "<u4", 3), ("b", "u1"), ("uvs", "<f4", 6)]
    faces = np.empty(len(scan.faces), fields[:4 if textured else 2])
    faces["a"], faces["corners"] = 3, scan.faces
    header = (f"ply\nformat binary_little_endian 1.0\nelement vertex {len(scan.positions)}\n"
              "property float x\nproperty float y\nproperty float z\n"
              f"element face {len(faces)}\nproperty list uchar int vertex_indices\n")
    if textured:
        path.with_name("scan.jpg").write_bytes(make_texture())
        faces["b"] = 6
        faces["uvs"] = np.abs(scan.uvs - np.array([0, 1], np.float32))[scan.faces].reshape(-1, 6)
        header += "property list uchar float texcoord\ncomment TextureFile scan.jpg\n"
    path.write_bytes(f"{header}end_header\n".encode() + scan.positions.tobytes() + faces.tobytes())


def stl_bytes(triangles: NDArray[Any], title: bytes = b"", colors: Any = 0) -> bytes:
    facets = np.zeros(len(triangles), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)),
                                       ("color", "<u2")])
    facets["corners"], facets["color"] = triangles, colors
    return title.ljust(80) + len(facets).to_bytes(4, "little") + facets.tobytes()


def _write_glb(scan: Scan, path: Path) -> None:
    gltf = Gltf()
    material = gltf.material(texture={"index": gltf.texture(make_texture())})
    gltf.root(mesh=gltf.mesh(scan.positions, scan.faces, {"TEXCOORD_0": gltf.accessor(scan.uvs)},
                             material=material))
    gltf.save(path)


def write_scan(path: Path, triangles: int, textured: bool = False) -> Path:
    """Has at least that many triangles. OBJ and GLB are always textured, and STL never."""
    scan = make_scan(triangles)
    if path.suffix == ".stl":
        path.write_bytes(stl_bytes(scan.positions[scan.faces]))
    elif path.suffix == ".ply":
        _write_ply(scan, path, textured)
    else:
        {".obj": _write_obj, ".glb": _write_glb}[path.suffix](scan, path)
    return path

"""Surfaces made by turning and sweeping curves, and their way into a .glb file."""

import json
import struct
from dataclasses import dataclass
from typing import Any, Optional, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


@dataclass
class Material:
    color: str  # "#rrggbb"
    roughness: float
    metallic: float = 0
    jpeg: Optional[bytes] = None  # a colour map, wrapped round the surface


# Rows of points that each close into a ring, with the first point repeated at the end.
Surface = Floats
Part = tuple[Material, Sequence[Surface]]


def spline(points: ArrayLike, steps: int = 5) -> Floats:
    """A Catmull-Rom curve through the points."""
    p = np.array(points, dtype=float)
    p = np.vstack([2 * p[0] - p[1], p, 2 * p[-1] - p[-2]])
    t = np.linspace(0, 1, steps, endpoint=False)[:, None]
    pieces = [b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2
              for a, b, c, d in zip(p, p[1:], p[2:], p[3:])]
    return np.vstack([*pieces, p[-2]])


def _circle(sides: int) -> tuple[Floats, Floats]:
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    return np.sin(angles), np.cos(angles)


def lathe(profile: ArrayLike, sides: int = 56) -> Surface:
    """Turns (radius, height) points about the y axis. The outside is to the right of a rise."""
    radius, height = np.array(profile, dtype=float).T[:, :, None]
    sine, cosine = _circle(sides)
    return np.stack([radius * sine, height + 0 * sine, radius * cosine], axis=2)


def tube(path: ArrayLike, depth: float = 1, sides: int = 14) -> Surface:
    """Sweeps an ellipse along (x, y, radius) points. It is `depth` times as wide along z."""
    points = np.array(path, dtype=float)
    dx, dy = np.gradient(points[:, :2], axis=0).T[:, :, None]
    x, y, radius = points.T[:, :, None]
    sine, cosine = _circle(sides)
    out = radius * sine / np.hypot(dx, dy)
    return np.stack([x + dy * out, y - dx * out, radius * depth * cosine], axis=2)


def ball(radius: float, center: ArrayLike = (0, 0, 0), sides: int = 24) -> Surface:
    angles = np.linspace(0, np.pi, sides // 2 + 1)
    profile = radius * np.column_stack([np.sin(angles), -np.cos(angles)])
    return lathe(profile, sides) + np.array(center, dtype=np.float64)


def turn(surface: Surface, axis: int, degrees: float) -> Surface:
    """Turns it counter-clockwise about the x (0), y (1) or z (2) axis."""
    a, b = (axis + 1) % 3, (axis + 2) % 3
    sine, cosine = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    turned = surface.copy()
    turned[..., a] = surface[..., a] * cosine - surface[..., b] * sine
    turned[..., b] = surface[..., a] * sine + surface[..., b] * cosine
    return turned


def _normals(surface: Surface) -> Floats:
    ring = surface[:, :-1]
    around = np.roll(ring, -1, axis=1) - np.roll(ring, 1, axis=1)
    normals = np.cross(around, np.gradient(ring, axis=0))
    for end, beside in ((0, 1), (-1, -2)):
        if np.abs(around[end]).max() < 1e-9:  # a pole
            normals[end] = normals[beside].mean(axis=0)
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    return np.concatenate([normals, normals[:, :1]], axis=1)


def _uvs(surface: Surface) -> Floats:
    """u runs round; v runs down from the highest point to the lowest."""
    height = surface[..., 1]
    u = np.linspace(0, 1, surface.shape[1]) + 0 * height
    return np.stack([u, (height.max() - height) / np.ptp(height)], axis=2)


def _indices(surfaces: Sequence[Surface]) -> NDArray[np.uint16]:
    quads, first = [], 0
    for surface in surfaces:
        rows, columns = surface.shape[:2]
        corners = first + np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
        quads.append(corners + [0, 1, columns + 1, 0, columns + 1, columns])
        first += rows * columns
    return np.array(np.concatenate(quads), dtype=np.uint16).reshape(-1, 1)


class _Document:
    def __init__(self) -> None:
        self.json: dict[str, Any] = {"asset": {"version": "2.0"}, "scene": 0,
                                     "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}]}
        self.binary = b""

    def add(self, table: str, **item: object) -> int:
        self.json.setdefault(table, []).append(item)
        return len(self.json[table]) - 1

    def view(self, data: bytes) -> int:
        offset = len(self.binary)
        self.binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data))

    def accessor(self, rows: NDArray[Any]) -> int:
        return self.add("accessors", bufferView=self.view(rows.tobytes()), count=len(rows),
                        componentType=5126 if rows.dtype.kind == "f" else 5123,
                        type=["SCALAR", "VEC2", "VEC3"][rows.shape[1] - 1],
                        min=rows.min(axis=0).tolist(), max=rows.max(axis=0).tolist())

    def attribute(self, grids: Sequence[Floats]) -> int:
        rows = np.concatenate([grid.reshape(-1, grid.shape[2]) for grid in grids])
        return self.accessor((rows.round(4) + 0.0).astype("<f4"))

    def material(self, material: Material) -> int:
        light = [round((byte / 255) ** 2.2, 4) for byte in bytes.fromhex(material.color[1:])]
        pbr: dict[str, object] = {"baseColorFactor": [*light, 1],
                                  "metallicFactor": material.metallic,
                                  "roughnessFactor": material.roughness}
        if material.jpeg:
            image = self.add("images", bufferView=self.view(material.jpeg), mimeType="image/jpeg")
            sampler = self.add("samplers", wrapT=33071)
            pbr["baseColorTexture"] = {"index": self.add("textures", source=image, sampler=sampler)}
        return self.add("materials", pbrMetallicRoughness=pbr, doubleSided=True)


def glb(*parts: Part) -> bytes:
    document = _Document()
    primitives = []
    for material, surfaces in parts:
        attributes = {"POSITION": document.attribute(surfaces),
                      "NORMAL": document.attribute([_normals(s) for s in surfaces])}
        if material.jpeg:
            attributes["TEXCOORD_0"] = document.attribute([_uvs(s) for s in surfaces])
        primitives.append({"attributes": attributes, "material": document.material(material),
                           "indices": document.accessor(_indices(surfaces))})
    document.add("meshes", primitives=primitives)
    document.add("buffers", byteLength=len(document.binary))
    text = json.dumps(document.json, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = (struct.pack("<I4s", len(text), b"JSON") + text
              + struct.pack("<I4s", len(document.binary), b"BIN\0") + document.binary)
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

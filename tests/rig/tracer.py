"""A ray tracer for unlit triangles, which tells the picture tests what is right.

It shares no method with the renderer: no matrices, clipping, culling or depth buffer. Each ray
gathers every triangle that it meets and blends them from far to near.
"""

import math
from dataclasses import dataclass, replace
from typing import Optional, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rig.picture import Picture

Floats = NDArray[np.float64]


def floats(values: ArrayLike) -> Floats:
    return np.array(values, dtype=np.float64)


def unit(vector: ArrayLike) -> Floats:
    return floats(floats(vector) / np.linalg.norm(floats(vector)))


@dataclass(frozen=True)
class Solid:
    """Triangles as [triangle, corner, xyz], and their colours as [triangle, corner, rgba]."""

    corners: Floats
    colors: Floats

    def scaled(self, factors: ArrayLike) -> "Solid":
        return replace(self, corners=self.corners * floats(factors))

    def moved(self, offset: ArrayLike) -> "Solid":
        return replace(self, corners=self.corners + floats(offset))

    def turned(self, degrees: float, axis: ArrayLike) -> "Solid":
        pivot, angle = unit(axis), math.radians(degrees)
        along = (self.corners @ pivot)[..., None] * pivot
        return replace(self, corners=along + (self.corners - along) * math.cos(angle)
                       + np.cross(pivot, self.corners) * math.sin(angle))


def cube(faces: ArrayLike) -> Solid:
    """The cube from -1 to 1, with an RGBA each for front, right, top, left, bottom and back."""
    triangles = []
    for normal in floats([(0, 0, 1), (1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0), (0, 0, -1)]):
        a, b = np.roll(normal, 1), np.roll(normal, 2)
        triangles += [normal + floats([a + b, side, -a - b]) for side in (a - b, b - a)]
    return Solid(floats(triangles), np.repeat(floats(faces), 6, axis=0).reshape(12, 3, 4))


@dataclass(frozen=True)
class Camera:
    eye: Sequence[float]
    target: Sequence[float] = (0, 0, 0)
    up: Sequence[float] = (0, 1, 0)
    fov: float = 30
    near: float = 0
    orthographic: bool = False

    def rays(self, width: int, height: int) -> tuple[Floats, Floats]:
        """Origins and directions, a pair a pixel. One direction's length is one unit of depth."""
        ahead = floats(self.target) - floats(self.eye)
        right = unit(np.cross(ahead, floats(self.up)))
        up = unit(np.cross(right, ahead))
        # A hair off the centre, so that no ray runs exactly between two triangles.
        rows, columns = np.mgrid[:height, :width].reshape(2, -1, 1) + [[[0.50001]], [[0.50003]]]
        aside = (((2 * columns - width) * right + (height - 2 * rows) * up)
                 / height * math.tan(math.radians(self.fov) / 2))
        if self.orthographic:
            return floats(self.eye) + aside * np.linalg.norm(ahead), unit(ahead) + 0 * aside
        return floats(self.eye) + 0 * aside, unit(ahead) + aside


def default_camera(solids: Sequence[Solid]) -> Camera:
    """The camera that the manual promises for a still scene in landscape."""
    points = np.concatenate([solid.corners.reshape(-1, 3) for solid in solids])
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    tilt = math.radians(15)
    distance = 1.05 * np.linalg.norm(points - centre, axis=1).max() / math.sin(tilt)
    return Camera(list(centre + distance * floats([0, math.sin(tilt), math.cos(tilt)])),
                  list(centre))


def _meet(origins: Floats, directions: Floats, corners: Floats) -> tuple[Floats, Floats]:
    """Where each ray meets a triangle's plane: its depth, and the weights of the corners."""
    arms = corners[:, None, :] - origins
    volumes = np.stack([(np.cross(arms[i - 2], arms[i - 1]) * directions).sum(axis=1)
                        for i in range(3)], axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        weights = np.nan_to_num(volumes / volumes.sum(axis=1, keepdims=True), posinf=-1, neginf=-1)
    depths = ((weights @ corners - origins) * directions).sum(axis=1) / (directions**2).sum(axis=1)
    return depths, weights


def trace(solids: Sequence[Solid], size: tuple[int, int], background: Sequence[float],
          camera: Optional[Camera] = None) -> Picture:
    camera = camera or default_camera(solids)
    origins, directions = camera.rays(*size)
    hits = []
    for solid in solids:
        for corners, colors in zip(solid.corners, solid.colors):
            depths, weights = _meet(origins, directions, corners)
            rays = np.flatnonzero((weights.min(axis=1) > 0) & (depths > camera.near))
            hits.append(np.column_stack([rays, depths[rays], weights[rays] @ colors]))

    found = np.concatenate(hits)
    found = found[np.argsort(-found[:, 1], kind="stable")]
    picture = np.tile(floats(background), (len(origins), 1))
    while len(found):
        rays, farthest = np.unique(found[:, 0].astype(int), return_index=True)
        color = found[farthest, 2:].clip(0, 1)
        picture[rays] += (color[:, :3] - picture[rays]) * color[:, 3:]
        found = np.delete(found, farthest, axis=0)
    return np.array((picture * 255).round().reshape(size[1], size[0], 3), dtype=np.uint8)

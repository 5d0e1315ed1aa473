"""Large meshes for tests and benchmarks, made on the spot."""

import math
from pathlib import Path

import numpy as np


def write_scan(path: Path, triangles: int) -> Path:
    """A bumpy ring of about that many triangles, as the binary PLY that a scanner writes."""
    side = math.isqrt(triangles // 2)
    row, column = np.divmod(np.arange(side * side), side)
    u, v = row * 2 * math.pi / side, column * 2 * math.pi / side
    tube = 0.4 + 0.03 * np.sin(17 * u) * np.sin(11 * v)
    ring = 1 + tube * np.cos(v)
    points = np.stack([ring * np.cos(u), ring * np.sin(u), tube * np.sin(v)], axis=1)

    a, b, c, d = ((row + down) % side * side + (column + right) % side
                  for down, right in ((0, 0), (1, 0), (1, 1), (0, 1)))
    faces = np.zeros(2 * side * side, dtype=[("count", "u1"), ("corners", "<i4", 3)])
    faces["count"] = 3
    faces["corners"] = np.stack([a, b, c, a, c, d], axis=1).reshape(-1, 3)
    header = (f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\n"
              "property float x\nproperty float y\nproperty float z\n"
              f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n")
    path.write_bytes(header.encode() + points.astype("<f4").tobytes() + faces.tobytes())
    return path

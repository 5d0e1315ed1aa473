"""Writes glTF files for tests, a feature at a time."""

import base64
import io
import json
import struct
from pathlib import Path
from typing import Any, Optional

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

Json = dict[str, Any]

COMPONENT_TYPES = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125,
                   "float32": 5126}
SHAPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}

# A square that faces +z, with its texture coordinates the way up that a picture is seen.
SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], np.float32)
SQUARE_UVS = [[0, 1], [1, 1], [1, 0], [0, 0]]
SQUARE_INDICES = [0, 1, 2, 0, 2, 3]


def picture_bytes(pixels: ArrayLike, form: str = "PNG") -> bytes:
    stream = io.BytesIO()
    Image.fromarray(np.array(pixels, np.uint8)).save(stream, form, lossless=True, quality=90)
    return stream.getvalue()


class Gltf:
    """Each method adds an item to a table and returns its number."""

    def __init__(self) -> None:
        self.json: Json = {"asset": {"version": "2.0"}, "scenes": [{"nodes": []}]}
        self.data = bytearray()

    def add(self, table: str, **item: Any) -> int:
        self.json.setdefault(table, []).append(item)
        return len(self.json[table]) - 1

    def view(self, data: bytes, **more: Any) -> int:
        offset = len(self.data)
        self.data += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data), **more)

    def accessor(self, values: ArrayLike, kind: str = "float32", **more: Any) -> int:
        array = np.array(values, kind)
        return self.add("accessors", **{
            "bufferView": self.view(array.tobytes()), "componentType": COMPONENT_TYPES[kind],
            "count": len(array), "type": SHAPES[array[0].size], **more})

    def texture(self, data: bytes, **more: Any) -> int:
        return self.add("textures", source=self.add("images", bufferView=self.view(data)), **more)

    def material(self, color: ArrayLike = (1, 1, 1, 1), texture: Optional[Json] = None,
                 **more: Any) -> int:
        surface: Json = {"baseColorFactor": np.array(color).tolist(), "metallicFactor": 0}
        if texture:
            surface["baseColorTexture"] = texture
        return self.add("materials", pbrMetallicRoughness=surface, **more)

    def mesh(self, positions: ArrayLike = SQUARE, indices: Optional[ArrayLike] = SQUARE_INDICES,
             attributes: Optional[Json] = None, **more: Any) -> int:
        attributes = dict(attributes or {})
        if "POSITION" not in attributes:
            attributes["POSITION"] = self.accessor(positions)
        if indices is not None:
            more["indices"] = self.accessor(np.ravel(indices), "uint32")
        return self.add("meshes", primitives=[{"attributes": attributes, **more}])

    def root(self, **node: Any) -> int:
        """A node at the top of the first scene."""
        number = self.add("nodes", **node)
        self.json["scenes"][0]["nodes"].append(number)
        return number

    def clip(self, node: int, path: str, times: ArrayLike, values: ArrayLike,
             interpolation: str = "LINEAR", **more: Any) -> int:
        sampler = {"input": self.accessor(times), "output": self.accessor(values),
                   "interpolation": interpolation}
        return self.add("animations", samplers=[sampler], **more,
                        channels=[{"sampler": 0, "target": {"node": node, "path": path}}])

    def save(self, path: Path, buffer_name: Optional[str] = None) -> Path:
        """A .gltf has its data inside, unless `buffer_name` gives a file for that."""
        buffer: Json = {"byteLength": len(self.data)}
        if buffer_name:
            path.with_name(buffer_name).write_bytes(self.data)
            buffer["uri"] = buffer_name
        elif path.suffix == ".gltf":
            buffer["uri"] = "data:;base64," + base64.b64encode(self.data).decode()
        text = json.dumps({**self.json, "buffers": [buffer, *self.json.get("buffers", [])]})
        data = text.encode() + b" " * (-len(text) % 4)
        if path.suffix == ".glb":
            data = (b"glTF" + struct.pack("<III", 2, 28 + len(data) + len(self.data), len(data))
                    + b"JSON" + data + struct.pack("<I", len(self.data)) + b"BIN\0" + self.data)
        path.write_bytes(data)
        return path

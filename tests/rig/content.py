"""Small content for the tests of push and pull, and a way to tell whether a folder has changed."""

import glob
import io
import json
import struct
from pathlib import Path

from PIL import Image

CONFIG = "[object]\nmodel = models/quad.gltf\nlighting = off\n[camera]\neye = 0 0 2\n"


def plain(color: str) -> str:
    """A config that names no file, and whose corners have `color`."""
    return (f"[display]\nantialias = off\n[scene]\nbackground = {color}\n"
            "[object]\nshape = cube\nscale = 0.2\n")


def picture(color: str) -> bytes:
    stream = io.BytesIO()
    Image.new("RGB", (4, 4), color).save(stream, "PNG")
    return stream.getvalue()


def buffer(side: float = 1) -> bytes:
    corners = [(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)]
    return (b"".join(struct.pack("<3f", x * side, y * side, 0) for x, y in corners)
            + struct.pack("<2f", 0.5, 0.5) * 6)


def model(buffer_uri: str = "quad.bin", image_uri: str = "../textures/skin%20one.png") -> bytes:
    return json.dumps({
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1},
                                    "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": image_uri}],
        "buffers": [{"uri": buffer_uri, "byteLength": 120}],
        "bufferViews": [{"buffer": 0, "byteLength": 72},
                        {"buffer": 0, "byteOffset": 72, "byteLength": 48}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3",
                       "min": [-1, -1, 0], "max": [1, 1, 0]},
                      {"bufferView": 1, "componentType": 5126, "count": 6, "type": "VEC2"}],
    }).encode()


def exhibit(color: str = "red") -> dict[str, bytes]:
    """A config, its model, and the model's buffer and texture. The middle shows `color`."""
    return {"vitrine.ini": CONFIG.encode(), "models/quad.gltf": model(),
            "models/quad.bin": buffer(), "textures/skin one.png": picture(color)}


def save(folder: Path, files: dict[str, bytes]) -> Path:
    """Writes the files, and returns the path of the first."""
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder / next(iter(files))


def visible(folder: Path) -> dict[str, bytes]:
    """The files below `folder`, less the hidden ones, which may be coming and going."""
    # Unlike pathlib's, this glob never enters a hidden folder.
    return {name: (folder / name).read_bytes()
            for name in glob.glob("**", root_dir=folder, recursive=True)
            if (folder / name).is_file()}


def stamps(folder: Path) -> dict[Path, tuple[int, int]]:
    """Differs after any write below `folder`, also of a file that was removed again."""
    return {path: (path.lstat().st_ino, path.lstat().st_ctime_ns)
            for path in [folder, *folder.rglob("*")]}

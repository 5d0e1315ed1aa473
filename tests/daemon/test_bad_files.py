"""Whichever file is bad, the error names it and the scene stays."""

import os
from pathlib import Path

from rig.content import exhibit, picture
from scenes import TRIANGLE, start_with

FONT = Path("/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf")
CONFIG = b"""[object]
model = models/quad.gltf
[object]
model = a.obj
fragment_shader = a.frag
[text]
text = Hello
font = a.ttf
[image]
file = logo.png
"""


def test_a_pipe_a_device_or_half_a_file_in_each_place(daemon):
    files = {**exhibit(), "vitrine.ini": CONFIG, "a.obj": b"mtllib a.mtl\nusemtl a\n" + TRIANGLE,
             "a.mtl": b"newmtl a\nKd 1 0.5 0\n", "logo.png": picture("red"),
             "a.frag": b"void main() { gl_FragColor = vec4(1.0); }\n", "a.ttf": FONT.read_bytes()}
    revision = start_with(daemon, files)
    cuts = {"vitrine.ini": 5, "a.obj": -3, "a.mtl": -3}  # where text lets a cut be seen
    spare = daemon.etc / ".spare"
    for name, data in files.items():
        path = daemon.etc / name
        for make, words in ((os.mkfifo, "a device, pipe or socket"),
                            (lambda at: at.write_bytes(data[:cuts.get(name, len(data) // 2)]), ""),
                            (lambda at: at.symlink_to("/dev/zero"), "a device, pipe or socket")):
            refused = daemon.settle()["refused"]
            make(spare)
            spare.rename(path)
            config = daemon.settle(lambda config: config["refused"] > refused)
            assert path.name in config["error"] and words in config["error"]
            assert config["revision"] == revision
        spare.write_bytes(data)
        spare.rename(path)
        daemon.settle(lambda config: config["error"] is None)

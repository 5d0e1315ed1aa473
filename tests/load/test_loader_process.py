"""vitrine-load as a process: what it prints, and the limits that it runs under."""

import io
import os
import re
import resource
import signal
import subprocess
from pathlib import Path

import numpy
import pytest
from PIL import Image

from rig.gltf_file import Gltf


def test_check_prints_the_cost(vitrine):
    vitrine.write("[scene many]\n[object]\nshape = cube\ngrid = 10 10 10\n"
                  "[scene]\n[object]\nshape = cube\n[object]\nshape = cube\nwireframe = on\n")
    result = vitrine("check", "vitrine.ini")
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.splitlines() == [
        "vitrine.ini: no errors",
        "scene 1 (many): 12000 triangles, 1 draw call, 0.4 KiB of GPU memory"
        " (more of both without instancing)",
        "scene 2: 12 triangles, 18 lines, 2 draw calls, 0.7 KiB of GPU memory",
    ]


def test_png_is_opaque_and_the_right_way_up(vitrine_load):
    pixels = numpy.random.default_rng(1).integers(0, 256, (5, 7, 4), numpy.uint8)
    result = subprocess.run([vitrine_load, "png", "7x5"], input=pixels.tobytes(),
                            capture_output=True, check=True)
    assert numpy.array_equal(Image.open(io.BytesIO(result.stdout)), pixels[::-1, :, :3])

    result = subprocess.run([vitrine_load, "png", "7x6"], input=pixels.tobytes(),
                            capture_output=True)
    assert (result.returncode, result.stdout) == (1, b"") and b"end early" in result.stderr


@pytest.mark.parametrize("kind", [resource.RLIMIT_DATA, resource.RLIMIT_AS], ids=["data", "space"])
def test_the_memory_limit_is_named_with_the_file(vitrine, vitrine_load, kind):
    gltf = Gltf()
    zeros = gltf.add("accessors", count=24_000_000, type="VEC3", componentType=5126)
    gltf.root(mesh=gltf.mesh(indices=None, attributes={"POSITION": zeros}))
    model = gltf.save(vitrine.folder / "m.glb")
    result = subprocess.run(
        [vitrine_load, "check", vitrine.write("[object]\nmodel = m.glb\n")], capture_output=True,
        text=True, preexec_fn=lambda: resource.setrlimit(kind, (256 << 20, 256 << 20)))
    assert result.returncode == 1
    assert result.stderr.startswith(f"{model}: out of memory at the limit of 256 MiB")


def test_it_is_confined_and_the_time_limit_is_named(vitrine, vitrine_load):
    # With more to print than a pipe holds, it waits while we look at it.
    path = vitrine.write("".join(f"[scene {'x' * 200}{n}]\nbackground = red\n" for n in range(999)))
    with subprocess.Popen([vitrine_load, "check", path], stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout.read(1)
        proc = Path(f"/proc/{process.pid}")
        assert re.search(r"Seccomp:\s+2", (proc / "status").read_text())
        assert (proc / "oom_score_adj").read_text() == "1000\n"
        assert os.getpriority(os.PRIO_PROCESS, process.pid) >= 10
        machine = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        assert 0 < resource.prlimit(process.pid, resource.RLIMIT_DATA)[1] <= machine * 2 / 3

        process.send_signal(signal.SIGALRM)
        assert f"{path}: its scene took over the limit of 300 seconds" in process.stderr.read()
        assert process.wait() == 1

"""Runs an arm64 `vitrine` on the boards' own Mesa drivers, with a drm-shim for the kernel's part.

The drivers compile shaders and build their command lists as on a board, but make no pixels.
"""

import functools
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Mapping, Optional

from rig import paths
from rig.calls import Call, read_calls
from rig.cross import build_folder, cross_make, sysroot
from rig.debian import unpacked_root
from rig.program import Vitrine

SYSTEM = ("trixie", "arm64")
# What each driver needs to report its slow paths, and which GPU its shim should claim to be.
DRIVERS: dict[str, dict[str, str]] = {
    "vc4": {"VC4_DEBUG": "perf"},
    "v3d": {"V3D_DEBUG": "perf"},
    "lima": {},
}
# vc4's shim says this whatever is drawn.
SHIM_NOISE = re.compile(r"Unknown DRM ioctl|DRM_SHIM: unhandled|Draw call returned")


@dataclass(frozen=True)
class DriverRun:
    returncode: int
    stdout: str
    complaints: list[str]  # the lines on standard error
    calls: list[Call]


@functools.cache
def board_build() -> Path:
    """The arm64 build. Its loader is this machine's, which needs no emulation."""
    build = paths.make_path(build_folder(*SYSTEM))
    folder = cross_make(*SYSTEM, [str(path) for path in (
        build / "vitrine", paths.preload("gl_spy", build), paths.preload("stopwatch", build))])
    place = folder.parent / "libexec/vitrine"
    place.mkdir(parents=True, exist_ok=True)
    if not (place / "vitrine-load").is_symlink():
        (place / "vitrine-load").symlink_to(os.path.relpath(paths.BUILD / "vitrine-load", place))
    return folder


def run_on_driver(vitrine: Vitrine, driver: str, *arguments: object, wrapper: str = "gl_spy",
                  env: Optional[Mapping[str, str]] = None) -> DriverRun:
    """Runs `vitrine ARGUMENTS` on one of DRIVERS, under a wrapper from tests/preload."""
    build = board_build()
    shims = unpacked_root(*SYSTEM, ["mesa-drm-shim"], with_dependencies=False)
    shim = next(shims.rglob(f"lib{driver}_noop_drm_shim.so"))
    log = vitrine.folder / "calls.log"
    log.unlink(missing_ok=True)
    result = subprocess.run(
        ["qemu-aarch64", "-cpu", "cortex-a53", "-L", str(sysroot(*SYSTEM)),
         "-E", f"LD_PRELOAD={paths.preload(wrapper, build)}:{shim}", str(build / "vitrine"),
         *map(str, arguments)],
        env={**vitrine.environment, **DRIVERS[driver], "MESA_LOADER_DRIVER_OVERRIDE": driver,
             "MESA_SHADER_CACHE_DISABLE": "true", "GL_SPY_NO_GPU": "1", "WRAP_LOG": str(log),
             **(env or {})},
        cwd=vitrine.folder, capture_output=True, text=True, timeout=600)
    complaints = [line for line in result.stderr.splitlines() if not SHIM_NOISE.search(line)]
    return DriverRun(result.returncode, result.stdout, complaints, read_calls(log))

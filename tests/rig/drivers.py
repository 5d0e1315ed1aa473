"""Runs an arm64 `vitrine` on the boards' own Mesa drivers, with a drm-shim for the kernel's part.

The drivers compile shaders and build their command lists as on a board, but make no pixels.
"""

import functools
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from rig import paths
from rig.calls import Call, read_calls
from rig.cross import build_folder, cross_make, sysroot
from rig.debian import unpacked_root
from rig.program import Vitrine

SYSTEM = ("trixie", "arm64")
# What each driver needs to report its slow paths.
DRIVERS: dict[str, dict[str, str]] = {
    "vc4": {"VC4_DEBUG": "perf"},
    "v3d": {"V3D_DEBUG": "perf"},
    "lima": {},
}
RENDERERS = {"vc4": "VC4", "v3d": "V3D", "lima": "Mali"}
# The shims lack some ioctls, and say so whatever is drawn.
SHIM_NOISE = re.compile(r"Unknown DRM.IOCTL|DRM_SHIM: unhandled|Draw call returned", re.IGNORECASE)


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
        build / "vitrine", build / "tests/driver/variants", paths.preload("gl_spy", build))])
    place = folder.parent / "libexec/vitrine"
    place.mkdir(parents=True, exist_ok=True)
    if not (place / "vitrine-load").is_symlink():
        (place / "vitrine-load").symlink_to(os.path.relpath(paths.BUILD / "vitrine-load", place))
    return folder


def run_on_driver(vitrine: Vitrine, driver: str, *arguments: object, program: str = "vitrine",
                  slow_paths: bool = True) -> DriverRun:
    """Runs a program of the arm64 build on one of DRIVERS, under tests/preload/gl_spy.c."""
    build = board_build()
    shims = unpacked_root(*SYSTEM, ["mesa-drm-shim"], with_dependencies=False)
    shim = next(shims.rglob(f"lib{driver}_noop_drm_shim.so"))
    log = vitrine.folder / "calls.log"
    log.unlink(missing_ok=True)
    result = subprocess.run(
        ["qemu-aarch64", "-cpu", "cortex-a53", "-L", str(sysroot(*SYSTEM)),
         "-E", f"LD_PRELOAD={paths.preload('gl_spy', build)}:{shim}", str(build / program),
         *map(str, arguments)],
        env={**vitrine.environment, **(DRIVERS[driver] if slow_paths else {}),
             "MESA_LOADER_DRIVER_OVERRIDE": driver, "MESA_SHADER_CACHE_DISABLE": "true",
             "GL_SPY_NO_GPU": "1", "WRAP_LOG": str(log)},
        cwd=vitrine.folder, capture_output=True, text=True, timeout=300)
    complaints = [line for line in result.stderr.splitlines() if not SHIM_NOISE.search(line)]
    return DriverRun(result.returncode, result.stdout, complaints, read_calls(log))

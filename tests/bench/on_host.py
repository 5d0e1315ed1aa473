"""Off-screen work on this machine's own GL driver."""

import math
import os
import subprocess
from pathlib import Path
from typing import Callable, Sequence

import numpy as np

from bench import figures
from bench.figures import Contest, Figures, Run
from bench.xvfb import virtual_display
from rig import paths
from rig.program import Vitrine

HERE = Path(__file__).parent
BUNNY = Path("/usr/share/glmark2/models/bunny.obj")


def usage(vitrine: Vitrine, command: Sequence[object]) -> tuple[float, float]:
    """The CPU milliseconds and the peak MiB of a command, with its helpers."""
    # A child's peak memory starts at its parent's, so the parent must be a small program.
    peak = vitrine.folder / "peak"
    with subprocess.Popen(list(map(str, ["time", "-f", "%M", "-o", peak, *command])),
                          env=vitrine.environment, stdout=subprocess.DEVNULL) as process:
        _, status, used = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return 1000 * (used.ru_utime + used.ru_stime), int(peak.read_text()) / 1024


def by_difference(vitrine: Vitrine, command: Callable[[int], Sequence[object]], frames: int) -> Run:
    """Measures a long run less a short one, which leaves the frames without the start-up."""
    def run() -> Figures:
        short, _ = usage(vitrine, command(figures.WARM_UP_FRAMES))
        long, peak = usage(vitrine, command(figures.WARM_UP_FRAMES + frames))
        return {figures.CPU: (long - short) / frames, figures.MEMORY: peak}

    usage(vitrine, command(1))  # fills the caches
    return run


def bench_command(config: Path) -> Callable[[int], Sequence[object]]:
    return lambda frames: [paths.VITRINE, "bench", config, "--size", "1920x1080",
                           "--frames", frames]


def textbook(folder: Path, rounds: int) -> None:
    vitrine = Vitrine(folder)
    program = paths.BUILD / "tests/bench/textbook"
    Contest("The classic cube off screen, against the textbook loop",
            by_difference(vitrine, bench_command(HERE / "classic.ini"), 600),
            by_difference(vitrine, lambda frames: [program, 1920, 1080, frames], 600),
            {figures.CPU: 0.5, figures.MEMORY: None}).report(rounds)


def bunny_config() -> str:
    """The bunny as glmark2's shading scene frames it: its box's sphere, from 2 units outside."""
    points = np.array([line.split()[1:4] for line in BUNNY.read_text().splitlines()
                       if line.startswith("v ")], dtype=float)
    radius = float(np.linalg.norm(points.max(axis=0) - points.min(axis=0))) / 2
    fov = math.degrees(2 * math.atan(radius / (2 + radius)))
    return (f"[display]\nantialias = off\n[scene]\nbackground = black\n"
            f"[camera]\neye = 0 0 {2 + radius}\ntarget = 0 0 0\nfov = {fov}\n"
            f"[object]\nmodel = {BUNNY}\ncolor = blue\nspin = 216\n")


def glmark2(folder: Path, rounds: int) -> None:
    def peer(frames: int) -> Sequence[object]:
        return ["glmark2-es2", "--off-screen", "--size", "1920x1080", "--frame-end", "finish",
                "-b", f"shading:shading=phong:model=bunny:duration=1000:nframes={frames}"]

    vitrine = Vitrine(folder)
    with virtual_display() as display:
        vitrine.environment["DISPLAY"] = display
        Contest("A lit mesh off screen, against glmark2's Phong-shaded bunny",
                by_difference(vitrine, bench_command(vitrine.write(bunny_config())), 100),
                by_difference(vitrine, peer, 100),
                {figures.CPU: 0.5, figures.MEMORY: None}).report(rounds)

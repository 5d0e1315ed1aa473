"""Vitrine and kmscube on the same 1920x1080 screen of one guest."""

import itertools
import re
import shlex
import statistics
from pathlib import Path
from typing import Sequence

import numpy as np

from bench import figures
from bench.figures import Contest, Figures
from rig import paths
from rig.calls import read_calls
from rig.guest import Card, Guest
from rig.qemu import X86_COUNTED_WORK, x86_accelerator

FRAMES = 60
VITRINE = [paths.VITRINE, "run", Path(__file__).with_name("kmscube.ini")]


class Screen:
    def __init__(self, guest: Guest) -> None:
        self.guest = guest
        self.runs = itertools.count()
        guest.run("mkfifo /run/quiet")

    def covered(self) -> float:
        picture = self.guest.screendump()[::8, ::8]
        return 100 * float(np.mean((picture != picture[0, 0]).any(axis=2)))

    def measure(self, command: Sequence[object]) -> Figures:
        number = next(self.runs)
        log = f"/run/stopwatch-{number}"
        # kmscube quits once its standard input is readable.
        job = self.guest.start(
            f"WRAP_LOG={log} LD_PRELOAD={paths.preload('stopwatch')} STOPWATCH_FRAMES={FRAMES} "
            f"{shlex.join(map(str, command))} <>/run/quiet")
        coverage = []

        def ended() -> bool:
            coverage.append(self.covered())
            return job.returncode is not None

        self.guest.wait_for(ended, f"the end of {command[0]}", 1200)
        self.guest.run(["cp", log, "stopwatch.log"])
        result = figures.from_stopwatch(read_calls(self.guest.folder / "stopwatch.log"))
        # Between programs the console shows, which is all but black.
        result[figures.COVERED] = statistics.mean(share for share in coverage if share > 1)
        return result

    def repainted(self) -> float:
        job = self.guest.run([*VITRINE, "--frames", FRAMES], timeout=1200)
        found = re.search(r"([\d.]+)% repainted", job.stdout)
        assert found, job.stdout
        return float(found[1])


def kmscube(folder: Path, rounds: int) -> None:
    with Guest(folder, [Card("virtio-gpu", 1920, 1080)],
               processor=[] if "kvm" in x86_accelerator() else X86_COUNTED_WORK) as guest:
        screen = Screen(guest)
        # These first runs also fill the page cache, Mesa's shader cache and the show's cache.
        repainted = screen.repainted()
        screen.measure(["kmscube"])
        Contest("The cube on KMS, against kmscube",
                lambda: {**screen.measure(VITRINE), figures.WRITTEN: repainted},
                lambda: {**screen.measure(["kmscube"]), figures.WRITTEN: 100},
                {figures.CPU: 1.0, figures.MEMORY: 1.1, figures.FIRST_FRAME: 1.2,
                 figures.FIRST_FRAME_CPU: 1.2, figures.WRITTEN: 0.5,
                 figures.COVERED: None}).report(rounds)

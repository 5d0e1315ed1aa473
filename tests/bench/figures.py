"""Turns repeated runs of Vitrine and a peer into ratios with their spread."""

import statistics
from dataclasses import dataclass
from typing import Callable, Mapping, Optional, Sequence

from rig.calls import Call

CPU = "CPU a frame (ms)"
MEMORY = "peak memory (MiB)"
FIRST_FRAME = "time to first frame (ms)"
FIRST_FRAME_UNCACHED = "the same, no cached show (ms)"
FIRST_FRAME_CPU = "CPU until first frame (ms)"
WRITTEN = "screen repainted (%)"
COVERED = "screen covered (%)"
WARM_UP_FRAMES = 5

Figures = dict[str, float]
Run = Callable[[], Figures]


def from_stopwatch(log: Sequence[Call]) -> Figures:
    """The figures in a log of tests/preload/stopwatch.c."""
    if len(log) < WARM_UP_FRAMES + 2:
        raise RuntimeError(f"the program drew only {len(log)} frames")
    steady = [float(line[1]) for line in log[WARM_UP_FRAMES:]]
    return {CPU: 1000 * (steady[-1] - steady[0]) / (len(steady) - 1),
            MEMORY: float(log[-1][2]) / 1024,
            FIRST_FRAME: 1000 * float(log[0][0]), FIRST_FRAME_CPU: 1000 * float(log[0][1])}


@dataclass(frozen=True)
class Contest:
    """`targets` has the highest ratio of Vitrine to the peer that is good enough, or None."""

    title: str
    ours: Run
    peer: Run
    targets: Mapping[str, Optional[float]]
    sides: tuple[str, str] = ("Vitrine", "peer")

    def report(self, rounds: int) -> None:
        """Runs the two in turn, so that a change in the machine's load falls on both."""
        pairs = [(self.ours(), self.peer()) for _ in range(rounds)]
        print(f"\n{self.title}\n  {'':32}{self.sides[0]:>9}{self.sides[1]:>9}{'ratio':>7}  "
              "spread       target")
        for name, target in self.targets.items():
            ours, peer = (statistics.median(pair[side][name] for pair in pairs) for side in (0, 1))
            ratios = [ours[name] / peer[name] for ours, peer in pairs]
            ratio = statistics.median(ratios)
            verdict = f"{target:.2f} {'met' if ratio <= target else 'MISSED'}" if target else ""
            print(f"  {name:32}{ours:9.2f}{peer:9.2f}{ratio:7.3f}  "
                  f"{min(ratios):.3f}-{max(ratios):.3f}  {verdict}", flush=True)

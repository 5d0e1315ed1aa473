"""Runs the loader alone, for a screen and under limits that the caller chooses."""

import re
import resource
import subprocess
from dataclasses import dataclass
from pathlib import Path

from rig import paths


@dataclass
class Load:
    """What `vitrine-load check` said."""

    status: int
    output: str
    messages: str
    seconds: float  # of processor time, which a busy machine does not stretch

    def count(self, noun: str) -> int:
        found = re.search(rf"(\d+) {noun}", self.output)
        assert self.status == 0, self.messages
        return int(found[1]) if found else 0

    def mebibytes(self) -> float:
        found = re.search(r"([\d.]+) ([KM])iB of GPU", self.output)
        assert found, self.messages
        return float(found[1]) / (1024 if found[2] == "K" else 1)


def load(path: Path, size: str = "1920x1080", gpu_mebibytes: int = 64, max_texture: int = 4096,
         limit_bytes: int = 2 << 30) -> Load:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    result = subprocess.run(
        [str(paths.BUILD / "vitrine-load"), "check", "--size", size, "--memory", str(gpu_mebibytes),
         "--max-texture", str(max_texture), "--", str(path)],
        capture_output=True, text=True, errors="replace", timeout=600,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (limit_bytes, limit_bytes)))
    return Load(result.returncode, result.stdout, result.stderr,
                sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)

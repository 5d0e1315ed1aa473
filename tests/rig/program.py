"""Runs the built `vitrine` on this machine, with its state kept in a scratch folder."""

import os
import subprocess
from pathlib import Path
from typing import Mapping, Optional

from rig import paths
from rig.picture import Picture, read_picture


class Vitrine:
    """`vitrine("check", path)` returns the finished process, with its output as text."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.environment = dict(os.environ)
        for name in ("state", "cache", "runtime"):
            directory = folder / f".{name}"
            directory.mkdir(exist_ok=True)
            self.environment[f"{name.upper()}_DIRECTORY"] = str(directory)

    def __call__(self, *arguments: object, env: Optional[Mapping[str, str]] = None,
                 timeout: float = 300) -> "subprocess.CompletedProcess[str]":
        return subprocess.run(
            [str(paths.VITRINE), *map(str, arguments)], cwd=self.folder,
            env={**self.environment, **(env or {})}, stdin=subprocess.DEVNULL,
            capture_output=True, text=True, errors="replace", timeout=timeout)

    def write(self, text: str, name: str = "vitrine.ini") -> Path:
        """Saves a config in the scratch folder."""
        path = self.folder / name
        path.write_text(text)
        return path

    def render(self, file: Optional[Path] = None, size: str = "400x400",
               time: float = 0) -> Picture:
        """What `vitrine render` draws for a file, or for the built-in scene."""
        output = self.folder / ".render.png"
        result = self("render", *([file] if file else []), "-o", output, "--size", size,
                      "--time", time)
        assert result.returncode == 0, result.stderr
        return read_picture(output)

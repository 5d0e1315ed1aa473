"""The daemon under tests/preload/faults.c, which logs its commits and injects faults."""

import itertools
from typing import Sequence

from rig import paths
from rig.calls import Call, named, read_calls
from rig.daemon import Daemon
from rig.guest import Guest

_numbers = itertools.count()


def cube(extra: str = "", spin: int = 0, background: str = "#204060") -> str:
    """A config of a tilted cube. Without antialiasing, `run` and `render` draw it alike."""
    return (f"[display]\nantialias = off\n{extra}\n[scene]\nbackground = {background}\n"
            "[object]\nshape = cube\nface_colors = red lime blue yellow magenta cyan\n"
            f"rotation = 20 30 0\nspin = {spin}\n")


class WatchedDaemon(Daemon):
    """Runs `config`, with `faults` in force from the start."""

    def __init__(self, guest: Guest, config: str, *arguments: object,
                 faults: Sequence[str] = ()) -> None:
        number = next(_numbers)
        self.config = f"/run/watched-{number}/vitrine.ini"
        self._faults = f"/run/faults-{number}"
        self._log = guest.folder / f"calls-{number}.log"
        guest.write(self.config, config)
        guest.run(f"mkdir {self._faults} && cd {self._faults} && touch . {' '.join(faults)}")
        super().__init__(guest, self.config, *arguments, env={
            "LD_PRELOAD": paths.preload("faults"), "FAULTS": self._faults, "WRAP_LOG": self._log})

    def show(self, config: str) -> None:
        self.guest.write(self.config, config)

    def inject(self, fault: str, content: str = "") -> None:
        self.guest.run(f"printf '{content}' >/run/fault && mv /run/fault {self._faults}/{fault}")

    def mend(self, fault: str) -> None:
        self.guest.run(f"rm -f {self._faults}/{fault}")

    def calls(self, name: str) -> list[Call]:
        return named(read_calls(self._log), name)

    def wait_for_calls(self, name: str, count: int) -> None:
        """Waits until the daemon has made `count` such calls since it started."""
        def made() -> bool:
            assert self.job.returncode is None, f"the daemon ended:\n{self.job.stderr}"
            return len(self.calls(name)) >= count

        self.guest.wait_for(made, f"{count} times {name} in {self._log}")

    def wait_for_flips(self, count: int = 5) -> None:
        """Waits for `count` more flips."""
        self.wait_for_calls("flip", len(self.calls("flip")) + count)

    def struck(self, fault: str) -> bool:
        """Whether the daemon has met the fault."""
        return ["fault", fault] in self.calls("fault")

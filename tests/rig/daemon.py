"""`vitrine run` in a guest that has no systemd."""

import json
from typing import Any, Mapping, Optional, TypeVar

from rig import paths
from rig.guest import Guest, Job

AnyDaemon = TypeVar("AnyDaemon", bound="Daemon")


class Daemon:
    """Starts the daemon with no stored state. As a `with` block, it must end cleanly on SIGTERM."""

    def __init__(self, guest: Guest, *arguments: object,
                 env: Optional[Mapping[str, object]] = None) -> None:
        self.guest = guest
        self.home = guest.run("mktemp -d /run/daemon-XXXXXX").stdout.strip()
        self._folders = {f"{name}_DIRECTORY": self.home for name in ("STATE", "CACHE", "RUNTIME")}
        self.job = guest.start([paths.VITRINE, "run", *arguments], {**self._folders, **(env or {})})

    def __enter__(self: AnyDaemon) -> AnyDaemon:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        status = self.job.stop()
        print(self.job.stderr)
        assert failure or status == 0, f"the daemon ended with {status}"

    def ask(self, *arguments: object) -> Job:
        """Runs a command, such as `status`, that talks to this daemon."""
        return self.guest.run([paths.VITRINE, *arguments], self._folders, check=False)

    def status(self) -> Any:
        """The JSON of `vitrine status`, as soon as the daemon answers."""
        def answer() -> Any:
            assert self.job.returncode is None, f"the daemon ended:\n{self.job.stderr}"
            job = self.ask("status", "--json")
            return json.loads(job.stdout) if job.returncode == 0 else None

        return self.guest.wait_for(answer, "the daemon's status")

    def frames(self) -> int:
        """How many frames all outputs have shown."""
        return sum(output["frames"] for output in self.status()["outputs"])

    def wait_for_frames(self, count: int) -> None:
        """Waits until `count` more frames have been shown."""
        goal = self.frames() + count
        self.guest.wait_for(lambda: self.frames() >= goal, f"{count} more frames")

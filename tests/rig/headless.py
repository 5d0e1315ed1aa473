"""`vitrine run` on this machine, where it finds no screen and draws off screen."""

import json
import os
import signal
import socket
import subprocess
from pathlib import Path
from typing import Any, Callable, Mapping, Optional

from rig import paths
from rig.program import Vitrine
from rig.stored import read_generations
from rig.waiting import TIMEOUT, wait_for


class Headless:
    """Follows `config`, in the folder `etc`. All of its folders lie in `vitrine`'s."""

    def __init__(self, vitrine: Vitrine) -> None:
        self.vitrine = vitrine
        self.etc = vitrine.folder / "etc"
        self.etc.mkdir(exist_ok=True)
        self.config = self.etc / "vitrine.ini"
        vitrine.environment["CONFIGURATION_DIRECTORY"] = str(self.etc)
        self.state, self.cache, self.runtime = (Path(vitrine.environment[f"{name}_DIRECTORY"])
                                                for name in ("STATE", "CACHE", "RUNTIME"))
        self.notices = Path(f"{self.runtime}-notices")
        self.store = self.state / "good"
        self.process: Optional[subprocess.Popen[bytes]] = None
        self._log = vitrine.folder / ".log"

    def start(self, *arguments: object, setup: str = "", program: Path = paths.VITRINE) -> None:
        """Starts it, after the shell commands of `setup` have run in its own namespaces."""
        command = ["setpriv", "--pdeathsig", "KILL", program, "run", *arguments]
        if Path("/dev/dri").exists():
            setup += "\nmount -t tmpfs none /dev/dri"
        if setup:
            command = ["unshare", "-rmun", "sh", "-ec", f'{setup}\nexec "$@"', "sh", *command]
        self.store = self.state / ("good-file" if arguments else "good")
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [str(word) for word in command], cwd=self.vitrine.folder, stdout=log, stderr=log,
                env=self.vitrine.environment, stdin=subprocess.DEVNULL)

    @property
    def pid(self) -> int:
        assert self.process
        return self.process.pid

    def stop(self, how: int = signal.SIGTERM) -> None:
        process, self.process = self.process, None
        if process:
            process.send_signal(how)
            status = process.wait(TIMEOUT)
            assert status == (0 if how == signal.SIGTERM else -how), self.log()

    def log(self) -> str:
        """What it has printed since it was last started."""
        return self._log.read_text(errors="replace")

    def connect(self) -> socket.socket:
        client = socket.socket(socket.AF_UNIX)
        client.settimeout(TIMEOUT)
        folder = os.open(self.runtime, os.O_PATH)
        try:
            client.connect(f"/proc/self/fd/{folder}/control")
        except OSError:
            client.close()
            raise
        finally:
            os.close(folder)
        return client

    def status(self) -> Any:
        """The JSON of `vitrine status`, as soon as the daemon answers."""
        def answer() -> Any:
            assert self.process and self.process.poll() is None, self.log()
            try:
                with self.connect() as client, client.makefile("rb") as reply:
                    client.sendall(b"status json\n")
                    return json.loads(reply.read()[1:].decode())
            except (FileNotFoundError, ConnectionRefusedError):
                return None

        return wait_for(answer, "the daemon's status")

    def settle(self, condition: Callable[[Any], object] = bool) -> Any:
        """Waits until nothing is on its way and `condition` holds of the status's `config`."""
        def settled() -> Any:
            config = self.status()["config"]
            idle = not config["busy"] and config["showing"] != "nothing"
            return config if idle and condition(config) else None

        try:
            return wait_for(settled, "the daemon to settle")
        except TimeoutError:
            raise AssertionError(f"{self.status()}\n{self.log()}") from None

    def wait_until_shown(self, files: Mapping[str, bytes]) -> Any:
        """Waits until exactly these files are in use and stored."""
        def shown(config: Any) -> bool:
            try:
                return config["showing"] == "config" and read_generations(self.store)[:1] == [files]
            except FileNotFoundError:
                return False

        return self.settle(shown)

    def wait_until_refused(self, words: str) -> Any:
        return self.settle(lambda config: words in (config["error"] or ""))

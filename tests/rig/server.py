"""What the test servers share: ports on loopback, keys, and a process that is waited for."""

import shutil
import socket
import subprocess
import time
from pathlib import Path
from typing import Optional, Sequence

LOOPBACK = "127.0.0.1"


class Port:
    """A port that stays ours. It refuses connections, except while a server listens on it."""

    def __init__(self) -> None:
        self.holder = socket.socket()
        self.holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self.holder.bind((LOOPBACK, 0))
        self.number: int = self.holder.getsockname()[1]

    def answers(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex((LOOPBACK, self.number)) == 0

    def close(self) -> None:
        self.holder.close()


def make_key(path: Path) -> Path:
    """Makes an OpenSSH key with no passphrase, and returns the path of its public half."""
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", path.name, "-f", path],
                   check=True)
    return path.with_name(path.name + ".pub")


def system_program(name: str) -> str:
    """Finds a program also where it is on root's PATH alone."""
    path = shutil.which(name, path="/usr/sbin:/usr/bin")
    assert path, f"{name} is not installed; run .ci/install-packages test"
    return path


class Server:
    """A process that listens on `port`, with its messages in `folder`."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.port = Port()
        self.process: Optional[subprocess.Popen[bytes]] = None

    def launch(self, command: Sequence[object]) -> None:
        self.stop()
        messages = self.folder / "messages"
        with messages.open("ab") as output:
            self.process = subprocess.Popen([str(word) for word in command],
                                            stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        deadline = time.monotonic() + 60
        while not self.port.answers():
            assert self.process.poll() is None and time.monotonic() < deadline, messages.read_text()
            time.sleep(0.005)

    def stop(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()
        self.process = None

    def close(self) -> None:
        self.stop()
        self.port.close()

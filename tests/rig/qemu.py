"""One QEMU process of any machine type, with its console, its screens and its input devices."""

import json
import os
import re
import socket
import subprocess
from pathlib import Path
from typing import Any, Callable, Optional, Sequence, TypeVar

from rig.picture import Picture, difference, matches, read_picture, write_picture
from rig.waiting import TIMEOUT, wait_for

T = TypeVar("T")
AnyMachine = TypeVar("AnyMachine", bound="Machine")
AXIS_MAXIMUM = 0x7FFF
# A processor whose clock counts its instructions, one a nanosecond. Its CPU times are blind to the
# host's load, and to how slow QEMU is at floating point. Waits take the host's time.
X86_COUNTED_WORK = ["-accel", "tcg", "-cpu", "Nehalem", "-icount", "shift=0"]
# This one also jumps to its next timer when idle: timers are exact, but waits for files are long.
X86_COUNTING = [*X86_COUNTED_WORK[:-1], "shift=0,sleep=off"]


def x86_accelerator() -> list[str]:
    """KVM where the processor backs it (other kinds cannot boot a stock kernel), else TCG."""
    hardware = any(Path("/sys/module", name).exists() for name in ("kvm_intel", "kvm_amd"))
    if hardware and os.access("/dev/kvm", os.R_OK | os.W_OK):
        return ["-accel", "kvm", "-cpu", "host"]
    # Under TCG, llvmpipe runs three times as fast on this processor as on `max`.
    return ["-accel", "tcg,thread=multi", "-cpu", "Nehalem"]


class Machine:
    """Runs `command` (a qemu-system program and its options) with no network; use it in `with`.

    The first serial port is logged to `folder`/console.log.
    """

    def __init__(self, command: Sequence[object], folder: Path, window: bool = False,
                 pass_fds: Sequence[int] = ()) -> None:
        self.logs = folder
        folder.mkdir(parents=True, exist_ok=True)
        ours, theirs = socket.socketpair()
        with theirs, open(folder / "console.log", "wb") as log:
            # setpriv ends QEMU if the test run is killed.
            self.process = subprocess.Popen(
                ["setpriv", "--pdeathsig", "KILL", str(command[0]), "-nodefaults", "-nic", "none",
                 "-display", "gtk" if window else "none",
                 "-chardev", "stdio,id=console,signal=off", "-serial", "chardev:console",
                 "-chardev", f"socket,id=qmp,fd={theirs.fileno()}", "-mon", "qmp,mode=control",
                 *map(str, command[1:])],
                stdin=subprocess.PIPE, stdout=log, stderr=log, start_new_session=True,
                pass_fds=[theirs.fileno(), *pass_fds])
        with ours:
            ours.settimeout(TIMEOUT)
            self._monitor = ours.makefile("rw")
        self.qmp("qmp_capabilities")

    def __enter__(self: AnyMachine) -> AnyMachine:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Cuts the power."""
        self.process.kill()
        self.process.communicate()
        self._monitor.close()

    def qmp(self, command: str, **arguments: object) -> Any:
        """Runs a command of QEMU's machine protocol and returns its result."""
        print(json.dumps({"execute": command, "arguments": arguments}), file=self._monitor,
              flush=True)
        for line in self._monitor:
            reply = json.loads(line)
            if "error" in reply:
                raise RuntimeError(f"{command}: {reply['error']['desc']}")
            if "return" in reply:
                return reply["return"]
        raise RuntimeError(f"QEMU ended:\n{self.console()[-3000:]}")

    def wait_for(self, condition: Callable[[], Optional[T]], what: str,
                 timeout: float = TIMEOUT) -> T:
        """As `waiting.wait_for`, but fails at once if QEMU ends."""
        def check() -> Optional[T]:
            ended = self.process.poll() is not None
            result = condition()
            if ended and not result:
                raise RuntimeError(f"QEMU ended before {what}:\n{self.console()[-3000:]}")
            return result

        return wait_for(check, f"{what} (see {self.logs}/console.log)", timeout)

    def console(self) -> str:
        """All that the serial console has printed."""
        return (self.logs / "console.log").read_text(errors="replace")

    def wait_for_console(self, pattern: str, timeout: float = TIMEOUT) -> "re.Match[str]":
        return self.wait_for(lambda: re.search(pattern, self.console()), repr(pattern), timeout)

    def type(self, text: str) -> None:
        """Types on the serial console."""
        assert self.process.stdin
        self.process.stdin.write(text.encode())
        self.process.stdin.flush()

    def screendump(self, device: Optional[str] = None, head: int = 0) -> Picture:
        """What a display device, named by its id, scans out now; by default the first one."""
        file = self.logs / "screen.ppm"
        self.qmp("screendump", filename=str(file),
                 **({"device": device, "head": head} if device else {}))
        return read_picture(file)

    def wait_for_picture(self, expected: Picture, device: Optional[str] = None, head: int = 0,
                         timeout: float = TIMEOUT) -> None:
        """Waits until the screen matches; if it never does, leaves both pictures to look at."""
        try:
            self.wait_for(lambda: matches(self.screendump(device, head), expected), "the picture",
                          timeout)
        except TimeoutError:
            seen = self.screendump(device, head)
            write_picture(seen, self.logs / "seen.png")
            write_picture(expected, self.logs / "expected.png")
            raise AssertionError(f"{difference(seen, expected):.2%} of the screen differs: see "
                                 f"seen.png and expected.png in {self.logs}") from None

    def send_input(self, *events: object) -> None:
        """Sends QMP InputEvent objects as one report."""
        self.qmp("input-send-event", events=list(events))

    def point(self, x: float, y: float) -> None:
        """Moves an absolute pointer; (0, 0) is the top left and (1, 1) the bottom right."""
        self.send_input(*({"type": "abs", "data": {"axis": axis, "value": int(at * AXIS_MAXIMUM)}}
                          for axis, at in (("x", x), ("y", y))))

    def button(self, down: bool, name: str = "left") -> None:
        self.send_input({"type": "btn", "data": {"button": name, "down": down}})

"""A QEMU guest with real KMS that runs this machine's programs and the build, unchanged."""

import itertools
import platform
import shlex
import shutil
import socket
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Mapping, Optional, Sequence, Union

from rig import paths
from rig.kernel import VBLANK, fetch_kernel
from rig.qemu import Machine, x86_accelerator
from rig.waiting import TIMEOUT

# A line for the shell, or a list of words.
Command = Union[str, Sequence[object]]
Content = Union[str, bytes]

KERNEL_OPTIONS = ("console=ttyS0 quiet panic=-1 mitigations=off no_timer_check modprobe.blacklist="
                  "ata_piix,ata_generic,floppy,i2c_piix4,pcspkr,psmouse,ip_tables")


@dataclass(frozen=True)
class Card:
    """An emulated display card; `driver` is "virtio-gpu" or "bochs"."""

    driver: str = "virtio-gpu"
    width: int = 640
    height: int = 360
    outputs: int = 1

    @property
    def size(self) -> str:
        return f"{self.width}x{self.height}"

    def device(self) -> str:
        model = {"virtio-gpu": f"virtio-gpu-pci,max_outputs={self.outputs}",
                 "bochs": "bochs-display,vgamem=64M"}[self.driver]
        return f"{model},xres={self.width},yres={self.height}"


def _save(path: Path, content: Content) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


class Job:
    """A command that was started in the guest. `stdout` and `stderr` grow as it runs."""

    def __init__(self, guest: "Guest", folder: Path) -> None:
        self._guest = guest
        self._folder = folder

    def _read(self, name: str) -> str:
        path = self._folder / name
        return path.read_text(errors="replace") if path.exists() else ""

    @property
    def stdout(self) -> str:
        return self._read("stdout")

    @property
    def stderr(self) -> str:
        return self._read("stderr")

    @property
    def pid(self) -> int:
        """The program's own if the command was a list of words, else the shell's."""
        return int(self._guest.wait_for(lambda: self._read("pid"), "the command to start"))

    @property
    def returncode(self) -> Optional[int]:
        """None while it runs; 128 + N after signal N."""
        status = self._read("status")
        return int(status) if status else None

    def wait(self, timeout: float = TIMEOUT) -> int:
        return int(self._guest.wait_for(lambda: self._read("status"),
                                        f"the end of {self._folder}/command", timeout))

    def wait_for_output(self, text: str) -> None:
        """Waits until the command has printed `text`, on either stream."""
        def printed() -> bool:
            ended = self.returncode is not None
            output = self.stdout + self.stderr
            assert text in output or not ended, f"ended without printing {text!r}:\n{output}"
            return text in output

        self._guest.wait_for(printed, f"{text!r} in {self._folder}")

    def signal(self, name: str) -> None:
        self._guest.run(f"kill -s {name} {self.pid}")

    def stop(self) -> int:
        """Sends SIGTERM and returns the exit status."""
        self._guest.run(f"kill {self.pid}", check=False)
        return self.wait()


class Guest(Machine):
    """Boots, and returns once commands can be run; use it in `with`.

    The guest sees /usr, the sources, the build and the corpus, and can write to `folder`, all at
    their usual paths. Commands run as root in `folder`. The host's writes there raise no inotify
    events in the guest, so use `write` for files that a program watches.

    cards       QEMU ids card0, card1 and so on; the kernel numbers them so too, unless `systemd`
    load_cards  False leaves their drivers for the test to `modprobe` (not with `systemd`)
    systemd     boots systemd and puts `make install` in the root; else only udevd runs
    enable      the units that systemd starts at boot
    files       guest paths and their contents, in place before anything starts
    options     more QEMU options, such as ["-device", "virtio-tablet-pci"]
    system      another Debian's root, whose /usr the guest gets, without `make install`
    processor   QEMU options that replace the choice of accelerator and processors
    """

    def __init__(self, folder: Path, cards: Sequence[Card] = (Card(),), *, kernel: str = VBLANK,
                 load_cards: bool = True, systemd: bool = False,
                 enable: Sequence[str] = ("vitrine.service",),
                 files: Optional[Mapping[str, Content]] = None, options: Sequence[object] = (),
                 window: bool = False, processor: Sequence[str] = (),
                 system: Optional[Path] = None) -> None:
        if platform.machine() != "x86_64":
            raise RuntimeError("test guests run this machine's own programs, so it must be amd64")
        self.folder = folder.resolve()
        self._system = system
        self._control = Path(tempfile.mkdtemp(prefix="guest-", dir=self.folder))
        self._job_numbers = itertools.count()
        self._stage(files or {}, enable if systemd else None)

        linux = fetch_kernel(kernel)
        self._agent, agent_end = socket.socketpair()
        with agent_end:
            super().__init__(
                ["qemu-system-x86_64", *(processor or [*x86_accelerator(), "-smp", "2"]),
                 "-m", "1536", "-no-reboot",
                 "-kernel", linux.image, "-initrd", linux.initramfs,
                 "-append", KERNEL_OPTIONS,
                 "-chardev", f"socket,id=agent,fd={agent_end.fileno()}", "-serial", "chardev:agent",
                 *self._share_options(linux.modules),
                 *(word for number, card in enumerate(cards)
                   for word in ("-device", f"{card.device()},id=card{number}")),
                 *options], self._control, window, [agent_end.fileno()])
        try:
            self.wait_for((self._control / "ready").exists, "the guest to boot")
            if not systemd:
                drivers = " ".join(card.driver for card in cards if load_cards)
                self.run(f"modprobe -a evdev virtio_input {drivers} && udevadm settle")
        except BaseException:
            self.close()
            raise

    def _stage(self, files: Mapping[str, Content], units: Optional[Sequence[str]]) -> None:
        """Leaves in the control folder what boot.sh expects."""
        root = self._control / "root"
        root.mkdir()
        for script in ("boot.sh", "agent.sh"):
            shutil.copy(Path(__file__).with_name(script), self._control)
        if units is not None:
            _save(self._control / "systemd", " ".join(units))
        if units is not None and not self._system:
            subprocess.run(["make", "-s", "-C", paths.SOURCE, "install", f"DESTDIR={root}",
                            f"BUILD={paths.make_path(paths.BUILD)}"], check=True)
        # Without its index, every caption would open every font.
        if not self._system and Path("/var/cache/fontconfig").is_dir():
            shutil.copytree("/var/cache/fontconfig", root / "var/cache/fontconfig", symlinks=True)
        for path, content in files.items():
            _save(root / path.lstrip("/"), content)

    def _share_options(self, modules: Path) -> list[str]:
        """QEMU's options for the 9p shares; also writes the lines with which init.sh mounts."""
        system = self._system or Path("/")
        shares = {"usr": system / "usr", "etc": system / "etc", "modules": modules,
                  "control": self._control}
        mounts = ""
        folders = {paths.SOURCE, paths.BUILD, paths.CORPUS, self.folder}
        for number, path in enumerate(sorted(path for path in folders if path.is_dir())):
            shares[f"share{number}"] = path
            mode = "cache=none" if path == self.folder else "ro,cache=loose"
            mounts += f"share share{number} {shlex.quote(str(path))} {mode}\n"
        _save(self._control / "shares", mounts)
        options = []
        for tag, path in shares.items():
            access = "" if path in (self.folder, self._control) else ",readonly=on"
            options += ["-virtfs", f"local,path={str(path).replace(',', ',,')},mount_tag={tag},"
                                   f"security_model=none,multidevs=remap{access}"]
        return options

    def close(self) -> None:
        super().close()
        self._agent.close()

    def start(self, command: Command, env: Optional[Mapping[str, object]] = None) -> Job:
        """Starts a command and does not wait for it."""
        number = next(self._job_numbers)
        lines = [f"echo $$ >/rig/jobs/{number}/pid", f"cd {shlex.quote(str(self.folder))}"]
        lines += [f"export {key}={shlex.quote(str(value))}" for key, value in (env or {}).items()]
        lines += [command if isinstance(command, str) else f"exec {shlex.join(map(str, command))}"]
        folder = self._control / f"jobs/{number}"
        _save(folder / "command", "\n".join(lines) + "\n")
        self._agent.sendall(f"{number}\n".encode())
        return Job(self, folder)

    def run(self, command: Command, env: Optional[Mapping[str, object]] = None, check: bool = True,
            timeout: float = TIMEOUT) -> Job:
        """Runs a command to its end, which with `check` must be a success."""
        job = self.start(command, env)
        status = job.wait(timeout)
        assert status == 0 or not check, f"{command} gave {status}:\n{job.stdout}{job.stderr}"
        return job

    def write(self, path: str, content: Content) -> None:
        """Writes a file in place from inside the guest, making its folder if need be."""
        _save(self._control / "upload", content)
        self.run(f"mkdir -p {shlex.quote(str(Path(path).parent))} && "
                 f"cat /rig/upload >{shlex.quote(path)}")

    def plug(self, connector: str = "card0-Virtual-1") -> None:
        """Plugs a screen in; also the way to connect a card's second output."""
        self._force_status(connector, "on")

    def unplug(self, connector: str = "card0-Virtual-1") -> None:
        self._force_status(connector, "off")

    def _force_status(self, connector: str, status: str) -> None:
        self.run(f"echo {status} >/sys/class/drm/{connector}/status")
        self.send_uevent(connector.partition("-")[0])

    def send_uevent(self, card: str = "card0") -> None:
        """The change event that a driver sends on hotplug."""
        self.run(f"echo change >/sys/class/drm/{card}/uevent")

"""A flashed card, and an emulated board that boots from it, handled as their owner would."""

import base64
import json
import socket
import subprocess
from pathlib import Path
from typing import Any, Mapping, Sequence, Union

import numpy as np

from builder.tools import run
from rig import paths
from rig.picture import Picture
from rig.qemu import Machine, x86_accelerator

SIZE = "640x360"
# The address at which a guest reaches the one server that a test offers it.
WEB_HOST = "10.0.2.100"
BOOT_TIMEOUT = 600.0
EMULATION_OPTIONS = "no_timer_check mitigations=off"


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class Card:
    """A 4 GiB card in `folder` with an image on it."""

    def __init__(self, image: Path, folder: Path) -> None:
        self.folder = folder
        self.path = folder / "card.img"
        run("cp", "--sparse=always", image, self.path)
        run("truncate", "--size=4G", self.path)
        self._fat = f"{self.path}@@{self.partitions()[0]['start'] * 512}"

    def partitions(self) -> Any:
        table = json.loads(run("/sbin/sfdisk", "--json", self.path))
        return table["partitiontable"]["partitions"]

    def mtools(self, program: str, *arguments: object) -> str:
        return run("env", "LC_ALL=C.UTF-8", program, "-i", self._fat, *arguments)

    def put(self, name: str, content: Union[str, bytes]) -> None:
        upload = self.folder / "upload"
        upload.write_bytes(content.encode() if isinstance(content, str) else content)
        self.mtools("mcopy", "-o", upload, f"::{name}")

    def get(self, name: str) -> Path:
        """Copies a file off the card."""
        copy = self.folder / Path(name).name
        self.mtools("mcopy", "-n", f"::{name}", copy)
        return copy

    def allow_ssh(self) -> None:
        run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self.folder / "key")
        self.put("authorized_keys", as_notepad((self.folder / "key.pub").read_text()))


def as_notepad(text: str) -> bytes:
    return text.rstrip().replace("\n", "\r\n").encode("utf-8-sig")


def scene(color: int) -> str:
    """A still scene that is nearly all that colour."""
    return (f"[scene]\nbackground = #{color:06x}\n[camera]\nprojection = none\n"
            "[object]\nshape = plane\nscale = 0.1\n")


def _share(picture: Picture, color: int) -> float:
    return float(np.mean(np.all(picture[::4, ::4] == list(color.to_bytes(3, "big")), axis=2)))


def shows_only(picture: Picture, color: int, share: float = 0.5) -> bool:
    """Whether that is the background, with little in front of it."""
    return _share(picture, color) > share


def shows_cube(picture: Picture) -> bool:
    """Whether two of the built-in cube's face colours are on the default background."""
    faces = (0x6666FF, 0x66FF66, 0xFF6666, 0xFFFF66, 0xFF00FF, 0x00FFFF)
    return (_share(picture, 0x202428) > 0.3
            and sum(_share(picture, face) > 0.005 for face in faces) >= 2)


def _display(model: str) -> list[object]:
    width, height = SIZE.split("x")
    return ["-device", f"{model},xres={width},yres={height}"]


def pc(card: Card, firmware: bool = True, processor: Sequence[str] = ()) -> list[object]:
    """A PC. Without `firmware`, QEMU starts the card's kernel itself, which is quicker."""
    machine: list[object] = [
        "qemu-system-x86_64", "-M", "q35", *(processor or x86_accelerator()),
        # On a busy machine a sound guest can be stalled for longer than its watchdog waits.
        "-action", "watchdog=none",
        *_display("virtio-vga"), "-drive", f"file={card.path},format=raw,if=ide"]
    if firmware:
        return [*machine, "-bios", "/usr/share/ovmf/OVMF.fd"]
    options = card.get("loader/entries/vitrine.conf").read_text().partition("options ")[2]
    return [*machine, *_kernel(card, f"{options.strip()} {EMULATION_OPTIONS} console=ttyS0")]


def pc_credentials(credentials: Mapping[str, str]) -> list[str]:
    """QEMU's options that hand these to systemd, which can take units and drop-ins from them."""
    return [word for name, text in credentials.items() for word in (
        "-smbios", f"type=11,value=io.systemd.credential.binary:{name}="
                   + base64.b64encode(text.encode()).decode())]


def arm_virt(card: Card) -> list[object]:
    options = card.get("cmdline.txt").read_text().strip()
    return ["qemu-system-aarch64", "-M", "virt", "-cpu", "cortex-a53",
            *_display("virtio-gpu-pci"), "-drive", f"file={card.path},format=raw,if=virtio",
            *_kernel(card, f"{options} {EMULATION_OPTIONS} console=ttyAMA0")]


def pi_3(card: Card, options: str) -> list[object]:
    options = f"{card.get('cmdline.txt').read_text().strip()} {options}"
    return ["qemu-system-aarch64", "-M", "raspi3b", "-accel", "tcg,thread=single",
            "-dtb", card.get("bcm2837-rpi-3-b.dtb"), "-drive", f"file={card.path},format=raw,if=sd",
            *_kernel(card, options)]


def _kernel(card: Card, options: str) -> list[object]:
    return ["-kernel", card.get("kernel"), "-initrd", card.get("initramfs"), "-append", options]


class Kiosk(Machine):
    """A board with 512 MB, on a network that has only this machine; use it in `with`.

    The guest reaches `web_port` of our loopback as port 80 of WEB_HOST.
    """

    def __init__(self, card: Card, board: Sequence[object], web_port: int = 0) -> None:
        self.ssh_port = free_port()
        self.packets = card.folder / "network.pcap"
        network = f"user,id=net,restrict=on,hostfwd=tcp:127.0.0.1:{self.ssh_port}-:22"
        if web_port:
            network += f",guestfwd=tcp:{WEB_HOST}:80-cmd:nc 127.0.0.1 {web_port}"
        self.ssh_config = card.folder / "ssh_config"
        self.ssh_config.write_text(
            f"Host kiosk\nHostName 127.0.0.1\nPort {self.ssh_port}\nUser vitrine\n"
            f"HostKeyAlias kiosk\nIdentityFile {card.folder}/key\nIdentitiesOnly yes\n"
            f"UserKnownHostsFile {card.folder}/known_hosts\nStrictHostKeyChecking accept-new\n"
            "BatchMode yes\nConnectTimeout 30\nLogLevel ERROR\n")
        super().__init__([*board, "-m", "512", "-netdev", network,
                          "-object", f"filter-dump,id=dump,netdev=net,file={self.packets}",
                          "-device", "virtio-net-pci,netdev=net,romfile="], card.folder)

    def try_ssh(self, command: str, *options: str) -> "subprocess.CompletedProcess[bytes]":
        return subprocess.run(["ssh", "-F", str(self.ssh_config), *options, "kiosk", command],
                              stdin=subprocess.DEVNULL, capture_output=True, timeout=BOOT_TIMEOUT)

    def ssh(self, command: str) -> str:
        result = self.try_ssh(command)
        assert result.returncode == 0, (command, result.stdout, result.stderr)
        return result.stdout.decode().strip()

    def wait_for_ssh(self) -> None:
        self.wait_for(lambda: self.try_ssh("true", "-o", "ConnectTimeout=10").returncode == 0,
                      "SSH", BOOT_TIMEOUT)

    def wait_for_cube(self) -> None:
        self.wait_for(lambda: shows_cube(self.screendump()), "the cube", BOOT_TIMEOUT)

    def wait_for_color(self, color: int) -> None:
        self.wait_for(lambda: shows_only(self.screendump(), color), f"#{color:06x}", BOOT_TIMEOUT)

    def status(self) -> Any:
        return json.loads(self.ssh("vitrine status --json"))


def published_image(board: str) -> Path:
    return paths.BUILD / f"vitrine-{board}.img.xz"

"""The PC image, from the kernel's start to the first flip, and with kmscube in Vitrine's place."""

import functools
import shutil
from pathlib import Path

from bench.figures import Contest, Figures
from bench.growth import SIZES, scans
from builder.tools import needed_libraries, run
from image.kiosk import BOOT_TIMEOUT, Card, Kiosk, pc, pc_credentials
from rig import paths
from rig.debian import unpacked_root
from rig.qemu import X86_COUNTED_WORK

BUILT = paths.BUILD / "image/pc"
TOTAL = "first flip (s)"
PARTS = ("  kernel and initramfs", "  systemd, until the program", "  until it starts Mesa",
         "  Mesa's start", "  the program's own")

# The image is left as it is: the tools come on a second disk, and the units as credentials.
TOOLS_UNIT = """[Unit]
DefaultDependencies=no
[Service]
RuntimeDirectory=bench/tools
ExecStartPre=mount -t squashfs -o ro /dev/vda /run/bench/tools
ExecStartPre=mkfifo -m 666 /run/bench/log /run/bench/quiet
ExecStart=sh -c 'read -r line </run/bench/log; \
    echo "flip $$(systemctl show -P UserspaceTimestampMonotonic) $$line." >/dev/ttyS0; \
    exec cat /run/bench/log'
StandardOutput=null
"""
DROP_IN = """[Unit]
Wants=tools.service
After=tools.service
[Service]
ExecStart=
ExecStart=sh -c '{wait} LD_PRELOAD=/run/bench/tools/stopwatch.so WRAP_LOG=/run/bench/log {command}'
"""
VITRINE = DROP_IN.format(wait="", command="exec vitrine run")
# kmscube cannot wait for a card, and quits once its standard input is readable.
KMSCUBE = DROP_IN.format(wait="until [ -w /dev/dri/card0 ]; do sleep 0.02; done;",
                         command="LD_LIBRARY_PATH=/run/bench/tools "
                                 "exec /run/bench/tools/kmscube <>/run/bench/quiet")


def tools_disk(folder: Path) -> Path:
    """The stopwatch, and kmscube with those of its libraries that the image lacks."""
    tree, debian = folder / "tools", unpacked_root("trixie", "amd64", ["kmscube"])
    tree.mkdir()
    shutil.copy(paths.preload("stopwatch"), tree)
    wanted = [debian / "usr/bin/kmscube"]
    for file in wanted:
        shutil.copy(file, tree)
        wanted += [library for name in needed_libraries(file)
                   if not any(BUILT.glob(f"root/usr/lib/*/{name}"))
                   for library in debian.glob(f"usr/lib/*/{name}") if library not in wanted]
    run("mksquashfs", tree, folder / "tools.img", "-quiet", "-no-progress", "-all-root",
        "-b", "256K", "-comp", "zstd")
    return folder / "tools.img"


def time_boot(card: Card, tools: Path, drop_in: str) -> Figures:
    board = [*pc(card, firmware=False, processor=X86_COUNTED_WORK),
             "-drive", f"file={tools},format=raw,if=virtio,readonly=on",
             *pc_credentials({"systemd.extra-unit.tools.service": TOOLS_UNIT,
                              "systemd.unit-dropin.vitrine.service": drop_in})]
    with Kiosk(card, board) as kiosk:
        found = kiosk.wait_for_console(r"flip (\d+) (\S+) \S+ \S+ (\S+) (\S+) (\S+)\.\s",
                                       BOOT_TIMEOUT)
        # What a first boot has cached must be on the card before the power goes.
        kiosk.wait_for_ssh()
        kiosk.ssh("while vitrine status --json | grep -q 'busy.*true'; do sleep 1; done; sync")
    systemd, elapsed, start, mesa_start, mesa_end = map(float, found.groups())
    marks = [0, systemd / 1e6, start, mesa_start, mesa_end, start + elapsed]
    return {TOTAL: marks[-1], **{part: marks[i + 1] - marks[i] for i, part in enumerate(PARTS)}}


def boot(folder: Path, rounds: int) -> None:
    if not (BUILT / "disk.img").exists():
        raise SystemExit("This needs the PC image; use `make bench-boot`.")
    tools = tools_disk(folder)

    def used_card(content: Path, name: str, drop_in: str = VITRINE) -> "functools.partial[Figures]":
        """A card that has had its first boot, and the way to time a later one."""
        home = folder / f"card-{len(list(folder.iterdir()))}"
        home.mkdir()
        card = Card(BUILT / "disk.img", home)
        card.allow_ssh()
        card.put(f"vitrine/{name}", content.read_bytes())
        first = time_boot(card, tools, drop_in)[TOTAL]
        if drop_in == VITRINE:
            print(f"A card's first boot with {content.name}: flip after {first:.2f} s", flush=True)
        return functools.partial(time_boot, card, tools, drop_in)

    cube = Path(__file__).with_name("kmscube.ini")
    Contest("The PC image's boot, against kmscube in Vitrine's place",
            used_card(cube, "vitrine.ini"), used_card(cube, "vitrine.ini", KMSCUBE),
            {TOTAL: 1.0, **dict.fromkeys(PARTS)}).report(rounds)
    large, small = (used_card(scan, "scan.ply") for scan in scans(folder))
    Contest("The same, by the triangles of a scan", large, small, {TOTAL: 10.0},
            SIZES).report(rounds)

"""The root file system: Debian's packages, cut down, with Vitrine's package and settings."""

import os
import tempfile
from pathlib import Path

from builder.board import Board
from builder.kernel import Kernel
from builder.package import enabled_units
from builder.tools import BOARD, copy_over, matching, remove, run, this_month
from rig import paths
from rig.cache import cached
from rig.cross import TRIPLETS
from rig.debian import Archive

SUITE = "trixie"
FONT_FOLDER_TIME = 1700000000
MOUNT_POINTS = ("boot", "data", "dev", "etc/vitrine", "proc", "run", "sys", "tmp", "var")


def fetch_packages(board: Board, package: Path) -> Path:
    """A folder with the board's packages and all that they and Vitrine's depend on, unpacked."""
    relations = run("dpkg-deb", "--field", package, "Depends").split(",")
    names = sorted({*board.words("packages"), *(relation.split()[0] for relation in relations)})
    architecture = board.value("architecture")

    def fill(root: Path) -> None:
        with tempfile.TemporaryDirectory(dir=paths.CACHE) as scratch:
            archive = Archive(Path(scratch), SUITE, architecture, with_firmware=True,
                              with_security=True)
            archive.unpack(names, root, with_dependencies=True)

    return cached(f"image-root-{architecture}", (names, this_month()), fill)


def _run_inside(board: Board, root: Path, program: str, *arguments: object) -> str:
    """Runs one of the root's programs on this machine's files."""
    processor = TRIPLETS[board.value("architecture")].partition("-")[0]
    libraries = next(root.glob("usr/lib/*/libc.so.6")).parent
    return run(f"qemu-{processor}-static", next(libraries.glob("ld-linux*")), "--library-path",
               libraries, root / program, *arguments)


def _do_what_scripts_would(board: Board, packages: Path, root: Path) -> None:
    """The few effects of the packages' installation scripts that the image needs."""
    for applet in _run_inside(board, root, "usr/bin/busybox", "--list").split():
        if not any((root / folder / applet).exists() for folder in ("usr/bin", "usr/sbin")):
            (root / "usr/bin" / applet).symlink_to("busybox")
    certificates = sorted(packages.glob("usr/share/ca-certificates/mozilla/*.crt"))
    (root / "etc/ssl/certs/ca-certificates.crt").write_text(
        "".join(path.read_text().rstrip() + "\n" for path in certificates))
    # A font cache holds only while its folders keep their times, and squashfs has whole seconds.
    for folder in (root / "usr/share/fonts").glob("**"):
        os.utime(folder, (FONT_FOLDER_TIME, FONT_FOLDER_TIME))
    _run_inside(board, root, "usr/bin/fc-cache", "--system-only", f"--sysroot={root}")


def build_root(board: Board, packages: Path, kernel: Kernel, package: Path, root: Path) -> None:
    run("cp", "-a", f"{packages}/.", root)
    run("cp", "-a", kernel.root / "usr/lib/firmware", root / "usr/lib")
    run("cp", "-a", kernel.root / "usr/share/doc", root / "usr/share")
    unwanted = matching(root, ["DEBIAN", *board.words("remove")])
    for path in unwanted - matching(root, board.words("keep")):
        remove(path)
    for name in MOUNT_POINTS:
        (root / name).mkdir(exist_ok=True)

    run("dpkg-deb", "--extract", package, root)
    kernel.install_modules(board.words("boot_modules") + board.words("modules"), root)
    for folder in board.folders:
        copy_over(folder / "root", root)
    copy_over(BOARD / "common/card/vitrine", root / "usr/share/vitrine-sample")
    _do_what_scripts_would(board, packages, root)
    run("systemctl", "--quiet", "--root", root, "enable", *board.words("enable"),
        *enabled_units(root))
    # systemd starts a board that has no clock at this file's time.
    (root / "usr/lib/clock-epoch").touch()


def list_versions(packages: Path, kernel: Kernel, package: Path) -> str:
    """A line for each package that the image was made from."""
    own = run("dpkg-deb", "--show", package)
    text = own + "".join((root / "DEBIAN/versions").read_text() for root in (packages, kernel.root))
    return "".join(sorted(text.splitlines(keepends=True)))

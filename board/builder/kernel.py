"""The kernel's modules that a board needs, and its initramfs."""

import fnmatch
import lzma
import shutil
import tempfile
from pathlib import Path
from typing import Sequence

from builder.board import Board
from builder.tools import BOARD, empty_folder, needed_libraries, run, this_month
from rig import paths
from rig.cache import cached
from rig.debian import Archive

# The first of Debian 13's suites whose kernel can drive a Pi 5.
SUITE = "trixie-backports"


def _unsigned(module: bytes) -> bytes:
    """Checking a signature takes longer than loading the module, and without Secure Boot it guards
    nothing. It is followed by 12 bytes that end in its length, and by a line of text."""
    body = module.removesuffix(b"~Module signature appended~\n")
    return body[:-12 - int.from_bytes(body[-4:], "big")] if body != module else module


def module_name(path: str) -> str:
    return Path(path).name.partition(".")[0].replace("-", "_")


class Kernel:
    """Debian's whole kernel for a board, and the firmware that goes with it."""

    def __init__(self, board: Board) -> None:
        architecture = board.value("architecture")
        firmware = board.words("firmware")

        def fill(root: Path) -> None:
            with tempfile.TemporaryDirectory(dir=paths.CACHE) as scratch:
                archive = Archive(Path(scratch), SUITE, architecture, with_firmware=True)
                archive.unpack(archive.kernel_packages() + firmware, root, with_dependencies=False)
            run("depmod", "-b", root, next(root.glob("usr/lib/modules/*")).name)

        self.root = cached(f"image-kernel-{architecture}", (firmware, this_month()), fill)
        self.folder = next(self.root.glob("usr/lib/modules/*"))

    def _table(self, name: str) -> list[list[str]]:
        lines = (self.folder / name).read_text().replace(":", " ").splitlines()
        return [line.split() for line in lines if not line.startswith("#")]

    def _module_files(self, patterns: Sequence[str]) -> list[Path]:
        """The modules that match, and those that they load."""
        modules = [module_name(row[0]) for row in self._table("modules.dep")]
        known = modules + [module_name(row[0]) for row in self._table("modules.builtin")]
        if unknown := [pattern for pattern in patterns if not fnmatch.filter(known, pattern)]:
            raise SystemExit(f"Linux {self.folder.name} has no module {', '.join(unknown)}")
        names = [name for pattern in patterns for name in fnmatch.filter(modules, pattern)]
        plan = run("modprobe", "--config", "/dev/null", "-d", self.root, "-S", self.folder.name,
                   "--show-depends", "-a", *names)
        return sorted({Path(line.removeprefix("insmod ").strip()).resolve()
                       for line in plan.splitlines() if line.startswith("insmod")})

    def install_modules(self, patterns: Sequence[str], root: Path) -> None:
        """Installs them uncompressed: they load faster, and are compressed with all the rest."""
        target = empty_folder(root / self.folder.relative_to(self.root))
        for name in ("modules.order", "modules.builtin", "modules.builtin.modinfo"):
            shutil.copyfile(self.folder / name, target / name)
        for file in self._module_files(patterns):
            copy = target / file.relative_to(self.folder).with_suffix("")
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(_unsigned(lzma.decompress(file.read_bytes())))
        run("depmod", "-b", root, self.folder.name)


def write_initramfs(board: Board, kernel: Kernel, root: Path, squashfs: Path, output: Path) -> None:
    tree = empty_folder(root.with_name("initramfs"))
    (tree / "usr/bin").mkdir(parents=True)
    (tree / "lib").symlink_to("usr/lib")
    (tree / "lib64").symlink_to("usr/lib")
    kernel.install_modules(board.words("boot_modules"), tree)
    for index in tree.glob("usr/lib/modules/*/modules.*"):
        if index.name not in ("modules.dep", "modules.alias", "modules.builtin"):
            index.unlink()

    shutil.copy(root / "usr/bin/busybox", tree / "usr/bin")
    wanted = needed_libraries(tree / "usr/bin/busybox")
    for name in wanted:
        library = next(root.glob(f"usr/lib/*/{name}"))
        shutil.copy(library, tree / "usr/lib")
        wanted += [other for other in needed_libraries(library) if other not in wanted]

    shutil.copyfile(BOARD / "common/init", tree / "init")
    (tree / "init").chmod(0o755)
    with open(squashfs, "rb") as file:
        (tree / "superblock").write_bytes(file.read(96))

    names = "".join(f"{path.relative_to(tree)}\n" for path in sorted(tree.rglob("*")))
    archive = tree.with_suffix(".cpio")
    run("cpio", "--quiet", "-o", "-H", "newc", "-R", "0:0", "-O", archive, cwd=tree, stdin=names)
    run("zstd", "-qf", "-12", "--rm", "-o", output, archive)

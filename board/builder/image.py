"""The card image: its partitions, and the files that are published.

The table is an MBR, which a Pi 3 needs and UEFI accepts. Partition 1 is typed as plain FAT, since
laptops hide an EFI system partition.
"""

import re
from pathlib import Path

from builder import root as system
from builder.board import Board
from builder.kernel import Kernel, write_initramfs
from builder.package import build_package
from builder.tools import BOARD, copy_over, empty_folder, run
from rig import paths

# In MiB. Partitions start at multiples of a card's erase block.
ALIGNMENT = 4
FAT_SIZE = 512
DATA_SIZE = 128


def _fill_card_folder(board: Board, packages: Path, kernel: Kernel, card: Path) -> None:
    for folder in board.folders:
        copy_over(folder / "card", card)
    options = re.sub("#.*", "", (BOARD / "common/kernel-options").read_text()).split()
    run(board.folder / "card.sh", packages, kernel.folder, card, " ".join(options))


def _write_disk(board: Board, card: Path, squashfs: Path, disk: Path) -> None:
    root_size = int(board.value("root_megabytes"))
    if squashfs.stat().st_size > root_size << 20:
        raise SystemExit(f"The root is larger than root_megabytes in {board.folder}/board.ini")
    # Type da is "no file system": the second root is unused, and the first boot formats the data.
    partitions = [(FAT_SIZE, "c,*"), (root_size, "83"), (root_size, "da"), (DATA_SIZE, "da")]
    table, end = "label: dos\n", ALIGNMENT
    for size, kind in partitions:
        table += f"{end}MiB,{size}MiB,{kind}\n"
        end += size
    run("truncate", "--size", f"{end}M", disk)
    run("sfdisk", "--quiet", "--no-tell-kernel", disk, stdin=table)

    fat = card.with_suffix(".fat")
    run("mkfs.fat", "-C", "-F", 32, "-s", 8, "-h", ALIGNMENT << 11, "-n", "VITRINE", fat,
        FAT_SIZE << 10)
    run("mcopy", "-s", "-i", fat, *sorted(card.iterdir()), "::")
    for contents, start in ((fat, ALIGNMENT), (squashfs, ALIGNMENT + FAT_SIZE)):
        run("dd", f"if={contents}", f"of={disk}", "bs=1M", f"seek={start}", "conv=notrunc,sparse",
            "status=none")
    fat.unlink()


def build_image(version: str, board: Board, quick: bool) -> Path:
    package = build_package(version, system.SUITE, board.value("architecture"))
    packages = system.fetch_packages(board, package)
    kernel = Kernel(board)

    work = empty_folder(paths.BUILD / "image" / board.name)
    root, card = empty_folder(work / "root"), empty_folder(work / "card")
    squashfs, disk = work / "root.squashfs", work / "disk.img"
    system.build_root(board, packages, kernel, package, root)
    run("mksquashfs", root, squashfs, "-quiet", "-no-progress", "-all-root", "-no-xattrs",
        "-b", "256K", "-comp", "zstd",
        "-Xcompression-level", 1 if quick else board.value("compression_level"))
    _fill_card_folder(board, packages, kernel, card)
    write_initramfs(board, kernel, root, squashfs, card / "initramfs")
    _write_disk(board, card, squashfs, disk)
    if quick:
        return disk

    # Nearly all of the disk is either zeros or compressed already, so more effort gains nothing.
    run("xz", "-0", "--threads=0", "--keep", disk)
    image = disk.with_suffix(".img.xz").replace(paths.BUILD / f"vitrine-{board.name}.img.xz")
    Path(f"{image}.sha256").write_text(run("sha256sum", image.name, cwd=image.parent))
    (paths.BUILD / f"vitrine-{board.name}.packages").write_text(
        system.list_versions(packages, kernel, package))
    return image

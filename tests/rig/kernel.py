"""The kernels that test guests boot, and their initramfs."""

import lzma
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from rig import paths
from rig.cache import cached
from rig.debian import Archive, unpacked_root

# virtio-gpu and bochs have a real vblank in this suite's kernel...
VBLANK = "trixie-backports"
# ...and in this one's (6.12) their flips complete at once.
INSTANT_FLIPS = "trixie"

BOOT_MODULES = ("virtio_pci", "9pnet_virtio", "9p", "overlay")
# Dropping these saves most of the disk space and of depmod's time.
UNUSED_MODULES = ("sound", "drivers/net", "drivers/media", "drivers/scsi", "drivers/infiniband",
                  "drivers/iio", "drivers/staging", "drivers/hwmon", "net/netfilter",
                  *(f"drivers/gpu/drm/{name}" for name in ("amd", "i915", "nouveau", "xe")))


@dataclass(frozen=True)
class Kernel:
    image: Path
    initramfs: Path
    modules: Path


def _unpack_kernel(suite: str, root: Path) -> None:
    with tempfile.TemporaryDirectory(dir=paths.CACHE) as scratch:
        archive = Archive(Path(scratch), suite, "amd64")
        archive.unpack(archive.kernel_packages(), root, with_dependencies=False)
    modules = next((root / "usr/lib/modules").iterdir())
    for name in UNUSED_MODULES:
        shutil.rmtree(modules / "kernel" / name, ignore_errors=True)
    subprocess.run(["/sbin/depmod", "-b", root, modules.name], check=True)


def _pack_initramfs(root: Path, version: str, init: bytes, folder: Path) -> None:
    tree = folder / "tree"
    (tree / "modules").mkdir(parents=True)
    (tree / "init").write_bytes(init)
    (tree / "init").chmod(0o755)
    busybox = unpacked_root("trixie", "amd64", ["busybox-static"]) / "usr/bin/busybox"
    shutil.copy(busybox, tree)
    plan = subprocess.check_output(["/sbin/modprobe", "-d", str(root), "-S", version, "-a",
                                    "--show-depends", *BOOT_MODULES], text=True)
    files = [line.split()[1] for line in plan.splitlines() if line.startswith("insmod")]
    for order, file in enumerate(dict.fromkeys(files)):
        with lzma.open(file) as module:
            (tree / f"modules/{order:02}.ko").write_bytes(module.read())
    names = "\n".join(str(path.relative_to(tree)) for path in sorted(tree.rglob("*")))
    with open(folder / "initramfs", "wb") as output:
        subprocess.run([busybox, "cpio", "-o", "-H", "newc"], input=names.encode(), cwd=tree,
                       stdout=output, stderr=subprocess.DEVNULL, check=True)
    shutil.rmtree(tree)


def fetch_kernel(suite: str) -> Kernel:
    """Debian's amd64 kernel of that suite, downloaded on first use."""
    root = cached(f"kernel-{suite}", UNUSED_MODULES, lambda folder: _unpack_kernel(suite, folder))
    modules = next((root / "usr/lib/modules").iterdir())
    init = Path(__file__).with_name("init.sh").read_bytes()
    boot = cached("initramfs", (modules.name, BOOT_MODULES, init),
                  lambda folder: _pack_initramfs(root, modules.name, init, folder))
    image = next(path for path in root.rglob("vmlinuz*") if path.is_file())
    return Kernel(image, boot / "initramfs", modules.parent)

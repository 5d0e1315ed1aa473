"""Cross-builds for a Debian suite and architecture, with clang against an unpacked sysroot.

Usage: python3 -m rig.cross SUITE ARCHITECTURE [MAKE ARGUMENT...]
"""

import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Sequence

from rig import paths
from rig.debian import listed_packages, unpacked_root

TRIPLETS = {"amd64": "x86_64-linux-gnu", "arm64": "aarch64-linux-gnu",
            "armhf": "arm-linux-gnueabihf"}
# The compiler's start-up files and run-time libraries carry its version in their name.
GCC_VERSIONS = {"bookworm": 12, "trixie": 14}


def sysroot(suite: str, architecture: str) -> Path:
    """The libraries that the build needs, with what they need to run."""
    libraries = [name for name in listed_packages("build") if name.endswith("-dev")]
    return unpacked_root(suite, architecture, [*libraries, f"libstdc++-{GCC_VERSIONS[suite]}-dev"])


def build_folder(suite: str, architecture: str) -> Path:
    return paths.BUILD / f"cross/{suite}/{architecture}"


def cross_make(suite: str, architecture: str, arguments: Sequence[str] = ()) -> Path:
    """Runs `make` for that system and returns its build folder."""
    root = sysroot(suite, architecture)
    triplet = TRIPLETS[architecture]
    target = f"--target={triplet} --sysroot={shlex.quote(str(root))}"
    build = build_folder(suite, architecture)
    environment = {name: value for name, value in os.environ.items() if name != "MAKEFLAGS"}
    environment["PKG_CONFIG_SYSROOT_DIR"] = str(root)
    # Named again, this folder would come before the C++ library's and break its #include_next.
    environment["PKG_CONFIG_SYSTEM_INCLUDE_PATH"] = f"{root}/usr/include"
    environment["PKG_CONFIG_LIBDIR"] = ":".join(
        f"{root}/usr/{folder}/pkgconfig" for folder in (f"lib/{triplet}", "lib", "share"))
    subprocess.run(["make", "-s", f"-j{os.cpu_count()}", "-C", str(paths.SOURCE),
                    f"BUILD={paths.make_path(build)}", f"CC=clang {target}",
                    f"CXX=clang++ {target}", "LDFLAGS=-fuse-ld=lld", *arguments],
                   env=environment, check=True)
    return build


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    print(cross_make(sys.argv[1], sys.argv[2], sys.argv[3:]))

"""Unpacks Debian packages of any suite and architecture, without root and without running them."""

import io
import os
import subprocess
import tarfile
import tempfile
from pathlib import Path
from typing import Sequence

from rig import paths
from rig.cache import cached

KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def mirror(label: str = "Debian") -> str:
    """The Debian archive that this machine's apt sources name."""
    found = subprocess.check_output(
        ["apt-get", "indextargets", "--format", "$(REPO_URI)", f"Label: {label}"],
        text=True).split()
    if not found:
        raise RuntimeError(f"apt knows of no {label} archive; check its sources, and run "
                           "`apt-get update`")
    return found[0]


def listed_packages(group: str) -> list[str]:
    """The packages of one group in .ci/packages.txt."""
    lines = [line.split() for line in (paths.SOURCE / ".ci/packages.txt").read_text().splitlines()]
    return sorted({name for words in lines if words[:1] == [group] for name in words[1:]})


class Archive:
    """An apt of its own in `folder`, which leaves the machine's packages alone."""

    def __init__(self, folder: Path, suite: str, architecture: str, with_firmware: bool = False,
                 with_security: bool = False) -> None:
        self.architecture = architecture
        self.downloads = folder / "cache/archives"
        for name in ("cache/archives/partial", "state/lists/partial", "empty"):
            (folder / name).mkdir(parents=True)
        (folder / "status").touch()
        sources = [f"{mirror()} {suite} main{' non-free-firmware' if with_firmware else ''}"]
        if with_security:
            sources.append(f"{mirror('Debian-Security')} {suite}-security main")
        (folder / "sources.list").write_text(
            "".join(f"deb [signed-by={KEYRING}] {source}\n" for source in sources))
        settings = {
            "Dir::Etc::SourceList": folder / "sources.list",
            "Dir::Etc::SourceParts": folder / "empty",
            "Dir::Etc::Preferences": folder / "status",
            "Dir::Etc::PreferencesParts": folder / "empty",
            "Dir::State": folder / "state",
            "Dir::State::status": folder / "status",
            "Dir::Cache": folder / "cache",
            "Dir::Cache::pkgcache": "pkgcache.bin",
            "APT::Architecture": architecture,
            "APT::Install-Recommends": "false",
            "APT::Sandbox::User": "root",
            "Acquire::Languages": "none",
            "Acquire::GzipIndexes": "false",
            "Acquire::Retries": "3",
        }
        # The machine's proxy settings still apply, but its hooks must not run.
        cleared = ("APT::Architectures", "APT::Update", "APT::Default-Release", "DPkg")
        self.config = folder / "apt.conf"
        self.config.write_text("".join(f"#clear {key};\n" for key in cleared)
                               + "".join(f'{key} "{value}";\n' for key, value in settings.items()))
        self._apt("apt-get", "update", "--error-on=any")

    def _apt(self, program: str, *arguments: str) -> str:
        return subprocess.check_output([program, "-qq", "-c", str(self.config), *arguments],
                                       cwd=self.downloads, text=True)

    def kernel_packages(self) -> list[str]:
        """The packages that make up the suite's current kernel."""
        lines = self._apt("apt-cache", "depends", "--important", "--recurse",
                          f"linux-image-{self.architecture}").splitlines()
        return [line for line in lines
                if line.startswith("linux-") and line.endswith(f"-{self.architecture}")]

    def unpack(self, packages: Sequence[str], root: Path, with_dependencies: bool) -> None:
        """Unpacks into `root`, with the merged /usr that Debian has."""
        verb = ["install", "--download-only"] if with_dependencies else ["download"]
        self._apt("apt-get", *verb, *packages)
        for name in ("bin", "sbin", "lib", "lib64"):
            (root / "usr" / name).mkdir(parents=True)
            (root / name).symlink_to(f"usr/{name}")
        for package in self.downloads.glob("*.deb"):
            with subprocess.Popen(["dpkg-deb", "--fsys-tarfile", package],
                                  stdout=subprocess.PIPE) as reader:
                subprocess.run(["tar", "-x", "--keep-directory-symlink", "--no-same-owner",
                                "--exclude=./usr/share/doc/*.gz", "--exclude=./usr/share/man",
                                "--exclude=./usr/share/locale", "-C", root],
                               stdin=reader.stdout, check=True)
            if reader.returncode:
                raise RuntimeError(f"cannot unpack {package.name}")
            _record(package, root / "DEBIAN")


def _record(package: Path, folder: Path) -> None:
    """Appends to the list of versions, and to the two files that dpkg-shlibdeps reads."""
    folder.mkdir(exist_ok=True)
    with open(folder / "versions", "ab") as versions:
        subprocess.run(["dpkg-deb", "--show", package], stdout=versions, check=True)
    control = subprocess.check_output(["dpkg-deb", "--ctrl-tarfile", package])
    with tarfile.open(fileobj=io.BytesIO(control)) as members:
        for name in ("shlibs", "symbols"):
            if f"./{name}" in members.getnames() and (member := members.extractfile(f"./{name}")):
                with open(folder / name, "ab") as file:
                    file.write(member.read())


def _keep_links_inside(root: Path) -> None:
    """Makes absolute links relative, so that none leads to this machine's own libraries."""
    for folder, folders, files in os.walk(root):
        for link in (Path(folder, name) for name in folders + files):
            if link.is_symlink() and (target := link.readlink()).is_absolute():
                link.unlink()
                link.symlink_to(os.path.relpath(root / target.relative_to("/"), folder))


def unpacked_root(suite: str, architecture: str, packages: Sequence[str],
                  with_dependencies: bool = True) -> Path:
    """A cached folder that holds the files of the packages."""
    def fill(root: Path) -> None:
        with tempfile.TemporaryDirectory(dir=paths.CACHE) as scratch:
            Archive(Path(scratch), suite, architecture).unpack(packages, root, with_dependencies)
        _keep_links_inside(root)

    return cached(f"packages-{suite}-{architecture}", (sorted(packages), with_dependencies), fill)

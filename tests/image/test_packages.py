"""The Debian packages, on the Debian releases and architectures that they are for."""

import json
import re
import shutil
import subprocess

import pytest

from builder.tools import run
from image.kiosk import shows_cube, shows_only
from rig import paths
from rig.cache import cached
from rig.debian import KEYRING, mirror, unpacked_root
from rig.guest import Guest


def make_deb(checkout, *settings):
    """Runs `make deb`, which ends by naming the package."""
    output = run("env", "-u", "BUILD", "-u", "MAKEFLAGS", "make", "-s", "-C", checkout, "deb",
                 f"CACHE={paths.CACHE}", *settings)
    return output.splitlines()[-1]


def dependencies(package):
    return run("dpkg-deb", "--field", package, "Depends").strip()


def debian_with(suite, relations):
    """A smallest Debian on which apt has satisfied those relations, and nothing else."""
    def fill(root):
        archive = root / "root.tar"
        run("mmdebstrap", "--quiet", "--variant=apt", f"--keyring={KEYRING}",
            f"--customize-hook=chroot \"$1\" apt-get -qq --no-install-recommends satisfy "
            f"'{relations}, kmod'", suite, archive, f"deb {mirror()} {suite} main")
        run("tar", "-xf", archive, "-C", root, "--no-same-owner", "--exclude=./dev")
        archive.unlink()

    return cached(f"debian-{suite}", relations, fill)


@pytest.fixture
def package(request, tmp_path):
    """Debian 12's is built in a clone that is then deleted; the image was built from 13's."""
    if request.param == "trixie":
        return shutil.copy(make_deb(paths.SOURCE, "SUITE=trixie", f"BUILD={paths.BUILD}"), tmp_path)
    clone = tmp_path / "clone"
    run("git", "clone", "--quiet", f"file://{paths.SOURCE}", clone)
    built = shutil.copy(make_deb(clone, "SUITE=bookworm"), tmp_path)
    shutil.rmtree(clone)
    return built


def complaints(guest, *arguments):
    """What dpkg prints on standard error, less the notes that Debian's helpers give any service."""
    return [line for line in guest.run(["dpkg", *arguments]).stderr.splitlines()
            if not re.match("Created symlink |.* is a disabled or a static unit", line)]


def next_version(package, folder):
    run("dpkg-deb", "--raw-extract", package, folder / "next")
    run("sed", "-i", "s/^Version: .*/&.1/", folder / "next/DEBIAN/control")
    run("dpkg-deb", "--root-owner-group", "-Znone", "--build", folder / "next")
    return folder / "next.deb"


@pytest.mark.parametrize("suite, package", [("bookworm",) * 2, ("trixie",) * 2],
                         indirect=["package"], ids=["debian12", "debian13"])
def test_install_run_upgrade_and_purge(suite, package, tmp_path):
    system = debian_with(suite, dependencies(package))
    run("tar", "-cf", tmp_path / "dpkg.tar", "-C", system, "var/lib/dpkg")
    everything = "find /etc /var/lib /var/cache /usr/*bin /usr/libexec /usr/lib/sys* /usr/share/man"
    with Guest(tmp_path, systemd=True, enable=(), system=system) as guest:
        guest.run("tar -xf dpkg.tar -C /")
        assert complaints(guest, "--install", package) == []
        guest.wait_for(lambda: shows_cube(guest.screendump()), "the cube")
        guest.write("/etc/vitrine/vitrine.ini", "[scene]\nbackground = #336699\n[text]\ntext = Hi")
        guest.wait_for(lambda: shows_only(guest.screendump(), 0x336699), "the scene")
        guest.run("systemctl is-enabled vitrine.service && systemctl is-active vitrine-pull.timer")
        assert guest.run("systemctl show -P User vitrine").stdout.strip() == "vitrine"

        process = guest.run("systemctl show -P MainPID vitrine").stdout
        guest.run("systemctl disable --now vitrine-pull.timer")
        assert complaints(guest, "--install", next_version(package, tmp_path)) == []
        assert guest.run("systemctl show -P MainPID vitrine").stdout not in (process, "0\n")
        assert guest.run("systemctl is-enabled vitrine-pull.timer", check=False).returncode == 1
        assert json.loads(guest.run("vitrine status --json").stdout)["config"]["error"] is None
        assert shows_only(guest.screendump(), 0x336699)

        assert complaints(guest, "--purge", "vitrine") == []
        assert guest.run("systemctl is-active vitrine", check=False).stdout.strip() == "inactive"
        left = [line for line in guest.run(everything).stdout.splitlines() if "vitrine" in line]
        assert left == ["/etc/vitrine", "/etc/vitrine/vitrine.ini"]


def test_armhf_runs_on_its_own_dependencies(tmp_path):
    package = make_deb(paths.SOURCE, "SUITE=bookworm", "ARCH=armhf", f"BUILD={paths.BUILD}")
    assert run("dpkg-deb", "--field", package, "Architecture") == "armhf\n"
    libraries = [name for relation in dependencies(package).split(", ")
                 if (name := relation.split()[0]).startswith("lib") and "mesa" not in name]
    root = unpacked_root("bookworm", "armhf", libraries)
    run("dpkg-deb", "--extract", package, tmp_path)
    for program in [*tmp_path.glob("usr/bin/*"), *tmp_path.glob("usr/libexec/vitrine/*")]:
        result = subprocess.run(["qemu-arm-static", "-L", root, "-E", "LD_BIND_NOW=1", program],
                                capture_output=True, text=True)
        assert result.returncode == 2, (program, result.stderr)

    for page, words in (("man1/vitrine.1.gz", "screenshot"), ("man5/vitrine.ini.5.gz", "spin")):
        assert words in run("zcat", tmp_path / "usr/share/man" / page)
    assert (tmp_path / "usr/share/bash-completion/completions/vitrine").exists()

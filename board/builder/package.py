"""The Debian package, for any suite and architecture."""

import shutil
from pathlib import Path
from string import Template

from builder.tools import BOARD, elf_files, empty_folder, run
from rig import paths
from rig.cross import TRIPLETS, build_folder, cross_make, sysroot

DEBIAN = BOARD / "debian"
RELEASES = {"bookworm": 12, "trixie": 13}


def enabled_units(tree: Path) -> list[str]:
    """The package's units that start by themselves."""
    return [unit.name for unit in sorted(tree.glob("usr/lib/systemd/system/vitrine*.*"))
            if unit.is_file() and "[Install]" in unit.read_text()]


def _library_dependencies(tree: Path, suite: str, architecture: str) -> str:
    root = sysroot(suite, architecture)
    # dpkg-shlibdeps insists on the folders of a source package and of a binary one.
    empty_folder(tree / "DEBIAN")
    scratch = empty_folder(tree.with_name("shlibdeps"))
    (scratch / "debian").mkdir()
    (scratch / "debian/control").touch()
    output = run("env", f"DEB_HOST_ARCH={architecture}", "dpkg-shlibdeps", "-O", "--warnings=0",
                 f"-S{root}", f"-l{root}/usr/lib/{TRIPLETS[architecture]}", *elf_files(tree),
                 cwd=scratch)
    return output.strip().removeprefix("shlibs:Depends=")


def _add_control_files(tree: Path, fields: dict[str, str]) -> None:
    files = [path.relative_to(tree) for path in sorted(tree.rglob("*")) if path.is_file()]
    size = sum((tree / file).stat().st_size // 1024 + 1 for file in files)
    fields = {**fields, "INSTALLED_SIZE": str(size),
              "ENABLED_UNITS": " ".join(enabled_units(tree))}
    control = empty_folder(tree / "DEBIAN")
    (control / "md5sums").write_text(run("md5sum", *files, cwd=tree))
    for name in ("control", "postinst", "prerm", "postrm"):
        (control / name).write_text(Template((DEBIAN / name).read_text()).safe_substitute(fields))
        (control / name).chmod(0o644 if name == "control" else 0o755)


def build_package(version: str, suite: str, architecture: str) -> Path:
    if suite not in RELEASES or architecture not in TRIPLETS:
        raise SystemExit(f"SUITE must be one of {', '.join(RELEASES)}, "
                         f"and ARCH one of {', '.join(TRIPLETS)}")
    tree = empty_folder(build_folder(suite, architecture) / "package")
    cross_make(suite, architecture, ["install", "PREFIX=/usr", f"DESTDIR={tree}"])
    run("llvm-strip", *elf_files(tree))
    run("gzip", "-9nr", tree / "usr/share/man")
    shutil.copyfile(DEBIAN / "copyright", tree / "usr/share/doc/vitrine/copyright")

    # Libraries differ between Debian's releases, so each gets its own package.
    version = f"{version}+deb{RELEASES[suite]}"
    _add_control_files(tree, {"VERSION": version, "ARCHITECTURE": architecture,
                              "LIBRARIES": _library_dependencies(tree, suite, architecture)})
    package = paths.BUILD / f"vitrine_{version}_{architecture}.deb"
    run("dpkg-deb", "--root-owner-group", "-Zxz", "--build", tree, package)
    return package

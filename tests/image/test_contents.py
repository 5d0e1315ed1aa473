"""What is in the images' roots, and what must not be."""

import pytest

from builder.tools import elf_files, needed_libraries, run
from rig import paths

pytestmark = pytest.mark.parametrize("board", ["pc", "rpi"])


def root_of(board):
    return paths.BUILD / f"image/{board}/root"


def test_no_password_key_or_machine_id(board):
    root = root_of(board)
    assert (root / "etc/machine-id").read_text() == ""
    assert {line.split(":")[1] for line in (root / "etc/passwd").read_text().splitlines()} == {"*"}
    for pattern in ("shadow*", "*host_*key*", "authorized_keys", "random-seed"):
        found = [*root.rglob(pattern), *root.with_name("card").rglob(pattern)]
        assert [path for path in found if "share/doc" not in str(path)] == []
    assert run("find", root / "etc", "-type", "f", "-exec", "grep", "-q", "PRIVATE KEY", "{}",
               ";", "-print") == ""


def test_every_library_that_a_program_needs_was_kept(board):
    root = root_of(board)
    present = {path.name for path in root.glob("usr/lib/**/*.so*")}
    programs = [path for path in elf_files(root)
                if path.suffix != ".ko" and "firmware" not in path.parts]
    assert root / "usr/libexec/vitrine/vitrine-load" in programs
    assert {name for path in programs for name in needed_libraries(path)} <= present


def test_every_account_of_the_package_exists(board):
    root = root_of(board)
    wanted = {line.split()[1] for path in root.glob("usr/lib/sysusers.d/vitrine*")
              for line in path.read_text().splitlines() if line.startswith("u")}
    accounts = {line.split(":")[0] for line in (root / "etc/passwd").read_text().splitlines()}
    assert "vitrine" in wanted and wanted <= accounts


def test_https_has_its_authorities(board):
    bundle = (root_of(board) / "etc/ssl/certs/ca-certificates.crt").read_text()
    assert bundle.count("-----BEGIN CERTIFICATE-----\n") > 100


def test_the_versions_are_listed(board):
    lines = (paths.BUILD / f"vitrine-{board}.packages").read_text().splitlines()
    names = {line.split("\t")[0].split(":")[0] for line in lines}
    assert {"vitrine", "systemd", "mesa-libgallium"} <= names
    assert any(name.startswith("linux-modules-") for name in names)

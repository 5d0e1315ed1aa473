"""apply installs a config and its files as one change, or leaves everything as it was."""

import os
import signal
import subprocess

import pytest

from rig import paths
from rig.content import picture, save, stamps, visible
from rig.waiting import TIMEOUT, wait_for
from scenes import BAD, TRIANGLE, bare, framed, start_with, with_loader

DEVICE = {"device.ini": b"hostname = hall\n"}


def apply(daemon, files, *options):
    folder = daemon.vitrine.folder / f"source-{len(os.listdir(daemon.vitrine.folder))}"
    return daemon.vitrine("apply", *options, save(folder, files))


def assert_installed(daemon, files):
    assert visible(daemon.etc) == files
    assert not any(path.is_symlink() for path in daemon.etc.rglob("*"))


def test_it_returns_once_the_scene_is_shown_and_stored(daemon):
    save(daemon.etc, DEVICE)
    start_with(daemon, bare("red"))
    files = framed("blue")
    result = apply(daemon, {"any name.ini": files["vitrine.ini"], "unnamed.png": b"",
                            "art/logo.png": files["art/logo.png"]})
    config = daemon.status()["config"]
    assert (result.returncode, result.stdout) == (0, f"shown {config['revision']}\n")
    assert config["accepted"] == 2 and config["refused"] == 0
    assert_installed(daemon, {**files, **DEVICE})

    before = stamps(daemon.etc / "art")
    assert apply(daemon, files).stdout == result.stdout
    assert stamps(daemon.etc / "art") == before

    save(daemon.etc, bare("lime"))
    daemon.wait_until_shown(bare("lime"))


def test_only_unedited_files_of_an_earlier_apply_are_removed(daemon):
    own = {"own.png": picture("red")}
    save(daemon.etc, own)
    daemon.start()
    daemon.settle()
    names = ["own.png", "edited.png", "deep/down/gone.png"]
    config = "".join(f"[image]\nfile = {name}\n" for name in names).encode()
    files = {"vitrine.ini": config, **dict.fromkeys(names, picture("red"))}
    assert apply(daemon, files).returncode == 0
    edited = {"edited.png": picture("blue")}
    save(daemon.etc, edited)
    assert apply(daemon, bare("red")).returncode == 0
    assert_installed(daemon, {**bare("red"), **own, **edited})
    assert not (daemon.etc / "deep").exists()


UNDRAWABLE = {"vitrine.ini": b"[object]\nshape = cube\nfragment_shader = new/a.frag\n",
              "new/a.frag": b"void main() { nonsense; }\n"}


@pytest.mark.parametrize("files, words", [
    ({"vitrine.ini": BAD}, "vitrine.ini:2: "),
    (UNDRAWABLE, "a.frag:1"),
    (framed("blue", "../above.png"), "outside the config's folder"),
    (framed("blue", "device.ini"), "belongs to the device"),
    (framed("blue", "art"), "is a folder"),
], ids=["loader", "driver", "above", "device", "folder"])
def test_a_refusal_leaves_everything_as_it_was(daemon, files, words):
    save(daemon.etc, DEVICE)
    revision = start_with(daemon, framed("red"))
    result = apply(daemon, files)
    assert result.returncode == 1 and words in result.stderr
    assert_installed(daemon, {**framed("red"), **DEVICE})
    assert daemon.wait_until_shown(framed("red"))["revision"] == revision


def test_a_file_named_by_an_absolute_path_stays_there_unless_confined(daemon, tmp_path):
    start_with(daemon, bare("red"))
    outside = save(tmp_path, {"outside.png": picture("red")})
    files = {"vitrine.ini": f"[image]\nfile = {outside}\n".encode()}
    assert "outside the config's folder" in apply(daemon, files, "--confined").stderr
    assert apply(daemon, files).returncode == 0
    assert_installed(daemon, files)


@pytest.mark.parametrize("name, allowed", [("../remote-twin/a.png", False), ("out/a.png", False),
                                           ("..\\remote-twin\\a.png", False), ("in/a.png", True)])
def test_confined_content_stays_in_its_folder(daemon, vitrine, tmp_path, name, allowed):
    start_with(daemon, bare("red"))
    save(tmp_path, {"remote-twin/a.png": picture("red"), "remote/art/a.png": picture("red")})
    config = save(tmp_path / "remote", {"vitrine.ini": f"[image]\nfile = {name}\n".encode()})
    (tmp_path / "remote/out").symlink_to("../remote-twin")
    (tmp_path / "remote/in").symlink_to("art")
    result = vitrine("apply", "--confined", config)
    assert (result.returncode == 0) == allowed
    assert allowed or "where remote content must stay" in result.stderr


def test_a_model_and_a_folder_of_models(daemon, vitrine, tmp_path):
    start_with(daemon, bare("red"))
    assert apply(daemon, {"No. #1 ; bust.obj": TRIANGLE}).returncode == 0
    assert set(visible(daemon.etc)) == {"vitrine.ini", "No. #1 ; bust.obj"}
    models = {"a.obj": TRIANGLE, "b.obj": TRIANGLE}
    assert vitrine("apply", save(tmp_path / "models", models).parent).returncode == 0
    assert_installed(daemon, models)
    daemon.wait_until_shown(models)


@pytest.mark.parametrize("victim", ["apply", "daemon"])
def test_an_apply_that_is_cut_short_is_undone(daemon, vitrine, tmp_path, victim):
    save(daemon.etc, bare("red"))
    daemon.start(program=with_loader(
        tmp_path, "if grep -q image etc/vitrine.ini; then touch hung; exec sleep 999; fi"))
    daemon.wait_until_shown(bare("red"))
    with subprocess.Popen([paths.VITRINE, "apply", save(tmp_path / "new", framed("blue"))],
                          env=vitrine.environment) as process:
        wait_for((tmp_path / "hung").exists, "the daemon to start loading")
        if victim == "apply":
            process.send_signal(signal.SIGHUP)
        else:
            daemon.stop()
        assert process.wait(TIMEOUT) == 1
    assert_installed(daemon, bare("red"))

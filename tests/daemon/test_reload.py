"""The daemon follows the config and its files, however they are replaced."""

import os
import shutil
import signal
from pathlib import Path

import pytest

from rig.content import exhibit, model, picture, save
from rig.waiting import wait_for
from scenes import BAD, TRIANGLE, bare, framed, start_with, with_loader


def in_place(path, data):
    path.write_bytes(data)


def renamed_over(path, data):
    path.with_name(".part").write_bytes(data)
    os.utime(path.with_name(".part"), (1, 1))
    path.with_name(".part").rename(path)


def deleted_first(path, data):
    path.unlink()
    path.write_bytes(data)


def with_backup(path, data):
    path.rename(f"{path}~")
    path.write_bytes(data)


def same_time_stamp(path, data):
    before = path.stat()
    path.write_bytes(data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def hard_linked(path, data):
    path.with_name("other").write_bytes(data)
    path.unlink()
    os.link(path.with_name("other"), path)
    path.with_name("other").unlink()


def swap_link(path, target):
    path.with_name(".link").symlink_to(target)
    path.with_name(".link").rename(path)


def linked_elsewhere(path, data):
    (path.parent / "far").mkdir()
    (path.parent / "far/away").write_bytes(data)
    swap_link(path, "far/away")


@pytest.mark.parametrize("name, make", [("vitrine.ini", bare), ("art/logo.png", framed)])
def test_every_way_of_replacing_a_file(daemon, name, make):
    revisions = [start_with(daemon, make("#000000"))]
    ways = [in_place, renamed_over, deleted_first, with_backup, same_time_stamp, hard_linked,
            linked_elsewhere, in_place]
    for number, way in enumerate(ways, 1):
        files = make(f"#00000{number}")
        way(daemon.etc / name, files[name])
        revisions.append(daemon.wait_until_shown(files)["revision"])
    assert len(set(revisions)) == len(revisions)


def test_the_folder_is_swapped_linked_deleted_and_made_again(daemon, tmp_path):
    start_with(daemon, framed("red"))
    save(tmp_path / "next", framed("blue"))
    daemon.etc.rename(tmp_path / "before")
    (tmp_path / "next").rename(daemon.etc)
    daemon.wait_until_shown(framed("blue"))

    shutil.rmtree(daemon.etc)
    assert daemon.wait_until_refused("is missing")["showing"] == "last good"
    daemon.etc.symlink_to("before")
    daemon.wait_until_shown(framed("red"))

    save(tmp_path / "releases/2", framed("lime"))
    swap_link(daemon.etc, tmp_path / "before/../releases/2")
    daemon.wait_until_shown(framed("lime"))
    save(tmp_path / "releases/2", framed("white"))
    daemon.wait_until_shown(framed("white"))


def test_a_file_that_arrives_after_the_config_in_a_new_folder(daemon):
    start_with(daemon, bare("red"))
    files = framed("blue", "a/b/100% café.png")
    daemon.config.write_bytes(files["vitrine.ini"])
    daemon.wait_until_refused("café.png")
    save(daemon.etc, dict(list(files.items())[1:]))
    daemon.wait_until_shown(files)


@pytest.mark.parametrize("opened", ["before the start", "later"])
def test_a_file_that_is_open_for_writing_is_not_shown(daemon, opened):
    revision = start_with(daemon, bare("red"))
    whole = bare("blue")["vitrine.ini"] + b"spin = 10\n"
    if opened == "before the start":
        daemon.stop()
    with daemon.config.open("wb", buffering=0) as file:
        file.write(whole[:-2])
        if opened == "later":
            os.kill(daemon.pid, signal.SIGHUP)
        else:
            daemon.start()
        wait_for(lambda: daemon.status()["config"]["waiting_for"] == str(daemon.config), "a wait")
        wait_for(lambda: daemon.status()["config"]["revision"] == revision, "the last good scene")
        assert daemon.status()["config"]["error"] is None
        file.write(whole[-2:])
    daemon.wait_until_shown({"vitrine.ini": whole})
    assert daemon.log().count(": revision") == (2 if opened == "later" else 1)


def test_an_error_is_logged_once_and_goes_with_its_cause(daemon):
    revision = start_with(daemon, bare("red"))
    daemon.config.write_bytes(BAD)
    config = daemon.wait_until_refused(f"{daemon.config}:2: ")
    assert (config["revision"], config["showing"]) == (revision, "last good")
    daemon.config.write_bytes(BAD)
    os.kill(daemon.pid, signal.SIGHUP)
    daemon.settle()
    save(daemon.etc, bare("red"))
    config = daemon.wait_until_shown(bare("red"))
    assert (config["revision"], config["error"], config["refused"]) == (revision, None, 1)
    assert daemon.log().count("cueb") == 1


def test_sighup_finds_a_change_that_raises_no_event(daemon, tmp_path):
    save(daemon.etc, bare("red"))
    (tmp_path / "far").mkdir()
    os.link(daemon.config, tmp_path / "far/vitrine.ini")
    start_with(daemon, bare("red"))
    save(tmp_path / "far", bare("blue"))
    os.kill(daemon.pid, signal.SIGHUP)
    daemon.wait_until_shown(bare("blue"))


def test_without_inotify_the_files_are_polled(daemon):
    save(daemon.etc, bare("red"))
    daemon.start(setup="echo 0 >/proc/sys/user/max_inotify_watches")
    daemon.wait_until_shown(bare("red"))
    assert "every few seconds" in daemon.log()
    save(daemon.etc, bare("blue"))
    daemon.wait_until_shown(bare("blue"))


def test_a_loader_that_hangs_or_dies_changes_nothing(daemon, tmp_path):
    program = with_loader(tmp_path, "if grep -qs hang etc/vitrine.ini; then echo $$ >hung; "
                          "exec sleep 999; fi\n"
                          "if grep -qs die etc/vitrine.ini; then kill -9 $$; fi")
    save(daemon.etc, bare("red"))
    daemon.start(program=program)
    revision = daemon.wait_until_shown(bare("red"))["revision"]
    daemon.config.write_text("hang")
    hung = wait_for(lambda: (tmp_path / "hung").exists() and (tmp_path / "hung").read_text(), "it")
    assert daemon.status()["config"]["revision"] == revision
    daemon.config.write_text("die")
    assert daemon.wait_until_refused("ended by a signal")["revision"] == revision
    assert not Path("/proc", hung.strip()).exists()


def test_a_change_that_would_lose_a_texture_is_refused(daemon):
    files = exhibit()
    revision = start_with(daemon, files)
    (daemon.etc / "textures/skin one.png").unlink()
    assert daemon.wait_until_refused("skin one.png: is missing")["revision"] == revision
    daemon.stop()
    daemon.start()
    assert daemon.wait_until_refused("skin one.png: is missing")["revision"] == revision

    del files["textures/skin one.png"]
    files["models/quad.gltf"] = model(image_uri="late.png")
    save(daemon.etc, files)
    assert daemon.wait_until_refused("late.png: is missing")["revision"] == revision
    files["models/late.png"] = picture("blue")
    save(daemon.etc, files)
    daemon.wait_until_shown(files)


def test_a_new_model_shows_without_its_material_until_that_comes(daemon):
    start_with(daemon, bare("red"))
    files = {"vitrine.ini": b"[object]\nmodel = a.obj\n",
             "a.obj": b"mtllib a.mtl\nusemtl a\n" + TRIANGLE}
    save(daemon.etc, dict(reversed(files.items())))
    assert "a.mtl" in "".join(daemon.wait_until_shown(files)["warnings"])
    files["a.mtl"] = b"newmtl a\nKd 1 0 0\n"
    save(daemon.etc, files)
    assert daemon.wait_until_shown(files)["warnings"] == []
    (daemon.etc / "a.mtl").unlink()
    daemon.wait_until_refused("a.mtl: is missing")


def test_models_with_no_config_are_a_playlist_but_not_those_that_it_left(daemon):
    start_with(daemon, {"a.obj": TRIANGLE})
    save(daemon.etc, {"b.OBJ": TRIANGLE, "._b.OBJ": b"from a Mac", "notes.txt": b""})
    daemon.wait_until_shown({"a.obj": TRIANGLE, "b.OBJ": TRIANGLE})
    save(daemon.etc, bare("red"))
    revision = daemon.wait_until_shown(bare("red"))["revision"]
    daemon.config.unlink()
    assert daemon.wait_until_refused("is missing")["revision"] == revision
    (daemon.etc / "b.OBJ").rename(daemon.etc / "c.obj")
    daemon.wait_until_shown({"a.obj": TRIANGLE, "c.obj": TRIANGLE})

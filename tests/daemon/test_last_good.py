"""What is shown while the config cannot be, and what is kept on disk for that."""

import os
import shutil
import signal
from pathlib import Path

import pytest

from rig.content import save, stamps
from rig.stored import read_generations
from rig.waiting import wait_for
from scenes import BAD, bare, framed, start_with, with_loader

DEATHS = 4


def restart(daemon, how=signal.SIGTERM):
    daemon.stop(how)
    daemon.start()
    return daemon.settle()


def two_generations(daemon):
    older = start_with(daemon, framed("red"))
    save(daemon.etc, {"art/logo.png": framed("blue")["art/logo.png"]})
    return older, daemon.wait_until_shown(framed("blue"))["revision"]


def test_with_nothing_good_ever_the_cube_shows(daemon):
    daemon.start()
    config = daemon.settle()
    assert (config["showing"], config["error"]) == ("built-in", None)
    daemon.config.write_bytes(BAD)
    assert daemon.wait_until_refused("cueb")["showing"] == "built-in"
    assert read_generations(daemon.store) == []


@pytest.mark.parametrize("fate", ["bad", "deleted"])
def test_last_good_outlives_its_files_and_the_cache(daemon, fate):
    _, revision = two_generations(daemon)
    assert read_generations(daemon.store) == [framed("blue"), framed("red")]
    daemon.stop(signal.SIGKILL)
    shutil.rmtree(daemon.etc)
    shutil.rmtree(daemon.cache)
    if fate == "bad":
        save(daemon.etc, {"vitrine.ini": BAD})
    config = restart(daemon)
    assert (config["showing"], config["revision"]) == ("last good", revision)
    assert ("cueb" if fate == "bad" else "is missing") in config["error"]


@pytest.mark.parametrize("part", ["list", "copy"])
def test_a_damaged_generation_gives_way_to_the_one_before(daemon, part):
    older, _ = two_generations(daemon)
    daemon.stop()
    for path in max(daemon.store.iterdir()).iterdir():
        if path.read_bytes().startswith(b"vitrine-sources" if part == "list" else b"\x89PNG"):
            path.write_bytes(path.read_bytes()[::-1])
    shutil.rmtree(daemon.cache)
    daemon.config.write_bytes(BAD)
    assert restart(daemon)["revision"] == older


def test_the_first_stored_format_still_opens(daemon):
    digest = "a5d3974cbe3c9134135adf5dabca4643"
    save(daemon.store / "7", {digest: b"[object]\nshape=cube\n", "sources": (
        f"vitrine-sources 1\nfile {digest} 20 1 2 3 0 /etc/vitrine/vitrine.ini vitrine.ini \n"
    ).encode()})
    config = restart(daemon)
    assert (config["showing"], config["revision"]) == ("last good",
                                                       "864b5325c6bb4eaf69568b16216b5fe0")


def test_another_files_last_good_is_not_shown(daemon, tmp_path):
    start_with(daemon, bare("red"))
    daemon.stop()
    daemon.start(save(tmp_path / "one", bare("blue")))
    daemon.wait_until_shown(bare("blue"))
    daemon.stop()
    daemon.start(save(tmp_path / "two", {"vitrine.ini": BAD}))
    assert daemon.settle()["showing"] == "built-in"
    assert read_generations(daemon.state / "good") == [bare("red")]


def test_a_normal_start_runs_no_loader_and_writes_nothing(daemon, tmp_path):
    program = with_loader(tmp_path, "echo >>loads")
    save(daemon.etc, framed("red"))
    daemon.start(program=program)
    revision = daemon.wait_until_shown(framed("red"))["revision"]
    daemon.stop()
    before = stamps(daemon.state), stamps(daemon.cache), (tmp_path / "loads").read_text()
    daemon.start(program=program)
    assert daemon.settle()["revision"] == revision
    daemon.stop()
    assert (stamps(daemon.state), stamps(daemon.cache), (tmp_path / "loads").read_text()) == before

    for path in daemon.cache.glob("*.show"):
        path.write_bytes(path.read_bytes()[:-1] + b"\xff")
    daemon.start(program=program)
    assert daemon.settle()["revision"] == revision
    assert (tmp_path / "loads").read_text() == before[2] + "\n"


def test_a_slow_first_load_has_last_good_shown_meanwhile(daemon, tmp_path):
    revision = start_with(daemon, bare("red"))
    daemon.stop()
    save(daemon.etc, bare("blue"))
    os.mkfifo(tmp_path / "go")
    program = with_loader(tmp_path, 'case "$*" in *--stored*) ;; *) read -r _ <go; esac')
    daemon.start(program=program)
    wait_for(lambda: daemon.status()["config"]["revision"] == revision, "last good")
    (tmp_path / "go").write_text("\n")
    daemon.wait_until_shown(bare("blue"))


def test_a_scene_that_keeps_killing_the_daemon_is_set_aside(daemon):
    older, killer = two_generations(daemon)
    for _ in range(DEATHS - 1):
        assert restart(daemon, signal.SIGKILL)["revision"] == killer
    config = restart(daemon, signal.SIGKILL)
    assert config["revision"] == older and "set aside" in config["error"]

    assert restart(daemon)["revision"] == older
    save(daemon.etc, bare("lime"))
    daemon.wait_until_shown(bare("lime"))
    assert read_generations(daemon.store) == [bare("lime"), framed("red")]

    save(daemon.etc, framed("blue"))
    daemon.wait_until_refused("set aside")
    os.kill(daemon.pid, signal.SIGHUP)
    assert daemon.wait_until_shown(framed("blue"))["revision"] == killer


def test_when_the_cube_dies_too_the_scene_was_not_at_fault(daemon):
    start_with(daemon, bare("red"))
    showing = [restart(daemon, signal.SIGKILL)["showing"] for _ in range(2 * DEATHS)]
    assert showing == ["config"] * (DEATHS - 1) + ["built-in"] * DEATHS + ["config"]


def test_power_cuts_and_deaths_between_clean_runs_set_nothing_aside(daemon):
    _, revision = two_generations(daemon)
    for _ in range(DEATHS):
        daemon.stop(signal.SIGKILL)
        shutil.rmtree(daemon.runtime)
        assert restart(daemon)["revision"] == revision
    for how in [signal.SIGKILL] * (DEATHS - 1) + [signal.SIGTERM, signal.SIGKILL]:
        assert restart(daemon, how)["revision"] == revision


@pytest.mark.parametrize("option", ["ro", "size=4k"])
def test_a_full_or_read_only_disk_stops_no_change(daemon, option):
    save(daemon.etc, framed("red"))
    daemon.start(setup="\n".join(f"mount -t tmpfs -o {option} none {folder}"
                                 for folder in (daemon.state, daemon.cache)))
    first = daemon.settle()
    save(daemon.etc, framed("blue"))
    second = daemon.settle(lambda config: config["revision"] != first["revision"])
    for config in first, second:
        assert (config["showing"], config["error"], config["stored"]) == ("config", None, False)
        assert ("Read-only" if option == "ro" else "No space") in config["store_error"]
    daemon.config.write_bytes(BAD)
    assert daemon.wait_until_refused("cueb")["revision"] == second["revision"]


def test_a_thousand_mixed_reloads_leave_everything_flat(daemon):
    def reload(numbers):
        for number in numbers:
            if number % 4:
                daemon.config.write_text(f"[object]\nshape = bad{number}\n")
                daemon.wait_until_refused(f"bad{number}")
            else:
                save(daemon.etc, bare(f"#{number:06}"))
                daemon.wait_until_shown(bare(f"#{number:06}"))
        process = Path(f"/proc/{daemon.pid}")
        watches = sum(path.read_text().count("inotify wd") for path in process.glob("fdinfo/*"))
        files = len([*daemon.state.rglob("*"), *daemon.cache.glob("*.show")])
        return daemon.status()["memory_bytes"], len(os.listdir(process / "fd")), watches, files

    start_with(daemon, bare("red"))
    memory, *counts = reload(range(100))
    later_memory, *later_counts = reload(range(100, 1000))
    assert later_counts == counts
    assert later_memory - memory < 2 << 20

"""What `vitrine run` puts on a real kernel's screens."""

import random
import re

import numpy as np
import pytest

from rig import paths
from rig.daemon import Daemon
from rig.guest import Card, Guest
from rig.kernel import INSTANT_FLIPS
from rig.picture import difference
from rig.watched import WatchedDaemon, cube

SIZE = "320x240"
CARDS = {"virtio-gpu": "card0", "bochs": "card1"}


@pytest.fixture(scope="module")
def guest(tmp_path_factory):
    with Guest(tmp_path_factory.mktemp("guest"), [Card(name, 320, 240) for name in CARDS]) as guest:
        yield guest


def wakeups(daemon):
    """How often any of the daemon's threads has left the processor."""
    lines = daemon.guest.run(f"grep -h ctxt_switches /proc/{daemon.job.pid}/task/*/status").stdout
    return sum(map(int, re.findall(r"\d+", lines)))


@pytest.mark.parametrize("driver", CARDS)
def test_still_scene_is_what_render_draws_and_then_costs_nothing(guest, vitrine, driver):
    expected = vitrine.render(vitrine.write(cube()), SIZE)
    assert len({tuple(pixel) for pixel in expected.reshape(-1, 3)}) == 4
    with WatchedDaemon(guest, cube(), "--device", f"/dev/dri/{CARDS[driver]}") as daemon:
        guest.wait_for_picture(expected, CARDS[driver])
        daemon.job.wait_for_output("is in use")
        flips = daemon.calls("flip")

        def sleeps():
            before = wakeups(daemon)
            guest.run("sleep 2")
            return wakeups(daemon) == before

        guest.wait_for(sleeps, "two seconds with no wake-up")
        assert daemon.calls("flip") == flips
        assert daemon.calls("modeset") == [["modeset", "atomic", SIZE]]


def random_scene(seed, antialias):
    """Fast and still objects, seen from so far that a frame changes a small part of it."""
    chance = random.Random(seed)

    def numbers(low, high, count=3):
        return " ".join(f"{chance.uniform(low, high):.3f}" for _ in range(count))

    def color():
        return f"#{chance.getrandbits(24):06x}"

    text = (f"[display]\nantialias = {antialias}\nrotate = {seed % 4 * 90}\n[scene]\n"
            f"background = {' '.join(color() for _ in range(1 + seed % 2))}\n"
            "[camera]\neye = 1 2 24\ntarget = 0 0 0\n")
    for index in range(chance.randint(2, 4)):
        text += ("[object]\n"
                 f"shape = {chance.choice(['cube', 'cone', 'torus', 'cylinder', 'plane'])}\n"
                 f"scale = {numbers(0.2, 1.2)}\nposition = {numbers(-2, 2)}\n"
                 f"spin = {chance.choice([-170, 95, 400] + [0] * index)}\n"
                 f"spin_axis = {numbers(0.1, 1)}\n"
                 + chance.choice([f"color = {color()}\n", f"color = {color()}80\n",
                                  "vertex_colors = position\n",
                                  "wireframe = on\nline_width = 3\n"]))
    return text


def check_last_frame(guest, vitrine, card, seed, faults=(), antialias="off"):
    """Whatever a partial repaint missed in any of 60 frames is still there in the last one."""
    config = random_scene(seed, antialias)
    daemon = WatchedDaemon(guest, config, "--device", f"/dev/dri/{card}", "--frames", 60,
                           faults=["keep-picture", *faults])
    try:
        daemon.job.wait_for_output("scene time")
        time = re.search(r"scene time ([\d.]+)", daemon.job.stdout)[1]
        upright = config.replace(f"rotate = {seed % 4 * 90}", "")
        expected = vitrine.render(vitrine.write(upright), "240x320" if seed % 2 else SIZE, time)
        screen = np.rot90(guest.screendump(card), seed % 4)
        assert difference(screen, expected) <= 0.0003, config
        assert float(re.search(r"([\d.]+)% repainted", daemon.job.stdout)[1]) < 60
        assert len(daemon.calls("framebuffer")) == (4 if "four-buffers" in faults else 2)
        if card == CARDS["virtio-gpu"]:
            assert int(daemon.calls("damage")[-1][1]) < 320 * 240 / 2
    finally:
        daemon.job.signal("KILL")
        daemon.job.wait()


@pytest.mark.parametrize("seed, driver, faults", [
    (0, "virtio-gpu", []), (1, "bochs", []), (2, "virtio-gpu", ["four-buffers"]),
    (3, "bochs", ["four-buffers"])])
def test_partial_repaints_equal_full_ones(guest, vitrine, seed, driver, faults):
    check_last_frame(guest, vitrine, CARDS[driver], seed, faults)


def test_antialiased_partial_repaints_equal_full_ones(guest, vitrine):
    check_last_frame(guest, vitrine, "card0", 8, antialias="on")


def test_damage_keeps_an_old_kernels_copy_whole(boot, vitrine):
    check_last_frame(boot(Card("virtio-gpu", 320, 240), kernel=INSTANT_FLIPS), vitrine, "card0", 4)


def test_built_in_cube_turns_until_sigterm(guest):
    with Daemon(guest, "--device", "/dev/dri/card0") as daemon:
        daemon.wait_for_frames(3)
        first = guest.screendump("card0")
        guest.wait_for(lambda: difference(guest.screendump("card0"), first) > 0.01, "motion")
    assert daemon.job.returncode == 0


def refusal(guest, prefix=""):
    job = guest.run(f"{prefix} {paths.VITRINE} run --frames 1 --device /dev/dri/card0",
                    check=False, env={"HOME": "/tmp"})
    assert job.returncode == 1
    return job.stderr


def test_no_permission_is_explained(guest):
    message = refusal(guest, "setpriv --reuid 65534 --regid 65534 --clear-groups")
    assert "no permission" in message and "video" in message


def test_another_master_is_explained(guest):
    message = refusal(guest, "exec 9<>/dev/dri/card0;")
    assert "another program" in message and "stop" in message


def test_no_device_is_explained(guest):
    message = refusal(guest, "unshare --mount sh -c 'mount -t tmpfs none /dev/dri; exec \"$@\"' -")
    assert "no display device" in message

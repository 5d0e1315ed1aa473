"""Rotation, touch, keys, playlists and opening hours, in one daemon on a real kernel."""

import itertools

import numpy as np
import pytest

from rig import touch
from rig.daemon import Daemon
from rig.guest import Card, Guest

WIDTH, HEIGHT = 320, 240
CONFIG = "/run/exhibit/vitrine.ini"
INPUT_DEVICES = ["-device", "virtio-keyboard-pci", "-device", "virtio-mouse-pci"]


def cube(display="", eye="0 0 8", camera=""):
    return (f"[display]\nantialias = off\n{display}\n[camera]\neye = {eye}\n{camera}\n[object]\n"
            "shape = cube\nface_colors = red lime blue yellow magenta cyan\nrotation = 10 20 0\n")


def slides(*colors, duration=3600, fade=0, camera=""):
    return "[display]\nantialias = off\n" + "".join(
        f"[scene]\nbackground = {color}\nduration = {duration}\nfade = {fade}\n"
        f"[camera]\n{camera}\n[object]\nshape = cube\n" for color in colors)


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with Guest(tmp_path_factory.mktemp("exhibit"), [Card("virtio-gpu", WIDTH, HEIGHT)],
               files={CONFIG: cube()}, options=INPUT_DEVICES) as guest:
        # The hardware clock is hidden, as on a board that has none.
        guest.run("echo 0 >/run/zero && mount --bind /run/zero /sys/class/rtc/rtc0/hctosys")
        with Daemon(guest, CONFIG, env={"VITRINE_DEBUG": 1}) as running:
            running.job.wait_for_output("listening to QEMU Virtio Keyboard")
            guest.run("modprobe uinput && mkfifo /run/fingers")
            guest.start(["/usr/bin/python3", "-I", touch.__file__, "/run/fingers"])
            running.job.wait_for_output(f"listening to {touch.NAME}")
            yield running


@pytest.fixture
def guest(daemon):
    return daemon.guest


def scanout(vitrine, config, rotate=0):
    """What the panel gets: the viewer's picture, turned clockwise."""
    size = f"{HEIGHT}x{WIDTH}" if rotate % 180 else f"{WIDTH}x{HEIGHT}"
    return np.rot90(vitrine.render(vitrine.write(config), size), -rotate // 90)


def show(guest, vitrine, config):
    guest.write(CONFIG, config)
    guest.wait_for_picture(scanout(vitrine, config))


def fingers(guest, *steps):
    """Each step is (slot, x, y) in the panel's pixels, or (slot,) to lift that finger."""
    lines = [" ".join(map(str, (slot, *np.divide(at, (WIDTH, HEIGHT)[:len(at)]))))
             for slot, *at in steps]
    guest.write("/run/fingers", "\n".join(lines) + "\n")


def press(guest, *keys):
    guest.qmp("send-key", keys=[{"type": "qcode", "data": key} for key in keys])


def wait_for_background(guest, color):
    guest.wait_for(lambda: tuple(guest.screendump()[0, 0]) == color, f"a background of {color}")


@pytest.mark.parametrize("rotate, right", [(0, (1, 0)), (90, (0, 1)), (180, (-1, 0)),
                                           (270, (0, -1))])
def test_picture_and_touch_follow_the_rotation(guest, vitrine, rotate, right):
    guest.write(CONFIG, cube(f"rotate = {rotate}"))
    guest.wait_for_picture(scanout(vitrine, cube(), rotate))
    # Half the shorter side is a quarter turn, which brings the cube's left to the front.
    start = (WIDTH / 2 - 60 * right[0], HEIGHT / 2 - 60 * right[1])
    fingers(guest, (0, *start), (0, WIDTH / 2 + 60 * right[0], HEIGHT / 2 + 60 * right[1]))
    guest.wait_for_picture(scanout(vitrine, cube(eye="-8 0 0"), rotate))
    fingers(guest, (0, *start))
    guest.wait_for_picture(scanout(vitrine, cube(), rotate))
    # A second finger ends the drag, so that lifting them throws nothing.
    fingers(guest, (1, 20, 20), (0,), (1,))


def test_pinch_and_wheel_zoom_and_the_view_goes_home(guest, vitrine):
    def red():
        return np.all(guest.screendump() == (255, 0, 0), axis=2).sum()

    show(guest, vitrine, cube())
    home = red()
    fingers(guest, (0, 100, 120), (1, 220, 120), (1, 160, 120))
    guest.wait_for(lambda: 0.15 * home < red() < 0.3 * home, "a cube of half the size")
    guest.wait_for(lambda: guest.button(True, "wheel-up") or guest.button(False, "wheel-up")
                   or red() > 1.2 * home, "the wheel to zoom in")
    fingers(guest, (0,), (1,))
    guest.wait_for_picture(scanout(vitrine, cube()))


def test_keys_and_swipes_turn_the_playlist_and_reach_nothing_else(guest, vitrine):
    show(guest, vitrine, slides("red", "lime", "blue"))
    press(guest, "ctrl", "alt", "f2")
    press(guest, "ctrl", "alt", "delete")
    press(guest, "right")
    wait_for_background(guest, (0, 255, 0))
    assert guest.run("cat /sys/class/tty/tty0/active").stdout == "tty1\n"
    fingers(guest, (0, WIDTH - 3, 100), (0, 200, 100), (0,))
    wait_for_background(guest, (0, 0, 255))
    press(guest, "left")
    wait_for_background(guest, (0, 255, 0))

    # An edit keeps the place in the playlist, and `touch = off` ends all this.
    guest.write(CONFIG, slides("red", "yellow", "blue", camera="touch = off"))
    wait_for_background(guest, (255, 255, 0))
    press(guest, "right")
    fingers(guest, (0, WIDTH - 3, 100), (0, 200, 100), (0,), (0, 100, 100), (0, 160, 100))
    guest.write(CONFIG, slides("red", "cyan", "blue", camera="touch = off"))
    guest.wait_for_picture(scanout(vitrine, slides("cyan")))
    fingers(guest, (0,))


def test_fades_have_no_dark_frame(guest, vitrine):
    show(guest, vitrine, slides("#ff0000"))
    guest.write(CONFIG, slides("#ff0000", "#ff00ff", duration=1.5, fade=1))
    blues = []

    def watched_enough():
        screen = guest.screendump()
        assert screen[:, :, 0].min() >= 253
        blues.append(int(screen[0, 0, 2]))
        ends = [blue for blue, _ in itertools.groupby(b for b in blues if b in (0, 255))]
        return len(ends) >= 3 and len(set(blues)) >= 6

    guest.wait_for(lambda: any(watched_enough() for _ in range(50)), "a fade each way")


def test_hours_follow_the_clock_once_it_is_known(daemon, guest, vitrine):
    def set_clock(utc):
        guest.run(["date", "-u", "-s", utc])

    def wait_for_signal(state):
        guest.wait_for(lambda: guest.run("cat /sys/class/drm/card0-Virtual-1/enabled").stdout
                       == state + "\n", f"the output to be {state}")

    picture = scanout(vitrine, cube())
    set_clock("2027-07-05 03:00")  # a Monday, 05:00 in Berlin
    guest.write(CONFIG, cube("hours = Mon-Fri 09:00-18:00\ntimezone = Europe/Berlin"))
    daemon.job.wait_for_output("the clock has not been set")
    guest.wait_for_picture(picture)

    guest.run("umount /sys/class/rtc/rtc0/hctosys")
    set_clock("2027-07-05 06:00")
    wait_for_signal("disabled")
    assert daemon.status()["outputs"][0]["state"] == "closed"
    set_clock("2027-07-05 06:59:58")
    wait_for_signal("enabled")
    guest.wait_for_picture(picture)
    # Set back to the winter, when this is 08:30.
    set_clock("2027-01-04 07:30")
    wait_for_signal("disabled")
    show(guest, vitrine, cube())

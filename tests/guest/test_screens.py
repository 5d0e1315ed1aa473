"""Several screens on several cards, under one daemon."""

import numpy as np
import pytest

from rig import paths
from rig.guest import Card, Guest
from rig.watched import WatchedDaemon

OBJECT = "[object]\nshape = cube\nface_colors = red lime blue yellow magenta cyan\n" \
         "rotation = 20 30 0\n"
CAPTION = "[text]\ntext = Upright\n"


def scene(name, background, extra=""):
    return f"[scene {name}]\nbackground = {background}\n{OBJECT}{extra}"


LEFT = scene("left", "navy")
RIGHT = scene("right", "maroon", CAPTION)
THIRD = scene("third", "teal")


def config(left=LEFT, mode="640x480"):
    return ("[display]\nantialias = off\nscenes = third\n[display Virtual-1]\nscenes = left\n"
            f"[display Virtual-2]\nscenes = right\nmode = {mode}\nrotate = 90\n"
            f"{left}{RIGHT}{THIRD}")


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    cards = [Card("virtio-gpu", 320, 240, outputs=2), Card("bochs", 400, 300)]
    with Guest(tmp_path_factory.mktemp("screens"), cards, load_cards=False) as guest:
        for arguments in (["--frames", 1], ["--device", "/dev/dri/card7"]):
            hopeless = guest.run([paths.VITRINE, "run", *arguments], check=False)
            assert hopeless.returncode == 1 and "no display device" in hopeless.stderr
        with WatchedDaemon(guest, config()) as running:
            running.job.wait_for_output("no display device")
            # The config is proved off screen meanwhile.
            running.job.wait_for_output("is in use")
            guest.run("modprobe virtio-gpu && modprobe bochs")
            guest.plug("card0-Virtual-2")
            yield running


@pytest.fixture
def expect(daemon, vitrine):
    def wait(text, size, card, head=0, turns=0):
        picture = vitrine.render(vitrine.write("[display]\nantialias = off\n" + text), size)
        daemon.guest.wait_for_picture(np.rot90(picture, -turns), card, head)

    return wait


def test_each_screen_has_its_own_mode_rotation_and_scenes(daemon, expect):
    expect(LEFT, "320x240", "card0")
    expect(RIGHT, "480x640", "card0", head=1, turns=1)
    expect(THIRD, "400x300", "card1")
    listing = daemon.ask("outputs").stdout
    assert "/dev/dri/card1: bochs-drm\n  Virtual-3: connected\n    400x300@" in listing


def test_a_swap_sets_no_mode_unless_the_mode_changed(daemon, expect):
    expect(RIGHT, "480x640", "card0", head=1, turns=1)
    # A second object needs a depth buffer, and so a new surface.
    deep = scene("left", "navy", "[object]\nshape = torus\nscale = 1.5\n")
    daemon.show(config(deep))
    expect(deep, "320x240", "card0")
    daemon.show(config(mode="800x600"))
    expect(RIGHT, "600x800", "card0", head=1, turns=1)
    daemon.wait_for_calls("modeset", 4)
    assert [call[2] for call in daemon.calls("modeset")[3:]] == ["800x600"]


def test_a_show_with_one_scene_that_cannot_draw_changes_nothing(daemon, expect):
    daemon.show(config())
    expect(RIGHT, "480x640", "card0", head=1, turns=1)
    daemon.guest.write(daemon.config.replace("vitrine.ini", "bad.frag"), "void main() { oops; }")
    daemon.show(config(scene("left", "black"), mode="800x600")
                + scene("unused", "red", "fragment_shader = bad.frag\n"))
    daemon.guest.wait_for(lambda: (state := daemon.status()["config"])["error"]
                          and "oops" in state["error"] and not state["busy"], "the refusal")
    expect(LEFT, "320x240", "card0")
    expect(RIGHT, "480x640", "card0", head=1, turns=1)


def test_a_section_for_no_connector_is_named_once(daemon, expect):
    warning = ("no connector matches [display HDMI-1] or [display Virtual2]; "
               "the names here are Virtual-1, Virtual-2, Virtual-3")
    strays = "[display HDMI-1]\n[display virtual-3]\n[display Virtual2]\n"
    daemon.guest.unplug("card0-Virtual-2")
    daemon.job.wait_for_output("Virtual-2: the screen has gone")
    for left in (scene("left", "olive"), LEFT):
        daemon.show(strays + config(left))
        expect(left, "320x240", "card0")
    assert daemon.status()["display_warning"] == warning
    assert warning in daemon.ask("status").stdout
    assert [line for line in daemon.job.stderr.splitlines() if "no connector" in line] == [warning]

    daemon.show(config())
    daemon.guest.wait_for(lambda: daemon.status()["display_warning"] is None, "the warning to go")

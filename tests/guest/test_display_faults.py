"""Drivers and screens that misbehave, each as one that has blanked some other KMS program."""

import itertools

import pytest

from rig.guest import Card, Guest
from rig.watched import WatchedDaemon, cube

SIZE = "320x240"
VIRTIO = ("--device", "/dev/dri/card1")
BOCHS = ("--device", "/dev/dri/card2")
TURNING = cube("max_fps = 15", spin=90)
colors = (f"#{number * 0x1f3d57 % 0x1000000:06x}" for number in itertools.count(1))


@pytest.fixture(scope="module")
def guest(tmp_path_factory):
    """card0 is vgem, which has no connectors; card1 is virtio-gpu and card2 is bochs."""
    cards = [Card("virtio-gpu", 320, 240), Card("bochs", 320, 240)]
    with Guest(tmp_path_factory.mktemp("guest"), cards, load_cards=False) as guest:
        guest.run("modprobe -a vgem virtio-gpu bochs && udevadm settle")
        yield guest


@pytest.fixture(autouse=True)
def screens_plugged_in(guest):
    guest.run("for file in /sys/class/drm/*/status; do echo detect >$file; done")


@pytest.fixture
def check_picture(guest, vitrine):
    """Sees the cube flip, and then a picture that was never on the screen before."""
    def check(daemon, screen="card0", size=SIZE):
        daemon.wait_for_flips(3)
        config = cube(background=next(colors))
        daemon.show(config)
        guest.wait_for_picture(vitrine.render(vitrine.write(config), size), screen)

    return check


@pytest.fixture(scope="class")
def survivor(guest):
    """One daemon that lives through all the faults of a class."""
    with WatchedDaemon(guest, TURNING, *VIRTIO) as daemon:
        yield daemon


@pytest.fixture
def running(survivor):
    survivor.show(TURNING)
    survivor.wait_for_flips()
    return survivor


def test_card_with_no_connectors_and_unplugged_card_are_passed_over(guest, check_picture):
    assert "vgem" in guest.run("readlink /sys/class/drm/card0").stdout
    guest.unplug("card1-Virtual-1")
    with WatchedDaemon(guest, TURNING) as daemon:
        check_picture(daemon, "card1")


def test_waits_for_a_screen_and_then_for_its_modes(guest, check_picture):
    guest.unplug("card1-Virtual-1")
    with WatchedDaemon(guest, TURNING, *VIRTIO, faults=["no-modes"]) as daemon:
        daemon.job.wait_for_output("no screen")
        guest.plug("card1-Virtual-1")
        daemon.job.wait_for_output("no modes")
        # A television that wakes does not always send an event.
        daemon.mend("no-modes")
        check_picture(daemon)


def test_waits_for_another_master_to_go(guest, check_picture):
    holder = guest.start("exec 8<>/dev/dri/card1 9<>/dev/dri/card2; echo holding; exec sleep 600")
    holder.wait_for_output("holding")
    with WatchedDaemon(guest, TURNING) as daemon:
        daemon.job.wait_for_output("another program")
        holder.stop()
        check_picture(daemon)


@pytest.mark.parametrize("faults", [
    ["composite", "gbm-refuses-modifiers", "wrong-configs-first"],
    ["interlaced-twin", "kms-refuses-modifiers"]], ids="+".join)
def test_starts_on_an_awkward_driver(guest, check_picture, faults):
    with WatchedDaemon(guest, TURNING, *BOCHS, faults=faults) as daemon:
        check_picture(daemon, "card1")
        assert [fault for fault in faults if not daemon.struck(fault)] == []
        assert daemon.calls("modeset")[-1] == ["modeset", "atomic", SIZE]


def test_refused_mode_gives_way_to_the_nearest(guest, check_picture):
    with WatchedDaemon(guest, TURNING, *BOCHS, faults=["preferred-mode-refused"]) as daemon:
        check_picture(daemon, "card1", "640x480")


def test_driver_without_atomic_gets_legacy_calls(guest, check_picture):
    with WatchedDaemon(guest, TURNING, *VIRTIO, faults=["no-atomic"]) as daemon:
        daemon.wait_for_flips()
        daemon.inject("busy")
        guest.wait_for(lambda: daemon.struck("busy"), "EBUSY")
        check_picture(daemon)
        assert {call[1] for call in daemon.calls("modeset") + daemon.calls("flip")} == {"legacy"}


class TestWhileRunning:
    @pytest.mark.parametrize("fault", ["busy", "lost-event"])
    def test_flips_go_on_after(self, guest, running, check_picture, fault):
        running.inject(fault)
        guest.wait_for(lambda: running.struck(fault), fault)
        check_picture(running)

    def test_bad_link_gets_a_modeset(self, guest, running, check_picture):
        modesets = len(running.calls("modeset"))
        running.inject("bad-link")
        guest.send_uevent("card1")
        running.wait_for_calls("modeset", modesets + 1)
        check_picture(running)

    def test_lost_master_is_regained(self, running, check_picture):
        running.inject("stolen-master")
        running.job.wait_for_output("another program")
        running.mend("stolen-master")
        check_picture(running)

    def test_each_allocation_may_fail(self, guest, running, check_picture):
        """From plugging in to steady flips, the first allocation fails, then the second, and on."""
        for survivors in range(8):
            guest.unplug("card1-Virtual-1")
            guest.wait_for(lambda: running.job.stderr.count("screen has gone") > survivors,
                           "the output to go")
            running.inject("allocation", "x" * survivors)
            guest.plug("card1-Virtual-1")
            running.wait_for_calls("refused", survivors + 1)
            running.wait_for_flips(2)
        assert {call[1] for call in running.calls("refused")} == {
            "gbm_surface_create", "eglCreateWindowSurface", "eglSwapBuffers",
            "gbm_surface_lock_front_buffer", "drmModeAddFB2"}
        check_picture(running)


def test_card_goes_away_and_comes_back(guest, check_picture):
    driver = "/sys/bus/pci/drivers/bochs-drm"
    address = guest.run(f"basename {driver}/0000:*").stdout.strip()
    guest.unplug("card1-Virtual-1")
    with WatchedDaemon(guest, TURNING) as daemon:
        daemon.wait_for_flips()
        # It is held between two frames, in epoll, so that it wakes to a frame due on no card.
        pid = daemon.job.pid
        guest.run(f"""
            until kill -s STOP {pid} && sleep 0.2 && grep -qE '^(232|281|441) ' /proc/{pid}/syscall
            do kill -s CONT {pid}; sleep 0.05; done
            echo {address} >{driver}/unbind
            kill -s CONT {pid}""")
        daemon.job.wait_for_output("has gone")
        guest.run(f"echo {address} >{driver}/bind")
        check_picture(daemon, "card1")

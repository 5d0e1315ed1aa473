"""The rate of flips, in guests whose clock counts instructions so that load cannot disturb it."""

import re

import pytest

from rig import paths
from rig.guest import Card, Guest
from rig.kernel import INSTANT_FLIPS
from rig.qemu import X86_COUNTING
from rig.watched import cube

CARDS = [Card("virtio-gpu", 320, 240), Card("bochs", 320, 240)]


@pytest.fixture(scope="module")
def guest(tmp_path_factory):
    with Guest(tmp_path_factory.mktemp("guest"), CARDS, processor=X86_COUNTING) as guest:
        yield guest


def flip(guest, card="card0", display=""):
    """The refresh rate, and the gaps between the commits of a run, as the stopwatch saw them."""
    guest.write("/run/pace/vitrine.ini", cube(display, spin=90))
    job = guest.run(f"rm -f /run/log; WRAP_LOG=/run/log LD_PRELOAD={paths.preload('stopwatch')} "
                    f"{paths.VITRINE} run /run/pace/vitrine.ini --frames 90 "
                    f"--device /dev/dri/{card}")
    times = [float(line.split()[0]) for line in guest.run("cat /run/log").stdout.splitlines()]
    assert len(times) == 90
    # Until then the guest is still reading files from the host, which takes the host's time.
    steady = times[45:]
    return (float(re.search(r"320x240@([\d.]+)", job.stdout)[1]),
            [later - earlier for earlier, later in zip(steady, steady[1:])])


@pytest.mark.parametrize("card", ["card0", "card1"], ids=[card.driver for card in CARDS])
def test_every_vblank_gets_a_flip(guest, card):
    refresh, gaps = flip(guest, card)
    assert gaps == pytest.approx([1 / refresh] * len(gaps), rel=0.2)
    assert len(gaps) / sum(gaps) == pytest.approx(refresh, rel=0.01)


def test_max_fps_takes_every_third_vblank(guest):
    refresh, gaps = flip(guest, display="max_fps = 25")
    assert gaps == pytest.approx([3 / refresh] * len(gaps), rel=0.1)


def test_flips_that_complete_at_once_are_paced(boot):
    refresh, gaps = flip(boot(CARDS[0], kernel=INSTANT_FLIPS, processor=X86_COUNTING))
    assert len(gaps) / sum(gaps) == pytest.approx(refresh, rel=0.02)

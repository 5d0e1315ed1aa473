"""Power cuts on the PC image. POWER_CUTS sets their number, and POWER_SEED their moments."""

import os
import random
import time

from image.kiosk import BOOT_TIMEOUT, Kiosk, pc, scene, shows_only

CUTS = int(os.environ.get("POWER_CUTS", 5))
SEED = int(os.environ.get("POWER_SEED", 1))
# About the number of writes that reach the card before the picture, on a first and a later boot.
FIRST_BOOT_WRITES = 225
LATER_BOOT_WRITES = 70


def writes(kiosk):
    return sum(disk["stats"]["wr_operations"] for disk in kiosk.qmp("query-blockstats"))


def cut_after(card, wanted, color):
    """Cuts the power at that write, since a cut between writes can do no other harm."""
    with Kiosk(card, pc(card, firmware=False)) as kiosk:
        deadline, look_at = time.monotonic() + BOOT_TIMEOUT, 0
        while (done := writes(kiosk)) < wanted:
            assert time.monotonic() < deadline
            if time.monotonic() > look_at:
                if shows_only(kiosk.screendump(), color):
                    break
                look_at = time.monotonic() + 1
            time.sleep(0.01)
        return done


def test_a_power_cut_always_comes_back_to_the_picture(flash):
    chance = random.Random(SEED)
    for cut in range(CUTS):
        first_boot = cut % 2 == 0
        if first_boot:
            card = flash("pc")
        # Each boot has new content to take, so a half-taken one would show.
        color = 0x804000 + cut
        card.put("vitrine/vitrine.ini", scene(color))
        card.put("vitrine/ballast.bin", chance.randbytes(8 << 20))
        # The early writes are alike, as they format or replay the journal; the late ones differ.
        most = FIRST_BOOT_WRITES if first_boot else LATER_BOOT_WRITES
        wanted = round(chance.triangular(1, most, most))
        done = cut_after(card, wanted, color)
        with Kiosk(card, pc(card, firmware=False)) as kiosk:
            kiosk.wait_for_color(color)
        print(f"cut {cut + 1}: after write {done} of a {'first' if first_boot else 'later'} boot",
              flush=True)

"""The PC image as an installer meets it: with a card, a laptop and a screen."""

import socket

import numpy as np

from image.kiosk import BOOT_TIMEOUT, SIZE, Kiosk, as_notepad, pc, scene, shows_cube, shows_only


def lit(picture):
    return picture.any(axis=2)


def watch_boot(kiosk):
    """Waits for the cube, and fails on anything that is drawn between the firmware and it."""
    kiosk.wait_for_console("BdsDxe: starting")
    firmware = lit(kiosk.screendump())

    def is_cube():
        picture = kiosk.screendump()
        if shows_cube(picture):
            return True
        new = lit(picture) & ~firmware if firmware.shape == picture.shape[:2] else lit(picture)
        # Across the middle, QEMU itself writes that the display is off.
        middle = len(new) // 2
        new[middle - 16:middle + 16] = False
        assert not new.any(), f"see {kiosk.logs}/screen.ppm"

    kiosk.wait_for(is_cube, "the cube", BOOT_TIMEOUT)


def ssh_answers(kiosk):
    with socket.create_connection(("127.0.0.1", kiosk.ssh_port), BOOT_TIMEOUT) as connection:
        try:
            return connection.recv(4) == b"SSH-"
        except ConnectionResetError:
            return False


def test_boots_into_the_cube_and_then_into_an_edited_card(flash, vitrine):
    card = flash("pc")
    assert int(card.mtools("mdir", "::").split("\n")[-3].replace(" ", "")[:-9]) > 400e6
    with Kiosk(card, pc(card)) as kiosk:
        watch_boot(kiosk)
        assert not ssh_answers(kiosk)
        assert "login:" not in kiosk.console()
    data = card.partitions()[3]
    assert (data["start"] + data["size"]) * 512 == card.path.stat().st_size

    # On the card, as on the laptop, a name's letter case does not matter.
    config = ("[scene]\nbackground = #336699\n[object]\nmodel = Shapes\\TRIANGLE.obj\n"
              "lighting = off\n")
    triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
    card.mtools("mmd", "::vitrine/shapes")
    card.put("vitrine/shapes/triangle.obj", triangle)
    card.put("vitrine/vitrine.ini", as_notepad(config))
    (vitrine.folder / "Shapes").mkdir()
    vitrine.write(triangle, "Shapes/TRIANGLE.obj")
    expected = vitrine.render(vitrine.write(config), SIZE)
    with Kiosk(card, pc(card)) as kiosk:
        kiosk.wait_for_color(0x336699)
        kiosk.wait_for(lambda: np.mean(kiosk.screendump() != expected) < 0.01, "the triangle")


def test_a_typo_is_shown_after_an_edit_and_a_ruined_partition_is_made_anew(flash):
    card = flash("pc")
    card.allow_ssh()
    card.put("vitrine/vitrine.ini", scene(0x336699))
    card.put("device.ini", "timezone = Europe/Atlantis\n")

    def shows_caption(kiosk):
        picture = kiosk.screendump()
        return shows_only(picture, 0x336699) and not shows_only(picture, 0x336699, share=0.98)

    with Kiosk(card, pc(card, firmware=False)) as kiosk:
        kiosk.wait_for(lambda: shows_caption(kiosk), "the mistake", BOOT_TIMEOUT)

    with open(card.path, "r+b") as disk:
        disk.seek(card.partitions()[3]["start"] * 512)
        for _ in range(200):
            disk.write(b"\x55" * (1 << 20))
    card.mtools("mdel", "::vitrine/vitrine.ini")
    card.put("vitrine/Red triangle.obj", "v 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0\nf 1 2 3\n")
    card.put("vitrine/._Red triangle.obj", b"\0\5\26\7")
    (card.folder / "known_hosts").unlink(missing_ok=True)

    def shows_model(kiosk):
        red, green, blue = np.moveaxis(kiosk.screendump().astype(int), 2, 0)
        return np.mean((red > green + 100) & (red > blue + 100) & (abs(green - blue) < 30)) > 0.01

    with Kiosk(card, pc(card, firmware=False)) as kiosk:
        kiosk.wait_for_ssh()
        kiosk.wait_for(lambda: shows_model(kiosk) and not shows_cube(kiosk.screendump()),
                       "the folder's model", BOOT_TIMEOUT)
        assert "beyond repair" in kiosk.ssh("vitrine status")
        assert kiosk.ssh("ls -A /etc/vitrine") == "Red triangle.obj"

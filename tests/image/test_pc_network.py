"""The PC image as an administrator meets it. These tests share one boot, and the last ends it."""

import functools
import hashlib
import http.server
import io
import os
import re
import threading

import numpy as np
import pytest
from PIL import Image

from builder.board import Board
from builder.kernel import Kernel
from builder.tools import run
from image.kiosk import WEB_HOST, Card, Kiosk, as_notepad, pc, pc_credentials, scene, shows_only
from rig import paths
from rig.program import Vitrine

WIFI_NAME = 'Café "#1"; staff'
WIFI_PASSWORD = 'a"b #c ;d\\ e'


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield folder, server.server_port
        server.shutdown()


@pytest.fixture(scope="module")
def card(image, tmp_path_factory):
    card = Card(image("pc"), tmp_path_factory.mktemp("card"))
    card.allow_ssh()
    card.put("vitrine/vitrine.ini", scene(0x000080))
    card.put("vitrine/vitrine.ini.txt", "misnamed")
    card.put("device.ini", as_notepad(
        f"timezone = Asia/Tokyo\nwifi_country = Japan\n"
        f"wifi_name = {WIFI_NAME}\nwifi_password = {WIFI_PASSWORD}\n"
        f"pull_url = http://{WEB_HOST}/{{hostname}}/vitrine.ini\npull_interval = 10\n"
        f"pull_key = {(card.folder / 'key.pub').read_text()}"))
    yield card
    card.path.unlink()


def access_point(card):
    """QEMU's options that add two simulated radios; the second offers the card's network."""
    radios = Kernel(Board("pc")).folder.rglob("mac80211_hwsim.ko.xz")
    card.put("radios.ko.xz", next(radios).read_bytes())
    key = hashlib.pbkdf2_hmac("sha1", WIFI_PASSWORD.encode(), WIFI_NAME.encode(), 4096, 32).hex()
    card.put("point.conf", f"network={{\nmode=2\nfrequency=2412\nssid={WIFI_NAME.encode().hex()}\n"
                           f"key_mgmt=WPA-PSK\nproto=RSN\npairwise=CCMP\npsk={key}\n}}\n")
    return pc_credentials({
        "systemd.extra-unit.point.service":
            "[Service]\nExecStartPre=modprobe mac80211\n"
            "ExecStartPre=sh -c 'unxz </boot/radios.ko.xz >/run/radios.ko; insmod /run/radios.ko'\n"
            "ExecStart=wpa_supplicant -i wlan1 -c /boot/point.conf\n",
        "systemd.unit-dropin.multi-user.target": "[Unit]\nWants=point.service\n"})


@pytest.fixture(scope="module")
def kiosk(card, site):
    board = [*pc(card, firmware=False), "-smbios", "type=1,serial=SN-0042AB7", *access_point(card)]
    with Kiosk(card, board, web_port=site[1]) as kiosk:
        kiosk.wait_for_color(0x000080)
        kiosk.wait_for_ssh()
        yield kiosk


def test_the_system_is_as_documented(kiosk):
    assert kiosk.ssh("hostname; date +%Z").split() == ["vitrine-042ab7", "JST"]
    assert kiosk.ssh("cat /sys/class/watchdog/watchdog0/state") == "active"
    mounts = {words[1]: (words[2], words[3][:2])
              for words in map(str.split, kiosk.ssh("cat /proc/mounts").splitlines())}
    assert [mounts[place] for place in ("/", "/boot", "/etc/vitrine", "/var")] == [
        ("squashfs", "ro"), ("vfat", "ro"), ("ext4", "rw"), ("tmpfs", "rw")]
    assert int(kiosk.ssh("df -m /etc/vitrine").split()[-3]) > 2000
    failed = kiosk.ssh("systemctl --failed --plain --no-legend").splitlines()
    assert [line for line in failed if not line.startswith("vitrine-pull.")] == []
    assert kiosk.ssh("systemctl is-active systemd-timesyncd") == "active"


def test_mistakes_on_the_card_are_in_the_status(kiosk):
    status = kiosk.ssh("vitrine status")
    assert "device.ini:2: wifi_country" in status and "vitrine.ini.txt" in status


def test_it_announces_its_local_name(kiosk):
    # To the mDNS group and port: an authoritative answer with the name and the address.
    announcement = (rb"\xe0\0\0\xfb\x14\xe9\x14\xe9.{6}\x84\0.{8,200}?"
                    rb"\x0evitrine-042ab7\x05local\0.{0,200}?\0\x04\x0a\0\x02\x0f")
    kiosk.wait_for(lambda: re.search(announcement, kiosk.packets.read_bytes(), re.DOTALL), "mDNS")


def test_it_joins_the_wifi_and_hides_the_password(kiosk):
    kiosk.wait_for(lambda: "CTRL-EVENT-CONNECTED" in kiosk.ssh("journalctl -u vitrine-wifi"),
                   "Wi-Fi")
    # The SSH account is the daemon's user.
    assert kiosk.ssh("systemctl show -P User vitrine") == kiosk.ssh("whoami")
    for path in ("/boot/device.ini", "/run/vitrine-device/wifi.conf", "/dev/card/boot"):
        assert b"Permission denied" in kiosk.try_ssh(f"head -c1 {path}").stderr
    assert WIFI_PASSWORD not in kiosk.ssh("journalctl; vitrine status; ps")


def test_ssh_takes_keys_only(kiosk):
    assert b"denied (publickey)" in kiosk.try_ssh("true", "-o", "PubkeyAuthentication=no").stderr
    assert b"denied" in kiosk.try_ssh("true", "-l", "root").stderr


def test_captions_have_five_scripts(kiosk):
    check = "printf '[text]\\ntext = %s' '{}' >/tmp/a.ini; vitrine check /tmp/a.ini 2>&1; true"
    assert "font" not in kiosk.ssh(check.format("Łódź Ελλάδα Україна مرحبا שלום"))
    assert "font" in kiosk.ssh(check.format("漢字"))


def test_scp_push_and_pull_change_the_screen(kiosk, card, site, tmp_path):
    vitrine = Vitrine(tmp_path)
    run("scp", "-F", kiosk.ssh_config, vitrine.write(scene(0x008000)), "kiosk:/etc/vitrine/")
    kiosk.wait_for_color(0x008000)
    shot = Image.open(io.BytesIO(kiosk.try_ssh("vitrine screenshot -o -").stdout))
    assert shows_only(np.array(shot.convert("RGB")), 0x008000)

    published = site[0] / "vitrine-042ab7"
    published.mkdir()
    (published / "vitrine.ini").write_text(scene(0x808000))
    run(paths.VITRINE, "sign", "--key", card.folder / "key", published / "vitrine.ini")
    kiosk.wait_for_color(0x808000)

    vitrine.write(f'#!/bin/sh\nexec /usr/bin/ssh -F {kiosk.ssh_config} "$@"\n', "ssh").chmod(0o755)
    result = vitrine("push", vitrine.write(scene(0x800000)), "kiosk",
                     env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert result.returncode == 0, result.stdout + result.stderr
    kiosk.wait_for_color(0x800000)


def test_content_host_key_and_time_outlast_a_power_cut(kiosk, card, vitrine):
    run("scp", "-F", kiosk.ssh_config, vitrine.write(scene(0x008080)), "kiosk:/tmp")
    kiosk.ssh("vitrine apply /tmp/vitrine.ini")
    before = int(kiosk.ssh("date +%s"))
    kiosk.process.kill()
    kiosk.process.wait()
    with Kiosk(card, [*pc(card, firmware=False), "-rtc", "base=2001-01-01"]) as again:
        again.wait_for_color(0x008080)
        again.wait_for_ssh()
        assert again.try_ssh("true", "-o", "StrictHostKeyChecking=yes").returncode == 0
        assert int(again.ssh("date +%s")) > before
        assert again.ssh("ls -A /run/vitrine-notices").count(".card-edited") == 0

"""The pull service: its interval and notice here, and the shipped units under real systemd."""

import json
import re
import time
from pathlib import Path

import pytest

from rig import content, paths
from rig import nginx as web
from rig.guest import Card, Guest
from rig.program import Vitrine
from rig.server import LOOPBACK, make_key


class Service:
    """Runs the unit's command as its timer would."""

    def __init__(self, pull):
        self.pull = pull
        self.device = pull.vitrine.folder / "device.ini"
        self.notice = pull.vitrine.folder / "notice"
        self.stamp = pull.vitrine.folder / ".runtime/pull-due"
        self.device.write_text(f"pull_url = {pull.url}\npull_interval = 1h\n")

    def tick(self, timer=True):
        """Returns how many requests it made."""
        self.pull.vitrine("pull", "--into", self.pull.into, "--device", self.device, "--service",
                          self.notice, env={**self.pull.environment,
                                            **({"TRIGGER_UNIT": "x.timer"} if timer else {})})
        return len(self.pull.nginx.requests()) if self.pull.nginx.process else 0


@pytest.fixture
def service(pull):
    pull.nginx.publish("vitrine.ini", content.plain("red"))
    return Service(pull)


def test_a_tick_polls_only_when_due_or_when_the_settings_are_new(service):
    assert [service.tick(), service.tick(), service.tick(timer=False)] == [1, 0, 1]
    service.device.write_text(service.device.read_text().replace("1h", "2h"))
    assert [service.tick(), service.tick()] == [1, 0]
    service.stamp.write_text(f"{service.stamp.read_text().split()[0]} {time.monotonic_ns()}\n")
    assert [service.tick(), service.tick()] == [1, 0]


def test_waits_are_spread_round_the_interval(service):
    waits = []
    for _ in range(12):
        service.tick(timer=False)
        waits.append((int(service.stamp.read_text().split()[1]) - time.monotonic_ns()) / 1e9)
    assert 3000 < min(waits) and max(waits) < 3960 and max(waits) - min(waits) > 100


def test_an_unreachable_host_is_tried_at_each_tick_but_a_failing_one_is_not(service):
    service.pull.nginx.stop()
    service.tick()
    assert "cannot be reached" in service.notice.read_text()
    service.pull.nginx.start("location = /vitrine.ini { return 503; }")
    assert [service.tick(), service.tick()] == [1, 0]
    assert service.notice.read_text() == f"{service.pull.url}: the host answered 503\n"
    service.pull.nginx.start()
    service.tick(timer=False)
    assert service.notice.read_text() == ""


def test_a_local_change_stays_until_the_host_changes(service):
    service.tick()
    (service.pull.into / "vitrine.ini").write_text(content.plain("lime"))
    service.tick(timer=False)
    assert service.pull.installed() == {"vitrine.ini": content.plain("lime").encode()}
    service.pull.nginx.publish("vitrine.ini", content.plain("blue"))
    service.tick(timer=False)
    assert service.pull.installed() == {"vitrine.ini": content.plain("blue").encode()}


@pytest.mark.parametrize("text, notice", [
    ("hostname = hall\n", ""),
    ("pul_url = https://user:SECRET@kiosks.test/\n", "device.ini:1"),
    ("https://user:SECRET@kiosks.test/?a=SECRET\n", "device.ini:1"),
    ("pull_url https://user:SECRET@kiosks.test/?a=SECRET\n", "device.ini:1"),
    ("pull_url = ftp://user:SECRET@kiosks.test/\n", "device.ini:1"),
])
def test_a_device_file_with_no_usable_url(service, text, notice):
    service.pull.environment["all_proxy"] = service.pull.nginx.http
    service.notice.write_text("an old problem\n")
    service.device.write_text(text)
    assert service.tick() == 0
    said = service.notice.read_text()
    assert notice in said and bool(notice) == bool(said) and "secret" not in said.lower()


CARD = Card("bochs", 320, 240)
UNITS = "/etc/systemd/system"
PROBE = """
    cd /etc/vitrine
    try() { sh -c "$1" 2>/dev/null && echo "$1"; }
    try 'touch mine'
    try 'cat device.ini'
    try 'mv -f mine device.ini'
    try 'rm -f device.ini'
    try 'touch /etc/other'
    try 'touch /run/vitrine-notices/other'
    try 'ls /run/vitrine'
    echo "$(id -un) $(grep CapEff /proc/self/status)"
"""


class Device:
    """A guest that runs the shipped units, and nginx on its own loopback."""

    def __init__(self, guest, vitrine):
        self.guest = guest
        self.vitrine = vitrine
        self.date = int(time.time()) - 100000

    def publish(self, color, padding=0):
        files = {"vitrine.ini": content.plain(color).encode()}
        if padding:
            files["vitrine.ini"] += b"[image]\nfile = large.png\nwidth = 1\n"
            files["large.png"] = content.picture(color) + bytes(padding)
        path = content.save(self.guest.folder / color, files)
        assert self.vitrine("sign", "--key", self.guest.folder / "key", path).returncode == 0
        self.date += 1
        self.guest.run(f"cp {path.parent}/* /srv && touch -d @{self.date} /srv/*")
        return path

    def poll(self):
        return self.guest.run("systemctl start vitrine-pull; vitrine status").stdout

    def status(self):
        return self.guest.run("vitrine status").stdout

    def shows(self, path):
        self.guest.wait_for_picture(self.vitrine.render(path, CARD.size))


@pytest.fixture(scope="module")
def device(tmp_path_factory):
    folder = tmp_path_factory.mktemp("device")
    certificate = web.make_certificate(folder / "tls")
    key = make_key(folder / "key").read_text()
    files = {
        "/etc/vitrine/device.ini": f"pull_url = https://user:SECRET@{LOOPBACK}/\npull_key = {key}",
        "/etc/test.pem": certificate.read_bytes(),
        f"{UNITS}/vitrine-pull.service.d/test.conf":
            "[Service]\nEnvironment=SSL_CERT_FILE=/etc/test.pem\n",
        # With the ticks put off, nothing but the clock and the tests can start the service.
        f"{UNITS}/vitrine-pull.timer.d/test.conf":
            "[Timer]\nOnActiveSec=\nOnActiveSec=1d\n",
        # The shipped sandbox round other commands.
        f"{UNITS}/probe.service":
            (paths.SOURCE / "systemd/vitrine-pull.service").read_text()
            + "ExecStart=\nExecStart=sh /etc/probe.sh\nStandardOutput=truncate:/run/probed\n",
        "/etc/probe.sh": PROBE,
        "/etc/nginx.conf": web.configuration(Path("/run"), Path("/srv"), certificate, (443, 80)),
    }
    with Guest(folder, [CARD], systemd=True, files=files) as guest:
        guest.start(["nginx", "-e", "stderr", "-c", "/etc/nginx.conf"])
        guest.run("mkdir -p /srv; chmod 600 /etc/vitrine/device.ini; chgrp vitrine /etc/vitrine; "
                  "chmod 2775 /etc/vitrine; systemctl start vitrine; "
                  "until [ -e /run/pid ]; do sleep 1; done")
        yield Device(guest, Vitrine(folder))


def test_a_device_with_no_date_gets_its_content_once_the_clock_is_set(device):
    guest = device.guest
    path = device.publish("red")
    guest.run("date -s 2001-01-01")
    assert re.search("certificate.* 2001-01-01", device.poll())

    guest.run(f"systemctl start vitrine-pull.timer; date -s @{int(time.time()) + 60}")
    device.shows(path)
    guest.wait_for(lambda: "certificate" not in device.status(), "the problem to go")
    guest.run("systemctl stop vitrine-pull.timer")


def test_a_fault_shows_in_status_and_leaves_the_screen(device):
    path = device.publish("lime")
    device.poll()
    device.shows(path)
    device.guest.run("rm /srv/vitrine.ini.sig")
    assert "vitrine.ini.sig: the host answered 404" in device.poll()
    device.shows(path)
    said = device.guest.run("vitrine status --json").stdout
    assert "404" in said and json.loads(said)["config"]["error"] is None
    journal = device.guest.run("journalctl --sync; journalctl -u vitrine-pull").stdout
    assert "404" in journal and "SECRET" not in journal + said


def test_a_full_disk_leaves_the_screen_until_there_is_room(device):
    def leave(mebibytes):
        device.guest.run(f"mount -o remount,size=$(($(df -k --output=used / | tail -1) "
                         f"+ {mebibytes << 10}))k /")

    old = device.publish("navy")
    device.poll()
    device.shows(old)
    new = device.publish("teal", padding=2 << 20)
    for room, where in ((1, "large.png: cannot be stored"), (3, "large.png: cannot be copied")):
        leave(room)
        assert f"{where}: No space left on device" in device.poll()
        assert device.guest.run("cat /etc/vitrine/vitrine.ini").stdout == old.read_text()
        device.shows(old)
    leave(500)
    assert "No space" not in device.poll()
    device.shows(new)


def test_the_service_can_change_content_and_nothing_else(device):
    guest = device.guest
    probed = guest.run("systemctl start probe; cat /run/probed").stdout
    assert probed == "touch mine\nvitrine-pull CapEff:\t0000000000000000\n"
    guest.run("systemd-analyze security --threshold=20 vitrine-pull.service")

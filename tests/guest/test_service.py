"""The shipped unit under real systemd."""

import re

import pytest

from rig import paths
from rig.guest import Card, Guest
from rig.picture import matches
from rig.program import Vitrine
from rig.watched import cube

CONFIG = "/etc/vitrine/vitrine.ini"


@pytest.fixture(scope="module")
def picture(tmp_path_factory):
    vitrine = Vitrine(tmp_path_factory.mktemp("picture"))
    return vitrine.render(vitrine.write(cube()), "320x240")


@pytest.fixture(scope="module")
def guest(tmp_path_factory, picture):
    with Guest(tmp_path_factory.mktemp("service"), [Card("virtio-gpu", 320, 240)], systemd=True,
               files={CONFIG: cube()}, options=["-device", "virtio-keyboard-pci"]) as booted:
        booted.wait_for_picture(picture)
        wait_until_showing(booted)
        yield booted


def unit(guest, name):
    return guest.run(f"systemctl show --value -p {name} vitrine").stdout.strip()


def wait_until_showing(guest):
    guest.wait_for(lambda: unit(guest, "StatusText").startswith("Virtual-1 320x240@")
                   and unit(guest, "ActiveState") == "active", "the service to be showing")


def count_framebuffers(guest):
    guest.run("mountpoint /sys/kernel/debug || mount -t debugfs none /sys/kernel/debug")
    return guest.run("cat /sys/kernel/debug/dri/0/framebuffer").stdout.count("framebuffer[")


def test_it_runs_unprivileged_with_its_devices(guest):
    pid = unit(guest, "MainPID")
    assert guest.run(f"stat -c %U /proc/{pid}").stdout == "vitrine\n"
    assert re.search(r"CapEff:\s+0+\n", guest.run(f"cat /proc/{pid}/status").stdout)
    guest.wait_for(lambda: "/dev/input/event" in guest.run(f"ls -l /proc/{pid}/fd").stdout,
                   "the keyboard to be open")
    guest.run("systemd-analyze security --threshold=15 vitrine.service")


@pytest.mark.parametrize("command", ["restart --no-block", "kill --kill-whom=main -s KILL"])
def test_the_picture_outlasts_the_process(guest, picture, command):
    old = unit(guest, "MainPID")
    framebuffers = count_framebuffers(guest)
    job = guest.start(f"""
        systemctl {command} vitrine
        while [ -e /proc/{old} ]; do sleep 0.1; done
        echo Console text >/dev/tty1
        until systemctl is-active vitrine; do sleep 0.5; done""")

    def restarted():
        ended = job.returncode is not None
        assert matches(guest.screendump(), picture)
        return ended

    guest.wait_for(restarted, "the restart")
    wait_until_showing(guest)
    assert unit(guest, "MainPID") != old
    assert matches(guest.screendump(), picture)
    assert count_framebuffers(guest) <= framebuffers


def test_the_watchdog_is_fed_with_no_screen_and_hotplug_reaches_the_sandbox(guest, picture):
    pid = unit(guest, "MainPID")
    guest.unplug()
    guest.wait_for(lambda: "no screen" in unit(guest, "StatusText"), "the status to say so")
    fed = unit(guest, "WatchdogTimestampMonotonic")
    guest.wait_for(lambda: unit(guest, "WatchdogTimestampMonotonic") != fed, "the next ping")
    guest.plug()
    guest.wait_for_picture(picture)
    assert unit(guest, "MainPID") == pid


def test_reload_needs_no_procps(guest):
    pid = unit(guest, "MainPID")
    guest.run("mount --bind /dev/null $(realpath /bin/kill) && systemctl reload vitrine")
    wait_until_showing(guest)
    assert unit(guest, "MainPID") == pid


def test_it_sees_a_change_of_the_hosts_name(guest):
    guest.run("echo renamed >/proc/sys/kernel/hostname")
    seen = guest.run(f"nsenter --uts --target {unit(guest, 'MainPID')} uname -n")
    assert seen.stdout == "renamed\n"


def test_the_watchdog_ends_a_daemon_whose_flips_never_land(guest):
    guest.write(CONFIG, cube(spin=30))
    guest.run(f"mkdir /run/faults && touch /run/faults/no-events && "
              f"cp {paths.preload('faults')} /run/faults/faults.so")
    guest.write("/etc/systemd/system/vitrine.service.d/test.conf",
                "[Service]\nWatchdogSec=9\nRestart=no\nLimitCORE=0\nEnvironment=FAULTS=/run/faults "
                "LD_PRELOAD=/run/faults/faults.so WRAP_LOG=/dev/null\n")
    guest.run("systemctl daemon-reload && systemctl restart vitrine")
    guest.wait_for(lambda: unit(guest, "Result") == "watchdog", "the watchdog")
    assert "a flip was never reported" in guest.run("journalctl -u vitrine").stdout

"""Every kind of trouble at random, on the shipped unit, with the screen watched throughout.

Each kind comes at least once. SOAK_SECONDS keeps it up for that long; SOAK_SEED picks the order.
"""

import collections
import json
import os
import random
import time

import numpy as np

from rig.content import picture, save
from rig.guest import Card

SECONDS = int(os.environ.get("SOAK_SECONDS", 0))
SEED = int(os.environ.get("SOAK_SEED", 1))
CONFIG = "/etc/vitrine/vitrine.ini"
PID = "$(systemctl show --value -p MainPID vitrine)"
SUBJECTS = ["[object]\nshape = cube\nscale = 0.5\nspin = 90\n[camera]\neye = 0 1 6\n",
            "[object]\nshape = torus\nlighting = on\nspin = 40\n[camera]\neye = 0 1 9\n",
            "[object]\nshape = sphere\n[camera]\neye = 0 0 9\n[text]\ntext = Still\n",
            "[object]\nshape = cone\nwireframe = on\ngrid = 2 2 1\nspin = 20\n"]
MISTAKES = ["", "[object]\nshape = cueb\n", "[object]\nmodel = gone.glb\n", "\0\xff\xfe" * 999,
            "[object]\nshape = cube\nfragment_shader = vitrine.ini\n"]

# One small disk holds all that Vitrine writes, and sshd listens on the guest's own loopback.
SET_UP = """
    set -e
    mkdir /disk && mount -t tmpfs -o size=24M disk /disk
    for folder in /etc/vitrine /var/lib/vitrine /var/cache/vitrine; do
        mkdir -p $folder /disk$folder && mount --bind /disk$folder $folder
    done
    systemd-tmpfiles --create vitrine.conf
    mount -t debugfs none /sys/kernel/debug || true
    echo 'sshd:*:900:65534::/run/sshd:/bin/false' >>/etc/passwd
    mkdir -p /run/sshd /root/.ssh && cd /root/.ssh
    ssh-keygen -q -t ed25519 -N '' -f id_ed25519 && cp id_ed25519.pub authorized_keys
    echo "127.0.0.1 $(cat id_ed25519.pub)" >known_hosts
    echo 'KexAlgorithms curve25519-sha256' >config
    /usr/sbin/sshd -f /dev/null -h $PWD/id_ed25519 -o ListenAddress=127.0.0.1 -o StrictModes=no
    systemctl start vitrine"""


class Kiosk:
    """Every good scene has a background of its own, by which the screen is judged."""

    def __init__(self, guest, chance):
        self.guest = guest
        self.chance = chance
        self.colors = []
        self.looks = 0

    def look(self):
        """The background on the screen, which must be that of a good scene, with its subject."""
        seen = self.guest.screendump()[::2, ::2].astype(np.uint32)
        colors, counts = np.unique(seen @ np.array([1 << 16, 1 << 8, 1]), return_counts=True)
        color = int(colors[counts.argmax()])
        assert color in self.colors and len(colors) > 1, f"see {self.guest.logs}/screen.ppm"
        self.looks += 1
        return color

    def run(self, command):
        """Runs a command while watching the screen."""
        job = self.guest.start(command)
        self.guest.wait_for(lambda: self.look() and job.returncode is not None, command)
        assert job.returncode == 0, job.stdout + job.stderr
        return job.stdout

    def settle(self, condition=bool):
        def settled():
            status = json.loads(self.run("until vitrine status --json; do sleep 0.2; done"))
            return not status["config"]["busy"] and condition(status["config"]) and status

        return self.guest.wait_for(settled, "the daemon to settle")

    def stage(self, text):
        logo = picture(f"#{self.chance.getrandbits(24):06x}")
        save(self.guest.folder / "next", {"vitrine.ini": text.encode("latin-1"), "logo.png": logo})

    def stage_good(self, subject=None):
        self.colors.append(0x406080 + len(self.colors))
        self.stage(f"[scene]\nbackground = #{self.colors[-1]:06x}\n"
                   + (subject or self.chance.choice(SUBJECTS)))

    def save_config(self):
        self.run(self.chance.choice([f"cat next/vitrine.ini >{CONFIG}",
                                     f"cp next/vitrine.ini {CONFIG}~ && mv {CONFIG}~ {CONFIG}",
                                     f"rm {CONFIG} && cp next/vitrine.ini {CONFIG}"]))

    def wait_for_newest(self):
        self.guest.wait_for(lambda: self.look() == self.colors[-1], "the newest scene")
        return self.settle(lambda config: config["error"] is None)

    def good_edit(self, subject=None):
        self.stage_good(subject)
        self.save_config()
        return self.wait_for_newest()

    def bad_edit(self):
        self.good_edit()
        self.stage(self.chance.choice(MISTAKES))
        self.save_config()
        self.settle(lambda config: config["error"])
        assert self.look() == self.colors[-1]

    def push(self):
        self.stage_good(self.chance.choice(SUBJECTS) + "[image]\nfile = logo.png\n")
        assert "shown" in self.run("vitrine push next/vitrine.ini 127.0.0.1")
        self.wait_for_newest()

    def unplugging(self):
        self.guest.unplug()
        self.guest.run("until vitrine status | grep -q 'no screen'; do sleep 0.1; done")
        self.good_edit_unseen(self.guest.plug)

    def good_edit_unseen(self, switch_on):
        """For a screen that has no picture until `switch_on`."""
        self.stage_good()
        self.guest.run(f"cat next/vitrine.ini >{CONFIG}")
        switch_on()
        wanted = tuple(self.colors[-1].to_bytes(3, "big"))
        self.guest.wait_for(lambda: tuple(self.guest.screendump()[0, 0]) == wanted, "a picture")
        self.wait_for_newest()

    def short_stop(self):
        self.stage_good()
        self.run(f"pid={PID}; kill -s STOP $pid; cat next/vitrine.ini >{CONFIG}; "
                 f"sleep {self.chance.uniform(0.1, 3):.1f}; kill -s CONT $pid")
        self.wait_for_newest()

    def clock_step(self):
        self.run(f"date -s @{self.chance.randrange(10 ** 9, 2 ** 32)}")
        self.good_edit()

    def full_disk(self):
        # A config that is not empty has a block, in which it can still be edited.
        self.good_edit()
        self.stage_good()
        self.run("cat /dev/zero >/disk/ballast; "
                 f"dd if=next/vitrine.ini of={CONFIG} conv=notrunc && "
                 f"truncate -r next/vitrine.ini {CONFIG}")
        assert self.wait_for_newest()["config"]["store_error"]
        self.run("rm /disk/ballast")
        assert self.good_edit()["config"]["stored"]

    def end_daemon(self, signal):
        self.chance.choice([self.good_edit, self.bad_edit, self.push])()
        self.run(f"pid={PID}; kill -s {signal} $pid; echo Console text >/dev/tty1; "
                 "while [ -e /proc/$pid ]; do sleep 0.2; done")
        self.settle(lambda config: config["showing"] in ("config", "last good"))
        assert self.look() == self.colors[-1]

    def kill(self):
        self.end_daemon("KILL")

    def hang(self):
        """Only the watchdog ends this, after half a minute."""
        self.end_daemon("STOP")

    def holdings(self):
        """The daemon's memory, descriptors and framebuffers, always under the same scene."""
        memory = self.good_edit(SUBJECTS[0])["memory_bytes"]
        return memory, *map(int, self.run(
            f"ls /proc/{PID}/fd | wc -l; "
            "grep -c '^framebuffer' /sys/kernel/debug/dri/0/framebuffer").split())

    def suffer(self, troubles, seconds, tally):
        """Returns the holdings after each round of all the troubles."""
        end, holdings = time.monotonic() + seconds, []
        while not holdings or time.monotonic() < end:
            for trouble in self.chance.sample(troubles, len(troubles)):
                trouble()
                tally[trouble.__name__] += 1
            holdings.append(self.holdings())
        return holdings


def test_the_picture_outlasts_every_trouble_and_nothing_leaks(boot):
    guest = boot(Card("virtio-gpu", 320, 240), systemd=True, enable=())
    guest.run(SET_UP)
    kiosk, tally = Kiosk(guest, random.Random(SEED)), collections.Counter()
    kiosk.good_edit_unseen(guest.plug)
    survivable = [kiosk.good_edit, kiosk.bad_edit, kiosk.push, kiosk.unplugging, kiosk.short_stop,
                  kiosk.clock_step, kiosk.full_disk]
    kiosk.suffer([*survivable, kiosk.kill, *([kiosk.hang] if SECONDS else [])], SECONDS / 2, tally)

    # A restart would hide a leak, so one process lives through the second half. Mesa keeps what it
    # has compiled, so it first meets every subject.
    process = kiosk.run(f"echo {PID}")
    for subject in SUBJECTS:
        kiosk.good_edit(subject)
    first = kiosk.holdings()
    later = kiosk.suffer(survivable, SECONDS / 2, tally)
    print(f"{dict(tally)}; {kiosk.looks} looks at the screen; holdings {[first, *later]}")
    assert kiosk.run(f"echo {PID}") == process
    assert {holding[1:] for holding in later} == {first[1:]}
    assert max(holding[0] for holding in later) - first[0] < 8 << 20

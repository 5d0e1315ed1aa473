"""Reloads, last good and the commands, under systemd with the shipped unit, judged on screen."""

import json
import os

import numpy as np
import pytest

from rig.content import picture, save
from rig.guest import Card, Guest
from rig.picture import matches, read_picture
from rig.program import Vitrine
from rig.watched import cube

CONFIG = "/etc/vitrine/vitrine.ini"
MEMBER = "setpriv --reuid 4000 --regid 4000 --groups $(id -g vitrine)"
STRANGER = "setpriv --reuid 4001 --regid 4001 --clear-groups"
# Emulation makes each reload slow. tests/daemon does a thousand without a screen.
RELOADS = int(os.environ.get("RELOADS", "24"))


@pytest.fixture(scope="module")
def guest(tmp_path_factory):
    with Guest(tmp_path_factory.mktemp("content"), [Card("virtio-gpu", 320, 240)],
               systemd=True) as booted:
        booted.run("systemctl start vitrine")
        yield booted


@pytest.fixture(scope="module")
def render(tmp_path_factory):
    vitrine = Vitrine(tmp_path_factory.mktemp("render"))
    return lambda text: vitrine.render(vitrine.write(text), "320x240")


def status(guest):
    return json.loads(guest.wait_for(
        lambda: guest.run("vitrine status --json", check=False).stdout, "the status"))


def settle(guest, condition=bool):
    def settled():
        config = status(guest)["config"]
        return not config["busy"] and condition(config) and config

    return guest.wait_for(settled, "the daemon to settle")


def show(guest, render, text):
    guest.write(CONFIG, text)
    expected = render(text)
    guest.wait_for_picture(expected)
    settle(guest, lambda config: config["showing"] == "config")
    return expected


def watch(guest, job, allowed):
    """Until the job ends, the screen must show one of the pictures."""
    def ended():
        done = job.returncode is not None
        seen = guest.screendump()
        assert any(matches(seen, one) for one in allowed)
        return done

    guest.wait_for(ended, "the job to end")
    assert job.returncode == 0, job.stderr


def notice_area(guest):
    """The pixels of a notice's plate, provided that there is writing on it."""
    foot = guest.screendump()[160:]
    return int(np.sum((foot == (13, 15, 18)).all(axis=2)) if foot.min(axis=2).max() > 200 else 0)


def has_run_the_loader(guest):
    """By the page faults of the daemon's children. systemd's own child makes a few dozen."""
    return int(guest.run("cut -d' ' -f11 /proc/$(systemctl show --value -p MainPID vitrine)/stat"
                         ).stdout) > 100


def test_first_contact_has_a_caption_that_grows_by_the_error(guest):
    """It must come first: no config has been given yet."""
    plain = guest.wait_for(lambda: notice_area(guest), "the caption")
    guest.write(CONFIG, "[object]\nshape = cueb\n")
    guest.wait_for(lambda: notice_area(guest) > 2 * plain, "the error")


def test_edits_swap_with_nothing_in_between(guest, render):
    texts = [cube(background="red"), cube(background="blue"), "[object]\nshape = cueb\n"]
    allowed = [show(guest, render, texts[0]), render(texts[1])]
    save(guest.folder, {f"{number}.ini": text.encode() for number, text in enumerate(texts)})
    watch(guest, guest.start(f"""
        counts() {{ vitrine status --json | grep -e accepted -e refused; }}
        for n in 1 2 0 2 1; do
            before=$(counts)
            cat $n.ini >{CONFIG}
            while [ "$before" = "$(counts)" ]; do :; done
        done"""), allowed)
    guest.wait_for_picture(allowed[1])


def test_another_users_slow_copy_shows_only_when_it_is_closed(guest, render):
    """The kernel does not tell the daemon who has a file of root's open."""
    before = show(guest, render, cube(background="red"))
    half = cube(background="lime")
    save(guest.folder, {"half.ini": half.encode()})
    watch(guest, guest.start(f"""
        mkfifo /run/close
        exec 3>{CONFIG}
        cat half.ini >&3
        touch /etc/vitrine
        until vitrine status | grep -q 'Still open'; do sleep 0.1; done
        echo 'scale = 0.5' >&3
        (read -r _ </run/close) &"""), [before])
    assert matches(guest.screendump(), before)
    guest.run("echo >/run/close")
    guest.wait_for_picture(render(half + "scale = 0.5\n"))


def test_last_good_returns_after_a_restart_with_no_cache(guest, render):
    good = show(guest, render, cube(background="purple"))
    guest.write(CONFIG, "[object]\nshape = sphear\n")
    settle(guest, lambda config: config["error"])
    guest.run("journalctl --sync; test $(journalctl -u vitrine | grep -c sphear) = 1")
    guest.run("systemctl stop vitrine && rm /var/cache/vitrine/*.show")
    guest.wait_for(lambda: not matches(guest.screendump(), good), "the picture to go")
    guest.run("systemctl start vitrine")
    guest.wait_for_picture(good)
    assert "sphear" in settle(guest)["error"]


def test_a_scene_that_keeps_crashing_gives_way_until_a_reload(guest, render):
    before = show(guest, render, cube(background="teal"))
    killer = show(guest, render, cube(background="maroon"))
    for _ in range(4):
        assert matches(guest.screendump(), killer)
        guest.run("""pid=$(systemctl show --value -p MainPID vitrine); kill -s ABRT $pid
                     while [ -e /proc/$pid ]; do sleep 0.1; done""")
        settle(guest)
    guest.wait_for_picture(before)
    guest.run("systemctl reload vitrine")
    guest.wait_for_picture(killer)


def test_a_turned_screen_starts_from_the_cache_and_its_screenshot_is_upright(guest):
    guest.write(CONFIG, cube("rotate = 90") + "[text]\ntext = Upright\n")
    guest.wait_for(lambda: "240" in guest.run(
        "vitrine screenshot -o - >shot.png && od -An -tu1 -j19 -N1 shot.png").stdout, "the turn")
    settle(guest)
    for _ in range(2):
        stamps = guest.run("find /var/lib/vitrine /var/cache/vitrine/*.show -printf '%p %C@\n'")
        guest.run("systemctl restart vitrine")
        settle(guest)
    assert guest.run("find /var/lib/vitrine /var/cache/vitrine/*.show -printf '%p %C@\n'"
                     ).stdout == stamps.stdout
    assert not has_run_the_loader(guest)
    guest.run("vitrine screenshot --output Virtual-1 -o shot.png")
    assert matches(read_picture(guest.folder / "shot.png"), np.rot90(guest.screendump()))
    assert "Virtual-1 is on" in guest.run("vitrine screenshot --output X -o -", check=False).stderr
    guest.run("systemctl reload vitrine")
    guest.wait_for(lambda: has_run_the_loader(guest), "a reload to pass over the cache")


def test_only_root_and_the_group_use_the_commands(guest, render):
    show(guest, render, cube())
    logo = cube() + "[image]\nfile = art/logo.png\nanchor = center\n"
    for user, color, pixel in [("", "red", (255, 0, 0)), (MEMBER, "lime", (0, 255, 0))]:
        save(guest.folder / "new", {"a.ini": logo.encode(), "art/logo.png": picture(color)})
        guest.run(f"cp -r new /run && cd / && umask 077 && {user} vitrine apply /run/new/a.ini")
        assert tuple(guest.screendump()[120, 160]) == pixel
    guest.run(f"cd / && {MEMBER} vitrine screenshot -o - >/run/shot.png && "
              f"{MEMBER} sh -c 'echo >>{CONFIG}'")
    assert "no permission" in guest.run(f"{STRANGER} vitrine status", check=False).stderr
    output = status(guest)["outputs"][0]
    assert (output["name"], output["mode"][:8]) == ("Virtual-1", "320x240@") and output["frames"]


RELOAD = f"""
import json, socket, sys, time

def config():
    with socket.socket(socket.AF_UNIX) as client:
        client.connect("/run/vitrine/control")
        client.sendall(b"status json\\n")
        return json.loads(client.makefile().read()[1:])["config"]

for number in range(*map(int, sys.argv[1:])):
    before = config()
    with open("{CONFIG}", "w") as file:
        file.write(f"[scene]\\nbackground = #{{number:06}}\\n[object]\\n"
                   f"shape = {{'cueb' if number % 2 == 0 else 'torus'}}\\n")
    count = "accepted" if number % 2 else "refused"
    while (now := config())["busy"] or now[count] == before[count]:
        time.sleep(0.02)
"""


def test_mixed_reloads_leave_memory_descriptors_and_framebuffers_flat(guest):
    def reload(first, end):
        guest.run(["python3", "-c", RELOAD, first, end], timeout=180 + 10 * RELOADS)
        counts = guest.run("""
            mountpoint -q /sys/kernel/debug || mount -t debugfs none /sys/kernel/debug
            ls /proc/$(systemctl show --value -p MainPID vitrine)/fd | wc -l
            grep -c '^framebuffer' /sys/kernel/debug/dri/0/framebuffer""").stdout.split()
        figures = status(guest)["memory_bytes"], counts
        print(f"after {end}: {figures}")
        return figures

    memory, counts = reload(0, 12)
    later_memory, later_counts = reload(12, 12 + RELOADS)
    assert later_counts == counts
    assert later_memory - memory < 4 << 20


def test_the_cards_errors_show_for_a_minute(guest, render):
    """The minute is waited out."""
    good = show(guest, render, cube())
    guest.write("/run/vitrine-notices/device", "device.ini:3: there is no key 'wifi'\n")
    # As after a boot: an earlier daemon that ran for a minute has left a mark that it is over.
    guest.run("systemctl stop vitrine && rm -f /run/vitrine/card-minute-used && "
              "touch /run/vitrine-notices/.card-edited && systemctl start vitrine")
    guest.wait_for(lambda: not matches(guest.screendump(), good), "the notice")
    assert notice_area(guest)
    guest.wait_for_picture(good)

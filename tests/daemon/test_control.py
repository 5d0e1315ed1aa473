"""status, and the socket that it goes through."""

import json
import os
import re
import stat
from contextlib import ExitStack

import pytest

from rig.content import save
from rig.headless import Headless
from scenes import bare, start_with

SAMPLE = re.compile(r'(vitrine_\w+)(\{(\w+="([^"\\\n]|\\["\\n])*",?)+\})? -?[\d.e+-]+')


def test_the_three_forms_agree_and_keep_text_as_text(daemon, vitrine):
    revision = start_with(daemon, bare("red"))
    save(daemon.notices, {"device": b'one "\\ \x1b[2J \xff caf\xc3\xa9\r\n\ntwo',
                          "pull": b"three\n",
                          ".hidden": b"four\n"})
    daemon.config.write_text('[object]\nshape = a"b\\\n')
    daemon.wait_until_refused('a"b\\')

    status = json.loads(vitrine("status", "--json").stdout)
    assert status["config"]["revision"] == revision and status["outputs"] == []
    assert status["problems"] == ['one "\\ \x1b[2J ? café', "two", "three"]
    assert status["memory_bytes"] > 1 << 20

    text = vitrine("status").stdout
    for part in revision, status["config"]["error"], status["renderer"], "?[2J ? café", "three":
        assert part in text
    assert ("software rendering" in text) == status["software"]

    lines = vitrine("status", "--prometheus").stdout.splitlines()
    declared = [line.split()[2] for line in lines if line.startswith("# TYPE")]
    assert len(declared) == len(set(declared))
    for line in lines:
        assert line.startswith("# ") or SAMPLE.fullmatch(line)[1] in declared
    assert {"vitrine_config_error 1", "vitrine_problems 3"} <= set(lines)
    assert any(f'revision="{revision}"' in line for line in lines)


def test_slow_and_broken_clients_hold_nothing_up(daemon, vitrine):
    start_with(daemon, bare("red"))
    descriptors = len(os.listdir(f"/proc/{daemon.pid}/fd"))
    with ExitStack() as clients:
        for request in [b"", b"sta", b"x" * 9999, b"\0\xff\n", b"status\n", b"apply\n"] * 20:
            clients.enter_context(daemon.connect()).send(request)
        save(daemon.etc, bare("blue"))
        revision = daemon.wait_until_shown(bare("blue"))["revision"]
        assert revision in vitrine("status").stdout
    daemon.settle(lambda _: len(os.listdir(f"/proc/{daemon.pid}/fd")) == descriptors)


def test_the_socket_is_closed_to_others_and_stays_the_first_daemons(daemon, vitrine, tmp_path):
    revision = start_with(daemon, bare("red"))
    assert stat.S_IMODE((daemon.runtime / "control").stat().st_mode) == 0o660
    second = Headless(vitrine)
    second.start(save(tmp_path / "other", bare("blue")))
    daemon.settle(lambda _: "another Vitrine has the control socket" in second.log())
    second.stop()
    assert daemon.settle()["revision"] == revision


def test_a_screenshot_needs_a_screen(daemon, vitrine, tmp_path):
    start_with(daemon, bare("red"))
    result = vitrine("screenshot", "-o", "shot.png")
    assert result.returncode == 1 and "no screen is on" in result.stderr
    assert not (tmp_path / "shot.png").exists()


@pytest.mark.parametrize("command", ["status", "screenshot -o a.png", "apply vitrine.ini"])
def test_with_no_daemon(vitrine, tmp_path, command):
    save(tmp_path, bare("red"))
    result = vitrine(*command.split())
    assert result.returncode == 1 and "not running" in result.stderr


@pytest.mark.parametrize("command", ["status --json --prometheus", "status x", "screenshot",
                                     "apply", "apply a b"])
def test_wrong_usage(vitrine, command):
    assert vitrine(*command.split()).returncode == 2

"""Which notices the daemon asks its loader for. tests/guest looks at them on a screen."""

import subprocess

import pytest

from rig.content import save
from scenes import BAD, bare, with_loader

RECORD = """notice=; last=
for word; do [ "$last" = --notice ] && notice=$word; last=$word; done
printf '%s\\0' "$notice" >>asked"""


@pytest.fixture
def program(tmp_path):
    return with_loader(tmp_path, RECORD)


def notices(daemon):
    return (daemon.vitrine.folder / "asked").read_text().split("\0")[:-1]


def wait_for_notice(daemon, *parts):
    daemon.settle(lambda _: any(all(part in notice for part in parts)
                                for notice in notices(daemon)))


def test_the_cube_gives_name_address_and_error_until_a_config_is_good(daemon, program):
    daemon.start(program=program, setup="hostname hall-3")
    wait_for_notice(daemon, "hall-3\nNo network address yet")
    assert notices(daemon)[0] == ""
    subprocess.run(["nsenter", "-U", "-n", "--preserve-credentials", "-t", str(daemon.pid), "sh",
                    "-ec", "ip link add name one type veth peer name two; ip link set one up; "
                    "ip link set two up; ip address add 192.0.2.7/24 dev one"], check=True)
    wait_for_notice(daemon, "hall-3\n192.0.2.7")
    daemon.config.write_bytes(BAD)
    wait_for_notice(daemon, "hall-3\n192.0.2.7\n", "vitrine.ini:2: ")

    save(daemon.etc, bare("red"))
    daemon.wait_until_shown(bare("red"))
    count = len(notices(daemon))
    daemon.config.write_bytes(BAD)
    daemon.wait_until_refused("cueb")
    assert set(notices(daemon)[count - 1:]) == {""}


def test_with_no_config_folder_the_cube_is_plain(daemon, program):
    daemon.etc.rmdir()
    daemon.start(program=program)
    assert daemon.settle()["showing"] == "built-in"
    assert notices(daemon) == [""]


@pytest.mark.parametrize("config", [BAD, bare("blue")["vitrine.ini"]], ids=["bad", "good"])
def test_problems_show_only_after_the_card_was_edited_and_once_a_boot(daemon, program, config):
    save(daemon.etc, bare("red"))
    save(daemon.notices, {"device": b"device.ini:3: no such key\n"})
    daemon.start(program=program)
    daemon.wait_until_shown(bare("red"))
    daemon.stop()
    assert set(notices(daemon)) == {""}

    daemon.config.write_bytes(config)
    (daemon.notices / ".card-edited").touch()
    daemon.start(program=program)
    wait_for_notice(daemon, "device.ini:3: no such key", "cueb" if config == BAD else "")
    daemon.stop()

    count = len(notices(daemon))
    daemon.start(program=program)
    daemon.settle()
    assert not any(notices(daemon)[count:])

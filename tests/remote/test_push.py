"""`vitrine push` through a real sshd to real daemons."""

import fcntl
import os
import pty
import re
import socket
import subprocess
from contextlib import ExitStack, closing

import pytest

from rig import content, paths
from rig.server import LOOPBACK, Port
from rig.waiting import wait_for

TEXTURE = "textures/skin one.png"


@pytest.fixture
def kiosks(sshd, tmp_path_factory):
    """`kiosks("a", "b")` starts a daemon for each host name."""
    with ExitStack() as running:
        yield lambda *names: [
            running.enter_context(sshd.kiosk(name, tmp_path_factory.mktemp("kiosk")))
            for name in names]


@pytest.fixture
def push(vitrine, sshd):
    return lambda *arguments: vitrine("push", *arguments, env=sshd.environment)


@pytest.fixture
def site(tmp_path):
    return content.save(tmp_path / "site", content.exhibit())


@pytest.fixture
def silent(sshd):
    """A server that accepts, and never speaks, for the hosts silent1, silent2 and so on."""
    with socket.create_server((LOOPBACK, 0)) as server:
        sshd.add_host("silent*", {}, f"Port {server.getsockname()[1]}")
        server.settimeout(120)
        yield server


def test_every_host_shows_the_config_with_its_files(push, kiosks, site):
    started = kiosks("a", "b")
    result = push(site, "a", "b")
    assert (result.returncode, result.stderr) == (0, "")
    revision = started[0].status()["config"]["revision"]
    assert result.stdout == "".join(f"{host}: shown {revision}, 4 files sent\n" for host in "ab")
    for kiosk in started:
        assert content.visible(kiosk.etc) == content.exhibit()
        assert not list(kiosk.etc.glob(".vitrine-push/*"))
        kiosk.wait_until_shown(content.exhibit())


def test_files_that_a_host_has_are_not_sent_again(push, kiosks, site, sshd):
    kiosk, = kiosks("a")
    sshd.add_host("a", kiosk.vitrine.environment, "LogLevel VERBOSE")
    log = sshd.folder / "transfers"
    sshd.ssh.write_text(sshd.ssh.read_text().replace(" -F ", f" -E {log} -F "))
    files = {"show.ini": content.CONFIG.encode(), **content.exhibit(),
             "models/quad.bin": content.buffer() + os.urandom(3 << 20)}
    del files["vitrine.ini"]
    path = content.save(site.parent, files)
    assert "4 files sent" in push(path, "a").stdout
    assert "0 files sent" in push(path, "a").stdout
    content.save(site.parent, {TEXTURE: content.picture("blue")})
    assert "1 file sent" in push(path, "a").stdout
    sent = [int(count) for count in re.findall(r"Transferred: sent (\d+)", log.read_text())]
    assert [count > 20_000 for count in sent] == [True, False, False]

    # Of the right size, but not the right bytes.
    (kiosk.etc / "models/quad.bin").write_bytes(content.buffer() + bytes(3 << 20))
    assert "1 file sent" in push(path, "a").stdout
    assert (kiosk.etc / "models/quad.bin").read_bytes() == files["models/quad.bin"]
    assert (kiosk.etc / TEXTURE).read_bytes() == content.picture("blue")


@pytest.mark.parametrize("name", ["models/quad.gltf", "models"])
def test_a_model_or_a_folder_can_be_pushed(push, kiosks, tmp_path, name):
    kiosk, = kiosks("a")
    files = {"quad.gltf": content.model(image_uri="skin.png"), "quad.bin": content.buffer(),
             "skin.png": content.picture("red")}
    content.save(tmp_path / "models", files)
    result = push(tmp_path / name, "a")
    assert result.returncode == 0, result
    assert content.visible(kiosk.etc).items() >= files.items()


def test_names_are_never_read_by_a_shell(push, kiosks, tmp_path):
    kiosk, = kiosks("a")
    name = "-$(touch x) `y` 'z' *%\xe9.png"
    config = f"[image]\nfile = {name}\n".encode()
    content.save(tmp_path, {"-my show.ini": config, name: content.picture("red")})
    assert push("--", "-my show.ini", "a").returncode == 0
    assert content.visible(kiosk.etc) == {"vitrine.ini": config, name: content.picture("red")}


@pytest.mark.parametrize("config, reason", [("[object]\nshape = cub\n", "vitrine.ini:2"),
                                            ("[image]\nfile = absent.png\n", "absent.png"),
                                            ("[image]\nfile = ../logo.png\n", "above")])
def test_a_bad_config_reaches_no_host(push, silent, tmp_path, config, reason):
    result = push(content.save(tmp_path, {"site/vitrine.ini": config.encode(),
                                          "logo.png": content.picture("red")}), "silent1")
    assert (result.returncode, result.stdout) == (1, "") and reason in result.stderr
    silent.setblocking(False)
    with pytest.raises(BlockingIOError):
        silent.accept()


def test_each_host_gets_its_line_and_a_failure_stops_no_other(push, kiosks, site, sshd, vitrine):
    kiosk, = kiosks("good")
    sshd.add_host("stopped", vitrine.environment)
    sshd.add_host("bare", {"REMOTE_PATH": str(site.parent)})
    sshd.add_host("stranger", kiosk.vitrine.environment, "HostKeyAlias unknown")
    sshd.add_host("locked", kiosk.vitrine.environment, "PubkeyAuthentication no")
    with closing(Port()) as closed:
        sshd.add_host("off", {}, f"Port {closed.number}")
        result = push(site, "off", "stopped", "bare", "stranger", "locked", "good")
    assert result.returncode == 1
    lines = result.stdout.splitlines()
    patterns = ["off: unreachable: .*Connection refused", "stopped: refused: .*running",
                "bare: refused: vitrine is not installed",
                "stranger: unreachable: Host key verification failed",
                "locked: unreachable: .*Permission denied", "good: shown"]
    assert len(lines) == len(patterns)
    for line, pattern in zip(lines, patterns):
        assert re.match(pattern, line)


def test_what_a_host_cannot_draw_is_refused_with_the_reason(push, kiosks, site):
    kiosk, = kiosks("a")
    assert push(site, "a").returncode == 0
    content.save(site.parent, {
        "vitrine.ini": b"[object]\nshape = cube\nfragment_shader = bad.frag\n",
        "bad.frag": b"void main() {\n gl_FragColor = nonesuch;\n}\n"})
    result = push(site, "a")
    assert result.returncode == 1
    assert re.fullmatch(r"a: refused: .*nonesuch.*\n", result.stdout)
    assert content.visible(kiosk.etc) == content.exhibit()
    kiosk.wait_until_shown(content.exhibit())


def test_a_push_cannot_bring_a_device_file(push, kiosks, tmp_path):
    kiosk, = kiosks("a")
    path = content.save(tmp_path / "site", {"vitrine.ini": b"[image]\nfile = device.ini\n",
                                            "device.ini": content.picture("red")})
    assert re.match("a: refused: .*device.ini", push(path, "a").stdout)
    assert content.visible(kiosk.etc) == {}


def test_a_silent_host_runs_into_the_time_limit(push, silent, site):
    result = push("--timeout", 1, site, "silent1")
    assert (result.returncode, result.stdout) == (1, "silent1: unreachable: no answer after 1 s\n")


def test_hosts_go_in_parallel_up_to_the_bound(vitrine, sshd, silent, site):
    hosts = [f"silent{number}" for number in range(5)]
    with subprocess.Popen([paths.VITRINE, "push", "--jobs", "3", site, *hosts], text=True,
                          env={**vitrine.environment, **sshd.environment},
                          stdout=subprocess.PIPE) as process:
        waiting = [silent.accept()[0] for _ in range(3)]
        for more in (True, True, False, False, False):
            if more:
                children = subprocess.check_output(["pgrep", "-P", str(process.pid)])
                assert len(children.split()) == 3
            waiting.pop(0).close()
            waiting += [silent.accept()[0]] if more else []
        assert [line.split(": ")[:2] for line in process.stdout] == [
            [host, "unreachable"] for host in hosts]


def test_a_terminal_gets_progress(kiosks, vitrine, sshd, site):
    kiosks("a", "b")
    master, slave = pty.openpty()
    subprocess.run([paths.VITRINE, "push", site, "a", "b"], stdout=slave, stderr=slave, check=True,
                   env={**vitrine.environment, **sshd.environment})
    os.close(slave)
    text = ""
    with pytest.raises(OSError), open(master, newline="") as terminal:
        for line in terminal:
            text += line
    assert "\r0 of 2 shown, 0 failed, 2 under way" in text
    assert re.search(r"\r\x1b\[Ka: shown .*\r\nb: shown .*\r\n$", text)


def test_a_login_that_chatters_does_no_harm(push, kiosks, site, sshd, tmp_path):
    kiosk, = kiosks("a")
    script = content.save(tmp_path / "bin", {"vitrine": (
        f"#!/bin/sh\nprintf 'want 1\\nWelcome'\necho Hello >&2\n"
        f"exec {paths.VITRINE} $1\n").encode()})
    script.chmod(0o755)
    sshd.add_host("a", {**kiosk.vitrine.environment, "REMOTE_PATH": str(script.parent)})
    assert push(site, "a").stdout.startswith("a: shown ")


def test_a_hosts_words_stay_on_its_line(push, site, sshd, tmp_path):
    script = content.save(tmp_path / "bin", {"vitrine": (
        b"#!/bin/sh\nprintf 'vitrine-receive 1\\nno\\r\\nb: shown\\033[2J\\n'\nexit 1\n")})
    script.chmod(0o755)
    sshd.add_host("a", {"REMOTE_PATH": str(script.parent)})
    assert push(site, "a").stdout == "a: refused: no; b: shown?[2J\n"


@pytest.mark.parametrize("change", [content.buffer(0.5), content.buffer()[:50]], ids=range(2))
def test_a_file_that_changes_under_a_push_changes_no_host(kiosks, vitrine, sshd, site, change):
    kiosk, = kiosks("a")
    inbox = kiosk.etc / ".vitrine-push"
    inbox.mkdir()
    lock = os.open(inbox, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    with subprocess.Popen([paths.VITRINE, "push", site, "a"], text=True, stdout=subprocess.PIPE,
                          env={**vitrine.environment, **sshd.environment}) as process:
        wait_for(lambda: "Accepted publickey" in (sshd.folder / "messages").read_text(), "a login")
        content.save(site.parent, {"models/quad.bin": change})
        os.close(lock)
        assert re.match("a: refused: .*quad.bin: changed while", process.communicate()[0])
    assert content.visible(kiosk.etc) == {}
    wait_for(lambda: not list(inbox.iterdir()), "the host to tidy up")


@pytest.mark.parametrize("name", ["../escape", "a/../../escape", "a//b", "."])
def test_receive_keeps_to_its_folder(kiosks, name):
    kiosk, = kiosks("a")
    offer = f"vitrine-sources 1\nfile {'0' * 32} 1 0 0 0 0  {name} \n"
    result = subprocess.run([paths.VITRINE, "receive"], text=True, capture_output=True,
                            input=f"vitrine-push 1 {len(offer)}\n{offer}x",
                            env=kiosk.vitrine.environment)
    assert result.returncode == 1 and "outside" in result.stdout


@pytest.mark.parametrize("arguments", [[], ["a.ini"], ["--jobs", "0", "a.ini", "a"],
                                       ["--jobs", "999", "a.ini", "a"]])
def test_wrong_usage(push, arguments):
    assert push(*arguments).returncode == 2

"""vitrine-device, run on a folder that stands for a board's root."""

import os
import shutil
import subprocess

import pytest

from rig import paths

SAMPLES = paths.SOURCE / "board/common/card"
KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIG5vdCBhIHJlYWwga2V5 someone"


class Board:
    def __init__(self, root):
        self.root = root
        self.card = root / "boot"
        shutil.copytree(SAMPLES, self.card)
        shutil.copytree(SAMPLES / "vitrine", root / "usr/share/vitrine-sample")
        for name in ("data/content/files", "proc/sys/kernel"):
            (root / name).mkdir(parents=True)
        self.put("usr/share/zoneinfo/Europe/Berlin", "TZif")

    def put(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        path = self.root / name
        return path.read_text() if path.exists() else None

    def boot(self, settings=None, limit=()):
        """Returns the notices."""
        if settings is not None:
            self.put("boot/device.ini", settings)
        shutil.rmtree(self.root / "run", ignore_errors=True)
        for name in ("run/vitrine-device", "run/vitrine-notices"):
            (self.root / name).mkdir(parents=True)
        self.log = subprocess.run([*limit, paths.BUILD / "vitrine-device", self.root], check=True,
                                  capture_output=True, text=True).stderr
        return self.read("run/vitrine-notices/device") or ""

    @property
    def content(self):
        files = self.root / "data/content/files"
        return {str(path.relative_to(files)): path.read_text()
                for path in files.rglob("*") if path.is_file()}

    @property
    def edited(self):
        return (self.root / "run/vitrine-notices/.card-edited").exists()

    @property
    def hostname(self):
        return self.read("proc/sys/kernel/hostname").strip()


@pytest.fixture
def board(tmp_path):
    return Board(tmp_path)


def notepad(text):
    return text.replace("\n", "\r\n").encode("utf-8-sig")


def test_a_fresh_card_sets_nothing_up(board):
    assert board.boot() == ""
    assert board.content == {}
    assert os.listdir(board.root / "run/vitrine-device") == ["localtime"]
    assert os.readlink(board.root / "run/vitrine-device/localtime").endswith("/UTC")


def test_every_line_of_the_sample_works_once_its_mark_is_gone(board):
    lines = (SAMPLES / "device.ini").read_text().replace("pull_key =", f"pull_key = {KEY}")
    text = "".join(line[1:] + "\n" for line in lines.splitlines() if line[1:2].isalpha())
    assert board.boot(notepad(text)) == ""
    assert board.hostname == "entrance-hall"
    assert os.readlink(board.root / "run/vitrine-device/localtime").endswith("/Europe/Berlin")
    assert "country=DE\n" in board.read("run/vitrine-device/wifi.conf")
    pull = board.read("run/vitrine-device/device.ini")
    assert "{hostname}" in pull and KEY in pull and "= 300\n" in pull and "horse" not in pull
    for name in ("wifi.conf", "device.ini"):
        assert (board.root / "run/vitrine-device" / name).stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("files, name", [
    ({"firmware/devicetree/base/serial-number": "10000000A1B2C3D4\0"}, "vitrine-b2c3d4"),
    ({"class/dmi/id/product_serial": "PF-3X9 Q2\n"}, "vitrine-f3x9q2"),
    ({"class/dmi/id/product_serial": "Default string\n", "class/dmi/id/board_serial": "0123456789",
      "class/dmi/id/product_uuid": "4c4c4544-0042-3510-8052-b4c04f4d4e32\n"}, "vitrine-4d4e32"),
    ({}, "vitrine"),
])
def test_the_default_name_ends_in_the_serial_number(board, files, name):
    for path, text in files.items():
        board.put(f"sys/{path}", text)
    board.boot()
    assert board.hostname == name


def test_the_wifi_key_is_that_of_the_standards_example(board):
    assert board.boot("wifi_name = IEEE\nwifi_password = password") == ""
    assert ("psk=f42c6fc52df0ebef9ebb4b90b38a5f902e83fe1b135a70e23aed762e9710a12e\n"
            in board.read("run/vitrine-device/wifi.conf"))


def test_a_zone_may_be_typed_in_any_case(board):
    assert board.boot("timezone = europe/BERLIN") == ""
    assert os.readlink(board.root / "run/vitrine-device/localtime").endswith("/Europe/Berlin")


@pytest.mark.parametrize("line, words", [
    ("hostname = entrance hall", "hostname: use"),
    ("timezone = Europe/Atlantis", "there is no zone Europe/Atlantis"),
    ("timezone = Europe", "there is no zone Europe"),
    ("timezone = ../../../etc/passwd", "timezone: give"),
    ("wifi_country = Germany", "two letters"),
    ("pull_url = example.org/vitrine.ini", "https://"),
    ("pull_interval = 1", "pull_interval"),
    ("hostnam = hall", "did you mean"),
])
def test_a_mistake_is_named_and_the_rest_holds(board, line, words):
    notices = board.boot(f"wifi_name = Staff\nwifi_password = long enough\n{line}\n")
    assert notices.startswith("device.ini:3: ") and words in notices
    assert board.hostname == "vitrine"
    assert f"ssid={b'Staff'.hex()}\n" in board.read("run/vitrine-device/wifi.conf")


@pytest.mark.parametrize("line", [
    "wifi_password = s3cret", "wifi_password s3cret-words", "wifi_password: s3cret=words",
    "wifi_password s3cret=words", "wifi_pasword = s3cret-words", "wifi_password = s3cret\n  words",
    "pull_url https://me:s3cret@example.org/?a=b", "pull_url = ftp://me:s3cret@example.org/\n?",
])
def test_a_misread_secret_is_never_quoted_and_opens_no_network(board, line):
    notices = board.boot(f"wifi_name = Staff\n{line}\n")
    assert "device.ini:" in notices and "s3cret" not in notices + board.log
    assert board.read("run/vitrine-device/wifi.conf") is None


@pytest.mark.parametrize("line", [f"pul_key = {KEY}", f"pull_key {KEY}", "pull_key ="])
def test_a_misread_key_never_lets_unsigned_content_in(board, line):
    assert "pull_url is not used" in board.boot(f"pull_url = https://example.org/\n{line}\n")
    assert board.read("run/vitrine-device/device.ini") is None


def test_keys_are_taken_as_notepad_saves_them(board):
    board.put("boot/authorized_keys", notepad(f"{KEY}\n\n{KEY}2"))
    assert board.boot() == ""
    assert board.read("run/vitrine-device/authorized_keys") == f"{KEY}\n{KEY}2\n"


@pytest.mark.parametrize("text", [b"", KEY.encode("utf-16"), b"-----BEGIN OPENSSH PRIVATE KEY"])
def test_a_file_with_no_key_leaves_ssh_off(board, text):
    board.put("boot/authorized_keys", text)
    assert "authorized_keys on the card has no key" in board.boot()
    assert board.read("run/vitrine-device/authorized_keys") is None


def test_the_sample_counts_as_no_config_also_when_saved_again(board):
    board.put("boot/vitrine/vitrine.ini", notepad(board.read("boot/vitrine/vitrine.ini")))
    board.put("boot/vitrine/Büste 1.glb", "model")
    board.put("boot/vitrine/textures/a.png", "picture")
    board.boot()
    assert board.content == {"Büste 1.glb": "model", "textures/a.png": "picture"}


def test_the_last_change_wins(board):
    board.put("boot/vitrine/vitrine.ini", "card 1")
    board.boot()
    assert board.edited and board.content == {"vitrine.ini": "card 1"}

    sent = {"vitrine.ini": "network", "sent.glb": "model"}
    for name, text in sent.items():
        board.put(f"data/content/files/{name}", text)
    for litter in (".Trashes/x", "vitrine/._vitrine.ini", "vitrine/.DS_Store", "vitrine/Thumbs.db",
                   "System Volume Information/IndexerVolumeGuid", "vitrine/.fseventsd/0"):
        board.put(f"boot/{litter}", "litter")
    assert board.boot() == ""
    assert not board.edited and board.content == sent

    board.boot("hostname = hall")
    assert board.edited and board.content == sent

    # FAT's times are two seconds apart, so an edit may keep both size and time.
    config = board.card / "vitrine/vitrine.ini"
    before = config.stat()
    config.write_text("card 2")
    os.utime(config, ns=(before.st_atime_ns, before.st_mtime_ns))
    board.boot()
    assert board.edited and board.content == {"vitrine.ini": "card 2"}


@pytest.mark.parametrize("name, advice", [
    ("vitrine/vitrine.ini.txt", "named vitrine.ini"),
    ("vitrine/Vitrine.INI.rtf", "plain text"),
    ("device.ini.txt", "named device.ini"),
    ("authorized_keys.txt", "no ending"),
    ("id_ed25519.pub", "name it authorized_keys"),
    ("vitrine/device.ini", "top of the card"),
    ("vitrine.ini", "into the folder vitrine"),
    ("bust.GLB", "into the folder vitrine"),
])
def test_a_misplaced_file_is_reported_and_replaces_nothing(board, name, advice):
    board.boot()
    board.put("data/content/files/vitrine.ini", "network")
    board.put(f"boot/{name}", "text")
    notices = board.boot()
    assert notices.startswith(f"{name} on the card is ignored") and advice in notices
    assert board.edited and board.content == {"vitrine.ini": "network"}


def test_a_copy_that_fails_keeps_the_old_content_and_is_tried_again(board):
    board.put("boot/vitrine/vitrine.ini", "old")
    board.boot()
    board.put("boot/vitrine/vitrine.ini", "new")
    board.put("boot/vitrine/wall.glb", "x" * 100000)
    notices = board.boot(limit=["env", "--ignore-signal=XFSZ", "prlimit", "--fsize=4096"])
    assert "cannot copy wall.glb" in notices
    assert board.content == {"vitrine.ini": "old"}
    assert board.boot() == ""
    assert board.content == {"vitrine.ini": "new", "wall.glb": "x" * 100000}

"""`vitrine sign`, and `vitrine pull` on a device that has a key."""

import hashlib
import os
import shutil
import subprocess

import pytest

from rig import content
from rig.server import make_key

TEXTURE = "textures/skin one.png"


@pytest.fixture
def key(tmp_path):
    make_key(tmp_path / "key")
    return tmp_path / "key"


@pytest.fixture
def sign(pull, vitrine, key):
    """Publishes files and signs them, for a device that has the key in its device.ini."""
    content.save(pull.into, {"device.ini": b"pull_key = " + key.with_suffix(".pub").read_bytes()})

    def publish(files, signer=key, config="vitrine.ini"):
        pull.publish(files)
        result = vitrine("sign", "--key", signer, pull.nginx.root / config)
        assert result.returncode == 0, result.stderr
        pull.nginx.age(pull.nginx.root / f"{config}.sig")
        return pull.nginx.root / f"{config}.sig"

    return publish


def shown(pull):
    return {name: data for name, data in pull.installed().items() if name != "device.ini"}


def test_signed_content_is_taken_over_plain_http_and_an_idle_poll_is_one_request(pull, sign,
                                                                                 vitrine):
    sign(content.exhibit())
    pull.succeeds(pull.proxied())
    assert shown(pull) == content.exhibit()
    before = content.stamps(vitrine.folder)
    assert [(request.uri, request.status) for request in pull.succeeds(pull.proxied())] == [
        ("/vitrine.ini.sig", 304)]
    assert content.stamps(vitrine.folder) == before


def test_a_changed_file_alone_is_fetched_even_under_its_old_date(pull, sign):
    sign(content.exhibit())
    pull.succeeds()
    path = pull.nginx.root / "models/quad.bin"
    date = path.stat().st_mtime
    sign({"models/quad.bin": content.buffer(0.5)})
    os.utime(path, (date, date))
    assert [request.uri for request in pull.succeeds()] == ["/vitrine.ini.sig", "/models/quad.bin"]
    assert shown(pull)["models/quad.bin"] == content.buffer(0.5)


def test_the_manifest_can_be_checked_with_openssh_and_sha256(sign, key, tmp_path):
    text, mark, signature = sign(content.exhibit()).read_text().partition("-----BEGIN")
    assert set(text.splitlines()[2:]) == {f"{hashlib.sha256(data).hexdigest()} {len(data)} {name}"
                                          for name, data in content.exhibit().items()}
    (tmp_path / "signature").write_text(mark + signature)
    (tmp_path / "signers").write_text("me " + key.with_suffix(".pub").read_text())
    subprocess.run(["ssh-keygen", "-Y", "verify", "-n", "vitrine", "-I", "me", "-f", "signers",
                    "-s", "signature"], cwd=tmp_path, input=text.encode(), check=True)


def test_unsigned_content_is_refused_also_over_https(pull, sign):
    pull.publish(content.exhibit())
    pull.fails("only content signed")


def test_another_key_is_refused_before_any_file_is_asked_for(pull, sign, tmp_path):
    make_key(tmp_path / "other")
    sign(content.exhibit(), tmp_path / "other")
    pull.fails("not signed with this device's key")
    assert [request.uri for request in pull.nginx.requests()] == ["/vitrine.ini.sig"]


@pytest.mark.parametrize("name, data", [("vitrine.ini", content.CONFIG.replace("2", "3")),
                                        ("models/quad.gltf", content.model() + b" " * 99999),
                                        ("models/quad.bin", content.buffer(0.5)),
                                        (TEXTURE, content.picture("red")[:-1])], ids=range(4))
def test_a_file_changed_after_signing_is_refused(pull, sign, name, data):
    sign(content.exhibit())
    pull.nginx.publish(name, data)
    for _ in range(2):
        pull.fails(f"{name}: is not the file that was signed")
    pull.nginx.publish(name, content.exhibit()[name])
    pull.succeeds()
    assert shown(pull) == content.exhibit()


@pytest.mark.parametrize("edit, reason", [
    (lambda text: text.replace("revision 1", "revision 9"), "changed after signing"),
    (lambda text: text.replace(hashlib.sha256(content.buffer()).hexdigest(), "0" * 64),
     "changed after signing"),
    (lambda text: text.partition("-----BEGIN")[0], "no signature"),
    (lambda text: text[:-60], "changed after signing"),
    (lambda text: "", "no signature"),
])
def test_a_changed_manifest_is_refused(pull, sign, edit, reason):
    pull.nginx.publish("vitrine.ini.sig", edit(sign(content.exhibit()).read_text()))
    pull.fails(reason)


def sign_text(text, key, namespace="vitrine"):
    return text + subprocess.run(["ssh-keygen", "-q", "-Y", "sign", "-n", namespace, "-f", key],
                                 input=text, text=True, capture_output=True, check=True).stdout


def test_a_signature_for_another_purpose_is_refused(pull, sign, key):
    text = sign(content.exhibit()).read_text().partition("-----BEGIN")[0]
    pull.nginx.publish("vitrine.ini.sig", sign_text(text, key, "git"))
    pull.fails("not signed")


def test_a_named_file_that_the_manifest_leaves_out_is_not_used(pull, sign, key):
    text = sign(content.exhibit()).read_text().partition("-----BEGIN")[0]
    pull.succeeds()
    lines = [line for line in text.splitlines(True) if "quad.bin" not in line]
    pull.nginx.publish("vitrine.ini.sig", sign_text("".join(lines), key))
    pull.fails("quad.bin")


@pytest.mark.parametrize("name", ["../escape", "/escape", "device.ini", ".ssh/authorized_keys"])
def test_a_signature_lifts_no_rule_on_names(pull, sign, key, name):
    text = sign(content.exhibit()).read_text().partition("-----BEGIN")[0]
    pull.nginx.publish("vitrine.ini.sig", sign_text(f"{text}{'0' * 64} 1 {name}\n", key))
    pull.fails(f"{name}: ")
    assert len(pull.nginx.requests()) == 1


def test_an_older_revision_is_refused_until_it_is_signed_again(pull, sign):
    old = {**content.exhibit("red"), "vitrine.ini.sig": sign(content.exhibit("red")).read_bytes()}
    pull.succeeds()
    newer = sign(content.exhibit("blue")).read_bytes()
    pull.succeeds()
    pull.publish(old)
    for _ in range(2):
        pull.fails("is older than")
    assert shown(pull) == content.exhibit("blue")

    sign({"vitrine.ini.sig": newer})
    pull.succeeds()
    assert shown(pull) == content.exhibit("red")


def test_content_for_one_kiosk_does_not_pass_for_another(pull, sign):
    manifest = sign({"cellar.ini": content.plain("red").encode()}, config="cellar.ini")
    shutil.copy(manifest, pull.nginx.root / "vitrine.ini.sig")
    pull.nginx.publish("vitrine.ini", content.plain("red"))
    pull.fails("was made for cellar.ini")


def test_a_key_on_the_command_line_may_be_one_of_several(pull, sign, key, tmp_path):
    sign(content.exhibit())
    (pull.into / "device.ini").unlink()
    other = make_key(tmp_path / "other")
    pull.options = ["--key", other]
    pull.fails("not signed")
    other.write_text(other.read_text() + key.with_suffix(".pub").read_text())
    pull.succeeds()
    pull.options = ["--key", key]
    pull.fails("no OpenSSH public key")


@pytest.mark.parametrize("line", ["pull_kye = {}", "pull_key {}", "pull_key = key.pub"])
def test_a_mistake_in_the_key_does_not_let_unsigned_content_in(pull, key, line):
    text = line.format(key.with_suffix(".pub").read_text())
    content.save(pull.into, {"device.ini": text.encode()})
    pull.publish(content.exhibit())
    pull.fails("")
    assert pull.nginx.requests() == []


@pytest.mark.parametrize("config, reason", [("[object]\nshape = cub\n", "vitrine.ini:2"),
                                            ("[image]\nfile = ../logo.png\n", "outside"),
                                            ("[image]\nfile = .logo.png\n", "hidden")])
def test_sign_refuses_what_a_device_would(vitrine, key, tmp_path, config, reason):
    path = content.save(tmp_path, {"site/vitrine.ini": config.encode(),
                                   "logo.png": content.picture("red"),
                                   "site/.logo.png": content.picture("red")})
    result = vitrine("sign", "--key", key, path)
    assert result.returncode == 1 and reason in result.stderr
    assert not list(tmp_path.rglob("*.sig"))

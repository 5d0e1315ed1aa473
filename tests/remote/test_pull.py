"""`vitrine pull` of unsigned content, from a real nginx."""

import base64
import os
import shutil
import socket
import socketserver
import subprocess
import threading

import pytest

from rig import content, paths
from rig.headless import Headless
from rig.nginx import make_certificate
from rig.server import LOOPBACK
from rig.waiting import wait_for

TEXTURE = "textures/skin one.png"
EVERY_FILE = ["vitrine.ini", "models/quad.gltf", "models/quad.bin", TEXTURE]


@pytest.fixture
def running(pull):
    """Has pulled the red exhibit, while the host has moved on to one in which all is new."""
    pull.publish(content.exhibit("red"))
    pull.succeeds()
    pull.publish(NEWER)
    return pull


NEWER = {"vitrine.ini": content.CONFIG.encode() + b"; newer\n",
         "models/quad.gltf": content.model() + b"\n", "models/quad.bin": content.buffer(0.9),
         TEXTURE: content.picture("blue")}


def bodies(requests):
    return [request.uri for request in requests if request.body_bytes]


def test_fetches_the_config_its_model_and_what_the_model_names(pull, vitrine):
    pull.publish({**content.exhibit("lime"), "unrelated.png": b"x"}, "hall")
    requests = pull.succeeds(f"{pull.nginx.https}/hall/vitrine.ini")
    assert pull.installed() == content.exhibit("lime")
    assert len(requests) == 4 and len({request.connection for request in requests}) == 1
    assert list(vitrine.render(pull.into / "vitrine.ini", "64x64")[32, 32, :3]) == [0, 255, 0]


def test_fetches_the_materials_and_textures_of_an_obj(pull):
    files = {"vitrine.ini": b"[object]\nmodel = a\\shape.obj\n",
             "a/shape.obj": b"mtllib shape.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\n"
                            b"f 1/1 2/1 3/1\n",
             "a/shape.mtl": "newmtl m\nmap_Kd 50% gr\xfcn?.png\n".encode(),
             "a/50% gr\xfcn?.png": content.picture("green")}
    pull.publish(files)
    pull.succeeds()
    assert pull.installed() == files


def test_a_long_playlist_takes_few_loads(pull, tmp_path, monkeypatch):
    """Each load is to name all that it misses, and not just the first."""
    files = {"vitrine.ini": b""}
    for n in range(60):
        files["vitrine.ini"] += (f"[scene]\n[object]\nmodel = {n}.gltf\n[object]\nshape = cube\n"
                                 f"texture = {n}t.png\n[image]\nfile = {n}i.png\n").encode()
        files.update({f"{n}.gltf": content.model(f"{n}.bin", f"{n}.png"),
                      f"{n}.bin": content.buffer(),
                      **{f"{n}{kind}.png": content.picture("red") for kind in ("", "t", "i")}})
    pull.publish(files)
    loader = content.save(tmp_path / "bin", {"vitrine-load": (
        f'#!/bin/sh\necho >>{tmp_path}/loads\nexec {paths.BUILD}/vitrine-load "$@"\n').encode()})
    loader.chmod(0o755)
    shutil.copy(paths.BUILD / "vitrine-pull", loader.parent)
    monkeypatch.setattr(paths, "VITRINE", shutil.copy(paths.VITRINE, loader.parent))
    pull.succeeds()
    assert pull.installed() == files
    assert len((tmp_path / "loads").read_text()) <= 4


def test_a_missing_texture_is_not_made_up_for_by_a_namesake(pull):
    files = content.exhibit()
    files["vitrine.ini"] += b"[image]\nfile = skin one.png\n"
    files["skin one.png"] = files.pop(TEXTURE)
    pull.publish(files)
    pull.fails(f"{TEXTURE}: the host answered 404")


def test_content_that_cannot_be_drawn_leaves_the_screen(pull, vitrine):
    daemon = Headless(vitrine)
    pull.into = daemon.etc
    daemon.start()
    pull.publish(content.exhibit())
    pull.succeeds()
    revision = daemon.wait_until_shown(content.exhibit())["revision"]
    pull.publish({"vitrine.ini": b"[object]\nshape = cube\nfragment_shader = bad.frag\n",
                  "bad.frag": b"void main() { gl_FragColor = nonesuch; }\n"})
    pull.succeeds()
    assert daemon.wait_until_refused("nonesuch")["revision"] == revision
    daemon.stop()


@pytest.mark.parametrize("path, name", [("{hostname}.ini", "%s.ini"),
                                        ("{hostname}/", "%s/vitrine.ini"),
                                        ("a b/{HOSTNAME}-{hostname}", "a b/%s-%s"),
                                        ("a%20b/caf\xe9.ini", "a b/caf\xe9.ini")])
def test_urls_as_people_write_them(pull, path, name):
    pull.nginx.publish(name.replace("%s", socket.gethostname()), content.plain("red"))
    pull.succeeds(f"{pull.nginx.https}/{path}")
    assert pull.installed() == {"vitrine.ini": content.plain("red").encode()}


@pytest.mark.parametrize("rules", ["", "etag off;", "gzip on; gzip_types *; gzip_min_length 1;"])
def test_an_idle_poll_moves_no_body_and_writes_nothing(pull, vitrine, rules):
    pull.nginx.start(rules)
    pull.publish(content.exhibit())
    pull.succeeds()
    before = content.stamps(vitrine.folder)
    assert [(request.status, request.body_bytes) for request in pull.succeeds()] == [(304, 0)] * 4
    assert content.stamps(vitrine.folder) == before


def test_a_host_that_ignores_conditions_causes_no_write(pull, vitrine):
    pull.nginx.start("etag off; if_modified_since off;")
    pull.publish(content.exhibit())
    pull.succeeds()
    before = content.stamps(vitrine.folder)
    assert len(bodies(pull.succeeds())) == 4
    assert content.stamps(vitrine.folder) == before


@pytest.mark.parametrize("name", EVERY_FILE)
def test_one_changed_file_is_picked_up_and_alone_is_fetched(pull, name):
    pull.publish(content.exhibit())
    pull.succeeds()
    pull.nginx.publish(name, NEWER[name])
    assert bodies(pull.succeeds()) == ["/" + name.replace(" ", "%20")]
    assert pull.installed() == {**content.exhibit(), name: NEWER[name]}


@pytest.mark.parametrize("size", [0, 100_000, 700_000, 700_001, 900_000])
def test_a_file_that_starts_as_the_old_one_did_arrives_whole(pull, size):
    head = content.plain("red") + ";"
    pull.nginx.publish("vitrine.ini", head + "x" * 700_000)
    pull.succeeds()
    pull.nginx.publish("vitrine.ini", head + "x" * size)
    pull.succeeds()
    assert pull.installed() == {"vitrine.ini": (head + "x" * size).encode()}


def test_a_second_change_within_the_second_is_picked_up(pull):
    def fetched_within_its_second():
        path = pull.nginx.root / "vitrine.ini"
        path.write_text(content.plain("#f00"))
        date = path.stat().st_mtime
        pull.succeeds()
        path.write_text(content.plain("#00f"))
        return int(date) == int(path.stat().st_mtime)

    # A busy machine may never manage it, and the pull must then be right all the same.
    any(fetched_within_its_second() for _ in range(5))
    pull.succeeds()
    assert pull.installed() == {"vitrine.ini": content.plain("#00f").encode()}


def test_files_that_are_no_longer_named_go_and_are_not_asked_for(running, vitrine):
    running.nginx.publish("vitrine.ini", content.plain("red"))
    (running.nginx.root / "models/quad.gltf").unlink()
    running.succeeds()
    assert list(running.installed()) == ["vitrine.ini"]
    assert [request.uri for request in running.succeeds()] == ["/vitrine.ini"]
    assert not list(vitrine.folder.rglob("quad.*"))


def test_a_name_that_was_a_file_in_refused_content_may_become_a_folder(pull):
    pull.publish({"vitrine.ini": b"[image]\nfile = logo\n", "logo": b"no picture"})
    pull.fails("does not load")
    (pull.nginx.root / "logo").unlink()
    files = {"vitrine.ini": b"[image]\nfile = logo/a.png\n", "logo/a.png": content.picture("red")}
    pull.publish(files)
    pull.succeeds()
    assert pull.installed() == files


def test_a_pull_by_hand_restores_what_was_edited(running):
    running.succeeds()
    (running.into / TEXTURE).write_bytes(b"edited")
    assert bodies(running.succeeds()) == []
    assert running.installed() == NEWER


@pytest.mark.parametrize("damage", ["index", "files/models/quad.bin"])
def test_a_damaged_mirror_is_mended(running, vitrine, damage):
    running.succeeds()
    next(vitrine.folder.glob(f".state/*/{damage}")).write_bytes(b"\xff" * 120)
    running.nginx.publish("vitrine.ini", content.CONFIG)
    running.succeeds()
    assert running.installed() == {**NEWER, "vitrine.ini": content.CONFIG.encode()}


@pytest.mark.parametrize("name", ["vitrine.ini", "models/quad.bin", TEXTURE])
@pytest.mark.parametrize("rule, reason", [
    ("return 404;", "404"),
    ("return 500;", "500"),
    ("return 204;", "204"),
    ("default_type text/html; return 200 '<!DOCTYPE html><title>Log in</title>';", "login"),
    ("return 302 $request_uri;", "loop"),
])
def test_a_fault_changes_nothing_until_it_has_passed(running, name, rule, reason):
    running.nginx.start(f'location = "/{name}" {{ {rule} }}')
    assert name in running.fails(reason)
    running.nginx.start()
    running.succeeds()
    assert running.installed() == NEWER


@pytest.fixture
def backend():
    """`backend(head, body)` gives a rule that has nginx pass on a faulty answer."""
    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            while self.rfile.readline().strip():
                pass
            try:
                self.wfile.write(b"HTTP/1.1 200 OK\r\n" + self.server.head + b"\r\n")
                for piece in self.server.body:
                    self.wfile.write(piece)
            except OSError:
                pass

    def rule(head, body):
        server.head, server.body = head, body
        return (f"proxy_pass http://{LOOPBACK}:{server.server_address[1]}; proxy_buffering off; "
                "proxy_buffer_size 256k; proxy_buffers 4 256k; proxy_http_version 1.1;")

    with socketserver.ThreadingTCPServer((LOOPBACK, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield rule
        server.shutdown()


@pytest.mark.parametrize("head, body, more, reason", [
    (b"Content-Length: 900\r\n", b"[object]\nshape = cube\n", "", "cut off"),
    (b"Transfer-Encoding: chunked\r\n", b"16\r\n[object]\nshape = cube\n\r\n", "", "cut off"),
    (b"", b"[object]\nshape = cube\n", "chunked_transfer_encoding off;", "no length"),
    (b"Content-Length: 99999999999\r\n", b"[object]\n", "", "larger than"),
])
def test_a_cut_off_body_is_refused_although_it_would_load(running, backend, head, body, more,
                                                          reason):
    running.nginx.start(f"location = /vitrine.ini {{ {backend(head, [body])} {more} }}")
    running.fails(reason)


@pytest.mark.parametrize("name, limit", [("vitrine.ini", "64 MiB"), ("models/quad.bin", "512 MiB")])
def test_an_endless_body_is_given_up_and_leaves_nothing_behind(running, vitrine, backend, name,
                                                               limit):
    piece = b";" * (1 << 20)
    running.nginx.start(f"location = /{name} {{ {backend(b'', iter(lambda: piece, None))} }}")
    running.fails(limit, f"{running.nginx.http}/vitrine.ini")
    assert sum(path.stat().st_size for path in vitrine.folder.rglob("*")) < 1 << 20


def test_content_that_does_not_load_is_reported_and_not_fetched_again(running, vitrine):
    running.nginx.publish("vitrine.ini", content.CONFIG + "fvo = 40\n")
    running.fails("does not load: vitrine.ini:6:")
    running.nginx.requests()
    before = content.stamps(vitrine.folder)
    running.fails("vitrine.ini:6:")
    assert content.stamps(vitrine.folder) == before
    assert bodies(running.nginx.requests()) == []

    running.publish({"vitrine.ini": NEWER["vitrine.ini"]})
    assert bodies(running.succeeds()) == ["/vitrine.ini"]
    assert running.installed() == NEWER


def test_polls_while_offline_write_nothing(running, vitrine):
    running.nginx.stop()
    before = content.stamps(vitrine.folder)
    for _ in range(7):
        running.fails("cannot be reached")
    assert content.stamps(vitrine.folder) == before
    running.nginx.start()
    running.succeeds()
    assert running.installed() == NEWER


@pytest.mark.parametrize("names, trusted", [(f"IP:{LOOPBACK}", False), ("DNS:other.test", True)])
def test_a_certificate_is_verified(running, tmp_path, names, trusted):
    running.nginx.certificate = make_certificate(tmp_path / "other", names)
    running.nginx.start()
    if trusted:
        running.environment["SSL_CERT_FILE"] = str(running.nginx.certificate)
    running.fails("certificate")


def test_plain_http_is_taken_from_loopback_and_never_through_a_proxy(running):
    running.environment["http_proxy"] = running.nginx.https.replace("https", "http")
    running.succeeds(f"{running.nginx.http}/vitrine.ini")
    assert running.installed() == NEWER


@pytest.mark.parametrize("host", ["kiosks.test", "127.0.0.1.test", "localhost.test",
                                  "127.0.0.1@kiosks.test"])
def test_plain_http_to_another_host_is_refused_unasked(running, host):
    running.nginx.requests()
    running.fails("plain HTTP", running.proxied().replace("kiosks.test", host))
    assert running.nginx.requests() == []


@pytest.mark.parametrize("start, target, reason", [
    ("https", "{http}/moved/$1", "from HTTPS to plain HTTP"),
    ("https", "http://kiosks.test/moved/$1", "from HTTPS to plain HTTP"),
    ("http", "http://kiosks.test/moved/$1", "plain HTTP"),
    ("https", "file://{root}/moved/$1", "no web address"),
])
def test_a_redirect_cannot_lower_the_protection(running, start, target, reason):
    nginx = running.nginx
    running.proxied()
    running.publish(NEWER, "moved")
    target = target.format(http=nginx.http, root=nginx.root)
    nginx.start(f"location ~ ^/(models/.*) {{ return 302 {target}; }}")
    running.fails(reason, f"{getattr(nginx, start)}/vitrine.ini")
    assert not [request for request in nginx.requests() if "moved" in request.uri]


def test_a_redirect_is_followed_and_stays_conditional(pull):
    pull.publish(content.exhibit(), "v2")
    pull.nginx.start("rewrite ^/latest/(.*) /v2/$1 redirect;")
    pull.succeeds(f"{pull.nginx.https}/latest/vitrine.ini")
    assert pull.installed() == content.exhibit()
    requests = pull.succeeds(f"{pull.nginx.https}/latest/vitrine.ini")
    assert [request.status for request in requests] == [302, 304] * 4


@pytest.mark.parametrize("where", ["config", "buffer", "image"])
@pytest.mark.parametrize("name", ["../secret", "a/../../secret", "..\\secret", "{outside}",
                                  "device.ini", "DEVICE.INI", "authorized_keys", ".ssh/config",
                                  ".vitrine/current/x"])
def test_content_names_only_its_own_files(pull, tmp_path, where, name):
    data = content.buffer() if where == "buffer" else content.picture("red")
    (tmp_path / "secret").write_bytes(data)
    name = name.format(outside=tmp_path / "secret")
    files = {"vitrine.ini": b"[object]\nmodel = quad.gltf\n", "quad.bin": content.buffer(),
             "skin.png": content.picture("red"),
             "quad.gltf": content.model(name if where == "buffer" else "quad.bin",
                                        name if where == "image" else "skin.png")}
    if where == "config":
        files["vitrine.ini"] += f"[image]\nfile = {name}\n".encode()
    pull.publish({**files, "../secret" if "secret" in name else name: data}, "hall")
    content.save(pull.into, {"device.ini": b"hostname = mine\n"})

    pull.fails("", f"{pull.nginx.https}/hall/vitrine.ini")
    assert {request.uri for request in pull.nginx.requests()} <= {f"/hall/{n}" for n in files}


def test_credentials_reach_the_host_and_nothing_else(pull, vitrine, tmp_path_factory):
    nginx = pull.nginx
    users = tmp_path_factory.mktemp("users") / "users"
    users.write_text("SECRETuser:{PLAIN}SECRET/word\n")
    guard = f"auth_basic hall; auth_basic_user_file {users};"
    url = pull.url.replace("//", "//SECRETuser:SECRET%2Fword@") + "?token=SECRET"
    pull.publish(content.exhibit())
    nginx.start(guard)
    assert all(request.uri.endswith("?token=SECRET") for request in pull.succeeds(url))
    assert pull.installed() == content.exhibit()

    said = pull.fails("401", url.replace("word", "typo"))
    said += pull.fails("%2F", url.replace("%2F", "/"))
    said += pull.fails("%2F", url.replace("SECRET%2Fword", "12/SECRET"))
    said += pull.fails("https://", url.replace("https://", ""))
    for rule, reason in [("return 500;", "500"), ("return 302 $request_uri;", "loop"),
                         (f"return 302 {nginx.http}$request_uri;", "plain HTTP")]:
        nginx.start(f"location /models {{ {rule} }}")
        said += pull.fails(reason, url)
    nginx.stop()
    said += pull.fails("cannot be reached", url)
    assert "SECRET" not in said
    assert not [path for path in vitrine.folder.rglob("*")
                if path.is_file() and b"SECRET" in path.read_bytes()]


def test_a_password_does_not_follow_a_redirect_to_another_host(pull):
    nginx = pull.nginx
    nginx.publish("moved.ini", content.plain("red"))
    nginx.start(f"location = /vitrine.ini {{ return 302 {nginx.https}/moved.ini; }}")
    requests = pull.succeeds(nginx.http.replace("//", "//user:word@") + "/vitrine.ini")
    assert [request.authorization for request in requests] == [
        "Basic " + base64.b64encode(b"user:word").decode(), ""]


def test_a_pull_that_is_killed_changes_nothing_and_the_next_one_finishes(running, vitrine):
    running.nginx.start("location = /models/quad.bin { limit_rate 5000; }")
    running.nginx.publish("models/quad.bin", NEWER["models/quad.bin"] + os.urandom(1 << 20))
    with subprocess.Popen([paths.BUILD / "vitrine-pull", "pull", running.url, "--into",
                           running.into], env={**vitrine.environment,
                                               **running.environment}) as process:
        wait_for(lambda: [path for path in vitrine.folder.glob(".state/*/partial")
                          if path.exists() and path.stat().st_size > 2000], "the download")
        process.kill()
    assert running.installed() == content.exhibit()

    running.nginx.start()
    running.publish(content.exhibit("lime"))
    running.succeeds()
    assert running.installed() == content.exhibit("lime")


def test_the_daemon_links_no_tls():
    libraries = subprocess.run(["ldd", paths.VITRINE], check=True, capture_output=True, text=True)
    assert "libc.so" in libraries.stdout
    assert not [name for name in ("libcurl", "libssl", "libgnutls") if name in libraries.stdout]

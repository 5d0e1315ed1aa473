"""A real nginx on loopback, with TLS under a certificate authority of its own."""

import http.client
import itertools
import json
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Union

from rig.server import LOOPBACK, Port, Server, system_program


def make_certificate(folder: Path, names: str = f"IP:{LOOPBACK}") -> Path:
    """Makes a self-signed certificate, with its key beside it, valid from now."""
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1",
         "-nodes", "-subj", "/CN=test", "-addext", f"subjectAltName={names}", "-days", "30",
         "-keyout", folder / "key.pem", "-out", folder / "certificate.pem"],
        check=True, capture_output=True)
    return folder / "certificate.pem"


def configuration(work: Path, root: Path, certificate: Path, ports: tuple[int, int],
                  rules: str = "") -> str:
    """For one process that serves `root` on a TLS port and a plain one, and writes in `work`."""
    temporary = " ".join(f"{kind}_temp_path {work}/{kind};"
                         for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    return f"""
        daemon off; master_process off; pid {work}/pid; error_log stderr;
        events {{}}
        http {{
            {temporary}
            log_format fields escape=json '["$request_uri", $status, $body_bytes_sent, '
                '$connection, "$http_authorization", "$scheme"]';
            access_log {work}/access.log fields;
            server {{
                listen {LOOPBACK}:{ports[0]} ssl;
                listen {LOOPBACK}:{ports[1]};
                ssl_certificate {certificate};
                ssl_certificate_key {certificate.with_name("key.pem")};
                root {root};
                location = /.flush {{ access_log off; return 204; }}
                {rules}
            }}
        }}
    """


@dataclass
class Request:
    uri: str
    status: int
    body_bytes: int
    connection: int
    authorization: str
    scheme: str


class Nginx(Server):
    """Serves `root` at `https` and `http`. A client that has `environment` trusts it."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.plain_port = Port()
        self.root = folder / "root"
        self.root.mkdir()
        self.certificate = make_certificate(folder)
        self.https = f"https://{LOOPBACK}:{self.port.number}"
        self.http = f"http://{LOOPBACK}:{self.plain_port.number}"
        self.environment = {"SSL_CERT_FILE": str(self.certificate)}
        self.dates = itertools.count(int(time.time()) - 100000)
        self.seen = 0
        self.start()

    def start(self, rules: str = "") -> None:
        """Starts again, with more lines in the `server` block."""
        path = self.folder / "nginx.conf"
        path.write_text(configuration(self.folder, self.root, self.certificate,
                                      (self.port.number, self.plain_port.number), rules))
        self.launch([system_program("nginx"), "-e", "stderr", "-p", self.folder, "-c", path])

    def publish(self, name: str, content: Union[str, bytes]) -> Path:
        """Puts a file on the host."""
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        self.age(path)
        return path

    def age(self, path: Path) -> None:
        """Dates a file in the past, and later than any before it, so that no test need wait."""
        date = next(self.dates)
        os.utime(path, (date, date))

    def requests(self) -> list[Request]:
        """The requests since the last call."""
        # The one process has logged whatever it answered before it answers this.
        connection = http.client.HTTPConnection(LOOPBACK, self.plain_port.number, timeout=60)
        connection.request("GET", "/.flush")
        connection.getresponse()
        connection.close()
        lines = (self.folder / "access.log").read_text().splitlines()
        fresh, self.seen = lines[self.seen:], len(lines)
        return [Request(*json.loads(line)) for line in fresh]

    def close(self) -> None:
        super().close()
        self.plain_port.close()

"""Push to many local daemons against one, and the bytes of an idle poll."""

import os
import resource
import select
import socket
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Callable

from rig import content
from rig.nginx import Nginx
from rig.program import Vitrine
from rig.server import LOOPBACK, make_key
from rig.sshd import Sshd

HOSTS = 20
TARGET = 3


def busy_seconds() -> float:
    """The CPU time that the whole machine has spent, which counts the hosts' share too."""
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK")


def timed(action: Callable[[], None]) -> tuple[float, float]:
    """Seconds on the clock and on the processors."""
    start, busy = time.monotonic(), busy_seconds()
    action()
    return time.monotonic() - start, busy_seconds() - busy


def push(folder: Path, rounds: int) -> None:
    vitrine = Vitrine(folder)
    names = [f"kiosk{number}" for number in range(HOSTS)]
    with ExitStack() as running:
        sshd = running.enter_context(closing(Sshd(folder / "sshd")))
        for name in names:
            running.enter_context(sshd.kiosk(name, folder / name))

        def send(count: int) -> None:
            path = content.save(folder / "site", content.exhibit(f"#{os.urandom(3).hex()}"))
            result = vitrine("push", path, *names[:count], env=sshd.environment)
            if result.returncode:
                raise RuntimeError(result.stdout + result.stderr)

        def log_in(count: int) -> None:
            with ThreadPoolExecutor(count) as pool:
                list(pool.map(lambda name: subprocess.check_call([sshd.ssh, "-n", name, "true"]),
                              names[:count]))

        send(HOSTS)
        print(f"\nPush of a changed texture, on {len(os.sched_getaffinity(0))} cores\n"
              f"  {'':16}{'1 host':>9}{f'{HOSTS} hosts':>10}{'ratio':>7}{'CPU':>9}  target")
        for title, action in (("vitrine push", send), ("ssh HOST true", log_in)):
            runs = [(timed(lambda: action(1))[0], *timed(lambda: action(HOSTS)))
                    for _ in range(rounds)]
            one, many, busy = (statistics.median(column) for column in zip(*runs))
            verdict = f"{TARGET} {'met' if many <= TARGET * one else 'MISSED'}"
            print(f"  {title:16}{one:7.2f} s{many:8.2f} s{many / one:7.1f}{busy:7.2f} s  "
                  f"{verdict if action is send else ''}", flush=True)


def relay(listener: socket.socket, port: int) -> tuple[int, int]:
    """Passes one connection on to `port`, and counts the bytes up and down."""
    with listener.accept()[0] as client, socket.create_connection((LOOPBACK, port)) as server:
        counts = {client: 0, server: 0}
        while True:
            source = select.select([client, server], [], [])[0][0]
            if not (data := source.recv(1 << 16)):
                return counts[client], counts[server]
            counts[source] += len(data)
            (server if source is client else client).sendall(data)


def poll(folder: Path, rounds: int) -> None:
    vitrine = Vitrine(folder)
    key = make_key(folder / "key")
    print("\nAn idle poll of four files: bytes in TCP, with the TLS handshake\n"
          f"  {'':20}{'requests':>9}{'bodies':>8}{'up':>7}{'down':>7}{'CPU':>9}")
    with (closing(Nginx(folder / "nginx")) as nginx, ThreadPoolExecutor(1) as pool,
          socket.create_server((LOOPBACK, 0)) as listener):
        for name, data in content.exhibit().items():
            nginx.publish(name, data)
        vitrine("sign", "--key", folder / "key", nginx.root / "vitrine.ini")
        nginx.age(nginx.root / "vitrine.ini.sig")
        for scheme, signed in (("https", False), ("https", True), ("http", True)):
            url = f"{scheme}://{LOOPBACK}:{listener.getsockname()[1]}/vitrine.ini"
            port = nginx.port if scheme == "https" else nginx.plain_port
            used = []
            for _ in range(rounds + 1):
                counting = pool.submit(relay, listener, port.number)
                before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
                vitrine("pull", url, "--into", folder / "into", *(["--key", key] if signed else []),
                        env=nginx.environment).check_returncode()
                used.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
                (up, down), requests = counting.result(), nginx.requests()
            print(f"  {scheme + (', signed' if signed else ''):20}{len(requests):9}"
                  f"{sum(request.body_bytes for request in requests):8}{up:7}{down:7}"
                  f"{1000 * statistics.median(used[1:]):6.0f} ms", flush=True)

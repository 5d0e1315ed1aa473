"""Turning models at 1920x1080, antialiased, against <model-viewer> in Chromium."""

import functools
import http.server
import json
import os
import queue
import shutil
import signal
import subprocess
import threading
import time
from pathlib import Path

from bench import figures
from bench.figures import Contest, Figures
from bench.xvfb import virtual_display
from rig import paths
from rig.cache import cached
from rig.program import Vitrine

PACKAGE = "@google/model-viewer@4.4"
# Each model, and how many frames make one stretch of measuring.
MODELS = {"Fox/Fox.glb": 30, "ToyCar/ToyCar.gltf": 3,
          "AlphaBlendModeTest/AlphaBlendModeTest.glb": 10}
CHROMIUM = ["chromium", "--kiosk", "--window-size=1920,1080", "--window-position=0,0",
            "--use-angle=gl", "--ignore-gpu-blocklist", "--disable-gpu-watchdog", "--no-first-run",
            "--disable-quic", "--disable-background-networking", "--disable-component-update",
            "--disable-sync", "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


def fetch_viewer(folder: Path) -> None:
    subprocess.run(["npm", "pack", "--silent", PACKAGE], cwd=folder, check=True,
                   stdout=subprocess.DEVNULL)
    subprocess.run(["tar", "-xf", next(folder.glob("*.tgz")), "--strip-components=2",
                    "package/dist/model-viewer.min.js"], cwd=folder, check=True)


def session_usage(session: int) -> tuple[float, float]:
    """The CPU milliseconds and the MiB of a session's processes; shared pages count once."""
    ticks = kibibytes = 0
    for process in Path("/proc").glob("[0-9]*"):
        try:
            fields = (process / "stat").read_text().rpartition(")")[2].split()
            if int(fields[3]) == session:
                ticks += sum(map(int, fields[11:15]))
                kibibytes += sum(int(line.split()[1]) for line in
                                 (process / "smaps_rollup").read_text().splitlines()
                                 if line.startswith("Pss:"))
        except (FileNotFoundError, ProcessLookupError):
            continue
    return 1000 * ticks / os.sysconf("SC_CLK_TCK"), kibibytes / 1024


class Page(http.server.SimpleHTTPRequestHandler):
    reports: "queue.Queue[str]" = queue.Queue()

    def do_POST(self) -> None:
        self.reports.put(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.send_response(204)
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass


def run_browser(address: str, display: str, profile: Path, frames: int) -> Figures:
    Page.reports = queue.Queue()
    start = time.monotonic()
    with subprocess.Popen([*CHROMIUM, *(["--no-sandbox"] if os.geteuid() == 0 else []),
                           f"--user-data-dir={profile}", f"{address}&every={frames}"],
                          env={**os.environ, "DISPLAY": display}, start_new_session=True,
                          stderr=subprocess.DEVNULL) as browser:
        try:
            surface = Page.reports.get(timeout=600)
            first_frame = 1000 * (time.monotonic() - start)
            if not surface.startswith("1920 1080 4") or "SwiftShader" in surface:
                raise RuntimeError(f"the browser draws on {surface}, which is not the same work")
            samples = []
            for _ in range(4):
                Page.reports.get(timeout=600)
                samples.append(session_usage(browser.pid))
        finally:
            os.killpg(browser.pid, signal.SIGKILL)
    return {figures.CPU: (samples[-1][0] - samples[1][0]) / (2 * frames),
            figures.MEMORY: max(memory for _, memory in samples),
            figures.FIRST_FRAME: first_frame, figures.FIRST_FRAME_UNCACHED: first_frame}


def run_vitrine(folder: Path, model: Path, frames: int) -> Figures:
    """Start-up is a whole run less its later frames. A cached show saves the loading."""
    vitrine = Vitrine(folder)
    config = vitrine.write(f"[display]\nantialias = on\n[object]\nmodel = {model}\n"
                           # One whole turn, as the browser makes while it is measured.
                           f"spin = {360 * 60 / frames}\n")
    start = time.monotonic()
    result = vitrine("bench", config, "--size", "1920x1080", "--frames", frames, "--json")
    elapsed = 1000 * (time.monotonic() - start)
    report = json.loads(result.stdout)
    assert report["samples"] == 4, result.stdout
    first_frame = elapsed - frames * report["mean_ms"]
    return {figures.CPU: report["cpu_ms"], figures.MEMORY: report["peak_memory_mib"],
            figures.FIRST_FRAME: first_frame - report["load_ms"],
            figures.FIRST_FRAME_UNCACHED: first_frame}


def model_viewer(folder: Path, rounds: int) -> None:
    models = paths.CORPUS / "models"
    if not models.is_dir():
        raise SystemExit(f"There is no corpus at {paths.CORPUS}; name it with CORPUS=FOLDER.")
    site = folder / "site"
    shutil.copytree(cached("model-viewer", PACKAGE, fetch_viewer), site)
    shutil.copy(Path(__file__).with_name("viewer.html"), site)
    (site / "models").symlink_to(models)
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0),
                                             functools.partial(Page, directory=str(site)))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with server, virtual_display() as display:
        for model, frames in MODELS.items():
            address = f"http://127.0.0.1:{server.server_port}/viewer.html?model=models/{model}"
            ours = functools.partial(run_vitrine, folder, models / model, 30)
            peer = functools.partial(run_browser, address, display, folder / "profile", frames)
            # Both sides start with their shader caches filled.
            ours()
            peer()
            Contest(f"{model}, against <model-viewer>", ours, peer,
                    {figures.CPU: 1 / 5, figures.MEMORY: 1 / 3, figures.FIRST_FRAME: 1 / 10,
                     figures.FIRST_FRAME_UNCACHED: 1 / 2}).report(rounds)

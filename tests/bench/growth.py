"""How each cost grows when the input is ten times the usual size."""

import functools
import json
from pathlib import Path

from bench import figures
from bench.figures import Contest, Figures
from bench.on_host import usage
from rig import paths
from rig.drivers import run_on_driver
from rig.guest import Guest
from rig.meshes import write_scan
from rig.program import Vitrine
from rig.qemu import X86_COUNTED_WORK
from rig.watched import WatchedDaemon, cube

SIZES = ("500,000", "50,000")
# Prints the time at which it closed a file that it added a line to.
EDIT = ("import sys, time; file = open(sys.argv[1], 'a'); print(sys.argv[2], file=file); "
        "file.close(); print(time.monotonic())")
TIMED = ("import subprocess, sys, time; start = time.monotonic(); "
         "subprocess.run(sys.argv[1:], check=True); print(time.monotonic() - start)")


def scans(folder: Path) -> list[Path]:
    return [write_scan(folder / f"{size}.ply".replace(",", ""), int(size.replace(",", "")))
            for size in SIZES]


def commands(folder: Path, rounds: int) -> None:
    def run(model: Path) -> Figures:
        vitrine = Vitrine(folder)
        check, memory = usage(vitrine, [paths.VITRINE, "check", model])
        render, _ = usage(vitrine, [paths.VITRINE, "render", model, "-o", folder / "out.png"])
        return {"check (CPU ms)": check, "check (MiB)": memory, "render (CPU ms)": render}

    large, small = (functools.partial(run, model) for model in scans(folder))
    Contest("Commands, by the triangles of a scan", large, small,
            dict.fromkeys(small(), 10.0), SIZES).report(rounds)


def formats(folder: Path, rounds: int) -> None:
    def run(model: Path) -> Figures:
        vitrine = Vitrine(folder)
        check, memory = usage(vitrine, [paths.VITRINE, "check", model])
        return {"check (CPU ms)": check, "check (MiB)": memory}

    for form in ("glb", "obj", "ply", "stl"):
        large, small = (
            functools.partial(run, write_scan(folder / f"{size}.{form}", size, textured=True))
            for size in (2_000_000, 500_000))
        Contest(f"A scan in {form.upper()}, by its triangles", large, small,
                dict.fromkeys(small(), 4.0), ("2,000,000", "500,000")).report(rounds)


def flips_missed_by_screenshots(guest: Guest, count: int) -> str:
    with WatchedDaemon(guest, cube(spin=90)) as shown:
        # The first one reads its libraries from the host, which holds up the whole guest.
        shown.wait_for_frames(100)
        shown.ask("screenshot", "-o", "/run/shot.png")
        before = shown.status()["outputs"][0]
        for _ in range(count):
            assert shown.ask("screenshot", "-o", "/run/shot.png").returncode == 0
        after = shown.status()["outputs"][0]
    return f"{after['missed'] - before['missed']} of {after['frames'] - before['frames']}"


def daemon(folder: Path, rounds: int) -> None:
    def run(shown: WatchedDaemon) -> Figures:
        flips = len(shown.calls("flip"))
        closed = shown.guest.run(["python3", "-Sc", EDIT, shown.config,
                                  f"[object]\nshape = plane\nposition = 0 0 -{flips + 2}"]).stdout
        shown.wait_for_calls("flip", flips + 1)
        shown.guest.wait_for(lambda: not shown.status()["config"]["busy"], "the reload to settle")
        shot = shown.guest.run(["python3", "-Sc", TIMED, paths.VITRINE, "screenshot", "-o",
                                "/run/shot.png"], {"RUNTIME_DIRECTORY": shown.home}).stdout
        flipped = shown.calls("flip")[flips][2]
        return {"edit to screen (ms)": 1000 * (float(flipped) - float(closed)),
                "screenshot (ms)": 1000 * float(shot)}

    def measure(config: str) -> list[Figures]:
        with WatchedDaemon(guest, config) as shown:
            shown.job.wait_for_output("is in use")
            return [run(shown) for _ in range(rounds + 1)][1:]

    with Guest(folder, processor=X86_COUNTED_WORK) as guest:
        guest.run(["cp", *scans(folder), "/run"])
        large, small = (measure(f"[display]\nantialias = off\n[object]\nmodel = /run/{size}.ply\n"
                                .replace(",", "")) for size in SIZES)
        edits = [round(result["edit to screen (ms)"]) for result in measure(cube())]
        missed = flips_missed_by_screenshots(guest, 10)
    Contest("The daemon at 640x360, by the triangles of a scan", large.pop, small.pop,
            dict.fromkeys(small[0], 10.0), SIZES).report(rounds)
    print(f"  With the cube alone, an edit is on screen after {edits} ms; the target is 100.")
    print(f"  During ten screenshots of a turning cube, {missed} flips are missed.")


def drivers(folder: Path, rounds: int) -> None:
    def run(driver: str, keys: str) -> Figures:
        config = vitrine.write(f"[object]\n{keys}\nspin = 30")
        result = run_on_driver(vitrine, driver, "bench", config, "--frames", 300, "--json")
        return {figures.CPU: json.loads(result.stdout)["cpu_ms"]}

    vitrine = Vitrine(folder)
    models = [f"model = {model}" for model in scans(folder)]
    grids = [f"shape = cube\ngrid = {depth} 20 10" for depth in (50, 5)]
    for driver in ("vc4", "v3d"):
        for title, sizes, (large, small) in (("triangles of a scan", SIZES, models),
                                             ("cubes", ("10,000", "1,000"), grids)):
            Contest(f"Vitrine and the {driver} driver under emulation, by {title}",
                    functools.partial(run, driver, large), functools.partial(run, driver, small),
                    {figures.CPU: None}, sizes).report(rounds)

"""The command line of render and bench."""

import json

import pytest

from rig.picture import read_picture


@pytest.mark.parametrize("arguments, cause", [
    ("", "Usage"), ("paint", "paint"), ("render", "-o"), ("render -o a.png --size 10", "'10'"),
    ("render -o a.png --size 0x5", "0x5"), ("render -o a.png --time 1,5", "1,5"),
    ("render -o a.png a b", "'b'"), ("render -o a.png --fast", "--fast"),
    ("bench --frames 0", "'0'"), ("bench --frames -3", "-3"), ("check", "file"),
])
def test_wrong_usage_exits_2_and_names_the_cause(vitrine, arguments, cause):
    result = vitrine(*arguments.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def test_help_and_version(vitrine):
    usage = vitrine("--help")
    assert usage.returncode == 0
    for command in ("run", "check", "render", "bench", "outputs"):
        assert f"vitrine {command}" in usage.stdout
        assert f"vitrine {command}" in vitrine(command, "--help").stdout
    assert vitrine("--version").stdout.startswith("vitrine ")


@pytest.mark.parametrize("display, options, shape", [
    ("", "", (1080, 1920)),
    ("[display]\nmode = 320x200", "", (200, 320)),
    ("[display]\nmode = 320x200\nrotate = 90", "", (320, 200)),
    ("[display]\nrotate = 90", "--size 64x48", (48, 64)),
    ("[display DP-1]\nmode = 100x50", "--display DP-1", (50, 100)),
])
def test_render_takes_its_size_from_the_display(vitrine, display, options, shape):
    config = vitrine.write(display + "\n[object]\nshape = cube\n")
    assert vitrine("render", config, "-o", "a.png", *options.split()).returncode == 0
    assert read_picture(vitrine.folder / "a.png").shape[:2] == shape


def test_refused_render_keeps_the_old_picture(vitrine):
    old = vitrine.write("old", "a.png")
    result = vitrine("render", vitrine.write("[object]\nshape = cub\n"), "-o", old)
    assert result.returncode == 1 and "vitrine.ini:2: " in result.stderr
    assert old.read_text() == "old"


@pytest.mark.parametrize("output, cause", [("no/a.png", "No such file"), ("/dev/full", "space")])
def test_render_says_why_it_cannot_write(vitrine, output, cause):
    result = vitrine("render", "-o", output, "--size", "8x8")
    assert result.returncode == 1 and cause in result.stderr


@pytest.mark.parametrize("spin, least, most", [(0, 0, 0), (30, 15, 40)])
def test_bench_repaints_only_what_moves(vitrine, spin, least, most):
    config = vitrine.write(f"[object]\nshape = cube\nspin = {spin}\n")
    figures = json.loads(vitrine("bench", config, "--size", "320x180", "--frames", 20,
                                 "--json").stdout)
    assert (figures["frames"], figures["width"], figures["height"]) == (20, 320, 180)
    assert least <= figures["repainted_percent"] <= most
    assert 0 < figures["median_ms"] <= figures["worst_ms"]

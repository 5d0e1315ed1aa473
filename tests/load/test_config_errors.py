"""Each mistake in a config is refused, with its line and its cure."""

import os

import pytest

CUBE = "[object]\nshape = cube\n"
TRIANGLE = "[object]\nvertices = 0 0 0, 1 0 0, 0 1 0\n"
DISPLAY = CUBE + "[display]\n"

# The text, the line that is blamed, and words of the message.
MISTAKES = [
    ("", 1, "nothing to show"),
    ("; only a comment\n[display]\nrotate = 90\n[scene]\n", 1, "nothing to show"),
    ("[object]\ncolor = red\n", 1, "a shape, vertices or a model"),
    ("[text]\ntext =\n", 2, "nothing to show"),
    ("[image]\nlayer = back\n", 1, "file = "),
    ("shape = cube\n", 1, "[object]"),
    ("[objcet]\nshape = cube\n", 1, "did you mean 'object'"),
    ("[light]\n", 1, "the sections are object, scene"),
    ("[object\nshape = cube\n", 1, "[kind name]"),
    ("[object] shape = cube\n", 1, "a line of its own"),
    ("[object]\nshap = cube\n", 2, "did you mean 'shape'"),
    (CUBE + "  face-colours = red\n", 3, "did you mean 'face_colors'"),
    (CUBE + "fov = 40\n", 3, "a key of [camera]"),
    (CUBE + "spin: 30\n", 3, "no '='"),
    (CUBE + "color = red\nCOLOUR = blue\n", 4, "already given on line 3"),
    (CUBE + "spin =\n", 3, "no value"),
    (CUBE + "\n  sphere\n", 4, "continues it"),
    ("[object]\nshape = qube\n", 2, "cube, sphere, cylinder"),
    (CUBE + "wireframe = maybe\n", 3, "neither on nor off"),
    # Numbers
    (CUBE + "spin = 1,5\n", 3, "decimal comma"),
    (CUBE + "scale = 0,5\n", 3, "decimal comma"),
    (CUBE + "position = 0,5 1\n", 3, "decimal comma"),
    (CUBE + "position = 0,5, 1,5, 2,5\n", 3, "decimal comma"),
    ("[text]\ntext = a\nsize = 1,5%\n", 3, "decimal comma"),
    ("[scene]\nduration = 1,5min\n", 2, "decimal comma"),
    ("[object]\nvertices = 0 0 0\n  1 0 0\n  0 0,5\n", 4, "'0,5' looks like a decimal comma"),
    (CUBE + "position = 1,,2\n", 3, "missing"),
    (CUBE + "position = 1 2\n", 3, "three numbers"),
    (CUBE + "spin = 30 40\n", 3, "one number"),
    (CUBE + "spin = 30 ;fast\n", 3, "a comment needs a space"),
    *[(CUBE + f"spin = {word}\n", 3, "not a number")
      for word in ("nan", "inf", "0x10", "1e", "1.2.3", "--1", "30°", "1-2")],
    (CUBE + "spin = 1e999\n", 3, "out of range"),
    (CUBE + "grid = 1.000 1 1\n", 3, "whole number"),
    (CUBE + "grid = 0 1 1\n", 3, "use 1 to"),
    (CUBE + "scale = 1 0 1\n", 3, "cannot be 0"),
    (CUBE + "spin = 1\nspin_axis = 0 0 0\n", 4, "direction"),
    # Colours
    (CUBE + "color = gren\n", 3, "did you mean 'green'"),
    (CUBE + "color = ff0000\n", 3, "put '#' in front"),
    *[(CUBE + f"color = {word}\n", 3, "not a colour")
      for word in ("#ff00", "#ff000g", "rgb(256,0,0)", "rgb(1,2)", "rgb(1,2,3", "rgb(1,5 2 3)")],
    (CUBE + "color = red blue\n", 3, "at most 1 colour"),
    (CUBE + "face_colors = red\n  #00ff0\n", 4, "not a colour"),
    (CUBE + "face_colors = #f00\n#0f0 blue, #00f ; more\n", 4, "indent the line"),
    (CUBE + "face_colors = " + "red " * 13, 3, "13 colours for 12 triangles"),
    (CUBE + "color = red\nface_colors = blue\n", 4, "cannot go with color on line 3"),
    (TRIANGLE + "vertex_colors = red blue\n", 3, "2 colours for 3 vertices"),
    (TRIANGLE + "vertex_colors = 1 0 0, 0 1 0\n", 3, "3 or 4 for each"),
    (TRIANGLE + "vertex_colors = 255 0 0, 0 1 0, 0 0 1\n", 3, "use 0 to 1"),
    ("[object]\nlayout = xy rgb\nvertices = 0 0 1 1 1\n  1 0 255 0 0\n", 4, "use 0 to 1"),
    ("[scene]\nbackground = #00000080\n", 2, "no alpha"),
    ("[scene]\nbackground = red white blue\n", 2, "at most 2"),
    # Meshes
    (TRIANGLE + "indices = 0 1 2\n; gap\n\n  0 1 3\n", 6, "3 is past the last vertex"),
    (TRIANGLE + "indices = 0 1 -1\n", 3, "out of range"),
    (TRIANGLE + "indices = 0 1 1.5\n", 3, "whole number"),
    (TRIANGLE + "indices = 0 1 2 0\n", 3, "multiple of 3"),
    (TRIANGLE + "primitive = lines\n", 2, "multiple of 2"),
    (TRIANGLE + "primitive = triangle_fan\ncount = 2\n", 4, "at least 3"),
    ("[object]\nvertices = 0 0 0 1\n", 2, "each vertex takes 3"),
    (CUBE + "first = 36\n", 3, "past the end"),
    (CUBE + "first = 6\ncount = 36\n", 4, "at most 30"),
    *[(TRIANGLE + f"layout = {words}\n", 3, "write xyz or xy")
      for words in ("rgb xyz", "xyz rgb rgba", "xy xyz", "xyz st")],
    (CUBE + "layout = xy\n", 3, "not to a shape"),
    (CUBE + "model = a.glb\n", 3, "cannot go with shape"),
    ("[object]\nmodel = a.glb\nindices = 0\n", 3, "does not apply to a model"),
    (CUBE + "animation = Walk\n", 3, "only to a model"),
    (TRIANGLE + "texture = a.png\n", 3, "add uv"),
    (TRIANGLE + "primitive = points\nface_colors = red\n", 4, "only to triangles"),
    (CUBE + "fragment_shader = absent.frag\n", 3, "absent.frag"),
    # Cameras, scenes and displays
    (CUBE + "[camera]\nfov = 180\n", 4, "use 1 to 179"),
    (CUBE + "[camera]\nnear = 0\n", 4, "above 0"),
    (CUBE + "[camera]\nnear = 5\nfar = 5\n", 5, "above near"),
    (CUBE + "[camera]\neye = 0 0 0\n", 4, "the very point"),
    (CUBE + "[camera]\neye = 0 0 5\nup = 0 0 1\n", 5, "along the line"),
    (CUBE + "[camera]\nfov = 20\n[camera b]\nfov = 30\n", 6, "already given on line 4"),
    (CUBE + "[scene]\n", 1, "above the first [scene], on line 3"),
    ("[camera]\n[scene]\n" + CUBE, 1, "above the first [scene]"),
    ("[scene a]\n" + CUBE + "[scene A]\n", 4, "already on line 1"),
    ("[scene]\nduration = 2\nfade = 3\n" + CUBE, 3, "at most 2 seconds"),
    ("[scene]\nduration = 2m\n" + CUBE, 2, "2min"),
    ("[scene hall]\n" + DISPLAY + "scenes = hal\n", 5, "did you mean 'hall'"),
    (DISPLAY + "[display]\n", 4, "already on line 3"),
    (DISPLAY + "rotate = 45\n", 4, "0, 90, 180, 270"),
    *[(DISPLAY + f"mode = {mode}\n", 4, "not a mode")
      for mode in ("1080p", "0x0", "1920x1080@", "1920x1080@59,94", "99999999999x1")],
    *[(DISPLAY + f"hours = {hours}\n", 4, "24-hour clock")
      for hours in ("9:00-17:00", "09:00-5:00", "09:00-25:00", "09:60-10:00", "09-17",
                    "09:00-05:00pm", "09:00 am - 05:00 pm", "24:00-01:00", "09.00-17.00")],
    (DISPLAY + "hours = 09:00-05:00 pm\n", 4, "'pm' is not a day"),
    (DISPLAY + "hours = Mon-Fry 09:00-17:00\n", 4, "not a day"),
    (DISPLAY + "hours = 09:00-17:00 Mon-Fri\n", 4, "no times after"),
    (DISPLAY + "hours = 09:00-09:00\n", 4, "00:00-24:00"),
    (DISPLAY + "timezone = Europe/Pariss\n", 4, "not known"),
    (DISPLAY + "timezone = Europe\n", 4, "not known"),
    # Limits
    (CUBE + "grid = 1000000 1000000 1000000\n", 3, "limit of 1000000"),
    ("[object]\nshape = sphere\ngrid = 100 100 100\n", 3, "limit of 100 million"),
    ("[scene]\n" * 1001, 1001, "at most 1000 scenes"),
    (CUBE * 20001, 40001, "at most 20000 sections"),
    (CUBE + "".join(f"[display {n}]\n" for n in range(65)), 67, "at most 64 displays"),
    ("[scene a]\n" + DISPLAY + "scenes = " + "a " * 10001, 5, "at most 10000"),
    (DISPLAY + "hours = " + "01:00-02:00, " * 37, 4, "at most 256"),
    # Encodings
    *[(CUBE.encode(name), 1, "UTF-16") for name in ("utf-16", "utf-16-le", "utf-16-be")],
    ("[text]\ntext = a\n  Caf\xe9\n".encode("cp1252"), 3, "save the file as UTF-8"),
    (CUBE + "spin = 3\0\0\0", 3, "zero byte"),
    ("{\\rtf1\\ansi [object]}", 1, "plain text"),
]


def check(vitrine, text):
    (vitrine.folder / "a.ini").write_bytes(text if isinstance(text, bytes) else text.encode())
    return vitrine("check", "a.ini")


@pytest.mark.parametrize("text, line, words", MISTAKES,
                         ids=[f"{n}-{row[2]}" for n, row in enumerate(MISTAKES)])
def test_mistake(vitrine, text, line, words):
    result = check(vitrine, text)
    assert result.returncode == 1
    [message] = result.stderr.splitlines()
    assert message.startswith(f"a.ini:{line}: ") and words in message


def test_every_error_is_reported_in_order(vitrine):
    result = check(vitrine, TRIANGLE + "indices = 0 1 7\n" + CUBE + "colr = red\nspin = x\n"
                   "[image]\nfile = absent.png\n[display]\nrotate = 1\n")
    assert [line.split(":")[1] for line in result.stderr.splitlines()] == ["3", "6", "7", "9", "11"]


def test_a_flood_of_errors_is_cut_short(vitrine):
    lines = check(vitrine, CUBE + "what = 1\n" * 80).stderr.splitlines()
    assert len(lines) == 51 and lines[-1] == "a.ini: and 30 more errors"


def test_an_idle_key_is_a_warning(vitrine):
    result = check(vitrine, CUBE + "spacing = 2\n")
    assert result.returncode == 0
    assert result.stderr == "a.ini:3: warning: spacing has no effect without grid\n"


@pytest.mark.parametrize("more, idle", [
    ("[display DP-1]\n", True), ("hours = 09:00-17:00\n", False),
    ("[display DP-1]\nhours = 09:00-17:00\n", False),
    ("[display DP-1]\nhours = 09:00-17:00\ntimezone = UTC\n", True)])
def test_a_timezone_that_no_hours_use_is_a_warning(vitrine, more, idle):
    result = check(vitrine, DISPLAY + "timezone = UTC\n" + more)
    assert result.returncode == 0
    assert result.stderr == "a.ini:4: warning: timezone has no effect without hours\n" * idle


def test_messages_cannot_drive_a_terminal(vitrine):
    assert "\x1b" not in check(vitrine, CUBE + "color = \x1b[2J%s%n\n").stderr
    assert "\x1b" not in check(vitrine, "[scene \x1bc]\n" + CUBE).stdout


def test_what_is_no_config_file(vitrine):
    os.mkfifo(vitrine.folder / "pipe.ini")
    with open(vitrine.folder / "huge.ini", "wb") as file:
        file.truncate((64 << 20) + 1)
    for name, words in [("absent.ini", "No such file"), ("pipe.ini", "pipe"),
                        ("huge.ini", "limit of 64 MiB")]:
        result = vitrine("check", name)
        assert result.returncode == 1
        assert result.stderr.startswith(f"{name}: ") and words in result.stderr

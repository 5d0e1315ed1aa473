"""Playlists from a config or a folder, seen through `render --time`."""

import re
import subprocess

import numpy as np
import pytest
from PIL import Image

from looking import BALL, bounds, near
from rig import paths

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
PLAYLIST = f"""
[scene]
background = #c80000
duration = 10
fade = 4
{BALL}
[text]
text = HHHH
size = 30
color = lime

[scene]
background = #0000c8
duration = 0.5min
fade = 2
{BALL}"""


def test_a_fade_mixes_whole_scenes_with_their_captions(vitrine):
    config = vitrine.write(PLAYLIST)
    ends = [vitrine.render(config, "160x120", moment).astype(float) for moment in (5, 20)]
    assert tuple(ends[0][0, 0]) == (200, 0, 0) and near(ends[0], (0, 255, 0), 0).any()
    assert tuple(ends[1][0, 0]) == (0, 0, 200) and ends[1][..., 1].max() == 0
    for time, first in [(0, 1), (9.99, 1), (10.5, 0.75), (11, 0.5), (12, 0), (39.99, 0), (41, 0.25),
                        (44, 1), (40_000_011, 0.5)]:
        expected = first * ends[0] + (1 - first) * ends[1]
        assert np.abs(vitrine.render(config, "160x120", time) - expected).max() <= 2, time


def make_folder(vitrine, *names):
    folder = vitrine.folder / "models"
    folder.mkdir()
    for name in names:
        (folder / name).write_text(TRIANGLE)
    return folder


def test_a_folder_plays_in_a_file_managers_order(vitrine):
    order = ["1.obj", "02.obj", "10.obj", "apple.obj", "Bowl 9.OBJ", "bowl 10.obj", "École.obj",
             "fig.obj"]
    folder = make_folder(vitrine, *order, "._apple.obj", ".hidden.obj", "notes.txt")
    result = vitrine("check", folder)
    assert re.findall(r"^scene \d+ \((.*)\):", result.stdout, re.M) == order, result.stderr


def test_a_folders_models_are_captioned_with_their_names(vitrine):
    folder = make_folder(vitrine, "a.obj", "Ming_vase <No. 2> ; #1.obj")
    picture = vitrine.render(folder, "480x270", 25)
    written = vitrine.render(vitrine.write("[text]\ntext = Ming vase <No. 2> ; #1\n"), "480x270")
    caption = bounds(~near(written, written[0, 0], 0))
    assert np.array_equal(picture[caption.top:], written[caption.top:])
    assert not near(picture[:caption.top], picture[0, 0], 0).all(), "the model must show too"


def test_a_name_that_is_not_utf8_is_no_obstacle(vitrine):
    assert vitrine("check", make_folder(vitrine, "caf\udce9.obj")).returncode == 0


def test_a_folder_without_models_is_refused(vitrine):
    result = vitrine("check", make_folder(vitrine, "notes.txt"))
    assert result.returncode == 1 and "has no model" in result.stderr


def test_a_scene_of_a_long_playlist_costs_only_its_own_caption(vitrine, vitrine_load):
    noise = np.random.default_rng(7).integers(0, 40, (360, 640, 3), dtype=np.uint8)
    Image.fromarray(noise).save(vitrine.folder / "wall.png")

    def show_size(count):
        config = vitrine.write("".join(
            f"[scene]\n[object]\nshape = cube\n[image]\nfile = wall.png\nlayer = back\n"
            f"[text]\ntext = No. {number}\n" for number in range(count)))
        with open(vitrine.folder / "show", "wb") as show:
            subprocess.run([vitrine_load, "show", "--size", "640x360", "--max-texture", "2048",
                            "--memory", "64", "--", config], stdout=show, check=True)
        return (vitrine.folder / "show").stat().st_size

    one, many = show_size(1), show_size(200)
    assert one > 640 * 360 * 4 and many - one < 199 * 8000
    last = vitrine.render(vitrine.folder / "vitrine.ini", "640x360", 199 * 20 + 5)
    assert np.array_equal(last[:, :100], noise[:, :100])


@pytest.mark.parametrize("name", ["museum", "shop", "two-screens", "test-pattern"])
def test_the_examples_load_without_a_warning(vitrine, name):
    result = vitrine("check", paths.SOURCE / "examples" / name / "vitrine.ini")
    assert (result.returncode, result.stderr) == (0, "")

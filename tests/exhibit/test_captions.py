"""[text]: where it goes, how it is set, and what is said when it cannot be."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from looking import BALL, BLACK, bounds, count_lines, ink, luminance, near

NOTO = Path("/usr/share/fonts/truetype/noto")
ANCHORS = "top-left top top-right left center right bottom-left bottom bottom-right".split()
SENTENCE = "A label that goes on for a while, as labels in a museum do. "
COLORS = {"red": (255, 0, 0), "lime": (0, 255, 0), "yellow": (255, 255, 0)}


def text(words, **keys):
    return f"[text]\ntext = {words}\n" + "".join(f"{k} = {v}\n" for k, v in keys.items())


def show(vitrine, config, size="640x360"):
    return vitrine.render(vitrine.write(config), size)


def typeset(words, font):
    """The same words as Pillow sets them, 54 pixels high."""
    image = Image.new("L", (1400, 200))
    ImageDraw.Draw(image).text((20, 40), words, 255, ImageFont.truetype(str(NOTO / font), 54))
    return np.array(image) > 127


def assert_same_shape(mask, expected):
    box, wanted = bounds(mask), bounds(expected)
    assert abs(box.width - wanted.width) <= 0.02 * wanted.width + 2
    assert abs(box.height - wanted.height) <= 2
    first, second = (np.array(Image.fromarray(b.of(m) * np.uint8(255)).resize((32, 6), Image.BOX))
                     for b, m in ((box, mask), (wanted, expected)))
    assert np.corrcoef(first.ravel(), second.ravel())[0, 1] > 0.9


@pytest.mark.parametrize("words, font", [
    ("Amphora Ψυχή Жук", "NotoSans-Regular.ttf"),
    ("<b>A</b> &amp; %s\\n", "NotoSans-Regular.ttf"),
    ("السلام عليكم", "NotoSansArabic-Regular.ttf"),
    ("שלום לכולכם", "NotoSansHebrew-Regular.ttf"),
])
def test_text_is_shaped_in_its_own_direction_and_is_never_markup(vitrine, words, font):
    assert_same_shape(ink(show(vitrine, BLACK + text(words, size=15))), typeset(words, font))


@pytest.mark.parametrize("font", ["Noto Serif Bold Italic", "fonts\\Mine.TTF"])
def test_a_font_by_name_or_from_a_file(vitrine, font):
    (vitrine.folder / "fonts").mkdir()
    shutil.copy(NOTO / "NotoSerif-BoldItalic.ttf", vitrine.folder / "fonts/Mine.TTF")
    picture = show(vitrine, BLACK + text("Quality jug", size=15, font=font))
    assert_same_shape(ink(picture), typeset("Quality jug", "NotoSerif-BoldItalic.ttf"))
    assert np.ptp(picture, axis=2).max() == 0, "edges must be grey, not coloured"


@pytest.mark.parametrize("anchor", ANCHORS)
def test_anchors_and_margins(vitrine, anchor):
    config = BLACK + text("Hi", anchor=anchor, margin=10, background="red")
    box = bounds(show(vitrine, config)[..., 0] > 0)
    row, column = divmod(ANCHORS.index(anchor), 3)
    assert abs([box.left - 36, box.left + box.right - 640, box.right - 604][column]) <= 1
    assert abs([box.top - 36, box.top + box.bottom - 360, box.bottom - 324][row]) <= 1


def test_size_follows_the_shorter_side(vitrine):
    for size, side in (("1280x720", 720), ("360x640", 360)):
        height = bounds(ink(show(vitrine, BLACK + text("H", size=20), size))).height
        assert abs(height - 0.714 * 0.2 * side) <= 1.5  # Noto Sans's capitals are 714/1000 high


def test_lines_wrap_at_the_width_and_continue_as_written(vitrine):
    mask = ink(show(vitrine, BLACK + text("HHHH HHHH HHHH\n  HH", size=10, width=25)))
    assert count_lines(mask) == 4 and bounds(mask).width <= 160


def test_align_overrides_the_anchor(vitrine):
    mask = ink(show(vitrine, BLACK + text("HHHHHHHH\n  H", anchor="right", align="left")))
    box = bounds(mask)
    assert box.right > 600 and bounds(mask[box.bottom - 3:]).left == box.left


@pytest.mark.parametrize("anchor", ["top", "left", "bottom-right"])
def test_captions_at_one_anchor_stack_in_order(vitrine, anchor):
    picture = show(vitrine, BLACK + "".join(text("HHH", anchor=anchor, color=c) for c in COLORS))
    first, second, third = (bounds(near(picture, color)) for color in COLORS.values())
    assert first.bottom < second.top and second.bottom < third.top


@pytest.mark.parametrize("size", ["640x360", "360x640"])
@pytest.mark.parametrize("anchors", [ANCHORS[6:], ANCHORS[0::3], ["left", "top", "right"]])
def test_neighbours_and_the_model_keep_clear_of_each_other(vitrine, anchors, size):
    captions = [text(SENTENCE, anchor=a, color=c, background=c) for a, c in zip(anchors, COLORS)]
    picture = show(vitrine, BLACK + BALL + "".join(captions), size)
    boxes = [bounds(near(picture, color)) for color in (*COLORS.values(), (0, 0, 255))]
    assert not any(a.overlaps(b) for i, a in enumerate(boxes) for b in boxes[:i])
    ball = boxes[-1]
    assert abs(ball.width - ball.height) <= 4 and ball.width > 100, "the whole ball must show"


@pytest.mark.parametrize("logo, width, caption", [
    ("top-right", 60, "top-left"), ("top-left", 60, "top-right"), ("top-left", 32, "top"),
    ("top", 38, "top-right"), ("top", 20, "top")])
def test_a_caption_yields_to_a_logo(vitrine, logo, width, caption):
    Image.new("RGB", (40, 10), "lime").save(vitrine.folder / "logo.png")
    picture = show(vitrine, f"{BLACK}[image]\nfile = logo.png\nanchor = {logo}\nwidth = {width}\n"
                   + text(SENTENCE, anchor=caption, background="red"))
    image = bounds(near(picture, (0, 255, 0)))
    assert image.width == round(6.4 * width)
    assert not image.overlaps(bounds(near(picture, (255, 0, 0))))


def test_in_portrait_a_side_label_goes_below_the_model_unless_it_has_a_width(vitrine):
    for keys, below in (({}, True), ({"width": 30}, False)):
        picture = show(vitrine, BLACK + BALL + text(SENTENCE, anchor="left", **keys), "360x640")
        label, ball = bounds(ink(picture)), bounds(near(picture, (0, 0, 255)))
        assert label.left < 22 and not label.overlaps(ball)
        assert label.top > ball.bottom if below else label.top < 320 < label.bottom


def test_a_corner_caption_leaves_the_model_in_the_middle(vitrine):
    picture = show(vitrine, BLACK + BALL + text("No. 7", anchor="top-right"))
    ball = bounds(near(picture, (0, 0, 255)))
    assert abs(ball.left + ball.right - 640) <= 2 and ball.height > 300


@pytest.mark.parametrize("ground", [
    "background = white\n", "background = #101010\n", "background = #999 yellow\n",
    "[image]\nfile = white.png\nlayer = back\n", "[image]\nfile = busy.png\nlayer = back\n",
    "[image]\nfile = busy.png\nfit = cover\n",
    "[camera]\neye = 0 0 2\n[object]\nshape = sphere\n",
])
def test_the_default_colours_can_be_read_on_anything(vitrine, ground):
    Image.new("L", (8, 8), 255).save(vitrine.folder / "white.png")
    Image.fromarray(np.indices((45, 80)).sum(axis=0) % 2 == 0).save(vitrine.folder / "busy.png")
    caption = text("HIGH HILL", size=12)
    letters = show(vitrine, BLACK + caption)[..., 0]
    box = bounds(letters > 0)
    light = box.of(luminance(show(vitrine, "[scene]\n" + ground + caption))) + 0.05
    own, around = light[box.of(letters) == 255].mean(), light[box.of(letters) == 0]
    assert np.maximum(own / around, around / own).min() >= 4.5


def test_a_plain_background_gets_no_plate_and_white_text(vitrine):
    picture = show(vitrine, BALL + text("Hello", size=12))
    assert picture.min(axis=(0, 1))[2] == 0x28 and near(picture, (255, 255, 255), 0).any()


def test_text_that_is_too_long_is_shrunk_with_a_warning(vitrine):
    config = BLACK + text("\n  ".join(["HHH"] * 20), size=10)
    assert count_lines(ink(show(vitrine, config))) == 20
    result = vitrine("check", "vitrine.ini")
    assert result.returncode == 0 and "vitrine.ini:3: warning: this does not fit" in result.stderr


def test_a_word_wider_than_the_picture_is_all_there(vitrine):
    mask = ink(show(vitrine, BLACK + text("I" * 200, size=10)))
    assert count_lines(mask) > 1 and 0 < bounds(mask).left and bounds(mask).right < 640


def test_a_tiny_picture_is_still_drawn(vitrine):
    assert show(vitrine, BALL + text(SENTENCE * 3), "3x3").shape == (3, 3, 3)


@pytest.mark.parametrize("config, status, words", [
    (text("A \U0010FF00 \U0010FF01 \U0010FF00"), 0, ":2: warning: text: no font has (U+10FF00)"),
    (text("A", font="Nonesuch Bold"), 0, ':3: warning: font: "Nonesuch Bold" is not installed'),
    (text("A", font="absent.ttf"), 1, ":3: font: "),
    (text("A", font="cut.ttf"), 1, ":3: font: cut.ttf: the file is cut off"),
    (text("A", font="./vitrine.ini"), 1, "not a TrueType or OpenType font"),
    (text("\n  ".join("A" * 200)), 1, ":1: this does not fit"),
    (text("A" * 5001) * 2, 1, ":3: a scene may have 10000 characters"),
    (text("A") * 101, 1, ":201: a scene may have 100"),
], ids=range(8))
def test_what_check_says(vitrine, config, status, words):
    (vitrine.folder / "cut.ttf").write_bytes((NOTO / "NotoSans-Regular.ttf").read_bytes()[:200000])
    result = vitrine("check", vitrine.write(config))
    assert result.returncode == status
    assert words in result.stderr.replace("\U0010FF00 ", "") and result.stderr.count("\n") == 1


def test_a_stale_font_cache_is_neither_written_nor_mentioned(vitrine):
    fonts, cache = vitrine.folder / "fonts", vitrine.folder / "font-cache"
    fonts.mkdir()
    settings = vitrine.write(f"<fontconfig><dir>{fonts}</dir><cachedir>{cache}</cachedir>"
                             "</fontconfig>", "fonts.conf")
    environment = {"FONTCONFIG_FILE": str(settings)}
    assert vitrine("check", vitrine.write(BALL), env=environment).returncode == 0
    config = vitrine.write(text("A\u200d\u00a0B\tC"))
    assert "no font is installed" in vitrine("check", config, env=environment).stderr
    shutil.copy(NOTO / "NotoSans-Regular.ttf", fonts)
    result = vitrine("check", config, env=environment)
    assert (result.returncode, result.stderr, cache.exists()) == (0, "", False)

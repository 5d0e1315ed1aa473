"""[image], against what Pillow reads from the same files and against plain arithmetic."""

import io
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps

from looking import BALL, BLACK, Box, bounds, near

SHOWN = BLACK + "[image]\nfile = picture\n"


def encode(image, kind="PNG", **options):
    stream = io.BytesIO()
    image.save(stream, kind, **options)
    return stream.getvalue()


def show(vitrine, data, size, config=SHOWN):
    (vitrine.folder / "picture").write_bytes(data)
    return vitrine.render(vitrine.write(config), size).astype(int)


def refusal(vitrine, data):
    (vitrine.folder / "picture").write_bytes(data)
    result = vitrine("check", vitrine.write(SHOWN))
    assert result.returncode == 1
    assert "vitrine.ini:4: file: picture: " in result.stderr
    return result.stderr


def sample(width=64, height=48):
    """Smooth, and different in every corner."""
    y, x = np.mgrid[0:height, 0:width]
    channels = [x * 255 // width, y * 255 // height, 200 - 100 * x * y // (width * height),
                255 - x * 200 // width]
    return Image.fromarray(np.stack(channels, axis=2).astype(np.uint8))


def on_black(image):
    rgba = np.array(image.convert("RGBA")).astype(float)
    return rgba[..., :3] * rgba[..., 3:] / 255


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(width, height, depth, color_type, rows, interlace=0):
    header = struct.pack(">IIBBBBB", width, height, depth, color_type, 0, 0, interlace)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header)
            + chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row for row in rows)))
            + chunk(b"IEND", b""))


@pytest.mark.parametrize("kind, mode, options", [
    ("PNG", "RGBA", {}), ("PNG", "RGB", {"transparency": (0, 0, 200)}), ("PNG", "LA", {}),
    ("PNG", "1", {}), ("PNG", "P", {}), ("JPEG", "RGB", {}), ("JPEG", "RGB", {"progressive": True}),
    ("JPEG", "L", {}), ("JPEG", "CMYK", {}), ("WEBP", "RGB", {}),
    ("WEBP", "RGBA", {"lossless": True}),
])
def test_every_kind_of_file_shows_its_own_pixels(vitrine, kind, mode, options):
    data = encode(sample().convert(mode), kind, **options)
    assert np.abs(show(vitrine, data, "64x48") - on_black(Image.open(io.BytesIO(data)))).max() <= 1


def test_an_interlaced_png_of_16_bits(vitrine):
    pixels = np.array(sample().convert("RGB"))
    deep = (pixels.astype(np.uint16) * 257).astype(">u2")
    adam7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2),
             (0, 1, 1, 2)]
    rows = [row.tobytes() for x, y, dx, dy in adam7 for row in deep[y::dy, x::dx]]
    assert np.array_equal(show(vitrine, png(64, 48, 16, 2, rows, interlace=1), "64x48"), pixels)


@pytest.mark.parametrize("kind, orientation", [
    *(("JPEG", number) for number in range(2, 9)), ("PNG", 6), ("WEBP", 8)])
def test_a_photo_is_turned_and_then_cropped_at_its_anchor(vitrine, kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    data = encode(sample().convert("RGB"), kind, exif=exif.tobytes())
    upright = np.array(ImageOps.exif_transpose(Image.open(io.BytesIO(data))))
    picture = show(vitrine, data, f"{upright.shape[1]}x16", SHOWN + "fit = cover\nanchor = top\n")
    assert np.abs(picture - upright[:16]).max() <= 1


def test_a_colour_profile_is_honoured(vitrine):
    # With the tags of its red and green primaries exchanged, sRGB's profile says "red is green".
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    profile = profile.replace(b"rXYZ", b"????").replace(b"gXYZ", b"rXYZ").replace(b"????", b"gXYZ")
    data = encode(Image.new("RGB", (8, 8), (200, 40, 90)), icc_profile=profile)
    assert np.abs(show(vitrine, data, "8x8") - (40, 200, 90)).max() <= 2


def test_shrinking_averages_light(vitrine):
    stripes = Image.fromarray(np.tile(np.array([0, 255], dtype=np.uint8), (64, 32)))
    assert np.abs(show(vitrine, encode(stripes), "16x16") - 188).max() <= 1  # half of white's light


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
@pytest.mark.parametrize("stored", [(2000, 1500), (40, 30)])
def test_scaling_keeps_the_picture(vitrine, kind, stored):
    data = encode(sample(*stored).convert("RGB"), kind, quality=95)
    expected = np.array(Image.open(io.BytesIO(data)).resize((120, 90), Image.BILINEAR))
    assert np.abs(show(vitrine, data, "120x90") - expected).mean() < 1


@pytest.mark.parametrize("size", ["23x23", "301x301"])
def test_the_colour_of_clear_pixels_leaves_no_fringe(vitrine, size):
    y, x = np.mgrid[-32:32, -32:32]
    pixels = np.where((np.hypot(x, y) < 20)[..., None], (255, 255, 255, 255), (0, 80, 0, 0))
    data = encode(Image.fromarray(pixels.astype(np.uint8)))
    assert show(vitrine, data, size, SHOWN.replace("black", "white")).min() >= 254


@pytest.mark.parametrize("keys, box", [
    ("anchor = top-left\nwidth = 25\nmargin = 10", Box(20, 20, 120, 70)),
    ("anchor = bottom-right\nwidth = 10%\nmargin = 0", Box(360, 180, 400, 200)),
    ("anchor = right\nwidth = 20", Box(310, 80, 390, 120)),
    ("anchor = center\nwidth = 50", Box(100, 50, 300, 150)),
    ("anchor = left\nwidth = 30\nfit = cover", Box(0, 0, 120, 200)),
])
def test_where_an_image_goes(vitrine, keys, box):
    picture = show(vitrine, encode(Image.new("RGB", (50, 25), "red")), "400x200", SHOWN + keys)
    assert bounds(near(picture, (255, 0, 0))) == box


@pytest.mark.parametrize("keys, middle, corner", [
    ("layer = back", (0, 0, 255), (255, 0, 0)),
    ("layer = back\nfit = contain", (0, 0, 255), (0, 0, 0)),
    ("anchor = center", (255, 0, 0), (0, 0, 0)),
])
def test_layers(vitrine, keys, middle, corner):
    data = encode(Image.new("RGB", (10, 10), "red"))
    picture = show(vitrine, data, "200x100", SHOWN + keys + "\n" + BALL)
    assert (tuple(picture[50, 100]), tuple(picture[0, 0])) == (middle, corner)


@pytest.mark.parametrize("kind, options", [
    ("PNG", {}), ("JPEG", {}), ("JPEG", {"progressive": True}), ("WEBP", {})])
def test_a_cut_off_file_is_refused(vitrine, kind, options):
    data = encode(sample().convert("RGB"), kind, **options)
    for size in (20, len(data) // 2, len(data) - 30, len(data) - 2):
        assert "cut off" in refusal(vitrine, data[:size]), size


def test_other_bad_files_are_refused(vitrine):
    damaged = bytearray(encode(sample()))
    damaged[len(damaged) // 2] ^= 1
    assert "damaged" in refusal(vitrine, damaged)
    assert "empty" in refusal(vitrine, b"")
    assert "not a PNG, JPEG or WebP" in refusal(vitrine, encode(sample(), "GIF"))
    assert "30000x30000 pixels is over the limit" in refusal(vitrine, png(30000, 30000, 8, 2, []))
    frames = {"save_all": True, "append_images": [sample().rotate(90)]}
    assert "animation" in refusal(vitrine, encode(sample(), "WEBP", **frames))

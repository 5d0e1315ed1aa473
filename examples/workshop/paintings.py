"""The examples' pictures, drawn large and scaled down for smooth edges."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

CLAY, GLOSS = "#c4662e", "#15110f"


def encode(image: Image.Image, kind: str, shrink: int = 1, quality: int = 95) -> bytes:
    stream = io.BytesIO()
    size = (image.width // shrink, image.height // shrink)
    image.resize(size, Image.LANCZOS).save(stream, kind, optimize=True, quality=quality)
    return stream.getvalue()


class Pottery:
    """The unrolled side of a pot, painted in bands. Heights run from 0 at the lip to 1."""

    def __init__(self, height: int) -> None:
        self.width, self.height = 4096, 2 * height
        self.image = Image.new("RGB", (self.width, self.height), GLOSS)
        self.draw = ImageDraw.Draw(self.image)

    def _cells(self, top: float, bottom: float, count: int,
               figure: list[tuple[float, float]]) -> list[list[tuple[float, float]]]:
        """Repeats a figure that is drawn in a unit square all the way round."""
        return [[((cell + x) * self.width / count, (top + y * (bottom - top)) * self.height)
                 for x, y in figure] for cell in range(-1, count + 1)]

    def band(self, top: float, bottom: float, color: str = CLAY) -> None:
        self.draw.rectangle([0, top * self.height, self.width, bottom * self.height], color)

    def meander(self, top: float, bottom: float, count: int) -> None:
        self.band(top, bottom)
        key = [(0, 8), (0, 1), (7, 1), (7, 6), (4, 6), (4, 5), (6, 5), (6, 2), (1, 2), (1, 7),
               (8, 7), (8, 8)]
        hook = [(2, 3), (5, 3), (5, 4), (3, 4), (3, 7), (2, 7)]
        for figure in (key, hook):
            for points in self._cells(top, bottom, count, [(x / 8, y / 9) for x, y in figure]):
                self.draw.polygon(points, GLOSS)

    def rays(self, top: float, bottom: float, count: int) -> None:
        self.band(top, bottom)
        for points in self._cells(top, bottom, count, [(0, 1), (0.5, 0.03), (1, 1)]):
            self.draw.polygon(points, GLOSS)

    def tongues(self, top: float, bottom: float, count: int) -> None:
        self.band(top, bottom)
        tip = [(0.5 + 0.36 * np.cos(a), 0.62 + 0.28 * np.sin(a)) for a in np.linspace(0, np.pi, 12)]
        for points in self._cells(top, bottom, count, [(0.86, 0), *tip, (0.14, 0)]):
            self.draw.polygon(points, GLOSS)

    def palmettes(self, top: float, bottom: float, count: int) -> None:
        along = np.linspace(0, 1, 30)
        girth = 0.115 * along ** 1.6 * np.sqrt(1 - along ** 4)
        figures = []
        for lean in np.linspace(-1.45, 1.45, 9):
            reach = 0.12 + along * (0.56 - 0.16 * abs(lean))
            u, v = np.r_[girth, -girth[::-1]] * 0.75, np.r_[reach, reach[::-1]]
            figures.append(list(zip(0.5 + 0.92 * (u * np.cos(lean) + v * np.sin(lean)),
                                    0.72 + u * np.sin(lean) - v * np.cos(lean))))
        around = np.linspace(0, 2 * np.pi, 24)
        for x, y, radius in ((0.5, 0.72, 0.06), (0, 0.2, 0.03), (0, 0.1, 0.018)):
            figures.append(list(zip(x + radius * np.cos(around), y + radius * np.sin(around))))
        for figure in figures:
            for points in self._cells(top, bottom, count, figure):
                self.draw.polygon(points, CLAY)
        coil = np.linspace(0, 4.4 * np.pi, 120)
        size = 0.1 * (1 - coil / 15.5)
        for side in (-1, 1):
            scroll = [(0.5 + side * 0.5, 0.98), *zip(0.5 + side * (0.13 - size * np.sin(coil)),
                                                     0.88 + size * np.cos(coil))]
            for points in self._cells(top, bottom, count, scroll):
                self.draw.line(points, CLAY, self.width // count // 60, "curve")

    def jpeg(self) -> bytes:
        return encode(self.image, "JPEG", 2, quality=65)


def shop_logo() -> bytes:
    """A leaf in a ring, beside the shop's name."""
    ink = (47, 74, 64, 255)
    image = Image.new("RGBA", (2200, 640), (*ink[:3], 0))
    draw = ImageDraw.Draw(image)
    draw.ellipse([10, 10, 630, 630], ink)
    along = np.linspace(-1, 1, 60)
    u, v = 215 * np.r_[along, -along], 105 * np.r_[1 - along ** 2, along ** 2 - 1]
    draw.polygon(list(zip(320 + 0.7 * (u + v), 320 + 0.7 * (v - u))), (*ink[:3], 0))
    draw.line([150, 490, 390, 250], ink, 18)
    draw.text((740, 430), "Leaf & Kiln", ink, ImageFont.truetype("NotoSerif-Bold.ttf", 255),
              anchor="ls")
    return encode(image, "PNG", 3)


def shop_backdrop() -> bytes:
    """A warm wall, with the soft shadows of leaves across its corners."""
    width, height = 1600, 900
    shadows = Image.new("L", (width, height))
    draw = ImageDraw.Draw(shadows)
    along = np.linspace(0, 1, 24)
    u, v = np.r_[along, along[::-1]], 0.7 * np.r_[along * (1 - along), -along * (1 - along)]
    for x, y, heading in ((1640, -30, 2.5), (1700, 260, 2.95), (1330, -90, 2.0), (1680, 960, 3.9)):
        for step in range(9):
            heading -= 0.04
            x, y = x + 52 * np.cos(heading), y + 52 * np.sin(heading)
            lean, size = heading + (0.75 if step % 2 else -0.75), 210 - 9 * step
            draw.polygon(list(zip(x + size * (u * np.cos(lean) - v * np.sin(lean)),
                                  y + size * (u * np.sin(lean) + v * np.cos(lean)))), 255)
    shade = np.array(shadows.filter(ImageFilter.GaussianBlur(13))) / 255
    down, across = np.mgrid[0:1:height * 1j, 0:1:width * 1j]  # type: ignore[misc]
    dusk = np.clip(np.hypot(across - 0.45, (down - 0.45) * 0.7) ** 2 * 1.6 + 0.4 * shade, 0, 1)
    pixels = np.array([247, 240, 228]) - dusk[..., None] * np.array([34, 42, 54])
    return encode(Image.fromarray(pixels.round().astype(np.uint8)), "JPEG")


def target() -> bytes:
    """A circle and a star of wedges, which show a stretched or rescaled picture."""
    image = Image.new("LA", (3200, 3200), (0, 0))
    draw = ImageDraw.Draw(image)
    draw.ellipse([0, 0, 3199, 3199], (0, 255), (255, 255), 32)
    for wedge in range(36):
        draw.pieslice([160, 160, 3039, 3039], 10 * wedge - 2.5, 10 * wedge + 2.5, (255, 255))
    return encode(image, "PNG", 4)

"""Makes every model and picture of the examples: `make examples` runs it."""

from pathlib import Path

import numpy as np

from examples.workshop import paintings
from examples.workshop.paintings import GLOSS, Pottery
from examples.workshop.solids import Material, Surface, ball, glb, lathe, spline, tube, turn

BRASS = Material("#e3b866", 0.3, metallic=1)
BAMBOO = Material("#a9763f", 0.55)


def pair(handle: Surface) -> list[Surface]:
    return [handle, turn(handle, 1, 180)]


def amphora() -> bytes:
    paint = Pottery(1024)
    paint.band(0.028, 0.036)
    paint.tongues(0.2, 0.262, 40)
    paint.band(0.272, 0.276)
    paint.palmettes(0.3, 0.56, 6)
    paint.meander(0.585, 0.645, 24)
    paint.band(0.655, 0.66)
    paint.rays(0.76, 0.9, 18)
    paint.band(0.972, 1)
    body = spline([(0, 0), (0.2, 0), (0.31, 0.005), (0.32, 0.05), (0.23, 0.11), (0.16, 0.17),
                   (0.2, 0.27), (0.37, 0.53), (0.53, 0.87), (0.59, 1.18), (0.52, 1.42),
                   (0.33, 1.55), (0.235, 1.62), (0.215, 1.75), (0.25, 1.88), (0.33, 1.96),
                   (0.335, 1.99), (0.3, 2)], 4)
    inside = spline([(0.3, 2), (0.21, 1.9), (0.18, 1.7), (0, 1.5)], 3)
    handle = tube(spline([(0.2, 1.8, 0.04), (0.36, 1.84, 0.032), (0.48, 1.76, 0.03),
                          (0.49, 1.58, 0.032), (0.45, 1.42, 0.045)]), 1.6)
    return glb((Material("#ffffff", 0.36, jpeg=paint.jpeg()), [lathe(body)]),
               (Material(GLOSS, 0.36), [lathe(inside), *pair(handle)]))


def krater() -> bytes:
    paint = Pottery(1024)
    paint.tongues(0.035, 0.1, 56)
    paint.palmettes(0.17, 0.47, 5)
    paint.meander(0.5, 0.57, 22)
    paint.rays(0.71, 0.8, 20)
    paint.band(0.87, 0.88)
    paint.band(0.965, 1)
    body = spline([(0, 0), (0.25, 0), (0.37, 0.005), (0.375, 0.06), (0.27, 0.12), (0.15, 0.21),
                   (0.16, 0.32), (0.36, 0.44), (0.48, 0.6), (0.49, 0.75), (0.52, 1.05),
                   (0.61, 1.36), (0.77, 1.55), (0.795, 1.585), (0.76, 1.6)], 4)
    inside = spline([(0.76, 1.6), (0.58, 1.39), (0.48, 1.05), (0.42, 0.65), (0, 0.42)], 4)
    handle = tube(spline([(0.38, 0.5, 0.045), (0.6, 0.53, 0.035), (0.72, 0.68, 0.03),
                          (0.66, 0.82, 0.03), (0.46, 0.76, 0.04)]), 1.6)
    return glb((Material("#ffffff", 0.36, jpeg=paint.jpeg()), [lathe(body)]),
               (Material(GLOSS, 0.36), [lathe(inside), *pair(handle)]))


def teapot() -> bytes:
    body = spline([(0, 0.03), (0.4, 0.03), (0.55, 0.05), (0.8, 0.25), (0.88, 0.55), (0.76, 0.88),
                   (0.5, 1.05), (0.43, 1.08), (0.41, 1.03)], 4)
    lid = spline([(0.4, 1.04), (0.405, 1.1), (0.3, 1.16), (0, 1.2)], 4)
    spout = spline([(0.6, 0.42, 0.24), (0.95, 0.53, 0.16), (1.14, 0.76, 0.1), (1.27, 0.96, 0.075),
                    (1.36, 1.02, 0.068)])
    bore = spout[:-6:-1] * [1, 1, 0.7]
    arc = np.linspace(-0.25, np.pi + 0.25, 28)
    handle = np.column_stack([0.66 * np.cos(arc), 1.22 + 0.68 * np.sin(arc), 0.036 + 0 * arc])
    lug = tube([(0.6, 0.9, 0.04), (0.615, 0.97, 0.045), (0.635, 1.05, 0.045), (0.655, 1.13, 0.045),
                (0.657, 1.14, 0.02)], 1.7)
    foot = lathe([(0.48, 0), (0.52, 0), (0.54, 0.02), (0.54, 0.07)])
    return glb((Material("#2f5f52", 0.16), [lathe(body), lathe(lid), tube(spout, sides=20),
                                            tube(bore, sides=20)]),
               (BAMBOO, [tube(handle, 1.7), foot]),
               (BRASS, [*pair(lug), ball(0.095, (0, 1.28, 0))]))


def cup() -> bytes:
    lift = np.array([0, 0.08])
    outside = spline([(0, 0), (0.24, 0), (0.28, 0.03), (0.3, 0.08), (0.5, 0.25), (0.62, 0.55),
                      (0.66, 0.8)], 4) + lift
    inside = spline([(0.63, 0.8), (0.59, 0.55), (0.46, 0.27), (0, 0.1)], 4) + lift
    saucer = spline([(0, 0), (0.4, 0), (0.75, 0.07), (1.05, 0.21), (1.03, 0.23), (0.74, 0.115),
                     (0.4, 0.07), (0, 0.07)], 3)
    handle = spline([(0.62, 0.72, 0.04), (0.8, 0.8, 0.034), (0.95, 0.68, 0.032), (0.85, 0.46, 0.03),
                     (0.52, 0.36, 0.035)])
    rims = [lathe(ball(0.02, sides=12)[:, 0, [2, 1]] * [side, side] + place)
            for place in ((0.645, 0.88), (1.045, 0.225)) for side in (1, -1)]
    tea = lathe([(0.605, 0.72), (0.3, 0.72), (0, 0.72)])
    return glb((Material("#8c3b26", 0.18), [lathe(outside), lathe(saucer), tube(handle, 1.5)]),
               (Material("#f4eee2", 0.2), [lathe(inside)]),
               (Material("#4d2408", 0.08), [tea]), (BRASS, rims))


def hoop(radius: float, height: float, thickness: float = 0.012) -> list[Surface]:
    """A flat ring round the y axis, as four faces so that its edges stay sharp."""
    corners = [(radius + thickness, -height), (radius + thickness, height),
               (radius - thickness, height), (radius - thickness, -height)]
    return [lathe([a, b], 72) for a, b in zip(corners, corners[1:] + corners[:1])]


def armillary() -> bytes:
    tilt = 23.4
    sky = [*hoop(0.86, 0.025), *(turn(turn(face, 0, 90), 1, angle)
                                 for face in hoop(0.835, 0.022) for angle in (0, 90))]
    for latitude in np.radians([tilt - 90, -tilt, tilt, 90 - tilt]):
        sky += [face + [0, 0.85 * np.sin(latitude), 0]
                for face in hoop(0.85 * np.cos(latitude), 0.014)]
    sky += [tube([(0, -1.08, 0.012), (0, 1.08, 0.012)]), ball(0.04, (0, 1.1, 0)),
            ball(0.04, (0, -1.1, 0))]
    zodiac = [turn(face, 0, tilt) for face in hoop(0.89, 0.085, 0.008)]
    stars = [turn(turn(ball(0.026, (0, 0, 0.895), 10), 1, 30 * sign), 0, tilt)
             for sign in range(12)]
    meridian = [turn(face, 0, 90) for face in hoop(0.98, 0.018, 0.04)]
    stem = spline([(0.3, -1.5), (0.16, -1.44), (0.06, -1.35), (0.1, -1.24), (0.05, -1.14),
                   (0.09, -1.04), (0, -1)], 4)
    base = [(0, -1.62), (0.55, -1.62), (0.56, -1.61), (0.56, -1.56), (0.55, -1.55), (0.47, -1.53),
            (0.45, -1.5), (0.44, -1.495), (0, -1.495)]
    return glb((BRASS, [*(turn(s, 2, -38) for s in sky + stars), *meridian, lathe(stem, 32)]),
               (Material("#1d3f7d", 0.25), [ball(0.17), *(turn(s, 2, -38) for s in zodiac)]),
               (Material("#4a2a18", 0.4), [lathe(base)]))


ASSETS = {
    "museum/amphora.glb": amphora,
    "museum/krater.glb": krater,
    "shop/teapot.glb": teapot,
    "shop/cup.glb": cup,
    "shop/logo.png": paintings.shop_logo,
    "shop/wall.jpg": paintings.shop_backdrop,
    "two-screens/armillary.glb": armillary,
    "test-pattern/target.png": paintings.target,
}

if __name__ == "__main__":
    for name, make in ASSETS.items():
        (Path(__file__).parent.parent / name).write_bytes(make())

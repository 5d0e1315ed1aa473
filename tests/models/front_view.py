"""Looks at a model straight from the front, with no perspective."""

import numpy as np

from rig.picture import Picture
from rig.program import Vitrine

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
BLACK, WHITE = (0, 0, 0), (255, 255, 255)
QUARTERS = [[RED, GREEN], [BLUE, WHITE]]

SIDE = 80
REACH = 4  # the picture spans -4 to 4


class View:
    """`view[x, y]` is the colour at a place, measured from the middle of the model at rest."""

    def __init__(self, picture: Picture) -> None:
        self.picture = picture

    def __getitem__(self, place: tuple[float, float]) -> tuple[int, ...]:
        column, row = (int(SIDE / 2 * (1 + value / REACH)) for value in (place[0], -place[1]))
        return tuple(int(value) for value in self.picture[row, column])

    def area(self) -> float:
        return float(self.picture.any(axis=2).mean() * (2 * REACH) ** 2)

    def box(self) -> tuple[float, ...]:
        """Left, bottom, right and top of what is drawn."""
        rows, columns = np.nonzero(self.picture[::-1].any(axis=2))
        return tuple(round(float(value * 2 * REACH / SIDE - REACH), 1) for value in
                     (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1))

    def quarters(self) -> list[list[tuple[int, ...]]]:
        """The colours near the corners of the square from -1 to 1, as a picture's rows."""
        return [[self[x, y] for x in (-0.5, 0.5)] for y in (0.5, -0.5)]


def quarters_picture() -> Picture:
    return np.array(QUARTERS, np.uint8).repeat(8, axis=0).repeat(8, axis=1)


def look(vitrine: Vitrine, model: object, settings: str = "lighting = off",
         time: float = 0) -> View:
    geometry = f"model = {model}" if model else ""
    config = vitrine.write(
        "[display]\nantialias = off\n[scene]\nbackground = black\n[camera]\n"
        f"projection = orthographic\neye = 0 0 {REACH}\ntarget = 0 0 0\nfov = 90\n"
        f"[object]\n{geometry}\n{settings}\n")
    return View(vitrine.render(config, f"{SIDE}x{SIDE}", time))

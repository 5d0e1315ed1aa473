"""Measures how near each model of the corpus comes to its reference pictures.

Usage: make model-figures [MODELS='Fox ToyCar']. The pictures are left in build/models/.
"""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

import numpy as np
from PIL import Image

from rig import paths
from rig.picture import Picture, write_picture
from rig.program import Vitrine

ENDINGS = {".glb", ".gltf", ".obj", ".ply", ".stl"}
EDGE_ON = {"concave_polygon"}  # flat, and so without a reference picture


@dataclass
class Figures:
    picture: Picture
    covered: int
    overlap: Optional[float] = None
    color_error: Optional[float] = None


def corpus_models() -> list[Path]:
    return [path for path in paths.corpus_files("models/*/*") if path.suffix.lower() in ENDINGS]


def measure(vitrine: Vitrine, model: Path) -> Figures:
    """A pixel's coverage comes from how it differs between a black and a white background."""
    turn = 90 if model.parent.name in EDGE_ON else 0
    config = vitrine.write("".join(
        f"[scene]\nbackground = {background}\nduration = 9\nfade = 0\n"
        f"[object]\nmodel = {model}\nanimation = off\nrotation = 0 {turn} 0\n"
        for background in ("black", "white")))
    black, white = (vitrine.render(config, "640x360", time) for time in (0, 10))
    covered = (white.astype(int) - black).mean(axis=2) <= 128
    figures = Figures(black, int(covered.sum()))
    for name in ("outline.png", "model-viewer.png"):
        if not (model.parent / name).exists():
            continue
        with Image.open(model.parent / name) as image:
            reference = np.array(image.convert("RGBA")).astype(int)
        outline = reference[..., 3] >= 128
        figures.overlap = float((covered & outline).sum() / (covered | outline).sum())
        if name == "model-viewer.png":
            opaque = reference[..., 3] == 255
            figures.color_error = float(np.abs(reference[..., :3] - black)[opaque].mean())
    return figures


def main(names: list[str]) -> None:
    folder = paths.BUILD / "models"
    folder.mkdir(exist_ok=True)
    print(f"{'model':28}{'overlap':>8}{'colour error':>14}")
    for model in corpus_models():
        if names and model.parent.name not in names:
            continue
        figures = measure(Vitrine(folder), model)
        write_picture(figures.picture, folder / f"{model.parent.name}.png")
        overlap = "-" if figures.overlap is None else f"{figures.overlap:.3f}"
        error = "-" if figures.color_error is None else f"{figures.color_error:.1f}"
        print(f"{model.parent.name:28}{overlap:>8}{error:>14}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])

#!/usr/bin/env python3
"""Scores the editing verbs on case folders with ground truth.

A case holds source.jpg, target.jpg, mask.png and case.json. The program is given only the photo, the
mask and the edit. Needs numpy and opencv-python-headless.
"""

import argparse
import json
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

Picture: TypeAlias = NDArray[np.float64]
GROUPS = {
    "slide": "moves",
    "behind": "moves",
    "front": "moves",
    "remove": "removals",
    "turn": "turns",
    "orbit": "orbits",
}


def read(path: Path) -> Picture:
    picture = cv2.imread(str(path))
    if picture is None:
        raise SystemExit(f"cannot read {path}")
    return picture.astype(np.float64)


def psnr(picture: Picture, truth: Picture) -> float:
    return float(10 * np.log10(255**2 / np.mean((picture - truth) ** 2)))


def detail(picture: Picture, where: NDArray[np.bool_]) -> float:
    """The RMS of the picture less its 1.5 px Gaussian blur."""
    fine = picture - cv2.GaussianBlur(picture, (0, 0), 1.5)
    return float(np.sqrt(np.mean(fine[where] ** 2)))


def arguments_for(folder: Path, case: dict[str, Any]) -> list[str]:
    photo, mask, edit = str(folder / "source.jpg"), str(folder / "mask.png"), case["edit"]
    if case["kind"] == "remove":
        return ["remove", photo, "--mask", mask]
    if case["kind"] == "orbit":
        angles = ["--yaw", str(edit["yaw"]), "--pitch", str(edit["pitch"])]
        return ["orbit", photo, "--around", "{},{}".format(*edit["around"]), *angles]
    return ["move", photo, "--mask", mask, "--by", "{},{}".format(*edit["by"]), "--turn", str(edit["turn"])]


def score(folder: Path, result: Path, region: Path) -> dict[str, float]:
    source, target, picture = read(folder / "source.jpg"), read(folder / "target.jpg"), read(result)
    inside = read(region)[..., 0] > 0
    difference = np.abs(picture - source).max(axis=2)
    changed = difference > 8
    return {
        "psnr": psnr(picture, target),
        "detail": detail(picture, changed) / detail(target, changed),
        "region": float(inside.mean()),
        "changed_outside": float(np.count_nonzero(difference[~inside])),
    }


def row(name: str, figures: dict[str, float]) -> str:
    return f"{name:10}" + "".join(f"  {key} {value:.2f}" for key, value in figures.items())


def read_options(description: str | None, made: str) -> argparse.Namespace:
    """Also creates the folder for what is `made`."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("cases", type=Path, help="a folder of case folders")
    parser.add_argument("output", type=Path, help=f"where the {made} go")
    parser.add_argument("--program", default=str(Path(__file__).parents[1] / "run"))
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    return options


def main() -> None:
    options = read_options(__doc__, "edited pictures")

    groups: dict[str, list[dict[str, float]]] = defaultdict(list)
    for description in sorted(options.cases.glob("*/case.json")):
        folder, case = description.parent, json.loads(description.read_text())
        result = options.output / f"{folder.name}.png"
        region = options.output / f"{folder.name}.region.png"
        outputs = ["--engine", "draft", "-o", str(result), "--region-out", str(region)]
        subprocess.run([options.program, *arguments_for(folder, case), *outputs], check=True)
        figures = score(folder, result, region)
        groups[GROUPS[case["kind"]]].append(figures)
        print(row(folder.name, figures), flush=True)
    for name, members in groups.items():
        print(row(name, {key: float(np.mean([one[key] for one in members])) for key in members[0]}))


if __name__ == "__main__":
    main()

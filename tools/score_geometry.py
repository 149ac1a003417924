#!/usr/bin/env python3
"""Scores `restage analyze` against true floors and boxes.

A case folder holds source.jpg, mask.png and case.json. A photo NAME.png with sensor depth has NAME.depth.png,
in millimetres, and NAME.intrinsics.txt beside it. The program is given only the photo and the mask. Needs
numpy and opencv-python-headless.
"""

import argparse
import itertools
import json
import subprocess
from pathlib import Path
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray
from score import row

Array: TypeAlias = NDArray[np.float64]
Scene = dict[str, Any]


def analyze(program: str, *arguments: Path | str) -> Scene:
    return json.loads(
        subprocess.run([program, "analyze", *arguments], check=True, stdout=subprocess.PIPE).stdout
    )


def floor_error(scene: Scene, normal: Array) -> float:
    """In degrees; a floor that was not found counts as 90."""
    if scene["floor"] is None:
        return 90
    return float(np.degrees(np.arccos(np.clip(normal @ scene["floor"]["normal"], -1, 1))))


def outline(box: Scene, camera: Scene) -> NDArray[Any]:
    signs = np.array(list(itertools.product([-0.5, 0.5], repeat=3)))
    corners = box["center"] + (signs * box["size"]) @ np.array(box["axes"])
    pixels = corners[:, :2] / corners[:, 2:] * [camera["fx"], camera["fy"]] + [camera["cx"], camera["cy"]]
    return cv2.convexHull(pixels.astype(np.float32))


def score_case(program: str, folder: Path) -> dict[str, float]:
    truth = json.loads((folder / "case.json").read_text())
    scene = analyze(program, folder / "source.jpg", "--mask", folder / "mask.png")
    found, true = outline(scene["boxes"][0], scene["camera"]), outline(truth["box"], truth["camera"])
    shared = cv2.intersectConvexConvex(found, true)[0]
    return {
        "floor_degrees": floor_error(scene, np.array(truth["floor"]["normal"])),
        "lens_percent": 100 * abs(scene["camera"]["fx"] / truth["camera"]["fx"] - 1),
        "box_iou": shared / (cv2.contourArea(found) + cv2.contourArea(true) - shared),
    }


def sensor_floor(depth: Path, intrinsics: Path) -> Array:
    """The normal of the plane that holds most of the picture's lower half, to within a centimetre."""
    z = np.asarray(cv2.imread(str(depth), cv2.IMREAD_UNCHANGED)) / 1000
    z[: len(z) // 2] = 0
    y, x = np.nonzero(z)
    points = (np.c_[x, y, np.ones(len(x))] @ np.linalg.inv(np.loadtxt(intrinsics)).T) * z[y, x, None]

    def near(a: Array, b: Array, c: Array) -> Array:
        normal = np.cross(b - a, c - a)
        return points[np.abs((points - a) @ normal) < 0.01 * np.linalg.norm(normal)]

    floor = max((near(*triple) for triple in np.random.default_rng(0).choice(points, (200, 3))), key=len)
    normal = np.linalg.eigh(np.cov(floor.T))[1][:, 0]
    return normal * -np.sign(normal @ floor[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folders", type=Path, nargs="+", help="of case folders, or of photos with sensor depth"
    )
    parser.add_argument("--program", default=str(Path(__file__).parents[1] / "run"))
    options = parser.parse_args()

    cases = []
    for folder in options.folders:
        for description in sorted(folder.glob("*/case.json")):
            cases.append(score_case(options.program, description.parent))
            print(row(description.parent.name, cases[-1]), flush=True)
        for depth in sorted(folder.glob("*.depth.png")):
            name = depth.name.removesuffix(".depth.png")
            normal = sensor_floor(depth, folder / f"{name}.intrinsics.txt")
            scene = analyze(options.program, folder / f"{name}.png")
            print(row(name, {"floor_degrees": floor_error(scene, normal)}), flush=True)
    for summary in (np.median, np.mean) if cases else ():
        print(row(summary.__name__, {key: float(summary([case[key] for case in cases])) for key in cases[0]}))


if __name__ == "__main__":
    main()

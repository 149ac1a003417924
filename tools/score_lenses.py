#!/usr/bin/env python3
"""Scores the floor that `restage analyze` finds in cropped, keystone-corrected and barrel-distorted copies of
case folders. The true normal is in the frame of the camera that would have taken the copy. Needs numpy and
opencv-python-headless.
"""

import json
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from score import read, read_options, row
from score_geometry import Array, analyze, floor_error

Copy = tuple[NDArray[Any], Array]


def cropped(picture: Array, normal: Array, index: int) -> Copy:
    """Seven tenths of each side, at one of the lower corners."""
    height, width = picture.shape[:2]
    left = index % 2 * round(0.3 * width)
    return picture[round(0.3 * height) :, left : left + round(0.7 * width)], normal


def levelled(picture: Array, normal: Array, camera: dict[str, float]) -> Copy:
    """As a level camera sees it, cut to a rectangle that the picture fills."""
    lens = np.array([[camera["fx"], 0, camera["cx"]], [0, camera["fy"], camera["cy"]], [0, 0, 1]])
    right = np.cross([0, 0, 1], normal) / np.hypot(*normal[:2])
    warp = lens @ np.array([right, -normal, np.cross(right, -normal)]) @ np.linalg.inv(lens)
    height, width = picture.shape[:2]
    corners = np.array([[[0, 0], [width, 0], [0, height], [width, height]]], np.float64)
    a, b, c, d = cv2.perspectiveTransform(corners, warp)[0]
    left, top = max(a[0], c[0]), max(a[1], b[1])
    size = round(min(b[0], d[0]) - left), round(min(c[1], d[1]) - top)
    shift = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]])
    return cv2.warpPerspective(picture, shift @ warp, size, flags=cv2.INTER_CUBIC), np.array([0.0, -1, 0])


def barrelled(picture: Array, normal: Array) -> Copy:
    """With 8 % distortion at the corners, which stay in place."""
    height, width = picture.shape[:2]
    middle = np.array([width - 1, height - 1]) / 2
    places = np.stack(np.meshgrid(np.arange(width), np.arange(height)), 2) - middle
    places *= (1 + 0.08 * (places**2).sum(2, keepdims=True) / (middle @ middle)) / 1.08
    x, y = np.moveaxis(places + middle, 2, 0).astype(np.float32)
    return cv2.remap(picture, x, y, cv2.INTER_CUBIC), normal


def main() -> None:
    options = read_options(__doc__, "copies")

    cases: list[dict[str, float]] = []
    for index, description in enumerate(sorted(options.cases.glob("*/case.json"))):
        folder, truth = description.parent, json.loads(description.read_text())
        picture, normal = read(folder / "source.jpg"), np.array(truth["floor"]["normal"])
        copies = {
            "crop": cropped(picture, normal, index),
            "keystone": levelled(picture, normal, truth["camera"]),
            "barrel": barrelled(picture, normal),
        }
        cases.append({})
        for kind, (copy, true_normal) in copies.items():
            file = options.output / f"{folder.name}-{kind}.png"
            cv2.imwrite(str(file), copy.clip(0, 255).round().astype(np.uint8))
            cases[-1][kind] = floor_error(analyze(options.program, file), true_normal)
        print(row(folder.name, cases[-1]), flush=True)
    print(row("median", {kind: float(np.median([case[kind] for case in cases])) for kind in cases[0]}))


if __name__ == "__main__":
    main()

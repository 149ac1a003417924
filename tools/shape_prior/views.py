"""Draws random shapes as geometry/solid/portrait.cpp frames real ones."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from parts import Array, turning
from shapes import about, any_shape, between, chance, random

SIDE = 48  # Cells along a portrait's side,
FILL = 42  # and along the object's longer side, which is the unit of length.
FINE = 2


class View(NamedTuple):
    coverage: Array
    relief: Array  # Inverse depth, less the foot's, as a share of the foot's, over the angle.
    pitch: float
    angle: float  # What the object's longer side takes up.
    standing: bool  # Whether the place where it meets the floor is seen.
    box: Array  # See Guess in geometry/solid/network.h.


def pitch_for(standing: bool) -> float:
    if chance(0.15):
        return between(0.7, 1.5)
    return float(np.clip(about(0.42, 0.5), 0.03, 1.2)) if standing else between(-0.5, 0.6)


def hide_part(inverse: Array, standing: bool) -> None:
    """Something in front covers one side, or the bottom."""
    direction = random.normal(np.pi / 2 * random.choice([-1, 1]) if standing else 0, 0.3)
    y, x = np.ogrid[-1 : 1 : len(inverse) * 1j, -1 : 1 : len(inverse) * 1j]  # type: ignore[misc]
    inverse[x * np.sin(direction) + y * np.cos(direction) > between(0.2, 0.7)] = 0


def splat(pixels: Array, inverse: Array, middle: Array, angle: float) -> Array:
    """The largest inverse depth in each fine cell."""
    side = SIDE * FINE
    x, y = np.clip((pixels - middle[:, None]) * (FILL * FINE / angle) + side / 2, 0, side - 1).astype(
        np.int32
    )
    picture = np.zeros(side * side, np.float32)
    np.maximum.at(picture, y * side + x, inverse)
    return picture.reshape(side, side)


def view_of(points: Array, size: Array, is_box: bool) -> View | None:
    """`points` fill the box of `size` whose foot is the origin."""
    standing = chance(0.85)
    pitch, distance = pitch_for(standing), size.max() / np.clip(about(0.22, 0.6), 0.04, 0.8)
    yaw = between(0, 2 * np.pi) if chance(0.75) else random.normal(random.integers(4) * np.pi / 2, 0.25)
    rotation = np.diag([1, -1, -1]) @ turning(0, pitch) @ turning(1, yaw)
    foot = [0, 0, distance] - rotation[:, 1] * size[1] / 2
    seen = rotation.astype(np.float32) @ points + foot.astype(np.float32)[:, None]
    pixels, inverse = seen[:2] / seen[2], np.float32(foot[2]) / seen[2]
    low, high = pixels.min(axis=1), pixels.max(axis=1)
    middle, angle = (low + high) / 2, float((high - low).max())
    picture = splat(pixels, inverse, middle, angle)
    if angle * distance < 0.8 * size.max():  # Seen end on, its points lie too far apart.
        picture = cv2.morphologyEx(picture, cv2.MORPH_CLOSE, np.ones((3, 3)))
    if chance(0.06 if standing else 0.5):
        hide_part(picture, standing)
        x, y, width, height = cv2.boundingRect((picture > 0).astype(np.uint8))
        corner = (np.array([x, y]) / FINE - SIDE / 2) * angle / FILL + middle
        extent = np.array([width, height]) / FINE * angle / FILL
        if extent.min() < angle / 10:
            return None
        middle, angle = np.float32(corner + extent / 2), float(extent.max())
        picture = cv2.warpAffine(
            picture,
            crop(x + width / 2, y + height / 2, max(width, height)),
            picture.shape,
            flags=cv2.INTER_NEAREST,
        )
    coverage = cv2.resize(np.float32(picture > 0), (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    mean = cv2.resize(picture, (SIDE, SIDE), interpolation=cv2.INTER_AREA) / np.maximum(coverage, 1e-6)
    width, height, depth = size / (angle * foot[2])
    stretch = (width - depth) / 2 * np.array([np.cos(2 * yaw), np.sin(2 * yaw)])
    heading = np.array([np.cos(4 * yaw), np.sin(4 * yaw)])
    box = np.r_[(foot[:2] / foot[2] - middle) / angle, height, (width + depth) / 2, stretch, heading, is_box]
    relief = np.where(coverage > 0, (mean - 1) / angle, 0)
    return View(np.float16(coverage), np.float16(relief), pitch + middle[1], angle, standing, box)


def crop(x: float, y: float, side: float) -> Array:
    scale, centre = FILL * FINE / side, (SIDE * FINE - 1) / 2
    return np.array([[scale, 0, centre - scale * (x - 0.5)], [0, scale, centre - scale * (y - 0.5)]])


def views() -> Iterator[View]:
    while True:
        parts, is_box = any_shape()
        rough = np.concatenate([part.points(9) for part in parts], axis=1)
        spacing = np.ptp(rough, axis=1).max() / (FILL * FINE) / 1.4
        points = np.concatenate([part.points(spacing) for part in parts], axis=1)
        # The box is the upright one with the least footprint.
        degrees = cv2.minAreaRect(np.ascontiguousarray(rough[::2].T))[2]
        points = turning(1, np.radians(degrees)).astype(np.float32) @ points
        low, high = points.min(axis=1), points.max(axis=1)
        points -= np.float32([(low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2])[:, None]
        yield from filter(None, (view_of(points, high - low, is_box) for _ in range(3)))

"""The one primitive that training shapes are made of, and ways to place it. Y is up and +Z the front."""

from dataclasses import dataclass, field
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[np.floating]


def evenly(line: Array, spacing: float) -> Array:
    """The polyline's corners, and points between them at most `spacing` apart."""
    along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1) + 1e-9)]
    places = np.r_[np.arange(0, along[-1], spacing), along]
    return np.stack([np.interp(places, along, column) for column in line.T], axis=1).astype(np.float32)


@cache
def section(rounding: float, count: int) -> Array:
    """Points round a square of side 2 whose corners have the radius `rounding`."""
    angles = np.linspace(0, np.pi / 2, 5)
    corner = 1 - rounding + rounding * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    ring = np.concatenate([corner, corner[::-1] * [-1, 1], -corner, corner[::-1] * [1, -1], corner[:1]])
    return evenly(ring, 8 / count)


def turning(axis: int, angle: float) -> Array:
    matrix = np.eye(3)
    a, b = (axis + 1) % 3, (axis + 2) % 3
    matrix[a, a] = matrix[b, b] = np.cos(angle)
    matrix[b, a], matrix[a, b] = np.sin(angle), -np.sin(angle)
    return matrix


@dataclass
class Loft:
    """A rounded rectangle swept along Y. Each row of `profile` is y, two half widths and an offset in z."""

    profile: ArrayLike
    rounding: float = 1
    origin: ArrayLike = (0, 0, 0)
    axes: Array = field(default_factory=lambda: np.eye(3))

    def points(self, spacing: float) -> Array:
        rows = evenly(np.asarray(self.profile), spacing)
        ring = section(round(self.rounding, 1), 8 * int(rows[:, 1:3].max() / spacing + 1))
        local = np.empty((3, len(rows), len(ring)), np.float32)
        local[0] = rows[:, 1:2] * ring[:, 0]
        local[1] = rows[:, 0:1]
        local[2] = rows[:, 2:3] * ring[:, 1] + rows[:, 3:4]
        return self.axes.astype(np.float32) @ local.reshape(3, -1) + np.float32(self.origin)[:, None]


def block(centre: ArrayLike, size: ArrayLike, rounding: float = 0, tilt: float = 0) -> Loft:
    """A box, which a `rounding` of 1 makes an ellipsoid."""
    x, y, z = np.asarray(size) / 2
    angles = np.linspace(0, np.pi / 2, 5)
    width, level = 1 - rounding + rounding * np.sin(angles), 1 - rounding + rounding * np.cos(angles)
    width, level = np.r_[0, width, width[::-1], 0], np.r_[-1, -level, level[::-1], 1]
    return Loft(np.stack([level * y, width * x, width * z, 0 * level], 1), rounding, centre, turning(0, tilt))


def rod(start: ArrayLike, end: ArrayLike, radius: float, taper: float = 1, rounding: float = 1) -> Loft:
    along = np.asarray(end, float) - start
    length, tip = float(np.linalg.norm(along)) + 1e-9, radius * taper
    axes = turning(1, np.arctan2(along[0], along[2])) @ turning(0, np.arccos(along[1] / length))
    profile = [[0, 0, 0, 0], [0, radius, radius, 0], [length, tip, tip, 0], [length, 0, 0, 0]]
    return Loft(profile, rounding, start, axes)


def chain(points: ArrayLike, radius: float, taper: float = 1) -> list[Loft]:
    joints = np.asarray(points)
    return [rod(joints[i], joints[i + 1], radius * taper**i, taper) for i in range(len(joints) - 1)]

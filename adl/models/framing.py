"""A camera for a model that has none: where to stand it, and how far back to go."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from adl.frames.matrices import Matrix, rotating, scaling, translating
from adl.raster import Perspective

FIELD_OF_VIEW = 30  # degrees across the picture's shorter side: mild perspective
FILL = 0.92  # of the picture, at the model's widest moment
ELEVATION = 28  # degrees that the camera looks down
THREE_QUARTER_TURN = -30  # degrees; shows a box's front and right

_SHEET = 0.05  # thickness over breadth, below which a model can vanish edge-on
_COPLANAR = 1e-6  # the same, for what float32 cannot tell from flat
_MOST_TRIANGLES_AT_ONCE = 2**15

Points = NDArray[np.float64]  # (n, 3)


@dataclass(frozen=True, eq=False)
class Framing:
    """A model that stands on the turntable, centred, with its farthest vertex 1 from the centre."""

    placement: Matrix  # from the model's space to the turntable's
    points: Points  # its vertices there
    coplanar: bool

    @classmethod
    def of(cls, positions: NDArray[np.floating]) -> Self | None:
        """None if no triangle has any area."""
        points = _visible_vertices(positions)
        if not len(points):
            return None
        center = np.array([(column.min() + column.max()) / 2 for column in points.T])
        points -= center
        scale = 1 / math.sqrt(np.einsum("ij,ij->i", points, points).max())
        points *= scale
        normal, middle, _ = np.linalg.eigh(np.cov(points.T)).eigenvectors.T
        thickness, breadth = np.ptp(points @ normal), np.ptp(points @ middle)
        if thickness < _SHEET * breadth and abs(normal[1]) < 0.99:
            # Leaning back like a canvas on an easel, it meets the camera's gaze squarely.
            pose = _facing_forwards(_front(normal, points)) @ rotating((1, 0, 0), -ELEVATION)
        else:
            pose = rotating((0, 1, 0), THREE_QUARTER_TURN)
        placement = translating(-center) @ scaling([scale] * 3) @ pose
        rounding = min(_COPLANAR * (1 + np.abs(center).max() * scale), _SHEET * breadth)
        return cls(placement, points @ pose[:3, :3], bool(thickness <= rounding))

    def camera(self, aspect: float, turning: bool) -> tuple[Matrix, Matrix]:
        """To the camera's space, and on to clip space: as close as keeps the model in view."""
        half_height = math.tan(math.radians(FIELD_OF_VIEW / 2)) / min(aspect, 1)
        view = rotating((1, 0, 0), ELEVATION)
        x, y, z = self.points.T
        radius = np.hypot(x, z)
        distance = 1.2  # at the least: the near plane must clear the model
        # From a distance d, a point is in view if offset / slope + depth <= d for all four sides.
        for across, up in ((1 / aspect, 0), (-1 / aspect, 0), (0, 1), (0, -1)):
            side = view[:3, :3] @ (across / (half_height * FILL), up / (half_height * FILL), 1)
            level = radius * math.hypot(side[0], side[2]) if turning else x * side[0] + z * side[2]
            distance = max(distance, (level + y * side[1]).max())
        lens = Perspective(2 * math.degrees(math.atan(half_height)), distance - 1.1, distance + 1.1)
        return view @ translating((0, 0, -distance)), lens.matrix(aspect)


def _visible_vertices(positions: NDArray[np.floating]) -> Points:
    has_area = np.zeros(len(positions), np.bool)
    for first in range(0, len(positions), _MOST_TRIANGLES_AT_ONCE):
        batch = slice(first, first + _MOST_TRIANGLES_AT_ONCE)
        a, b, c = positions[batch].astype(np.float64).transpose(1, 0, 2)
        has_area[batch] = np.cross(b - a, c - a).any(axis=1)
    return positions[has_area].reshape(-1, 3).astype(np.float64)


def _front(normal: NDArray[np.float64], points: Points) -> NDArray[np.float64]:
    """The side that ADL's camera, on +z, would see. If neither, the counter-clockwise side."""
    wound = np.cross(points[1] - points[0], points[2] - points[0]) @ normal
    return normal * math.copysign(1, normal[2] if abs(normal[2]) > 0.01 else wound)


def _facing_forwards(normal: NDArray[np.float64]) -> Matrix:
    """The rotation that takes `normal` to +z and keeps up up."""
    right = np.cross((0, 1, 0), normal)
    right /= np.linalg.norm(right)
    matrix = np.identity(4)
    matrix[:3, :3] = np.column_stack([right, np.cross(normal, right), normal])
    return matrix

"""The triangles of a Mesh or a mesh generator."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from adl.language import (
    BoxMeshGenerator,
    Mesh,
    MeshGenerator,
    PlaneMeshGenerator,
    SemanticalError,
    SphereMeshGenerator,
)

Vertices = NDArray[np.float32]  # (triangles, 3, components)

# For each face, the signs of x, y and z at the corners whose uv are (0,0), (1,0), (1,1) and (0,1).
_BOX_FACES = [
    "+-- ++- +++ +-+",
    "--+ -++ -+- ---",
    "-+- -++ +++ ++-",
    "+-- +-+ --+ ---",
    "--+ +-+ +++ -++",
    "+-- --- -+- ++-",
]


@dataclass(frozen=True, eq=False)
class Geometry:
    positions: Vertices
    coordinates: Vertices
    colors: Vertices | None = None  # a generator's are all white


def geometry_of(source: MeshGenerator) -> Geometry:
    match source:
        case Mesh():
            return Geometry(
                _whole_triangles(source.vertex_positions, 3),
                _whole_triangles(source.vertex_ambient_color_texture_coordinates, 2),
                _whole_triangles(source.vertex_ambient_colors, 4),
            )
        case BoxMeshGenerator():
            return _box(source.width, source.height, source.depth)
        case PlaneMeshGenerator():
            return _plane(source.width, source.height)
        case SphereMeshGenerator():
            return _sphere(source.radius, source.segments)
    raise SemanticalError(f"a {source.type_name} cannot be drawn", source.place())


def _whole_triangles(numbers: NDArray[np.float32], components: int) -> Vertices:
    return numbers[: len(numbers) - len(numbers) % (3 * components)].reshape(-1, 3, components)


def _box(width: float, height: float, depth: float) -> Geometry:
    signs = np.array([[list(corner) for corner in face.split()] for face in _BOX_FACES])
    corners = np.where(signs == "+", 0.5, -0.5) * (width, height, depth)
    return Geometry(_split(corners), _split([[(0, 0), (1, 0), (1, 1), (0, 1)]] * 6))


def _plane(width: float, height: float) -> Geometry:
    uv = [(0, 0), (0, 1), (1, 1), (1, 0)]
    return Geometry(_split([((u - 0.5) * width, 0, (v - 0.5) * height) for u, v in uv]), _split(uv))


def _sphere(radius: float, segments: int) -> Geometry:
    u, v = np.meshgrid(np.linspace(0, 1, segments + 1), np.linspace(0, 1, segments // 2 + 1))
    # Wrapping makes the seam's two sides, and all the points of a pole, the very same numbers.
    turn, ring = 2 * np.pi * (u % 1), np.sin(np.pi * (v % 1))
    points = radius * np.dstack([ring * np.cos(turn), np.cos(np.pi * v), ring * np.sin(turn)])
    return Geometry(_split(_cells(points)), _split(_cells(np.dstack([u, v]))))


def _cells(grid: NDArray[np.floating]) -> NDArray[np.float32]:
    corners = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return np.stack(corners, axis=2, dtype=np.float32)


def _split(quads: ArrayLike) -> Vertices:
    """Corners A, B, C, D become the triangles ABC and DAC."""
    corners = np.asarray(quads, np.float32)
    return corners.take([0, 1, 2, 3, 0, 2], axis=-2).reshape(-1, 3, corners.shape[-1])

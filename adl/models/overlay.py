"""A Model as two-dimensional art."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from adl import raster
from adl.imaging.screen import Rgba
from adl.language import Model
from adl.models.materials import mesh_of


def draw_flat(model: Model, canvas: Rgba, points: ArrayLike) -> None:
    """Paint a model on `canvas`, in place and with no depth test, with its vertices at `points`.

    `points` is (n, 2): x and y in pixels from the canvas's bottom-left corner, y up. Vertex i keeps
    its colour and uv. A triangle is drawn only if the mesh and `points` both have all its vertices.
    """
    mesh = mesh_of(model)
    corners = np.asarray(points, np.float64).reshape(-1, 2)
    count = min(len(corners) // 3, len(mesh.positions))
    height, width = canvas.shape[:2]
    positions = np.zeros((count, 3, 3))
    positions[..., :2] = corners[: 3 * count].reshape(-1, 3, 2) / (width, height) * 2 - 1
    raster.draw(raster.Canvas(canvas), replace(mesh, positions=positions), np.identity(4))

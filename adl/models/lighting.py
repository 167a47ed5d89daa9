"""An optional light, which ADL itself does not have. Without it a cube is a flat hexagon."""

from dataclasses import replace

import numpy as np

from adl import raster
from adl.frames.matrices import Matrix

# Above the viewer's left shoulder, as is the custom in sprites.
TOWARDS_THE_LIGHT = np.array([-6, 6, 7]) / 11
AMBIENT = 0.35


def lit(mesh: raster.Mesh, to_camera: Matrix) -> raster.Mesh:
    """Each triangle has one shade, by its side that faces the camera, however it is wound."""
    a, b, c = (mesh.positions @ to_camera[:3, :3] + to_camera[3, :3]).transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    normals[np.einsum("ij,ij->i", normals, a) > 0] *= -1
    lengths = np.linalg.norm(normals, axis=1)
    facing = normals @ TOWARDS_THE_LIGHT / np.where(lengths > 0, lengths, 1)
    shades = np.ones((len(a), 3, 4), np.float32)
    shades[..., :3] = (AMBIENT + (1 - AMBIENT) * facing.clip(0, 1))[:, None, None]
    colors = shades if mesh.vertex_colors is None else shades * mesh.vertex_colors[: len(a)]
    return replace(mesh, vertex_colors=colors)

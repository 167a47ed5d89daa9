"""ADL Models and a camera on a hierarchy of frames, drawn on a surface in one call."""

import os

import numpy as np

from adl import raster
from adl.frames import RwFrame, RwFrameGetLTM, RwFrameSyncDirty, RwObject, walk
from adl.frames.frame import live
from adl.frames.matrices import Matrix
from adl.imaging.screen import SCREEN_SIZE, Rgba, Size
from adl.language import Model, load
from adl.models import mesh_of
from adl.models.lighting import lit
from adl.palette import Fitter
from adl.raster import Orthographic, Perspective, Projection
from joey import jlSurfaceT

__all__ = ["Atomic", "Camera", "Orthographic", "Perspective", "Scene", "load_models"]


def load_models(
    path: str | os.PathLike[str], *with_paths: str | os.PathLike[str]
) -> dict[str, Model]:
    """The Models of an ADL file or folder, by name. `with_paths` hold more to link against."""
    return {each.name: each for each in load(path, with_paths) if isinstance(each, Model)}


class Atomic(RwObject):
    """One appearance of a Model. Any number may share it."""

    def __init__(self, model: Model) -> None:
        if not isinstance(model, Model):
            raise TypeError(f"model must be an ADL Model, not {type(model).__name__}")
        self.mesh = mesh_of(model)


class Camera(RwObject):
    """Sits at its frame's origin and looks along -z, with y up."""

    def __init__(self, projection: Projection | None = None) -> None:
        if not isinstance(projection, Projection | None):
            raise TypeError(f"projection must be a Perspective or Orthographic, not {projection!r}")
        self.projection = projection or Perspective()

    def view(self) -> Matrix:
        """From the world's space to the camera's."""
        if self.frame is None:
            raise ValueError("the camera is not attached to a frame")
        try:
            return np.linalg.inv(RwFrameGetLTM(self.frame)).astype(np.float64)
        except np.linalg.LinAlgError:
            raise ValueError("the camera's frame has been scaled to nothing") from None


class Scene:
    """All that hangs on or below `root`, seen by `camera`, which may hang anywhere."""

    def __init__(
        self,
        root: RwFrame,
        camera: Camera,
        background: tuple[int, int, int] = (0, 0, 0),
        dither: bool = False,
        light: bool = False,
    ) -> None:
        if not isinstance(camera, Camera):
            raise TypeError(f"camera must be a Camera, not {type(camera).__name__}")
        if len(background) != 3 or not all(value in range(256) for value in background):
            raise ValueError(f"background must be three whole numbers, 0 to 255, not {background}")
        self.root = live(root, "root")
        self.camera = camera
        self.background = background
        self.light = light
        self._fitter = Fitter(dither)

    def draw(self, surface: jlSurfaceT) -> None:
        """Replace the surface's pixels, SCBs and palettes, keeping to the last draw's colours."""
        self._fitter.fit(self.truecolor()).draw(surface)

    def truecolor(self, size: Size = SCREEN_SIZE) -> Rgba:
        """Sync all frames, and return the picture before palette fitting."""
        RwFrameSyncDirty()
        canvas = raster.Canvas.cleared(size, self.background)
        view = self.camera.view()
        lens = self.camera.projection.matrix(size[0] / size[1])
        placed = [
            (item.mesh, RwFrameGetLTM(frame) @ view)
            for frame in walk(live(self.root, "root"))
            for item in frame.objects
            if isinstance(item, Atomic)
        ]
        for mesh, to_camera in sorted(placed, key=lambda pair: _drawing_order(*pair)):
            raster.draw(canvas, lit(mesh, to_camera) if self.light else mesh, to_camera @ lens)
        canvas.color[..., 3] = 255
        return canvas.color


def _drawing_order(mesh: raster.Mesh, to_camera: Matrix) -> tuple[bool, float]:
    """A blended model needs what is behind it drawn first: the opaque ones, then far to near."""
    return (False, 0) if mesh.blend is None else (True, to_camera[3, 2])

"""A VGen's view of an image buffer."""

import numpy as np

from adl.imaging.sampling import Address, Filter, Sampler
from adl.imaging.screen import Rgba
from adl.scinth import schema
from adl.scinth.values import ONE, ZERO, Scene, Vector

_FILTERS = {"linear": Filter.LINEAR, "nearest": Filter.NEAREST}
_ADDRESSES = {
    "repeat": Address.REPEAT,
    "mirroredRepeat": Address.MIRRORED_REPEAT,
    "clampToEdge": Address.CLAMP_TO_EDGE,
    "clampToBorder": Address.CLAMP_TO_BORDER,
}
_BORDERS = {
    "transparentBlack": (0, 0, 0, 0),
    "black": (0, 0, 0, 255),
    "white": (255, 255, 255, 255),
}


class Texture:
    def __init__(self, source: schema.Sampler) -> None:
        self._image = source.image
        self.by_parameter = source.image_arg_type == "parameter"
        # The server pins the level of detail to 0, so the magnifying filter is the only one used.
        self._sampler = Sampler(
            _FILTERS[source.mag_filter_mode],
            _ADDRESSES[source.address_mode_u],
            _ADDRESSES[source.address_mode_v],
            _BORDERS[source.clamp_border_color],
        )

    def buffer(self, scene: Scene) -> int:
        """The number of the image buffer, which need not exist."""
        if not self.by_parameter:
            return self._image
        value = scene.parameters[self._image]
        return int(value) if np.isfinite(value) else -1

    def size(self, scene: Scene) -> Vector:
        image = self._find(scene)
        return (ONE, ONE) if image is None else tuple(map(np.float32, image.shape[1::-1]))

    def sample(self, scene: Scene, position: Vector) -> Vector:
        image = self._find(scene)
        if image is None:
            return (ZERO,) * 4
        u, v = position
        color = self._sampler.sample(image, u, v)
        undefined = np.isnan(u) | np.isnan(v)
        return tuple(np.where(undefined, np.float32("nan"), color) if undefined.any() else color)

    def _find(self, scene: Scene) -> Rgba | None:
        return scene.images.get(self.buffer(scene))

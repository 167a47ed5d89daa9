"""From a camera's space to clip space.

The camera looks along -z with y up. Points are rows, so a point is transformed by `point @ matrix`.
What is seen lies within -w..w on all three axes, as in OpenGL.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Perspective:
    field_of_view: float = 60  # degrees, from the bottom of the picture to the top
    near: float = 0.1
    far: float = 1000

    def __post_init__(self) -> None:
        if not 0 < self.field_of_view < 180:
            raise ValueError(f"field_of_view must be between 0 and 180, not {self.field_of_view}")
        if not 0 < self.near < self.far < math.inf:
            raise ValueError(f"need 0 < near < far, both finite, not {self.near} and {self.far}")

    def matrix(self, aspect: float) -> NDArray[np.float64]:
        """For a picture `aspect` times as wide as it is high."""
        zoom = 1 / math.tan(math.radians(self.field_of_view) / 2)
        depth = self.far - self.near
        return np.array(
            [
                [zoom / aspect, 0, 0, 0],
                [0, zoom, 0, 0],
                [0, 0, -(self.far + self.near) / depth, -1],
                [0, 0, -2 * self.far * self.near / depth, 0],
            ]
        )


@dataclass(frozen=True)
class Orthographic:
    height: float = 2  # how much of the world fits between the bottom of the picture and the top
    near: float = 0
    far: float = 1000

    def __post_init__(self) -> None:
        if not 0 < self.height < math.inf:
            raise ValueError(f"height must be positive and finite, not {self.height}")
        if not -math.inf < self.near < self.far < math.inf:
            raise ValueError(f"need near < far, both finite, not {self.near} and {self.far}")

    def matrix(self, aspect: float) -> NDArray[np.float64]:
        """For a picture `aspect` times as wide as it is high."""
        depth = self.far - self.near
        return np.array(
            [
                [2 / (self.height * aspect), 0, 0, 0],
                [0, 2 / self.height, 0, 0],
                [0, 0, -2 / depth, 0],
                [0, 0, -(self.far + self.near) / depth, 1],
            ]
        )


Projection = Perspective | Orthographic

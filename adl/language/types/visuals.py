"""Colours, pixel buffers, meshes, materials and models."""

from collections.abc import Iterator
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationInfo, field_validator

from adl.ddl.errors import AdlError, LimitError
from adl.language.definition import Definition, Reference
from adl.language.errors import SemanticalError
from adl.language.values import (
    Integer32,
    ListOf,
    Natural8,
    Natural32,
    Real32,
    Real32Array,
    Refusal,
    limited_to,
)
from adl.limits import MAX_PICTURE_SIDE, MAX_TRIANGLES

MaterialType = Literal["Blinn-Phong"]
AmbientColorSource = Literal["Mesh", "Vertex", "Texture", "TextureVertex"]
TextureFilter = Literal["Linear", "Nearest"]
TextureAddressMode = Literal["ClampToBorder", "ClampToEdge", "MirroredRepeat", "Repeat"]
BlendFunction = Literal[
    "Zero",
    "One",
    "SourceColor",
    "OneMinusSourceColor",
    "DestinationColor",
    "OneMinusDestinationColor",
    "SourceAlpha",
    "OneMinusSourceAlpha",
    "DestinationAlpha",
    "OneMinusDestinationAlpha",
]
PictureSide = Annotated[Natural32, limited_to(MAX_PICTURE_SIDE, "pixels on a side")]


class Color(Definition):
    type_name = "Color"
    red: Natural8
    green: Natural8
    blue: Natural8
    alpha: Natural8 = 255

    def __setattr__(self, name: str, value: object) -> None:
        """ADL's interface makes a colour opaque, and lets its caller assign `alpha` afterwards."""
        if name != "alpha":
            super().__setattr__(name, value)
        checked = Color(**{**vars(self), "alpha": value})
        object.__setattr__(self, "alpha", checked.alpha)

    @property
    def rgb(self) -> tuple[int, int, int]:
        return self.red, self.green, self.blue


class PixelBufferOperation(Definition):
    type_name = "pixel buffer operation"


class FillOperation(PixelBufferOperation):
    type_name = "PixelBufferOperations.FillOperation"
    color: Reference[Color]


class CheckerboardFillOperation(PixelBufferOperation):
    type_name = "PixelBufferOperations.CheckerboardFillOperation"
    first_checker_color: Reference[Color]
    second_checker_color: Reference[Color]
    checker_width: Integer32
    checker_height: Integer32

    def reader_refusals(self) -> Iterator[AdlError]:
        return self.not_positive("checker_width", "checker_height")

    objections = reader_refusals


class PixelBuffer(Definition):
    type_name = "PixelBuffer"
    width: PictureSide
    height: PictureSide
    operations: ListOf[Reference[PixelBufferOperation]] = ()
    written_keys = ("operations",)

    def objections(self) -> Iterator[AdlError]:
        for side in ("width", "height"):
            if getattr(self, side) == 0:
                yield SemanticalError(f"a buffer of {side} 0 has no pixels", self.place(side))


class Texture(Definition):
    """An omitted property is None, which samples as Linear and Repeat."""

    type_name = "Texture"
    pixel_buffer: Reference[PixelBuffer]
    magnification_filter: TextureFilter | None = None
    minification_filter: TextureFilter | None = None
    address_mode_u: TextureAddressMode | None = None
    address_mode_v: TextureAddressMode | None = None


class Material(Definition):
    """One blend function without the other has no effect."""

    type_name = "Material"
    material_type: MaterialType
    ambient_color_source: AmbientColorSource
    ambient_color_texture: Reference[Texture]
    blend_source_function: BlendFunction | None = None
    blend_destination_function: BlendFunction | None = None


class MeshGenerator(Definition):
    type_name = "mesh or mesh generator"
    ambient_color: Reference[Color]


class Mesh(MeshGenerator):
    type_name = "Mesh"
    vertex_positions: Real32Array
    vertex_ambient_colors: Real32Array
    vertex_ambient_color_texture_coordinates: Real32Array

    @field_validator("vertex_positions")
    @classmethod
    def _whole_vertices(cls, numbers: NDArray[np.float32]) -> NDArray[np.float32]:
        if len(numbers) % 3:
            raise Refusal(SemanticalError, f"needs 3 numbers a vertex, but has {len(numbers)}")
        _limit_triangles(len(numbers) // 9)
        return numbers

    @field_validator("vertex_ambient_colors", "vertex_ambient_color_texture_coordinates")
    @classmethod
    def _one_for_each_vertex(
        cls, numbers: NDArray[np.float32], known: ValidationInfo
    ) -> NDArray[np.float32]:
        if "vertex_positions" in known.data:
            vertices = len(known.data["vertex_positions"]) // 3
            each = 4 if known.field_name == "vertex_ambient_colors" else 2
            if len(numbers) != each * vertices:
                raise Refusal(
                    SemanticalError,
                    f"needs {each} numbers for each of {vertices} vertices, "
                    f"which is {each * vertices}, but has {len(numbers)}",
                )
        return numbers


class BoxMeshGenerator(MeshGenerator):
    type_name = "BoxMeshGenerator"
    width: Real32
    height: Real32
    depth: Real32


class PlaneMeshGenerator(MeshGenerator):
    type_name = "PlaneMeshGenerator"
    width: Real32
    height: Real32


class SphereMeshGenerator(MeshGenerator):
    type_name = "SphereMeshGenerator"
    radius: Real32
    segments: Natural32

    @field_validator("segments")
    @classmethod
    def _few_enough(cls, segments: int) -> int:
        _limit_triangles(2 * segments * (segments // 2))
        return segments


class Model(Definition):
    type_name = "Model"
    mesh: Reference[MeshGenerator]
    material: Reference[Material]


def _limit_triangles(count: int) -> None:
    if count > MAX_TRIANGLES:
        complaint = f"makes {count:,} triangles, past the limit of {MAX_TRIANGLES:,}"
        raise Refusal(LimitError, complaint)

"""4x4 matrices whose rows are right, up, at and pos. Points are rows, so A @ B is A, then B."""

import math
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

Matrix = NDArray[np.float64]


class RwOpCombineType(IntEnum):
    REPLACE = 0
    PRECONCAT = 1
    POSTCONCAT = 2


rwCOMBINEREPLACE = RwOpCombineType.REPLACE
rwCOMBINEPRECONCAT = RwOpCombineType.PRECONCAT
rwCOMBINEPOSTCONCAT = RwOpCombineType.POSTCONCAT


def combined(current: Matrix, change: Matrix, operator: int) -> Matrix:
    if operator == rwCOMBINEREPLACE:
        return change
    if operator in (rwCOMBINEPRECONCAT, rwCOMBINEPOSTCONCAT):
        product: Matrix = change @ current if operator == rwCOMBINEPRECONCAT else current @ change
        return product
    raise ValueError(f"combineOp must be one of the three rwCOMBINE constants, not {operator!r}")


def translating(translation: ArrayLike) -> Matrix:
    matrix = np.identity(4)
    matrix[3, :3] = _vector("translation", translation)
    return matrix


def scaling(scale: ArrayLike) -> Matrix:
    return np.diag([*_vector("scale", scale), 1])


def rotating(axis: ArrayLike, angle: float) -> Matrix:
    """By `angle` degrees and the right-hand rule."""
    direction = _unit(_vector("axis", axis))
    if not direction.any():
        raise ValueError("axis must not be zero")
    if not math.isfinite(angle):
        raise ValueError(f"angle must be finite, not {angle}")
    radians = math.radians(angle % 360)
    cosine, sine = math.cos(radians), math.sin(radians)
    x, y, z = direction * sine
    matrix = np.identity(4)
    matrix[:3, :3] = [[cosine, z, -y], [-z, cosine, x], [y, -x, cosine]]
    matrix[:3, :3] += (1 - cosine) * np.outer(direction, direction)
    return matrix


def affine(transform: ArrayLike) -> Matrix:
    matrix = _numbers("transform", transform, (4, 4), "a 4x4 matrix")
    # An inverse worked out by numpy is often a rounding error away from affine.
    if np.abs(matrix[:, 3] - (0, 0, 0, 1)).max() > 1e-6:
        raise ValueError("transform must have 0, 0, 0, 1 as its last column: pos is the last row")
    matrix[:, 3] = 0, 0, 0, 1
    return matrix


def orthonormalized(matrix: Matrix) -> Matrix:
    """Keep the two axes that are nearest to perpendicular, and rebuild the third from them."""
    axes = np.array([_unit(axis) for axis in matrix[:3, :3]])
    skew = [abs(axes[(axis + 1) % 3] @ axes[(axis + 2) % 3]) for axis in range(3)]
    missing = [axis for axis in range(3) if not axes[axis].any()]
    rebuilt = missing[0] if missing else min((2, 1, 0), key=skew.__getitem__)
    kept, adjusted = (rebuilt + 1) % 3, (rebuilt + 2) % 3
    normal = np.cross(axes[kept], axes[adjusted])
    if not math.hypot(*normal) > 1e-12:
        raise ValueError("the frame's matrix needs two axes that are neither zero nor parallel")
    axes[rebuilt] = _unit(normal)
    axes[adjusted] = _unit(np.cross(axes[rebuilt], axes[kept]))
    result = matrix.copy()
    result[:3, :3] = axes
    return result


def _unit(vector: ArrayLike) -> NDArray[np.float64]:
    """Zero stays zero."""
    components = np.asarray(vector, np.float64)
    return components / (math.hypot(*components) or 1)


def _vector(name: str, value: ArrayLike) -> NDArray[np.float64]:
    return _numbers(name, value, (3,), "three numbers")


def _numbers(
    name: str, value: ArrayLike, shape: tuple[int, ...], description: str
) -> NDArray[np.float64]:
    try:
        numbers = np.array(value, np.float64)
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be {description}, not {value!r}") from None
    if numbers.shape != shape or not np.isfinite(numbers).all():
        raise ValueError(f"{name} must be {description}, all finite, not {value!r}")
    return numbers

"""The caller's memory, seen as rows of bytes.

Byte `i` of a buffer is its `i`th item in row order, wherever numpy keeps that item. So the
stride of a 2-D view is counted in the view's own columns.
"""

import numpy as np
from numpy.typing import NDArray

from joey.geometry import Rect

Buffer = bytes | bytearray | memoryview | NDArray[np.uint8]
Bytes = NDArray[np.uint8]


def bytes_needed(w: int, h: int, stride: int) -> int:
    return (h - 1) * stride + w if w and h else 0


def as_array(name: str, buffer: Buffer, needed: int) -> Bytes:
    """A view of the buffer, never a copy."""
    try:
        array = np.asarray(buffer if isinstance(buffer, np.ndarray) else memoryview(buffer))
    except (TypeError, ValueError):
        kinds = "bytes, bytearray, memoryview or a numpy array"
        raise TypeError(f"{name} must be {kinds}, not {type(buffer).__name__}") from None
    if array.dtype != np.uint8:
        raise TypeError(f"{name} must hold uint8 items, not {array.dtype}")
    if array.ndim not in (1, 2):
        raise ValueError(f"{name} must have one or two dimensions, not {array.ndim}")
    if array.size < needed:
        raise ValueError(f"{name} holds {array.size} bytes, and the rectangle needs {needed}")
    return array


def read_window(array: Bytes, stride: int, window: Rect) -> Bytes:
    """Some columns of some rows. The bytes of each row lie side by side in the result."""
    view = _view(array, stride, window)
    if view is None:
        return array.flat[_offsets(stride, window)]
    return view if view.strides[1] == 1 else view.copy()


def write_window(array: Bytes, stride: int, window: Rect, values: Bytes | int) -> None:
    view = _view(array, stride, window)
    if view is None:
        array.flat[_offsets(stride, window)] = values
    else:
        view[...] = values


def _view(array: Bytes, stride: int, window: Rect) -> Bytes | None:
    left, top, right, bottom = window
    if array.ndim == 2 and right <= stride == array.shape[1]:
        return array[top:bottom, left:right]
    if array.flags.c_contiguous:
        shape = (bottom - top, right - left)
        return np.ndarray(shape, np.uint8, array, top * stride + left, (stride, 1))
    return None


def _offsets(stride: int, window: Rect) -> NDArray[np.intp]:
    left, top, right, bottom = window
    return np.arange(top, bottom)[:, None] * stride + np.arange(left, right)

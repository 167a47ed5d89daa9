"""Changing a frame's modelling matrix, which places it within its parent."""

import numpy as np
from numpy.typing import ArrayLike

from adl.frames import matrices
from adl.frames.dirty import mark_changed
from adl.frames.frame import RwFrame, live
from adl.frames.matrices import Matrix, rwCOMBINEREPLACE


def RwFrameGetMatrix(frame: RwFrame) -> Matrix:
    """The frame's own matrix, not a copy. After editing it, call `RwFrameUpdateObjects`."""
    return live(frame).matrix


def RwFrameTranslate(frame: RwFrame, translation: ArrayLike, combineOp: int) -> RwFrame:
    return _combine(frame, matrices.translating(translation), combineOp)


def RwFrameScale(frame: RwFrame, scale: ArrayLike, combineOp: int) -> RwFrame:
    return _combine(frame, matrices.scaling(scale), combineOp)


def RwFrameRotate(frame: RwFrame, axis: ArrayLike, angle: float, combineOp: int) -> RwFrame:
    """By `angle` degrees and the right-hand rule. The axis may have any length but zero."""
    return _combine(frame, matrices.rotating(axis, angle), combineOp)


def RwFrameTransform(frame: RwFrame, transform: ArrayLike, combineOp: int) -> RwFrame:
    return _combine(frame, matrices.affine(transform), combineOp)


def RwFrameSetIdentity(frame: RwFrame) -> RwFrame:
    return _combine(frame, np.identity(4), rwCOMBINEREPLACE)


def RwFrameOrthoNormalize(frame: RwFrame) -> RwFrame:
    """Remove scale, shear and mirroring. The position stays."""
    return _combine(frame, matrices.orthonormalized(live(frame).matrix), rwCOMBINEREPLACE)


def _combine(frame: RwFrame, change: Matrix, operator: int) -> RwFrame:
    matrix = RwFrameGetMatrix(frame)
    with np.errstate(over="ignore", invalid="ignore"):
        result = matrices.combined(matrix, change, operator)
    if not np.isfinite(result).all():
        raise ValueError("the frame's matrix would hold an infinity or a NaN")
    matrix[:] = result
    return mark_changed(frame)

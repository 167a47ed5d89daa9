"""Lazy LTMs.

A change makes some LTMs stale and the whole hierarchy dirty. Asking for an LTM cures the first.
Only a sync cures the second, because only a sync tells the attached objects.
"""

from weakref import WeakKeyDictionary

from adl.frames.frame import Hierarchy, RwFrame, live, walk
from adl.frames.matrices import Matrix

# Oldest first, and weak, so that frames which a program drops without a sync are collected.
dirty_hierarchies: WeakKeyDictionary[Hierarchy, None] = WeakKeyDictionary()


def RwFrameUpdateObjects(frame: RwFrame) -> RwFrame:
    """Make every LTM of its hierarchy stale. Needed after editing any of their matrices."""
    mark_changed(live(frame).hierarchy.root)
    return frame


def mark_changed(frame: RwFrame) -> RwFrame:
    """For a change that is known to be at this frame alone."""
    live(frame).hierarchy.stale.add(frame)
    dirty_hierarchies[frame.hierarchy] = None
    return frame


def RwFrameDirty(frame: RwFrame) -> bool:
    """Whether any frame of its hierarchy has changed since the last sync."""
    return live(frame).hierarchy in dirty_hierarchies


def RwFrameGetLTM(frame: RwFrame) -> Matrix:
    """From the frame's space to the world's. Read-only, and later changes do not alter it."""
    if live(frame).hierarchy.stale:
        _refresh(frame.hierarchy)
    return frame.ltm


def RwFrameSyncDirty() -> None:
    """Bring every dirty hierarchy up to date, newest first, and tell the objects on it."""
    for hierarchy in reversed(list(dirty_hierarchies)):
        # An object that was told earlier may have destroyed this one.
        if hierarchy not in dirty_hierarchies:
            continue
        del dirty_hierarchies[hierarchy]
        _refresh(hierarchy)
        for item in [item for frame in walk(hierarchy.root) for item in reversed(frame.objects)]:
            if item.frame is not None:
                item.on_sync()


def _refresh(hierarchy: Hierarchy) -> None:
    """One product for each frame that is stale or below a stale one, and none for the rest."""
    affected = set(hierarchy.stale)
    pending = list(affected)
    while pending:
        children = [child for child in pending.pop().children if child not in affected]
        affected.update(children)
        pending += children
    for top in hierarchy.stale:
        if top.parent not in affected:
            for frame in walk(top):
                parent = frame.parent
                frame.ltm = frame.matrix.copy() if parent is None else frame.matrix @ parent.ltm
                frame.ltm.flags.writeable = False
    hierarchy.stale.clear()

"""Parents, children and attached objects.

Joining or splitting hierarchies tells only the smaller part of its new `Hierarchy`, so a long chain
is built or taken apart in linear time from either end.
"""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from adl.frames.dirty import dirty_hierarchies, mark_changed
from adl.frames.frame import Hierarchy, RwFrame, RwObject, live, walk

Attached = TypeVar("Attached", bound=RwObject)

# Given an item and the caller's data. A result of None or False ends the loop.
RwFrameCallBack = Callable[[RwFrame, Any], object]
RwObjectCallBack = Callable[[RwObject, Any], object]


def RwFrameGetParent(frame: RwFrame) -> RwFrame | None:
    return live(frame).parent


def RwFrameGetRoot(frame: RwFrame) -> RwFrame:
    return live(frame).hierarchy.root


def RwFrameCount(frame: RwFrame) -> int:
    """The frame and all below it."""
    return sum(1 for _ in walk(live(frame)))


def RwFrameAddChild(parent: RwFrame, child: RwFrame) -> RwFrame:
    """Make `child` the parent's first child, taking it from any other. Returns the parent."""
    related = live(parent, "parent").hierarchy is live(child, "child").hierarchy
    # If the parent is below the child, it is fewer steps below than the child has descendants.
    if related and any(
        above is child for above, _ in zip(_upwards(parent), walk(child), strict=False)
    ):
        raise ValueError("child is the parent or one of its ancestors, which would make a cycle")
    if related:
        _unlink(child)
    else:
        if child.parent is not None:
            RwFrameRemoveChild(child)
        _join(parent.hierarchy, child.hierarchy)
    child.parent = parent
    parent.children[child] = None
    mark_changed(child)
    return parent


def RwFrameRemoveChild(child: RwFrame) -> RwFrame:
    """Make `child` a root. It keeps its modelling matrix, and so moves in the world."""
    if live(child, "child").parent is None:
        raise ValueError("child is a root, so there is no parent to remove it from")
    shared, root = child.hierarchy, child.hierarchy.root
    _unlink(child)
    leaving, shared.root = _by_size(child, root)
    _move(leaving, Hierarchy(leaving))
    if shared in dirty_hierarchies:
        dirty_hierarchies[root.hierarchy] = None
    return mark_changed(child)


def RwFrameForAllChildren(
    frame: RwFrame, callBack: RwFrameCallBack, data: object = None
) -> RwFrame:
    """Call back for each direct child, newest first, until a call returns None or False."""
    for child in list(reversed(live(frame).children)):
        if child.parent is frame and _stops(callBack(child, data)):
            break
    return frame


def RwFrameForAllObjects(
    frame: RwFrame, callBack: RwObjectCallBack, data: object = None
) -> RwFrame:
    """Call back for each attached object, newest first, until a call returns None or False."""
    for item in list(reversed(live(frame).objects)):
        if item.frame is frame and _stops(callBack(item, data)):
            break
    return frame


def attach(frame: RwFrame, item: Attached) -> Attached:
    """Hang an object on a frame, taking it from any other. Returns the object."""
    live(frame)
    detach(item)
    item.frame = frame
    frame.objects[item] = None
    mark_changed(frame)
    return item


def detach(item: RwObject) -> None:
    if not isinstance(item, RwObject):
        raise TypeError(f"item must be an RwObject, such as an Atomic, not {type(item).__name__}")
    if item.frame is not None:
        del item.frame.objects[item]
        item.frame = None


def _stops(result: object) -> bool:
    return result is None or result is False


def _upwards(frame: RwFrame | None) -> Iterator[RwFrame]:
    while frame is not None:
        yield frame
        frame = frame.parent


def _unlink(child: RwFrame) -> None:
    if child.parent is not None:
        del child.parent.children[child]
        child.parent = None


def _join(upper: Hierarchy, lower: Hierarchy) -> None:
    smaller, larger = _by_size(lower.root, upper.root)
    dirty_hierarchies.pop(smaller.hierarchy, None)
    _move(smaller, larger.hierarchy)
    larger.hierarchy.root = upper.root


def _by_size(first: RwFrame, second: RwFrame) -> tuple[RwFrame, RwFrame]:
    """Two roots, the one with fewer frames first, in the time that it takes to count that one."""
    others = walk(second)
    for _ in walk(first):
        if next(others, None) is None:
            return second, first
    return first, second


def _move(root: RwFrame, hierarchy: Hierarchy) -> None:
    for frame in walk(root):
        if frame in frame.hierarchy.stale:
            frame.hierarchy.stale.remove(frame)
            hierarchy.stale.add(frame)
        frame.hierarchy = hierarchy

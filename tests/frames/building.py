import adl.frames as rw


def named(name, parent=None):
    frame = rw.RwFrameCreate()
    frame.name = name
    if parent is not None:
        rw.RwFrameAddChild(parent, frame)
    return frame


def children(frame):
    found = []
    rw.RwFrameForAllChildren(frame, lambda child, seen: seen.append(child) or child, found)
    return found


def names(frames):
    return "".join(frame.name for frame in frames)

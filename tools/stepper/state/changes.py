"""Where a source's frames differ from its baseline's."""

from bisect import bisect_left

from conformance.judge.baseline import Baseline, frames_of
from conformance.reference.surface import Surface
from conformance.trace.recording import Recording
from conformance.trace.spool import Spool

# One old frame in so many is kept whole. The rest are XORed with it, and so pack far smaller.
_KEY_FRAMES = 16


class Changes:
    """No port is needed for this, so it is known long before the judging is done."""

    def __init__(self, stored: Recording, recording: Recording) -> None:
        self.old_count, self.new_count = stored.frames, recording.frames
        self._old_frames = Spool()
        baseline = Baseline(stored, stored.name)
        for frame, new in enumerate(frames_of(recording)):
            if not (old := baseline.compare(new)):
                break
            if frame % _KEY_FRAMES == 0:
                key = old
            self._old_frames.put(old if old is key else _flipped(old, key))
        self.frames = [*baseline.changed_frames, *range(self.old_count, self.new_count)]
        # The first of each run of changed frames, and where one side ends before the other.
        stops = {frame for frame in self.frames if not self.differs(frame - 1)}
        if self.old_count != self.new_count:
            stops.add(min(self.old_count, max(0, self.new_count - 1)))
        self.stops = sorted(stops)

    def differs(self, frame: int) -> bool:
        at = bisect_left(self.frames, frame)
        return frame in self.frames[at : at + 1]

    def old(self, frame: int) -> Surface | None:
        if frame >= min(self.old_count, self.new_count):
            return None
        key: Surface = self._old_frames.get(frame - frame % _KEY_FRAMES)
        return _flipped(self._old_frames.get(frame), key) if frame % _KEY_FRAMES else key


def _flipped(surface: Surface, key: Surface) -> Surface:
    return Surface(surface.pixels ^ key.pixels, surface.scbs, surface.palettes)

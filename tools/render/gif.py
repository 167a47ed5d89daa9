"""Writes a GIF a frame at a time, and keeps its clock true."""

from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image

from joey.buffers import Bytes

# A GIF counts in hundredths of a second, in 16 bits. Browsers slow down a frame that asks for 1.
SHORTEST_DELAY, LONGEST_DELAY = 2, 0xFFFF


class GifWriter:
    def __init__(self, file: BinaryIO) -> None:
        self.frames = self.skipped = 0
        self._file = file
        self._seconds = 0.0  # when the waiting frame ends
        self._written = 0  # hundredths
        self._waiting: Image.Image | None = None
        self._shown: Bytes | None = None

    def add(self, image: Image.Image, seconds: float) -> None:
        """`image` is indexed. A frame whose time is over before its turn comes is left out."""
        if self._waiting is None:
            header, _ = GifImagePlugin.getheader(image.copy(), info={"loop": 0})
            self._file.writelines(header)
        elif image.convert("RGB").tobytes() != self._waiting.convert("RGB").tobytes():
            if self._owed() > 0 or self._shown is None:
                self._write(self._waiting)
            else:
                self.skipped += 1
        self._waiting = image
        self._seconds += seconds
        self.frames += 1

    def finish(self) -> None:
        assert self._waiting is not None
        self._write(self._waiting)
        self._file.write(b";")

    def _owed(self) -> int:
        return round(100 * self._seconds) - self._written

    def _write(self, image: Image.Image) -> None:
        """Only the part that changed. A very long hold goes on in frames that change nothing."""
        while True:
            pixels = np.asarray(image.convert("RGB"))
            box = (0, 0, *image.size)
            if self._shown is not None:
                changed = Image.fromarray((pixels != self._shown).any(axis=2))
                box = changed.getbbox() or (0, 0, 1, 1)
            delay = min(max(self._owed(), SHORTEST_DELAY), LONGEST_DELAY)
            settings = {"duration": 10 * delay, "disposal": 1, "include_color_table": True}
            parts = GifImagePlugin.getdata(image.crop(box), box[:2], **settings)
            self._file.writelines(parts)
            self._shown, self._written = pixels, self._written + delay
            if self._owed() <= 0:
                return

"""The formats that Pillow reads."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from adl.limits import MAX_PICTURE_SIDE
from adl.pictures.frame import Frame, check_size
from joey.errors import InputError

# In other formats a second image is a page, a layer or a thumbnail.
ANIMATED_FORMATS = ("GIF", "PNG", "WEBP", "AVIF", "FLI")
UNTIMED_FRAME_MILLISECONDS = 100  # what browsers give a frame that asks for no time


class PillowFrames:
    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as stream, self._as_input_errors():
            image = Image.open(stream)
            check_size(image.size, path)
            if image.format == "EPS":  # Pillow would hand it to Ghostscript
                raise InputError("EPS is a program, not a picture; convert it to PNG", path)
            # Held in memory, so that an artist can save over the file while it is on show.
            stream.seek(0)
            self._image = Image.open(io.BytesIO(stream.read()))
            animated = image.format in ANIMATED_FORMATS
            count = getattr(self._image, "n_frames", 1) if animated else 1
            # An animated PNG may begin with a stand-in, for programs that cannot animate.
            self._skipped = int(count > 1 and bool(image.info.get("default_image")))
            count -= self._skipped
            if self._skipped:
                self._seek(0)
            self._first = self._current()
            self.durations = [self._seconds(number) for number in range(count) if count > 1]

    def decode(self, number: int) -> Frame:
        if number == 0:
            return self._first
        with self._as_input_errors():
            self._seek(number)
            return _with_indices_of(self._first, self._current())

    def _seek(self, number: int) -> None:
        self._image.seek(number + self._skipped)
        check_size(self._image.size, self._path)  # a GIF's later frames can be larger

    def _seconds(self, number: int) -> float:
        self._seek(number)
        self._image.load()
        return float(self._image.info.get("duration") or UNTIMED_FRAME_MILLISECONDS) / 1000

    def _current(self) -> Frame:
        # Converters turn a photograph upright and still copy its EXIF rotation into the PNG.
        is_png = self._image.format == "PNG"
        image = self._image.copy() if is_png else ImageOps.exif_transpose(self._image)
        if image.mode == "P":
            image.apply_transparency()
            palette = np.array(image.getpalette("RGBA") or [], np.uint8).reshape(1, -1, 4)
            return Frame.indexed(np.asarray(image), palette)
        if image.mode.startswith("I"):  # Pillow would clip 16-bit grey instead of scaling it
            image = Image.fromarray((np.asarray(image).clip(0, 0xFFFF) >> 8).astype(np.uint8))
        return Frame(np.asarray(image.convert("RGBA")))

    @contextmanager
    def _as_input_errors(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore"):
                yield
        except InputError:
            raise
        except Image.DecompressionBombError:
            cause = f"the picture is too large; the limit is {MAX_PICTURE_SIDE:,} on a side"
            raise InputError(cause, self._path) from None
        except UnidentifiedImageError:
            cause = "not a picture in any known format, or its header is cut short or damaged"
            cause += " (other kinds of source end in .py, .adl, .yaml or .jltrace)"
            raise InputError(cause, self._path) from None
        except Exception as error:  # each of Pillow's decoders fails in a way of its own
            cause = f"the picture is cut short or damaged, or Pillow cannot read its kind: {error}"
            raise InputError(cause, self._path) from None


def _with_indices_of(first: Frame, later: Frame) -> Frame:
    """Pillow gives a GIF's later frames as RGB. Find the indices again, if the palette holds."""
    if later.indices is not None or first.indices is None or first.palettes is None:
        return later
    if later.rgba.shape != first.rgba.shape or first.indices.max() > 15:
        return later
    colors = later.rgba.view(np.uint32)
    entries = first.palettes[0, :16].view(np.uint32).ravel()
    matches = colors == entries
    if not matches.any(axis=2).all():
        return later
    unchanged = (colors == first.rgba.view(np.uint32))[..., 0]
    indices = np.where(unchanged, first.indices, matches.argmax(axis=2).astype(np.uint8))
    return replace(first, rgba=later.rgba, indices=indices)

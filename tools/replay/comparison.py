"""Expected, actual and difference, side by side in one PNG."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from conformance.judge.mismatch import Pictures
from joey.files import whole_file
from joey.port import Picture, to_rgb

_SCALE, _MARGIN, _HEADING = 2, 12, 28


def pixel(red: int, green: int, blue: int) -> np.uint32:
    packed: np.uint32 = np.array([red, green, blue, 0], np.uint8).view(np.uint32)[0]
    return packed


def difference(wanted: Picture, wrong: NDArray[np.bool_]) -> Picture:
    """The wrong pixels in magenta, on a dim copy of the right picture."""
    return np.where(wrong, pixel(255, 0, 255), wanted >> 2 & pixel(63, 63, 63))


def save_comparison(pictures: Pictures, path: Path) -> None:
    count = np.count_nonzero(pictures.wrong)
    panels = {
        "expected": to_rgb(pictures.wanted),
        "actual" if count else "actual: the fault shows in no pixel": to_rgb(pictures.got),
        f"difference: {count:,} of 64,000 pixels": to_rgb(
            difference(pictures.wanted, pictures.wrong)
        ),
    }
    height, width = (_SCALE * side for side in pictures.wrong.shape)
    sheet = Image.new("RGB", (3 * (width + _MARGIN) + _MARGIN, height + _HEADING + _MARGIN), "#334")
    pen = ImageDraw.Draw(sheet)
    for index, (title, pixels) in enumerate(panels.items()):
        left = _MARGIN + index * (width + _MARGIN)
        pen.text((left, 5), title, "white", font_size=16)
        enlarged = Image.fromarray(pixels).resize((width, height), Image.Resampling.NEAREST)
        sheet.paste(enlarged, (left, _HEADING))
        if count:  # one wrong pixel is easy to miss
            y, x = _SCALE * np.argwhere(pictures.wrong)[0] + (_HEADING, left)
            pen.circle((x + 0.5, y + 0.5), 10, outline="yellow")
    with whole_file(path) as file:
        sheet.save(file, "PNG")

"""An emulator's own screenshots, as (height, width, 3) bytes."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from conformance.emulators.sandbox import Sandbox

Rgb = NDArray[np.uint8]


def read_saved(box: Sandbox, program: str, name: str) -> Rgb:
    """The screenshot that a program saved before it ended."""
    picture = _read(box.folder / name)
    if picture is None:
        raise box.failure(program, "it saved no screenshot")
    return picture


def poll(box: Sandbox, key: str, loaded: Callable[[Rgb], bool]) -> Rgb:
    """Press the screenshot key until the loader's picture is up and has stopped changing.

    The wanted picture plays no part, so a wrong one is reported as soon as a right one would be.
    """
    previous = None
    while True:
        # With no window manager, keys go to the window under the pointer.
        box.run("xdotool", "mousemove", "100", "100", "mousemove", "300", "190", "key", key)
        box.pause()
        for path in sorted(box.folder.glob("shots/*.png")):
            if (picture := _read(path)) is None:
                break
            path.unlink()
            if loaded(picture) and previous is not None and np.array_equal(picture, previous):
                return picture
            previous = picture


def _read(path: Path) -> Rgb | None:
    """None if the file is not there, or not yet whole."""
    try:
        with Image.open(path) as image:
            return np.asarray(image.convert("RGB"))
    except (OSError, SyntaxError):
        return None

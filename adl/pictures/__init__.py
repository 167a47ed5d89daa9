"""Picture files as drawables: the IIgs, ST and Amiga formats, and whatever Pillow opens."""

from pathlib import Path

from adl.imaging.screen import Rgba
from adl.pictures.atari import read_degas, read_neochrome
from adl.pictures.frame import Frame
from adl.pictures.iigs import read_screen_dump
from adl.pictures.ilbm import is_iff, read_ilbm
from adl.pictures.picture import PictureFile
from adl.pictures.pillow import PillowFrames

__all__ = ["Frame", "PictureFile", "open_picture", "read_rgba"]

NATIVE_READERS = {
    **dict.fromkeys([".shr", ".c1"], read_screen_dump),
    # Only .pi1 can be shown. The reader knows the others well enough to say what they are.
    **dict.fromkeys([".pi1", ".pi2", ".pi3", ".pc1", ".pc2", ".pc3"], read_degas),
    ".neo": read_neochrome,
    **dict.fromkeys([".iff", ".lbm", ".ilbm"], read_ilbm),
}


def open_picture(path: Path, most_frames: int | None = None) -> PictureFile:
    reader = NATIVE_READERS.get(path.suffix.lower())
    if reader is None and is_iff(path):  # Amiga files often have no extension
        reader = read_ilbm
    if reader is not None:
        frame = reader(path)
        return PictureFile(path.name, lambda _: frame)
    frames = PillowFrames(path)
    return PictureFile(path.name, frames.decode, frames.durations[:most_frames])


def read_rgba(path: Path) -> Rgba:
    """The first frame of any picture file, at its own size."""
    return open_picture(path).cutout()

import struct

import numpy as np
from PIL import Image

from adl.imaging.drawable import Drawable
from adl.pictures import open_picture

ROWS, COLUMNS = np.indices((200, 320))


def rgb(words):
    words = np.asarray(words, int)
    return (np.stack([words // 256, words // 16 % 16, words % 16], axis=-1) * 17).astype(np.uint8)


def squared_error(one, other):
    return np.mean((one.astype(float) - other) ** 2)


def seam_count(screen):
    """How many lines have other colours on offer than the line above."""
    return np.count_nonzero(np.diff(screen.palettes[screen.scbs].astype(int), axis=0).any(axis=1))


def save_indexed(path, indices, words, **options):
    image = Image.fromarray(np.array(indices, np.uint8))
    image.putpalette(rgb(words).tobytes())
    image.save(path, **options)
    return path


def first_screen(path):
    return next(open_picture(path).screens())


def screen_dump(indices, scbs, palettes):
    pixels = (indices[:, 0::2] * 16 + indices[:, 1::2]).astype(np.uint8)
    colors = np.array(palettes, "<u2")
    return pixels.tobytes() + bytes(map(int, scbs)) + bytes(56) + colors.tobytes()


def ilbm(width, height, planes, body, *, masking=0, compression=0, key=0, form=b"ILBM", **chunks):
    fields = (width, height, 0, 0, planes, masking, compression, 0, key, 1, 1, 320, 200)
    chunks = {"BMHD": struct.pack(">HHhhBBBBHBBhh", *fields), **chunks, "BODY": body}
    for name, data in chunks.items():
        form += name.encode() + len(data).to_bytes(4) + bytes(data) + bytes(len(data) % 2)
    return b"FORM" + len(form).to_bytes(4) + form


class Film(Drawable):
    name = "film"

    def __init__(self, frames):
        self.frames = list(frames)
        self.frame_count = len(self.frames)

    def truecolor(self, frame=0, size=None):
        return self.frames[frame]

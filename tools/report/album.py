"""Pictures as the page holds them, within a budget."""

import base64
import io
from typing import NamedTuple

from PIL import Image

from joey.port import Picture, to_rgb

# Once its pictures come to this much, the page takes no further row of them.
MAX_PICTURE_BYTES = 3 * 2**20


class Inline(NamedTuple):
    address: str
    description: str


class Album:
    def __init__(self, share: float = 1) -> None:
        self._room = share * MAX_PICTURE_BYTES

    @property
    def is_full(self) -> bool:
        return self._room <= 0

    def add(self, picture: Picture, description: str) -> Inline:
        image, stream = Image.fromarray(to_rgb(picture)), io.BytesIO()
        if image.getcolors(256):  # with no more colours than entries, a median cut loses none
            image = image.quantize(256, Image.Quantize.MEDIANCUT)
        image.save(stream, "png")
        address = f"data:image/png;base64,{base64.b64encode(stream.getvalue()).decode()}"
        self._room -= len(address)
        return Inline(address, description)

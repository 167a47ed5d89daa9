"""The page is built as a tree, so users' text can only ever become text."""

import base64
import io
from xml.etree.ElementTree import Element, SubElement

from PIL import Image

from joey.port import Picture, to_rgb
from tools.terminal import printable_lines

# Once its pictures come to this much, the page takes no further row of them.
MAX_PICTURE_BYTES = 3 * 2**20


def add(parent: Element, tag: str, text: str = "", kind: str = "", **attributes: str) -> Element:
    """`kind` is the element's class."""
    if kind:
        attributes["class"] = kind
    values = {name: printable_lines(value) for name, value in attributes.items()}
    child = SubElement(parent, tag, values)
    child.text = printable_lines(text)
    return child


def add_facts(parent: Element, facts: dict[str, str]) -> None:
    listing = add(parent, "dl")
    for name, value in facts.items():
        add(listing, "dt", name)
        add(listing, "dd", value, name.lower())


class Album:
    """Puts pictures on the page, and counts their bytes."""

    def __init__(self) -> None:
        self._size = 0

    @property
    def is_full(self) -> bool:
        return self._size >= MAX_PICTURE_BYTES

    def add(self, parent: Element, picture: Picture, description: str) -> None:
        image, stream = Image.fromarray(to_rgb(picture)), io.BytesIO()
        if image.getcolors(256):  # with no more colours than entries, a median cut loses none
            image = image.quantize(256, Image.Quantize.MEDIANCUT)
        image.save(stream, "png")
        address = f"data:image/png;base64,{base64.b64encode(stream.getvalue()).decode()}"
        self._size += len(address)
        add(parent, "img", src=address, alt=description)

"""What lies behind a model.

Two renders, one on black and one on white, show what a model does to any background: the first is
what it adds, and the difference is how much it lets through.
"""

import numpy as np

from adl.imaging.screen import Rgba

Rgb = tuple[int, int, int]

BLACK: Rgb = (0, 0, 0)
WHITE: Rgb = (255, 255, 255)
# Exact in 12 bits, and best first. Slate sets off both black and white.
BACKGROUNDS: list[Rgb] = [(0x44, 0x66, 0x88), (0xDD, 0xCC, 0xAA), (0x11, 0x11, 0x22)]
_CLEAR_CONTRAST = 64  # in the channel that differs most


def contrasting(on_black: Rgba, on_white: Rgba) -> Rgb:
    """The first background against which the model stands out nearly as well as it can."""
    added = on_black[..., :3].astype(np.float32)
    let_through = (on_white[..., :3] - added) / 255
    scores = [
        np.abs(added + (let_through - 1) * color).max(axis=2).clip(max=_CLEAR_CONTRAST).sum()
        for color in BACKGROUNDS
    ]
    return BACKGROUNDS[int(np.argmax(np.array(scores) >= 0.9 * max(scores)))]

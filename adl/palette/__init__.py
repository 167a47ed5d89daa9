"""True colour to 16 palettes of 15 colours and black, with an SCB for each line.

`exact` packs a picture that fits. For any other, `search` takes turns at choosing the `entries` of
the palettes and the palettes of the `lines`. `mapping` gives each pixel its index, and `steady`
carries the choice from one frame to the next.

Every sum is of whole numbers that its type holds exactly, so that the order of addition cannot
matter and each processor gives the same answer. Matrix products are kept to one palette or one
line each: BLAS would share a larger one among threads, which on a busy computer is far slower.
"""

from adl.palette.fitter import Fitter, fit, preview

__all__ = ["Fitter", "fit", "preview"]

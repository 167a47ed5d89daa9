"""One texture lookup at a time, straight from the rules."""

from math import floor

import numpy as np

from adl.imaging.sampling import Address, Filter


def addressed(index, size, address):
    match address:
        case Address.REPEAT:
            return index % size
        case Address.MIRRORED_REPEAT:
            return [*range(size), *reversed(range(size))][index % (2 * size)]
        case Address.CLAMP_TO_EDGE:
            return min(max(index, 0), size - 1)
        case Address.CLAMP_TO_BORDER:
            return index if 0 <= index < size else None


def plain_sample(sampler, image, u, v):
    height, width = image.shape[:2]

    def texel(column, row):
        column = addressed(column, width, sampler.address_u)
        row = addressed(row, height, sampler.address_v)
        return np.array(sampler.border if None in (column, row) else image[row, column]) / 255

    if sampler.filter is Filter.NEAREST:
        return texel(floor(u * width), floor(v * height))
    left, across = divmod(u * width - 0.5, 1)
    top, down = divmod(v * height - 0.5, 1)
    return sum(
        texel(int(left) + right, int(top) + below) * x_weight * y_weight
        for right, x_weight in enumerate((1 - across, across))
        for below, y_weight in enumerate((1 - down, down))
    )

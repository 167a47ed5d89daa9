"""One triangle and one pixel at a time, by edge functions. It does not clip."""

from dataclasses import replace
from math import hypot

import numpy as np

from adl.raster import Factor
from tests.raster.plain_sampler import plain_sample


def factor(which, source, destination):
    return {
        Factor.ZERO: 0,
        Factor.ONE: 1,
        Factor.SOURCE_COLOR: source,
        Factor.ONE_MINUS_SOURCE_COLOR: 1 - source,
        Factor.DESTINATION_COLOR: destination,
        Factor.ONE_MINUS_DESTINATION_COLOR: 1 - destination,
        Factor.SOURCE_ALPHA: source[3],
        Factor.ONE_MINUS_SOURCE_ALPHA: 1 - source[3],
        Factor.DESTINATION_ALPHA: destination[3],
        Factor.ONE_MINUS_DESTINATION_ALPHA: 1 - destination[3],
    }[which]


def edge(a, b, point):
    return (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0])


def opposite_edges(points):
    return [(points[1], points[2]), (points[2], points[0]), (points[0], points[1])]


def covers(points, center):
    if edge(*points) < 0:
        points = points[::-1]
    for a, b in opposite_edges(points):
        is_top, is_left = a[1] == b[1] and b[0] > a[0], b[1] < a[1]
        if edge(a, b, center) < (0 if is_top or is_left else 1):
            return False
    return True


def weights(points, center):
    return np.array([edge(a, b, center) for a, b in opposite_edges(points)]) / edge(*points)


def shade(mesh, number, points, w, center):
    def interpolate(values, right=0.0, down=0.0):
        share = weights(points, (center[0] + right * 256, center[1] + down * 256)) / w
        return share @ values[number] / share.sum()

    color = np.array(mesh.color, float)
    if mesh.vertex_colors is not None:
        color *= interpolate(mesh.vertex_colors)
    if texture := mesh.texture:
        uv = interpolate(texture.coordinates)
        sampler, size, step = texture.sampler, texture.image.shape[1::-1], 1e-6
        texels_per_pixel = max(
            hypot(*(interpolate(texture.coordinates, *move) - uv) * size / step)
            for move in ((step, 0), (0, step))
        )
        if texels_per_pixel > 1 and texture.minify:
            sampler = replace(sampler, filter=texture.minify)
        color *= plain_sample(sampler, texture.image, *uv)
    return color.clip(0, 1)


def plain_draw(image, mesh, matrix, depth_test):
    height, width = image.shape[:2]
    nearest = np.ones((height, width))
    for number, triangle in enumerate(mesh.positions):
        x, y, z, w = np.array([[*corner, 1] @ matrix for corner in triangle]).T
        points = [
            (round((across + 1) * width * 128), round((1 - up) * height * 128))
            for across, up in zip(x / w, y / w, strict=True)
        ]
        if edge(*points) == 0:
            continue
        for row, column in np.ndindex(height, width):
            center = column * 256 + 128, row * 256 + 128
            if not covers(points, center):
                continue
            depth = weights(points, center) @ (z / w)
            if depth_test and not depth < nearest[row, column] - 1e-12:
                continue
            nearest[row, column] = depth
            color = shade(mesh, number, points, w, center)
            if blend := mesh.blend:
                beneath = image[row, column] / 255
                source_part = color * factor(blend.source, color, beneath)
                color = source_part + beneath * factor(blend.destination, color, beneath)
            image[row, column] = np.rint(color.clip(0, 1) * 255)

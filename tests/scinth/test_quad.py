import numpy as np
import pytest

from tests.scinth.graphs import V, gray, picture


def shape(name, dimension, *inputs):
    return V(name, dimension, *inputs, rate="shape")


U, DOWN = (shape(axis, 1, shape("VTexPos", 2)) for axis in ("VX", "VY"))


def levels(value, size, **keys):
    return picture(gray(value), size, **keys)[..., 0] / 255


def drawing(mode, size, edges):
    lit = levels(1, size, edges=edges, options={"polygonMode": mode})
    return ["".join(".#"[int(pixel)] for pixel in row) for row in lit]


def test_a_cells_diagonal_rises_to_the_right():
    # u * v is 1 at the bottom right corner alone, so the upper triangle stays 0.
    wanted = np.array([[0, 0, 0, 0], [0, 0, 0, 1], [0, 0, 1, 2], [0, 1, 2, 3]]) / 4
    assert levels(shape("VMul", 1, U, DOWN), (4, 4)) == pytest.approx(wanted, abs=1 / 255)


def test_a_chain_is_worked_out_at_the_vertices():
    length = shape("VLength", 1, shape("VNormPos", 2))
    got = levels(shape("VDiv", 1, length, 5), (16, 12))  # each corner is 5/3 from the middle
    assert (got == 85 / 255).all()


@pytest.mark.parametrize("along_x", [True, False])
def test_values_are_straight_between_vertices(along_x):
    axis, order = (U, 1) if along_x else (DOWN, -1)
    got = levels(shape("VMul", 1, axis, axis), (4, 1)[::order], edges=(2, 3)[::order])
    assert got.ravel() == pytest.approx([1 / 16, 3 / 16, 7 / 16, 13 / 16], abs=1 / 255)


def test_a_tessellated_quad_against_barycentric_weights_across_bands():
    width, height, columns, rows = 600, 250, 5, 3
    value = shape("VAbs", 1, shape("VSin", 1, shape("VMul", 1, shape("VAdd", 1, U, 3), DOWN)))
    got = levels(value, (width, height), edges=(columns, rows))
    for y in range(0, height, 7):
        for x in range(0, width, 11):
            column, u = divmod((x + 0.5) / width * columns, 1)
            row, v = divmod((y + 0.5) / height * rows, 1)
            if u + v <= 1:
                weights = {(0, 0): 1 - u - v, (1, 0): u, (0, 1): v}
            else:
                weights = {(1, 1): u + v - 1, (0, 1): 1 - u, (1, 0): 1 - v}
            wanted = sum(
                weight * abs(np.sin(((column + right) / columns + 3) * (row + down) / rows))
                for (right, down), weight in weights.items()
            )
            assert got[y, x] == pytest.approx(wanted, abs=0.51 / 255)


def test_a_shape_value_can_be_read_by_both_later_rates():
    one = V("VAbs", 1, 1, rate="frame")
    half = shape("VMul", 1, shape("VMul", 1, U, one), 0.5)
    assert levels(V("VAdd", 1, half, half), (2, 1)).ravel() == pytest.approx([0.25, 0.75], abs=0.01)


def test_point_mode_draws_the_pixel_that_holds_each_vertex():
    assert drawing("point", (9, 3), (2, 1)) == ["#...#...#", ".........", "#...#...#"]


def test_line_mode_draws_edges_and_diagonals():
    assert drawing("line", (11, 6), (2, 1)) == [
        "###########",
        "#...##...##",
        "#..#.#..#.#",
        "#.#..#.#..#",
        "##...##...#",
        "###########",
    ]


@pytest.mark.parametrize("size", [(41, 11), (13, 50), (400, 300)])
def test_a_diagonal_is_one_pixel_wide(size):
    lit = levels(1, size, options={"polygonMode": "line"})
    if size[0] < size[1]:
        lit = lit.T
    margin = max(size) // min(size) + 1
    assert (lit[1:-1, margin:-margin].sum(axis=0) == 1).all()


@pytest.mark.parametrize("mode", ["line", "point"])
@pytest.mark.parametrize("size", [(1, 1), (3, 2)])
def test_cells_smaller_than_pixels_cover_everything(mode, size):
    assert drawing(mode, size, (255, 255)) == ["#" * size[0]] * size[1]

from typing import get_args

import numpy as np
import pytest

from adl import language, models
from adl.language.types.visuals import BlendFunction
from adl.models import draw_flat, drawable, mesh_of
from adl.raster import Factor
from joey.errors import InputError
from tests.raster.assets import QUAD, box, mesh, model, plane, sphere

pytestmark = pytest.mark.filterwarnings("error")

YELLOW, BLUE = [255, 255, 0, 255], [0, 0, 255, 255]
OVER = ("SourceAlpha", "OneMinusSourceAlpha")
SMALL = (80, 50)


def painted(subject, side=2):
    canvas = np.full((side, side, 4), 100, np.uint8)
    draw_flat(subject, canvas, (QUAD[:, :2] + 1) * side / 2)
    return canvas.tolist()


def volume(positions):
    """Positive if the triangles close up and wind counter-clockwise seen from outside."""
    return np.linalg.det(positions).sum() / 6


def test_the_box():
    built = mesh_of(model(box(2, 4, 6), "Texture"))
    assert built.positions.shape == (12, 3, 3)
    assert volume(built.positions) == pytest.approx(48)
    assert built.positions[0].tolist() == [[1, -2, -3], [1, 2, -3], [1, 2, 3]]
    assert built.texture.coordinates[1].tolist() == [[0, 1], [0, 0], [1, 1]]


def test_the_plane_lies_flat_and_faces_up():
    built = mesh_of(model(plane(2, 6), "Texture"))
    assert built.positions[0].tolist() == [[-1, 0, -3], [-1, 0, 3], [1, 0, 3]]
    assert built.texture.coordinates[0].tolist() == [[0, 0], [0, 1], [1, 1]]


def test_the_sphere():
    built = mesh_of(model(sphere(41, radius=2), "Texture"))
    assert len(built.positions) == 2 * 41 * 20
    assert volume(built.positions) == pytest.approx(4 / 3 * np.pi * 8, rel=0.02)
    assert len(np.unique(built.positions.reshape(-1, 3) + 0, axis=0)) == 41 * 19 + 2
    u, v = built.texture.coordinates.T * np.pi
    wanted = 2 * np.array([np.sin(v) * np.cos(2 * u), np.cos(v), np.sin(v) * np.sin(2 * u)])
    np.testing.assert_allclose(built.positions.T, wanted, atol=1e-5)


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("Mesh", [10, 20, 30, 255]),
        ("Vertex", [51, 102, 153, 204]),
        ("Texture", YELLOW),
        ("TextureVertex", [51, 102, 0, 204]),
    ],
)
def test_the_four_color_sources(source, wanted):
    shape = mesh(QUAD, (0.2, 0.4, 0.6, 0.8), (0.25, 0.25))
    assert painted(model(shape, source, (10, 20, 30))) == [[wanted] * 2] * 2


def test_v_starts_at_the_buffers_first_row():
    shape = mesh(QUAD, uv=(QUAD[:, :2] + 1) / 2)
    assert painted(model(shape, "Texture")) == [[BLUE, YELLOW], [YELLOW, BLUE]]


@pytest.mark.parametrize(
    ("mode", "wanted"),
    [
        ("Repeat", [YELLOW, BLUE]),
        ("MirroredRepeat", [BLUE, YELLOW]),
        ("ClampToEdge", [BLUE, BLUE]),
        ("ClampToBorder", [[0] * 4] * 2),
    ],
)
def test_each_axis_has_its_own_address_mode(mode, wanted):
    for beyond, color in zip((1.25, 1.75), wanted, strict=True):
        for uv, axis in (((beyond, 0.25), "addressModeU"), ((0.25, beyond), "addressModeV")):
            assert painted(model(mesh(QUAD, uv=uv), "Texture", **{axis: mode}))[0][0] == color


@pytest.mark.parametrize(("repeats", "used"), [(0.6, "magnification"), (7.3, "minification")])
@pytest.mark.parametrize("nearest", ["magnification", "minification"])
def test_the_filter_depends_on_the_scale(repeats, used, nearest):
    shape = mesh(QUAD, uv=QUAD[:, :2] * repeats)
    rows = painted(model(shape, "Texture", **{f"{nearest}Filter": "Nearest"}), 8)
    assert all(pixel in (YELLOW, BLUE) for row in rows for pixel in row) == (used == nearest)


def test_blending_needs_both_functions():
    shape = mesh(QUAD, (1, 0, 0, 0.2))
    assert painted(model(shape, "Vertex", blend=OVER))[0][0] == [131, 80, 80, 90]
    assert painted(model(shape, "Vertex", blend=OVER[:1]))[0][0] == [255, 0, 0, 51]
    factors = [mesh_of(model(shape, blend=(f, f))).blend.source for f in get_args(BlendFunction)]
    assert factors == list(Factor)


@pytest.mark.parametrize("vertices", [3, 5, 6])
def test_drawing_flat_takes_the_whole_triangles_that_both_sides_have(vertices):
    for in_mesh, given in ((vertices, 6), (6, vertices)):
        canvas = np.zeros((4, 4, 4), np.uint8)
        subject = model(mesh(np.zeros((in_mesh, 3)), (1, 0, 0, 1)), "Vertex")
        draw_flat(subject, canvas, (QUAD[:given, :2] + 1) * 2)
        assert (canvas[3, 3, 0], canvas[0, 0, 0]) == (255, 255 if vertices == 6 else 0)


SHAPES = {
    "box": box(),
    "sheet": box(0.01, 2, 2),
    "vast": box(3e38, 3e38, 3e38),
    "tiny": sphere(8, 1e-30),
    "floor": plane(),
    "wall": mesh(QUAD),
    "side wall": mesh(QUAD[:, ::-1]),
    "oblique": mesh(QUAD @ [[0.5, 0, -0.866], [0, 1, 0], [0, 0, 0]]),
    "far off": mesh(QUAD + 1000),
    "with a stray point": mesh([*QUAD, *[(500, 0, 0)] * 3]),
}


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
@pytest.mark.parametrize(("frames", "size"), [(1, SMALL), (2, (50, 80)), (4, SMALL), (24, SMALL)])
def test_the_turntable_starts_and_ends_well_and_stays_in_view(shape, frames, size):
    turntable = drawable(model(shape), frames)
    masks = [turntable.cutout(frame, size)[..., 3] == 255 for frame in range(frames)]
    assert min(masks[0].mean(), masks[-1].mean()) > 0.1
    for mask in masks:
        assert 0 < mask.sum() == mask[1:-1, 1:-1].sum()


@pytest.mark.parametrize("frames", [1, 2, 3, 24, 100])
@pytest.mark.parametrize("corners", [QUAD, QUAD[::-1]])
def test_a_quad_is_upright_and_unmirrored_at_both_ends(frames, corners):
    colors = np.column_stack([(corners[:, :2] + 1) / 2, np.zeros(6), np.ones(6)])
    turntable = drawable(model(mesh(corners, colors), "Vertex"), frames)
    for frame in (0, frames - 1):
        picture = turntable.cutout(frame, SMALL)
        assert picture[25, 50, 0] > picture[25, 30, 0]
        assert picture[15, 40, 1] > picture[35, 40, 1]


def test_it_turns_in_24_frames_unless_told_otherwise():
    turntable = drawable(model(mesh(QUAD)))
    assert len({screen.rgb().tobytes() for screen in turntable.screens()}) == 24
    with pytest.raises(InputError, match="at least 1"):
        drawable(model(box()), 0)


@pytest.mark.parametrize("color", [(0, 0, 0), (255, 255, 255), (68, 102, 136), (128, 128, 128)])
def test_the_background_sets_the_model_off(color):
    picture = drawable(model(box(), color=color)).truecolor(0).astype(int)
    assert picture[100, 160].tolist() == [*color, 255]
    assert np.abs(picture[100, 160] - picture[0, 0]).max() >= 56


def test_only_a_blended_model_is_translucent():
    shape = mesh(QUAD, (1, 0, 0, 0.4))
    for blend, alpha in ((OVER, 102), ((), 255)):
        turntable = drawable(model(shape, "Vertex", blend=blend))
        assert turntable.cutout()[100, 160].tolist() == [255, 0, 0, alpha]
        assert turntable.cutout()[0, 0].tolist() == [0, 0, 0, 0]
        assert (turntable.truecolor()[..., 3] == 255).all()


@pytest.mark.parametrize(("behind", "wanted"), [(0, BLUE), (0.1, YELLOW)])
def test_depth_decides_except_within_one_plane(behind, wanted):
    corners = [*QUAD, *(QUAD * 0.7 - (0, 0, behind))]
    turntable = drawable(model(mesh(corners, np.repeat([YELLOW, BLUE], 6, 0) / 255), "Vertex"))
    for frame in (0, 1, 23):
        assert (turntable.truecolor(frame)[85:115, 145:175] == wanted).all()


@pytest.mark.parametrize(
    "shape", [mesh([]), mesh(QUAD[:2]), mesh(QUAD * 0), box(0, 0, 1), sphere(0), sphere(1)]
)
def test_a_mesh_with_no_area_says_so(shape):
    turntable = drawable(model(shape, "TextureVertex"))
    assert "no triangle" in turntable.notes[0]
    assert turntable.truecolor().shape == (200, 320, 4)
    assert not turntable.cutout().any()


def test_a_billion_segments_are_refused():
    with pytest.raises(InputError, match="2,000,000"):
        model(sphere(10**9))


def test_a_light_gives_each_face_of_a_cube_its_own_shade():
    cube = language.BoxMeshGenerator(name="box", ambient_color="white", width=1, height=1, depth=1)
    parts = [
        language.Color(name="white", red=255, green=255, blue=255),
        language.PixelBuffer(name="pixels", width=1, height=1),
        language.Texture(name="texture", pixel_buffer="pixels"),
        language.Material(
            name="material",
            material_type="Blinn-Phong",
            ambient_color_source="Mesh",
            ambient_color_texture="texture",
        ),
        model := language.Model(name="cube", mesh="box", material="material"),
    ]
    language.Definitions([cube, *parts]).link()
    plain, lit = (models.drawable(model, 1, light).cutout(0, (40, 40)) for light in (False, True))
    assert np.array_equal(plain[..., 3], lit[..., 3])
    solid = lit[..., 3] == 255
    assert np.unique(plain[solid][:, 0]).tolist() == [255]
    assert len(np.unique(lit[solid][:, 0] // 17)) == 3
    assert lit[22, 14, 0] > lit[22, 29, 0]

import zlib
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from adl import widgets
from adl.language import LimitError
from adl.options import ArtOptions
from adl.sources import open_drawables
from adl.widgets import State
from adl.widgets.glyphs import glyph
from joey.errors import InputError
from tests.language.helper import asset, color, text
from tests.widgets.helper import drawn, first, label, panel, toggle, widget

STATES = ("disabled", "pressed", "hovered", "focused")
COLORS = [color(name, number, 0, 0) for number, name in enumerate(("normal", *STATES))]
BORDER = [87, 104, 118, 255]


def opaque(*fractions):
    return [*(round(255 * each) for each in fractions), 255]


def bounds(mask):
    rows, columns = mask.nonzero()
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def where(picture, rgba):
    return bounds((picture == rgba).all(axis=2))


def button(text="", **entries):
    return widget("Button", "button", 120, 60, text=text, **entries)


def slider(value, step=0, low=0, high=10):
    return widget("Slider", "slider", 100, 10, minimum=low, maximum=high, value=value, step=step)


def segments(**entries):
    return widget(
        "SegmentedChoice", "s", 90, 20, labels=[""] * 3, **{"selectedIndex": 1, **entries}
    )


def test_a_button_has_its_border_inside():
    picture = drawn(button(borderWidth=3))
    assert where(picture, [56, 120, 240, 255]) == (3, 3, 117, 57)
    assert picture[0, 0].tolist() == picture[-1, -1].tolist() == BORDER
    assert (drawn(button(borderWidth=999)) == BORDER).all()


@pytest.mark.parametrize(
    ("state", "red"),
    [
        (State.NORMAL, 0),
        (~State.NORMAL, 1),
        (State.PRESSED | State.HOVERED | State.FOCUSED, 2),
        (State.HOVERED | State.FOCUSED, 3),
        (State.FOCUSED, 4),
    ],
)
def test_the_colours_of_a_button_by_priority(state, red):
    entries = {f"{name}BackgroundColor": name for name in STATES}
    assert drawn(button(backgroundColor="normal", **entries), *COLORS, state=state)[0, 0, 0] == red
    assert drawn(button(backgroundColor="normal"), *COLORS, state=state)[0, 0, 0] == 0
    assert drawn(button(), state=state)[0, 0, 0] == 56


def test_a_child_takes_its_state_by_name():
    assets = panel(["button"], 120, 60), button(pressedBackgroundColor="pressed"), *COLORS
    assert drawn(*assets, states={"button": State.PRESSED})[0, 0, 0] == 2
    with pytest.raises(InputError, match=r'did you mean "button".*its name in states'):
        drawn(*assets, states={"buton": State.PRESSED})


@pytest.mark.parametrize(
    ("horizontal", "vertical", "third"),
    [("Left", "Top", 0), ("Center", "Center", 1), ("Right", "Bottom", 2)],
)
def test_text_is_aligned_in_labels_and_buttons(horizontal, vertical, third):
    entries = {"horizontalAlignment": horizontal, "verticalAlignment": vertical, "pixelSize": 14}
    for picture in drawn(button("Hg", **entries)), drawn(label("Hg", 120, 60, **entries)):
        left, top, right, bottom = where(picture, [255] * 4)
        assert (left // 40, right // 41, top // 20, bottom // 21) == (third,) * 4


@pytest.mark.parametrize("make", [label, button])
def test_an_alignment_that_is_plainly_meant_is_honoured_and_any_other_named(make):
    odd = drawn(make("Hg", horizontalAlignment="right", verticalAlignment="middle"))
    plain = drawn(make("Hg", horizontalAlignment="Right", verticalAlignment="Center"))
    assert np.array_equal(odd, plain)
    with pytest.raises(
        InputError, match=r'must be one of Left, Center, Right; did you mean "Right'
    ):
        drawn(make("Hg", horizontalAlignment="Rigth"))


@pytest.mark.parametrize("size", [(8, 4), (12, 12), (16, 8), (24, 12), (26, 13), (32, 16)])
def test_a_small_toggle_has_a_knob_that_moves(size):
    knob = opaque(0.92, 0.94, 0.96)
    off, on = (where(drawn(toggle("t", *size, checked=each)), knob) for each in (False, True))
    assert off[0] < on[0]
    assert min(on[:2]) >= 1
    assert on[3] - on[1] >= 0.4 * size[1]


def test_text_of_the_default_size_shrinks_to_a_small_control():
    small = widget("Button", "b", 32, 12, text="Play")
    assert widgets.drawable(first(small)).notes == []
    assert "cut off" in widgets.drawable(first({**small, "pixelSize": 24})).notes[0]


@pytest.mark.parametrize("character", "H8@gЖé.")
def test_a_large_glyph_has_the_shape_that_freetype_gives_it(character):
    font = ImageFont.truetype(Path(find_spec("pygame").origin).with_name("freesansbold.ttf"), 200)
    theirs = Image.new("L", (300, 300))
    ImageDraw.Draw(theirs).text((30, 220), character, 255, font, anchor="ls")
    ink, left, top = glyph(character, 200)
    ours = Image.new("L", (300, 300))
    ours.paste(Image.fromarray(ink), (30 + left, 220 - top))
    for one, other in (ours, theirs), (theirs, ours):  # each moves edges to the grid in its own way
        within_two_pixels = np.asarray(other.filter(ImageFilter.MaxFilter(5))) > 0
        assert within_two_pixels[np.asarray(one) > 127].all()


def test_text_is_the_same_under_every_version_of_every_library():
    """The number is only a record. If it has to change, so do users' baselines."""
    words = "Sphinx of black quartz, judge my vow! 0123456789 Größe Жук Ωλ"
    pictures = [drawn(label(words, 1500, 50, pixelSize=size)) for size in (6, 8, 12, 13, 24, 44)]
    assert zlib.crc32(np.array(pictures)) == 0x18B74AA5


@pytest.mark.parametrize("end", ["\n", "\r", "\r\n"])
def test_lines_are_a_quarter_of_their_height_apart(end):
    _, top, _, height = bounds(drawn(label("Hg", 100, 99, pixelSize=30))[..., 3])
    two = bounds(drawn(label(f"Hg{end}Hg", 100, 99, pixelSize=30))[..., 3])
    assert (top, two[3]) == (0, 2 * height + height // 4)


def test_text_is_blended_by_its_alpha():
    assert drawn(label("H", alpha=102, pixelSize=30))[..., 3].max() == 102


def test_long_text_is_clipped_to_its_label_and_noted():
    root = widgets.drawable(first(panel(["label"]), label("W" * 5000, 30, 20)))
    assert bounds(root.cutout()[..., 3])[2] == 30
    assert root.notes == ['the text of "label" is cut off']


def test_a_missing_glyph_is_noted():
    assert widgets.drawable(first(label("Größe Жук"))).notes == []
    assert widgets.drawable(first(label("a語"))).notes == ['the font lacks "語", in "label"']


def test_scaled_text_stays_legible_where_it_has_room():
    picture = widgets.drawable(first(label("H", 1280, 100, pixelSize=16))).cutout(size=(320, 200))
    _, top, _, bottom = bounds(picture[..., 3])
    assert bottom - top >= 6  # a quarter of 16 pixels would leave capitals 3 high


@pytest.mark.parametrize("size", range(8, 15))
def test_a_decimal_point_stands_clear_of_its_digits(size):
    ink = drawn(label("1.0", pixelSize=size))[..., 3].max(axis=0) > 64
    assert np.count_nonzero(np.diff(ink.astype(int), prepend=0) == 1) == 3


def test_a_layout_that_paints_nothing_says_so():
    assert "paints nothing" in widgets.drawable(first(panel([]))).notes[0]


def test_enormous_text_is_refused():
    with pytest.raises(LimitError, match="limit of 2,048"):
        drawn(label("H", pixelSize=2**32 - 1))


def test_dark_text_gets_a_light_backdrop():
    picture = widgets.drawable(first(label("H", red=0, green=0, blue=0))).truecolor()
    assert picture[-1, -1].min() > 200


def test_a_border_is_never_scaled_away():
    wide = widgets.drawable(first({**button(borderWidth=1), "width": 3200, "height": 2000}))
    assert where(wide.truecolor(size=(320, 200)), [56, 120, 240, 255]) == (1, 1, 319, 199)


def test_the_parts_of_a_slider():
    picture = drawn(slider(3))
    assert where(picture, opaque(0.26, 0.56, 0.86)) == (0, 4, 25, 6)
    assert where(picture, opaque(0.90, 0.92, 0.96)) == (25, 0, 35, 10)
    assert where(picture, opaque(0.24, 0.26, 0.30)) == (35, 4, 100, 6)
    busy = drawn(slider(3), state=State.HOVERED | State.PRESSED | State.FOCUSED)
    assert busy[5, [0, 30, 99]].tolist() == [
        opaque(0.34, 0.56, 0.86),
        opaque(0.72, 0.92, 0.96),
        opaque(0.24, 0.26, 0.42),
    ]


@pytest.mark.parametrize(
    ("control", "left", "width"),
    [
        (slider(5, step=2), 55, 100),
        (slider(4.9, step=2), 35, 100),
        (slider(0.35, step=0.1, high=1), 35, 100),
        (slider(10, step=4), 95, 105),
        (slider(99), 95, 105),
        (slider(-5), 0, 105),
        (slider(7, low=7, high=7), 0, 105),
        (slider(0, 5e-324, -1e308, 1e308), 45, 100),
    ],
)
def test_a_slider_clamps_and_snaps_and_its_knob_overhangs(control, left, width):
    picture = drawn(control)
    assert (where(picture, opaque(0.90, 0.92, 0.96))[0], picture.shape[1]) == (left, width)


def test_a_toggle():
    knob = opaque(0.92, 0.94, 0.96)
    on, off = drawn(toggle("t")), drawn(toggle("t", checked=False))
    assert (where(on, knob), on[0, 0].tolist()) == ((26, 6, 34, 14), opaque(0.18, 0.58, 0.32))
    assert (where(off, knob), off[0, 0].tolist()) == ((6, 6, 14, 14), opaque(0.22, 0.24, 0.28))
    busy = drawn(toggle("t"), state=State.HOVERED | State.PRESSED | State.FOCUSED)
    assert busy[0, 0].tolist() == opaque(0.195, 0.495, 0.42)


def test_segments():
    selected = opaque(0.24, 0.48, 0.82)
    plain = drawn(segments())
    assert where(plain, selected) == (31, 0, 59, 20)
    assert (plain[0, :, 3] == 0).nonzero()[0].tolist() == [0, 29, 30, 59, 60, 89]
    assert plain[0, 1].tolist() == opaque(0.18, 0.20, 0.26)
    assert drawn(segments(), state=State.FOCUSED)[0, 1].tolist() == opaque(0.18, 0.20, 0.34)
    bordered = drawn(segments(borderWidth=2, selectedIndex=99))
    assert where(bordered, selected) == (60, 2, 88, 18)
    strips = (bordered[10] == BORDER).all(axis=1).nonzero()[0]
    assert strips.tolist() == [0, 1, 28, 29, 58, 59, 88, 89]


def frame(quads):
    return (
        asset("Model", "model", mesh="mesh", material="material"),
        asset(
            "Mesh",
            "mesh",
            ambientColor="ink",
            vertexPositions=[0] * 18 * len(quads),
            vertexAmbientColors=[channel for quad in quads for channel in quad * 6],
            vertexAmbientColorTextureCoordinates=[0] * 12 * len(quads),
        ),
        asset(
            "Material",
            "material",
            materialType="Blinn-Phong",
            ambientColorSource="Vertex",
            ambientColorTexture="texture",
            blendSourceFunction="SourceAlpha",
            blendDestinationFunction="OneMinusSourceAlpha",
        ),
        asset("Texture", "texture", pixelBuffer="buffer"),
        asset("PixelBuffer", "buffer", width=1, height=1, operations=[]),
        color("ink"),
    )


def test_a_background_model_becomes_the_interior_and_four_strips():
    quads = [[1, 1, 1, 0.4], [1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1], [1, 1, 0, 1]]
    root = panel([], 50, 30, backgroundModel="model", backgroundBorderWidth=2)
    picture = drawn(root, *frame(quads))
    assert [where(picture, np.multiply(quad, 255).round()) for quad in quads] == [
        (2, 2, 48, 28),
        (0, 28, 50, 30),
        (0, 0, 50, 2),
        (0, 2, 2, 28),
        (48, 2, 50, 28),
    ]
    assert (drawn({**root, "backgroundBorderWidth": 0}, *frame(quads))[..., 3] == 102).all()
    assert not drawn(root, *frame(quads[:1]))[0, :, 3].any()


def test_a_background_with_no_shape_of_its_own_is_drawn_only_in_its_panel(tmp_path):
    def names(*assets, only=None):
        (tmp_path / "a.adl").write_text(text(list(assets)))
        return [each.name for each in open_drawables(tmp_path, ArtOptions(only=only))]

    root = panel([], backgroundModel="model")
    model, mesh, *rest = frame([[1, 1, 1, 1]])
    assert names(root, model, mesh, *rest) == ["panel", "buffer"]
    assert names(root, model, mesh, *rest, only="model") == ["model"]
    shaped = mesh | {"vertexPositions": [0, 0, 0, 1, 0, 0, 0, 1, 0] * 2}
    assert names(root, model, shaped, *rest) == ["panel", "model", "buffer"]


lengths = st.integers(0, 40) | st.integers(0, 2**32 - 1)


@given(lengths, lengths, lengths, st.integers(0, 60), st.integers(-50, 50), st.text(max_size=4))
def test_widgets_of_any_size_can_be_drawn(width, height, border, size, gap, words):
    box = {"width": width, "height": height}
    look = {"borderWidth": border, "pixelSize": size, **box}
    controls = [
        button(words, horizontalAlignment="Left", verticalAlignment="Top") | look,
        segments() | look | {"labels": [words] * 3},
        slider(1) | box,
        toggle("t") | box,
        label(words, pixelSize=size + 1) | box,
    ]
    entries = {"gap": gap, "backgroundModel": "model", "backgroundBorderWidth": border}
    root = panel([each["name"] for each in controls], width, height, **entries)
    picture = widgets.drawable(first(root, *controls, *frame([[1, 1, 1, 1]] * 5)))
    assert (picture.truecolor(size=(64, 40))[..., 3] == np.full((40, 64), 255)).all()

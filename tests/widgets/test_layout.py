import numpy as np
import pytest

from adl import widgets
from adl.language import LimitError, SemanticalError, load
from adl.widgets.layout import lay_out
from tests.language.helper import linked
from tests.widgets.helper import first, label, panel, toggle, widget

PAIR = toggle("a", 40, 20, left=999, bottom=-999), toggle("b", 30, 13)


def boxes(*assets):
    return [tuple(box) for _, box in lay_out(first(*assets))[1:]]


@pytest.mark.parametrize(
    ("vertical", "main", "cross", "expected"),
    [
        # The content box runs from x 11 to 107, and from y 22 to 116.
        (True, "Start", "Start", [(11, 96, 40, 20), (11, 77, 30, 13)]),
        (True, "Center", "Center", [(39, 69, 40, 20), (44, 50, 30, 13)]),
        (True, "End", "End", [(67, 41, 40, 20), (77, 22, 30, 13)]),
        (True, "Stretch", "Stretch", [(11, 69, 96, 20), (11, 50, 96, 13)]),
        (False, "Start", "Start", [(11, 22, 40, 20), (57, 22, 30, 13)]),
        (False, "Center", "Center", [(21, 59, 40, 20), (67, 62, 30, 13)]),
        (False, "End", "End", [(31, 96, 40, 20), (77, 103, 30, 13)]),
        (False, "Stretch", "Stretch", [(21, 22, 40, 94), (67, 22, 30, 94)]),
    ],
)
def test_alignment(vertical, main, cross, expected):
    entries = {"vertical": vertical, "mainAlignment": main, "crossAlignment": cross, "gap": 6}
    root = panel(["a", "b"], left=10, bottom=20, padding=(1, 2, 3, 4), **entries)
    assert boxes(root, *PAIR) == expected


def test_a_stretched_panel_lays_out_in_its_new_size():
    inner = panel(["b"], 10, 50, "inner", crossAlignment="End")
    assert boxes(panel(["inner", "b"], crossAlignment="Stretch"), inner, PAIR[1]) == [
        (0, 50, 100, 50),
        (70, 87, 30, 13),
        (0, 37, 100, 13),
    ]


def test_overflow_is_noted_and_neither_shrunk_nor_clipped():
    root = panel(["a", "a"], 30, 30, mainAlignment="End", crossAlignment="Center")
    assert boxes(root, *PAIR) == [(0, 10, 40, 20), (0, -10, 40, 20)]
    picture = widgets.drawable(first(root, *PAIR))
    assert picture.notes == [
        'the children of "panel" overflow by 10 pixels at the right and 10 pixels at the bottom'
    ]
    assert picture.cutout()[..., 3].tolist() == [[255] * 40] * 40


def painted(widget):
    rows, columns = widgets.drawable(first(widget)).cutout(size=(320, 200))[..., 3].nonzero()
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def test_a_widget_stays_where_it_is_if_that_is_on_the_screen():
    assert painted(toggle("a", left=10, bottom=30)) == (10, 150, 50, 170)
    assert painted(toggle("a", left=300, bottom=30)) == (140, 90, 180, 110)


def test_a_large_widget_is_scaled_and_says_so():
    large = toggle("a", 1280, 400)
    assert painted(large) == (0, 50, 320, 150)
    assert widgets.drawable(first(large)).notes == ["scaled to 25% of 1280x400 to fit the screen"]


def test_the_largest_widget_fits_the_screen_but_has_no_picture_of_its_own_size():
    largest = toggle("a", 2**32 - 1, 2**32 - 1, left=-(2**31))
    assert painted(largest) == (60, 0, 260, 200)
    with pytest.raises(LimitError, match="8,192"):
        widgets.drawable(first(largest)).truecolor()


def test_only_roots_are_drawables():
    definitions = list(linked(panel(["a"]), *PAIR))
    assert [each.name for each in widgets.drawables(definitions)] == ["panel", "b"]


def test_panels_nest_deeper_than_python_recurses():
    chain = [panel([f"p{depth + 1}"], name=f"p{depth}") for depth in range(1500)]
    assert widgets.drawable(first(*chain, toggle("p1500"))).cutout()[:20, :40, 3].all()


def test_doubled_children_are_refused_at_once():
    chain = [panel([f"p{depth + 1}"] * 2, name=f"p{depth}") for depth in range(60)]
    with pytest.raises(LimitError, match="limit of 50,000 widgets"):
        lay_out(first(*chain, toggle("p60")))


@pytest.mark.parametrize(
    ("asset", "words"),
    [
        (panel([], mainAlignment="Centre"), 'mainAlignment must be.*did you mean "Center"'),
        (panel([], crossAlignment="Left"), "crossAlignment must be"),
        (panel([], padding=(0, 0, -1, 0)), "paddingRight must be at least 0"),
        (label("a", pixelSize=0), "pixelSize must be above 0"),
        (widget("SegmentedChoice", "s", 9, 9, selectedIndex=0, labels=[]), "must not be empty"),
    ],
)
def test_what_links_but_cannot_be_drawn(asset, words):
    picture = widgets.drawable(first(asset))
    with pytest.raises(SemanticalError, match=words):
        picture.truecolor()


def test_the_example_menu_survives_palette_fitting(examples):
    (menu,) = widgets.drawables(load(examples / "assets"))
    assert menu.notes == []
    error = next(menu.screens()).rgb() - menu.truecolor(size=(320, 200))[..., :3].astype(int)
    assert np.abs(error).mean() < 17 / 2


def test_the_start_menu_of_the_corpus(corpus):
    definitions = load(corpus / "adl" / "new-anima-menu")
    root = next(each for each in definitions if each.name.endswith("StartRoot"))
    placed = [(box.left, box.bottom) for _, box in lay_out(root)[1:]]
    assert placed == [(80, bottom) for bottom in (368, 282, 220, 158, 96, 34)]
    notes = [note for each in widgets.drawables(definitions) for note in each.notes]
    assert [note[-22:] for note in notes if "scaled" not in note] == ["92 pixels at the right"]

from adl import widgets
from tests.language.helper import asset, linked


def widget(kind, name, width, height, **entries):
    box = {"left": 0, "bottom": 0, "width": width, "height": height}
    return asset(f"UI.{kind}", name, **{**box, **entries})


def toggle(name, width=40, height=20, **entries):
    return widget("Toggle", name, width, height, **{"checked": True, **entries})


def label(text, width=100, height=40, **entries):
    look = {"red": 255, "green": 255, "blue": 255, "alpha": 255, "pixelSize": 12}
    place = {"horizontalAlignment": "Left", "verticalAlignment": "Top"}
    return widget("Label", "label", width, height, text=text, **{**look, **place, **entries})


def panel(children, width=100, height=100, name="panel", padding=(0, 0, 0, 0), **entries):
    paddings = [f"padding{side}" for side in ("Left", "Bottom", "Right", "Top")]
    stack = {"vertical": True, "gap": 0, "mainAlignment": "Start", "crossAlignment": "Start"}
    stack |= dict(zip(paddings, padding, strict=True)) | entries
    return widget("StackPanel", name, width, height, children=children, **stack)


def first(*assets):
    return linked(*assets)[assets[0]["name"]]


def drawn(*assets, **states):
    """The first asset at its own size, with what it leaves unpainted transparent."""
    return widgets.drawable(first(*assets), **states).cutout()

"""ADL's widgets as pictures."""

from adl.widgets.looks import State
from adl.widgets.picture import WidgetDrawable, drawable, drawables

__all__ = ["State", "WidgetDrawable", "drawable", "drawables"]

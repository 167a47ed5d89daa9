"""Scintillator's video synths, rendered on the CPU.

A file goes through `documents` (YAML), `schema` (keys and kinds) and `checks` (the graph) to a
`plan`, once. `layers` then runs plans and blends them, as often as it is asked.
"""

from adl.scinth.animation import Animation, drawables
from adl.scinth.definition import ScinthDef, load
from adl.scinth.layers import Layer, render

__all__ = ["Animation", "Layer", "ScinthDef", "drawables", "load", "render"]

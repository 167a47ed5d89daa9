"""ADL Models as triangles and as pictures."""

from adl.models.materials import mesh_of
from adl.models.overlay import draw_flat
from adl.models.turntable import drawable, is_blank

__all__ = ["draw_flat", "drawable", "is_blank", "mesh_of"]

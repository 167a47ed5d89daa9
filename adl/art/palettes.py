"""Palettes that a program changes."""

from adl.palette.rules import Colors, as_shown


def faded(palette: Colors, brightness: float) -> list[int]:
    """A palette on its way between black (0) and itself (1)."""
    if not 0 <= brightness <= 1:
        raise ValueError(f"brightness ({brightness}) must be from 0 to 1")
    return [
        sum(int((word >> shift & 15) * brightness + 0.5) << shift for shift in (8, 4, 0))
        for word in as_shown(palette).tolist()
    ]

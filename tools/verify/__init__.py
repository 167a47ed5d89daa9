"""The work of `joey verify`, and its verdict."""

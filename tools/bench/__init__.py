"""The figures of `joey bench`. Each module measures one area in `figures()`."""

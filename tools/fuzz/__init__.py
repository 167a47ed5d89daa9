"""The work of `joey fuzz`, and its outcome."""

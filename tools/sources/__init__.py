"""Turns every kind of source into runs."""

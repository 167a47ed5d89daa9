"""Searches for a trace on which a port and the reference disagree, and shrinks it."""

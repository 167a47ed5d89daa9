"""Simulated machines, and the pixel layouts that they share."""

"""Judges a port that someone else wrote, however its calls are made."""

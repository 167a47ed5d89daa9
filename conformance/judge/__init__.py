"""Compares each port with the reference, the ports with each other, and a run with its baseline."""

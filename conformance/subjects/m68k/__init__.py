"""Calls a port that is 68000 machine code, on an emulated processor in this process."""

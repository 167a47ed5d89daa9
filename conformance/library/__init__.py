"""Judges a port written in C, through a shared library that runs in a child process."""

"""Calls a port that is a shared library for this computer, in a child process."""

"""A trace for a real machine: a small C89 interpreter, and a file of records for it to read."""

from conformance.export.replay.source import DATA_SUFFIX, write_replay

__all__ = ["DATA_SUFFIX", "write_replay"]

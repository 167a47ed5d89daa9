"""Exit statuses. A command returns one, or None for agreement."""

from enum import IntEnum


class Status(IntEnum):
    AGREEMENT = 0
    DISAGREEMENT = 1
    BAD_INPUT = 2  # also a check that could not be completed
    INTERRUPTED = 130
    PIPE_CLOSED = 141

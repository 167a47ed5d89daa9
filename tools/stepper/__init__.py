"""The stepper: `state` knows what to show, with no pygame, and `ui` draws it.

`state.judging` goes through a recording once, from start to end, and leaves checkpoints. The
cursor then reaches any call from the nearest one, without judging again.
"""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

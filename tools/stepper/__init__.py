"""The stepper: `state` knows what to show, with no pygame, and `ui` draws it.

Loading plays each run on the reference, so any call can be shown at once. Judging then follows
behind with the ports. Both leave checkpoints, and a cursor reaches a call from the nearest.
"""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

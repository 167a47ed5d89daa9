"""The stepper.

    reading the source       loading, changes, reloading
    state, with no pygame    survey -> cursor -> panes -> views, inspector; all held by stepper
    the window               layout, painter, drawing, bars, panels, keys, window

The survey judges a recording once, from start to end. The cursor then reaches any call from the
survey's nearest checkpoint, without judging again.
"""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

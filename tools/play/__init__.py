"""`joey run`: a program played live. `session` is the play, and `window` shows it."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

import textwrap

GAME = """
from joey import *

jlInit(port="st")
stage = jlStageGet()
for frame in range(3):
    jlFillRect(stage, 10 * frame + 1, 20, 6, 2, 15)
    jlStagePresent()
    jlWaitVBL()
"""

ENDLESS = """
from joey import *

jlInit()
while True:
    jlDrawPixel(jlStageGet(), jlFrameCount() % 320, 0, 15)
    jlStagePresent()
    jlWaitVBL()
"""


def write(path, text):
    path.write_text(textwrap.dedent(text).lstrip(), "utf-8")
    return path

"""DOS: DOSBox runs the .com."""

from conformance.boot.formats import com
from conformance.emulators.sandbox import Sandbox
from conformance.emulators.screenshots import Rgb, poll
from joey import JL_SURFACE_HEIGHT, JL_SURFACE_WIDTH
from joey.port import Port

# machine=vgaonly would double the pixels and round the colours to 16 bits.
SETTINGS = """\
[sdl]
output=surface
usescancodes=false
[dosbox]
machine=svga_s3
captures=shots
[render]
scaler=none
aspect=false
[cpu]
cycles=fixed 30000
[mixer]
nosound=true
[midi]
mpu401=none
mididevice=none
[serial]
serial1=disabled
serial2=disabled
[ipx]
ipx=false
[autoexec]
mount c c
c:
frame.com
"""


def show(port: Port, box: Sandbox) -> Rgb:
    box.write("c/frame.com", com(port))
    box.write("dosbox.conf", SETTINGS)
    (box.folder / "shots").mkdir()
    box.start_display()
    box.start("dosbox", "-conf", "dosbox.conf")
    return poll(box, "ctrl+F5", _left_text_mode)


def _left_text_mode(shot: Rgb) -> bool:
    return shot.shape[:2] == (JL_SURFACE_HEIGHT, JL_SURFACE_WIDTH)

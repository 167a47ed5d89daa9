"""An orrery: a station circles a moon, which circles a planet, which circles the sun.

    joey run examples/orrery/orrery.py       the arrow keys move the camera
    joey verify examples/orrery/orrery.py

Only pivots are ever turned. Each body follows because it hangs beneath one.
"""

from pathlib import Path

from adl.frames import (
    RwFrame,
    RwFrameAddChild,
    RwFrameCreate,
    RwFrameRotate,
    RwFrameScale,
    RwFrameTranslate,
    attach,
    rwCOMBINEPOSTCONCAT,
    rwCOMBINEPRECONCAT,
    rwCOMBINEREPLACE,
)
from adl.scene import Atomic, Camera, Perspective, Scene, load_models
from joey import jlInit, jlStageGet, jlStagePresent, jlWaitVBL, keys

FRAMES = 240
RIGHT, UP = (1, 0, 0), (0, 1, 0)

models = load_models(Path(__file__).with_name("orrery.adl"))
motors: dict[RwFrame, float] = {}  # degrees for each frame of the animation


def joint(parent: RwFrame, offset: tuple[float, float, float] = (0, 0, 0)) -> RwFrame:
    frame = RwFrameTranslate(RwFrameCreate(), offset, rwCOMBINEREPLACE)
    RwFrameAddChild(parent, frame)
    return frame


def rod(parent: RwFrame, center: tuple[float, float, float], size: tuple[float, ...]) -> None:
    frame = RwFrameScale(joint(parent, center), size, rwCOMBINEPRECONCAT)
    attach(frame, Atomic(models["Orrery.Rod"]))


def body(parent: RwFrame, name: str, spin: float) -> None:
    """A body spins on a frame of its own, so that its satellites do not spin with it."""
    frame = joint(parent)
    motors[frame] = spin
    attach(frame, Atomic(models[f"Orrery.{name}"]))


def orbit(parent: RwFrame, name: str, radius: float, speed: float, start: float) -> RwFrame:
    """Put a body on an arm that turns about `parent`, and return the end of the arm."""
    pivot = RwFrameRotate(joint(parent), UP, start, rwCOMBINEREPLACE)
    motors[pivot] = speed
    rod(pivot, (radius / 2, 0, 0), (radius, 0.07, 0.07))
    end = joint(pivot, (radius, 0, 0))
    body(end, name, spin=3)
    return end


world = RwFrameCreate()
body(world, "Sun", spin=-1.5)
rod(world, (0, -1.3, 0), (0.2, 2.6, 0.2))
attach(joint(world, (0, -2.6, 0)), Atomic(models["Orrery.Base"]))
orbit(world, "RedPlanet", radius=2.0, speed=3, start=200)
planet = orbit(world, "BluePlanet", radius=5.2, speed=1.5, start=-30)
moon = orbit(planet, "Moon", radius=1.6, speed=4.5, start=90)
orbit(moon, "Station", radius=0.65, speed=-12, start=0)

boom = RwFrameRotate(joint(world, (0, -1, 0)), RIGHT, -28, rwCOMBINEPRECONCAT)
camera = attach(joint(boom, (0, 0, 17)), Camera(Perspective(field_of_view=34)))
scene = Scene(world, camera, background=(0, 0, 34))

jlInit()
for _ in range(FRAMES):
    scene.draw(jlStageGet())
    jlStagePresent()
    jlWaitVBL()
    for motor, degrees in motors.items():
        RwFrameRotate(motor, UP, degrees, rwCOMBINEPRECONCAT)
    held = keys()
    RwFrameRotate(boom, RIGHT, 2 * (("down" in held) - ("up" in held)), rwCOMBINEPRECONCAT)
    RwFrameRotate(boom, UP, 2 * (("right" in held) - ("left" in held)), rwCOMBINEPOSTCONCAT)

import json

import numpy as np
import pytest

import adl.frames as rw
from adl.scene import Atomic, Camera, Orthographic, Perspective, Scene
from joey import Machine
from tests.frames.building import named
from tests.raster.assets import QUAD, mesh, model, sphere

RED, GREEN = (255, 0, 0), (0, 255, 0)


def at(parent, position, item):
    frame = rw.RwFrameTranslate(named(None, parent), position, rw.rwCOMBINEREPLACE)
    rw.attach(frame, item)
    return frame


def tile(color):
    return Atomic(model(mesh(QUAD), color=color))


def scene_of(root, projection=None):
    """By default ten pixels to a unit, with the origin in the middle."""
    camera = Camera(projection or Orthographic(height=20))
    at(None, (0, 0, 10), camera)
    return Scene(root, camera)


def bounds(scene, color):
    rows, columns = np.nonzero((scene.truecolor()[..., :3] == color).all(axis=2))
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def test_children_follow_their_parents():
    root = named("root")
    at(at(root, (4, 0, 0), tile(RED)), (3, 0, 0), tile(GREEN))
    scene = scene_of(root)
    assert bounds(scene, GREEN) == (220, 90, 240, 110)
    rw.RwFrameRotate(root, (0, 0, 1), 90, rw.rwCOMBINEPRECONCAT)
    assert bounds(scene, RED) == (150, 50, 170, 70)
    assert bounds(scene, GREEN) == (150, 20, 170, 40)
    assert not rw.RwFrameDirty(root)


def test_the_camera_moves_with_its_frame():
    scene = scene_of(at(None, (0, 0, 0), tile(RED)), Perspective(90))
    assert bounds(scene, RED) == (150, 90, 170, 110)
    rw.RwFrameTranslate(scene.camera.frame, (1, 0, -5), rw.rwCOMBINEPOSTCONCAT)
    assert bounds(scene, RED) == (120, 80, 160, 120)


@pytest.mark.parametrize("order", [list, reversed])
def test_glass_shows_what_is_behind_it_whatever_the_order(order):
    def glass(*color):
        blend = ("SourceAlpha", "OneMinusSourceAlpha")
        return Atomic(model(mesh(QUAD, color), "Vertex", blend=blend))

    root = named("root")
    layers = [tile(GREEN), tile(RED), glass(0, 1, 0, 0.2), glass(0, 0, 1, 0.4)]
    for z, item in order(list(enumerate(layers))):
        at(root, (0, 0, z), item)
    assert scene_of(root).truecolor()[100, 160].tolist() == [122, 31, 102, 255]


def test_drawing_puts_the_picture_on_the_display():
    machine = Machine("hosted")
    scene = scene_of(at(None, (0, 0, 0), tile((255, 136, 17))))
    scene.draw(machine.jlStageGet())
    machine.jlStagePresent()
    assert (machine.screenshot() == scene.truecolor()[..., :3]).all()


def test_what_stands_still_keeps_its_colors():
    root, machine = named("root"), Machine("hosted")
    colors = np.column_stack([(QUAD[:, :2] + 1) / 2, np.full(6, 0.5), np.ones(6)])
    at(root, (-10, 0, 0), Atomic(model(mesh(QUAD * 5, colors), "Vertex")))
    ball = at(root, (8, 0, 0), Atomic(model(sphere(12, radius=4), "Texture")))
    scene, shots = scene_of(root), []
    for _ in range(6):
        rw.RwFrameRotate(ball, (1, 1, 0), 10, rw.rwCOMBINEPRECONCAT)
        scene.draw(machine.jlStageGet())
        machine.jlStagePresent()
        shots.append(machine.screenshot())
    changed = (np.diff(shots, axis=0) != 0).any(axis=3)
    assert changed[:, :, 160:].any(axis=(1, 2)).all()
    assert changed[:, 50:150, 10:110].mean() < 0.01


def test_appearances_of_a_model_share_its_mesh():
    first, second = model(sphere(4)), model(sphere(4))
    atomics = [Atomic(each) for each in (first, second, first)]
    assert atomics[0].mesh is atomics[2].mesh is not atomics[1].mesh


def test_misuse_is_named():
    root = named("root")
    with pytest.raises(ValueError, match="not attached"):
        Scene(root, Camera()).truecolor()
    with pytest.raises(ValueError, match="background"):
        Scene(root, Camera(), background=(0.5, 0, 0))
    with pytest.raises(TypeError, match="Model"):
        Atomic("Orrery.Sun")
    scene = scene_of(root)
    rw.RwFrameScale(scene.camera.frame, (1, 0, 1), rw.rwCOMBINEPRECONCAT)
    with pytest.raises(ValueError, match="scaled to nothing"):
        scene.truecolor()


def test_the_orrery_moves_and_agrees_on_every_port(joey, examples):
    result = joey("verify", examples / "orrery" / "orrery.py", "--frames", 4, "--json")
    assert result.returncode == 0, result.stderr
    frames = [frame["hashes"] for frame in json.loads(result.stdout)["sources"][0]["frames"]]
    assert [(len(hashes), len(set(hashes.values()))) for hashes in frames] == [(7, 1)] * 4
    assert len({hashes["iigs"] for hashes in frames}) == 4

import numpy as np

from joey import Machine


def random_scene(name, seed=1):
    """A landed port that shows noise with a new palette on every line, and that as $0RGB words."""
    random = np.random.default_rng(seed)
    indices = random.integers(0, 16, (200, 320), np.uint8)
    palettes = random.integers(0, 0x1000, (16, 16), np.uint16)
    palettes[:, 0] = 0
    scbs = np.arange(200) % 16
    machine = Machine(name)
    stage = machine.jlStageGet()
    for number, colors in enumerate(palettes):
        machine.jlPaletteSet(stage, number, colors)
    for line, palette in enumerate(scbs):
        machine.jlScbSet(stage, line, palette)
    machine.jlSurfacePasteIndexed(stage, 0, 0, 320, 200, indices, 320, False)
    machine.jlStagePresent()
    return machine.port.landed(), palettes[scbs[:, None], indices]

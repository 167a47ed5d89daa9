import numpy as np

PORTS = ["iigs", "amiga", "st", "x68000", "dos", "dvx", "hosted"]
ONE_PAGE, TWO_PAGES = ["iigs", "dvx", "hosted"], ["amiga", "st", "x68000", "dos"]
EGA = [0x000, 0x00A, 0x0A0, 0x0AA, 0xA00, 0xA0A, 0xA50, 0xAAA]
EGA += [0x555, 0x55F, 0x5F5, 0x5FF, 0xF55, 0xF5F, 0xFF5, 0xFFF]
BLACK, WHITE = [0, 0, 0], [255, 255, 255]


def pixels(surface):
    out = np.empty((200, 320), np.uint8)
    surface.machine.jlSurfaceSnapIndexed(surface, 0, 0, 320, 200, out, 320, False)
    return out


def make_noisy(surface, seed=0):
    noise = np.random.default_rng(seed).integers(0, 16, (200, 320), np.uint8)
    surface.machine.jlSurfacePasteIndexed(surface, 0, 0, 320, 200, noise, 320, False)
    return noise


def show(machine):
    machine.jlStagePresent()
    machine.jlWaitVBL()
    return machine.screenshot()

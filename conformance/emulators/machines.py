"""For each machine: its emulator, where the picture lies in a screenshot, and its colour levels."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from conformance.emulators import dosbox, fs_uae, hatari, mame
from conformance.emulators.sandbox import Sandbox
from conformance.emulators.screenshots import Rgb
from joey.port import Port


@dataclass(frozen=True)
class Emulator:
    title: str
    program: str  # which is also the name of its Debian package
    version_option: str
    needs_display: bool = False


@dataclass(frozen=True)
class EmulatedMachine:
    emulator: Emulator
    show: Callable[[Port, Sandbox], Rgb]
    # What the emulator shows for each value of a $0RGB nibble. These are fixed, because a table
    # learnt from the screenshot would also pass a blank screen.
    levels: tuple[int, ...]
    shot_size: tuple[int, int] = (320, 200)
    origin: tuple[int, int] = (0, 0)
    scale: tuple[int, int] = (1, 1)


_MAME = Emulator("MAME", "mame", "-version")
_FOUR_BITS = tuple(range(0, 256, 17))

MACHINES: Mapping[str, EmulatedMachine] = {
    "iigs": EmulatedMachine(_MAME, mame.show_iigs, _FOUR_BITS, (704, 231), (32, 16), (2, 1)),
    "amiga": EmulatedMachine(
        Emulator("FS-UAE", "fs-uae", "--version", needs_display=True),
        fs_uae.show,
        _FOUR_BITS,
        shot_size=(752, 572),
        origin=(74, 36),
        scale=(2, 2),
    ),
    "st": EmulatedMachine(
        Emulator("Hatari", "hatari", "--version"),
        hatari.show,
        (0, 0, 34, 34, 68, 68, 102, 102, 136, 136, 170, 170, 204, 204, 238, 238),
    ),
    "x68000": EmulatedMachine(
        _MAME,
        mame.show_x68000,
        (0, 16, 32, 48, 65, 81, 97, 113, 138, 154, 170, 186, 203, 219, 235, 251),
        shot_size=(768, 512),
    ),
    "dos": EmulatedMachine(
        Emulator("DOSBox", "dosbox", "-version", needs_display=True),
        dosbox.show,
        (0, 16, 32, 48, 69, 85, 101, 117, 138, 154, 170, 186, 207, 223, 239, 255),
    ),
}

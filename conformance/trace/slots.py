"""One port's saved files, by number."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from conformance.calls import NULL
from conformance.trace.step import Step
from joey.surface_file import PALETTE_OFFSET, SCB_OFFSET

# It reads alike in both byte orders, so damage needs to know nothing about the port.
DAMAGED_COLOR = b"\x0f\x0f"


def damage_of(step: Step) -> tuple[int, bytes | None]:
    """Where a damage step writes, and what. None means that the file now ends there."""
    if step.call == "damageScb":
        return SCB_OFFSET + step.args[1], bytes([step.args[2]])
    if step.call == "damageColorZero":
        return PALETTE_OFFSET + 32 * step.args[1], DAMAGED_COLOR
    return step.args[1], None


class Slots:
    """A file is on disk only while a call uses it, so a replay is plain state between calls."""

    def __init__(self) -> None:
        self.contents: dict[int, bytes] = {}

    @contextmanager
    def on_disk(self, slot: int) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(prefix="joey-") as folder:
            path = Path(folder, "missing" if slot == NULL else "", "surface.bin")
            if slot in self.contents:
                path.write_bytes(self.contents.pop(slot))
            yield path
            if slot != NULL and path.exists():
                self.contents[slot] = path.read_bytes()

    def damage(self, step: Step) -> None:
        slot = step.args[0]
        if slot in self.contents:
            old, (offset, data) = self.contents[slot], damage_of(step)
            if data is None:
                self.contents[slot] = old[:offset].ljust(offset, b"\0")
            elif offset + len(data) <= len(old):
                self.contents[slot] = old[:offset] + data + old[offset + len(data) :]

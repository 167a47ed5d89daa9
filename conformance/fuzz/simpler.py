"""Simpler versions of one step, boldest first."""

from collections.abc import Iterator, Set

import numpy as np

from conformance.calls import CALLS, PASTE, Role
from conformance.reference.surface import HEIGHT, WIDTH
from conformance.trace.buffers import Transfer, paste_buffer, paste_step
from conformance.trace.step import Step
from joey.buffers import read_window


def complexity(step: Step) -> tuple[int, ...]:
    """Shrinking only ever lowers this, so it ends."""
    data = step.args[5] if step.call == PASTE else b""
    values = step.named()
    sizes = values.get("w", 0) + values.get("h", 0)
    numbers = sum(abs(value) for kind, value in step.typed() if kind.role is Role.VALUE)
    colors = len(set(values.get("colors16", ())))
    return step.call == PASTE, len(data), sizes, numbers, len(set(data)), sum(data[:64]), colors


def simpler_steps(step: Step, calls: Set[str]) -> Iterator[Step]:
    values = step.named()
    if step.call == PASTE and "jlSurfaceClear" in calls and len(values["src"]) > 64:
        yield from (Step("jlSurfaceClear", (values["dst"], color)) for color in (15, 1))
    for changes in _simpler_values(step):
        yield _with_values(step, changes)
    if step.call == PASTE:
        data = values["src"]
        yield from (step.replace(src=bytes([byte]) * len(data)) for byte in (1, 15, *data[:1]))
        yield step.replace(src=bytes(1 + index % 15 for index in range(len(data))))
        yield step.replace(src=bytes(byte & 15 for byte in data))
    if "colors16" in values:
        yield from (step.replace(colors16=(word,) * 16) for word in (0xFFF, 0x123))


def _simpler_values(step: Step) -> Iterator[dict[str, int]]:
    values = step.named()
    if values.get("doubleWide"):
        yield {"doubleWide": False}
    for start, length in (("y", "h"), ("x", "w")):
        if length in values:
            scale = 2 if start == "x" and values.get("doubleWide") else 1
            for smaller in _towards_zero(values[length], lowest=1):
                yield {length: smaller}
                yield {length: smaller, start: values[start] + scale * (values[length] - smaller)}
    for name, kind in CALLS[step.call].stored.items():
        if name.endswith("Stride"):
            yield from ({name: values["w"] + padding} for padding in (0, 1))
        if kind.role is Role.VALUE and name not in ("w", "h", "doubleWide"):
            yield from ({name: value} for value in _towards_zero(values[name]))


def _towards_zero(value: int, lowest: int = 0) -> Iterator[int]:
    size, sign = abs(value), -1 if value < 0 else 1
    sizes = (lowest, 1, 2, size % 16, size // 2, size - size // 8, size - 16, size - 2, size - 1)
    return (sign * smaller for smaller in dict.fromkeys(sizes) if lowest <= smaller < size)


def _with_values(step: Step, changes: dict[str, int]) -> Step:
    """A paste that changes shape keeps the byte that each pixel had."""
    changed = step.replace(**changes)
    if step.call != PASTE:
        return changed
    old, new = Transfer.of(step), Transfer.of(changed)
    screen = np.full((HEIGHT, WIDTH), step.args[5][0] if step.args[5] else 1, np.uint8)
    if (seen := old.visible()) and (window := old.window()):
        rows = read_window(paste_buffer(step), old.stride, window)
        columns = (np.arange(seen.left, seen.right) - old.x) // old.scale - window.left
        screen[seen.top : seen.bottom, seen.left : seen.right] = rows[:, columns]
    kept = b""
    if (seen := new.visible()) and (window := new.window()):
        columns = np.maximum(new.x + new.scale * np.arange(window.left, window.right), 0)
        kept = new.pack(screen[seen.top : seen.bottom, columns])
    return paste_step(step.args[0], new, kept)

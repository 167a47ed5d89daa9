"""One run of an outside port: it turns steps into C calls, and reads surfaces back."""

import struct
from collections.abc import Set
from typing import Any

import numpy as np

from conformance.api.calls import HASH, PALETTE_GET, SCB_GET, SNAP
from conformance.api.description import NULL, Role
from conformance.judge.mismatch import Mismatch
from conformance.reference.surface import HEIGHT, WIDTH, Surface
from conformance.subjects.outside.connection import Argument, Connection
from conformance.subjects.outside.files import file_name
from conformance.subjects.outside.portable import slack
from conformance.trace.buffers import FILLER, WHOLE_TRANSFER, Transfer, paste_buffer
from conformance.trace.step import Step

_OUTPUT_WORDS = {Role.COLORS_OUT: 16, Role.DISPLAY_OUT: WIDTH * HEIGHT}


class Session:
    def __init__(self, connection: Connection, usable: Set[str]) -> None:
        self.connection = connection
        self.addresses = {NULL: 0}  # by surface number
        self._usable = usable
        self._word = np.dtype(connection.byte_order + "u2")

    def call(self, step: Step) -> Any:
        return self._decoded(step, self.connection.call(step.call, self._arguments(step)))

    def look(self, step: Step) -> Any:
        """A call of our own, to see what a step did. None if the port lacks it."""
        return self._decoded(step, self._look_at({step: 0}).get(step.call))

    def inspect(self, number: int, assumed: Surface) -> tuple[Surface, int | None]:
        """A surface's content, with `assumed` for what the port cannot report, and its hash."""
        looks = {Step(SNAP, (number, *WHOLE_TRANSFER)): 0, Step(SCB_GET, (number, 0)): HEIGHT}
        seen = self._look_at(looks | {Step(PALETTE_GET, (number, 0)): 16, Step(HASH, (number,)): 0})
        pixels = np.frombuffer(seen[SNAP], np.uint8).reshape(HEIGHT, WIDTH)
        got = Surface(pixels, assumed.scbs, assumed.palettes)
        if SCB_GET in seen:
            got.scbs = np.frombuffer(bytes(seen[SCB_GET]), np.uint8)
        if PALETTE_GET in seen:
            got.palettes = np.frombuffer(b"".join(seen[PALETTE_GET]), self._word).reshape(16, 16)
        return got, seen.get(HASH)

    def _look_at(self, counts: dict[Step, int]) -> dict[str, Any]:
        steps = {step.call: step for step in counts if step.call in self._usable}
        requests = [(call, self._arguments(step), counts[step]) for call, step in steps.items()]
        try:
            return dict(zip(steps, self.connection.call_all(requests), strict=True))
        except Mismatch as mismatch:
            step = steps[self.connection.last_call]
            detail = f"when {step.call} was then called to check it, {mismatch}"
            raise Mismatch(mismatch.aspect, detail, witness=[step]) from None

    def _decoded(self, step: Step, result: Any) -> Any:
        """In the form that the reference gives."""
        row = step.row
        if row.target:
            return np.frombuffer(result, np.uint8)
        if row.with_role(Role.COLORS_OUT):
            return np.frombuffer(result, self._word).tolist()
        if row.with_role(Role.DISPLAY_OUT):
            return np.frombuffer(result, self._word).reshape(HEIGHT, WIDTH)
        return None if row.returns == "void" else bool(result) if row.returns == "bool" else result

    def _arguments(self, step: Step) -> list[Argument]:
        arguments = list[Argument]()
        for name, kind in step.row.parameters.items():
            match kind.role:
                case Role.VALUE:
                    arguments.append(step[name])
                case Role.SURFACE:
                    arguments.append(self.addresses[step[name]])
                case Role.SLOT:
                    arguments.append(file_name(step[name]))
                case Role.CONFIG:
                    config = struct.pack(self.connection.config_format, 0, step[name], 0)
                    arguments.append(("kept", config, 0))
                case Role.COLORS:
                    arguments.append(("input", np.array(step[name], self._word).tobytes(), 0))
                case Role.SOURCE:
                    arguments.append(("input", paste_buffer(step).tobytes(), slack(step)))
                case Role.TARGET:
                    blank = bytes([FILLER]) * Transfer.of(step).size
                    arguments.append(("output", blank, slack(step)))
                case Role.COLORS_OUT | Role.DISPLAY_OUT:
                    arguments.append(("output", bytes([FILLER]) * 2 * _OUTPUT_WORDS[kind.role], 0))
        return arguments

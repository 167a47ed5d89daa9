"""Makes the calls of a trace: on a machine, or on the reference."""

from collections.abc import Callable
from typing import Any

from conformance.api.calls import CREATE, DESTROY, INIT, LOAD, READ_DISPLAY, SAVE
from conformance.api.description import NULL, STAGE, Scope
from conformance.reference.machine import Reference
from conformance.trace.buffers import Transfer, paste_buffer
from conformance.trace.slots import Slots
from conformance.trace.step import Step
from joey import Machine, jlConfigT, jlSurfaceT


def _invoke(method: Callable[..., Any], step: Step, args: list[Any]) -> Any:
    """Call with the step's buffers. One that is filled is the result, padding included."""
    row = step.row
    if row.source:
        args[row.positions[row.source]] = paste_buffer(step)
    if not row.target:
        return method(*args)
    args.insert(list(row.parameters).index(row.target), filled := Transfer.of(step).blank_buffer())
    method(*args)
    return filled


def play_on_reference(reference: Reference, step: Step) -> Any:
    """The right result. Marks, and what only Python can ask, leave the surface model alone."""
    if step.row.scope in (Scope.PYTHON, Scope.MARK):
        return None
    return _invoke(getattr(reference, step.call), step, list(step.args))


class Player:
    """Its results take the reference's form: for a surface or an error text, that there is one."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.surfaces: dict[int, jlSurfaceT | None] = {STAGE: machine.jlStageGet(), NULL: None}
        self.slots = Slots()

    def play(self, step: Step) -> Any:
        machine, row = self.machine, step.row
        if row.scope is not Scope.API or step.call == READ_DISPLAY:
            return self.slots.damage(step) if row.scope is Scope.DAMAGE else None
        if step.call == INIT:
            return self._start(step["config"])
        if step.call == CREATE:
            made = self.surfaces[step["number"]] = machine.jlSurfaceCreate()
            return made is not None
        method, args = getattr(machine, step.call), list(step.args)
        for name in row.surfaces:
            args[row.positions[name]] = self.surfaces[step[name]]
        if step.call in (SAVE, LOAD):
            with self.slots.on_disk(step["path"]) as args[row.positions["path"]]:
                return method(*args)
        if step.call == DESTROY and step["s"] > STAGE:
            del self.surfaces[step["s"]]
        result = _invoke(method, step, args)
        if isinstance(result, jlSurfaceT):
            return result is self.surfaces[STAGE]
        return bool(result) if isinstance(result, str) else result

    def _start(self, max_surfaces: int) -> bool:
        if self.machine.running:
            self.machine.jlShutdown()
        started = self.machine.jlInit(jlConfigT(maxSurfaces=max_surfaces))
        self.surfaces = {STAGE: self.machine.jlStageGet(), NULL: None}
        return started

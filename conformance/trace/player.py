"""Makes the calls of a trace: on a machine, or on the reference."""

from collections.abc import Callable
from typing import Any

from conformance.api.calls import CALLS, NULL, SNAP, STAGE, Role, Scope
from conformance.reference.machine import Reference
from conformance.trace.buffers import Transfer, paste_buffer
from conformance.trace.slots import Slots
from conformance.trace.step import Step
from joey import Machine, jlConfigT, jlSurfaceT


def _invoke(method: Callable[..., Any], step: Step, args: list[Any]) -> Any:
    """Call with the step's buffers. A snap's result is its whole buffer, padding included."""
    if step.call == SNAP:
        target = Transfer.of(step).blank_buffer()
        method(*args[:5], target, *args[5:])
        return target
    roles = (kind.role for kind in CALLS[step.call].stored.values())
    pairs = zip(roles, args, strict=True)
    return method(*[paste_buffer(step) if role is Role.SOURCE else arg for role, arg in pairs])


def play_on_reference(reference: Reference, step: Step) -> Any:
    """The right result. Calls that only concern the display leave the surface model alone."""
    method = getattr(reference, step.call, None)
    return method and _invoke(method, step, list(step.args))


class Player:
    """Its results take the reference's form: for a surface or an error text, that there is one."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.surfaces: dict[int, jlSurfaceT | None] = {STAGE: machine.jlStageGet(), NULL: None}
        self.slots = Slots()

    def play(self, step: Step) -> Any:
        machine = self.machine
        if CALLS[step.call].scope is Scope.DAMAGE:
            return self.slots.damage(step)
        match step.call:
            case "jlInit":
                if machine.running:
                    machine.jlShutdown()
                started = machine.jlInit(jlConfigT(maxSurfaces=step.args[0]))
                self.surfaces = {STAGE: machine.jlStageGet(), NULL: None}
                return started
            case "jlSurfaceCreate":
                self.surfaces[step.args[0]] = machine.jlSurfaceCreate()
                return self.surfaces[step.args[0]] is not None
            case "jlSurfaceDestroy" if step.args[0] > STAGE:
                return machine.jlSurfaceDestroy(self.surfaces.pop(step.args[0]))
            case "jlStageGet":
                return machine.jlStageGet() is self.surfaces[STAGE]
            case "jlLastError":
                return bool(machine.jlLastError())
            case "jlSurfaceSaveFile" | "jlSurfaceLoadFile":
                with self.slots.on_disk(step.args[1]) as path:
                    return getattr(machine, step.call)(self.surfaces[step.args[0]], path)
            case "jlTestReadDisplay" | "jlFrameCount" | "keys" | "cutOff" | "lookAway":
                return None
        args = [
            self.surfaces[value] if kind.role is Role.SURFACE else value
            for kind, value in step.typed()
        ]
        return _invoke(getattr(machine, step.call), step, args)

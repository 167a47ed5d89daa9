"""Whether steps are a legal use of the API. A replay trusts its steps, so this comes first."""

from conformance.api.calls import CREATE, DESTROY, INIT, SHUTDOWN
from conformance.api.description import NULL, STAGE, Role, Scope
from conformance.reference.machine import DEFAULT_MAX_SURFACES
from conformance.trace.buffers import MAX_BUFFER_BYTES, Transfer
from conformance.trace.step import Step


class InvalidStep(ValueError):
    pass


class Validator:
    """Follows a trace from its start, which is as if after `jlInit`."""

    def __init__(self) -> None:
        self.live = {STAGE}
        self.max_surfaces = DEFAULT_MAX_SURFACES

    def check(self, step: Step) -> None:
        row = step.row
        if not self.live and step.call != INIT and row.scope is not Scope.MARK:
            raise InvalidStep("it comes after jlShutdown")
        for kind, value in step.typed():
            if kind.packing and not kind.low <= value <= kind.high:
                raise InvalidStep(f"{value} is not from {kind.low} to {kind.high}")
            if kind.role is Role.SURFACE and value != NULL and value not in self.live:
                raise InvalidStep(f"surface {value} does not exist")
        if row.buffer and Transfer.of(step).size > MAX_BUFFER_BYTES:
            raise InvalidStep(f"its buffer is past the limit of {MAX_BUFFER_BYTES // 2**20} MiB")
        if row.source and len(step[row.source]) != Transfer.of(step).kept_size():
            raise InvalidStep("its data does not match its rectangle")
        for misuse, applies in row.misuses:
            if applies(step):
                raise InvalidStep(misuse)
        self._follow_lifetimes(step)

    def _follow_lifetimes(self, step: Step) -> None:
        if step.call == INIT:
            self.live = {STAGE}
            self.max_surfaces = step["config"] or DEFAULT_MAX_SURFACES
        elif step.call == SHUTDOWN:
            self.live = set()
        elif step.call == CREATE and step["number"] in self.live:
            raise InvalidStep(f"surface {step['number']} exists already")
        elif step.call == CREATE and len(self.live) <= self.max_surfaces:
            self.live.add(step["number"])
        elif step.call == DESTROY and step["s"] != STAGE:
            self.live.discard(step["s"])
